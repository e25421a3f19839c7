//! What the ray tracing rules share. Built-ins are known by their roles in the catalogue.

pub(crate) mod arguments;
pub(crate) mod cost;
pub(crate) mod flow;
pub(crate) mod layout;
pub(crate) mod qualifiers;
pub(crate) mod storage;

use stagelight_model::{Body, EntryPoint, Program, Site, Use};
use stagelight_platform::Row;
use stagelight_syntax::ast::ExprId;

/// The built-ins that run other shaders, and at which a driver therefore splits the calling one.
pub(crate) const SPLITTING: &[&str] = &["trace", "invoke", "call-shader"];
/// The built-ins whose arguments are checked.
pub(crate) const RAY_CALLS: &[&str] = &["trace", "invoke", "call-shader", "query", "record", "report-hit"];

pub(crate) fn has_any_role(row: &Row, roles: &[&str]) -> bool {
    row.conditions.words("role").any(|role| roles.contains(&role))
}

pub(crate) fn uses_any(body: &Body, roles: &[&str]) -> bool {
    body.uses.iter().any(|used| has_any_role(used.row, roles))
}

/// `roles` are among [`RAY_CALLS`].
pub(crate) fn reaches_any(program: &Program, entry: &EntryPoint, roles: &[&str]) -> bool {
    let mut callers = entry.reach(program).visits_where(program, (), |_, _, visit| uses_any(&visit.body, RAY_CALLS));
    callers.any(|(_, visit)| uses_any(&visit.body, roles))
}

pub(crate) fn ray_calls(program: &Program) -> impl Iterator<Item = (&Body, &Use)> {
    program.uses_where(|used| has_any_role(used.row, RAY_CALLS))
}

pub(crate) fn site_of(program: &Program, body: &Body, expr: ExprId) -> Site {
    body.site(program.item(body.item())[expr].span)
}
