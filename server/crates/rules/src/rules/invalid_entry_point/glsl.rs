//! What a GLSL shader may have only one of.

use stagelight_analysis::glsl::declared::{Declared, Position, is_es};
use stagelight_model::Access;
use stagelight_syntax::ast::DeclKind;

use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.restrictions() != Restrictions::Glslang || !program.is_sound() {
        return;
    }
    // The version that a host puts in front may choose between the two by a macro.
    if program.glsl_version().is_some() {
        check_exclusive(context, entry);
    }
    check_primitive(context, entry);
    check_early_depth(context, entry);
    let payloads =
        program.decls_where(|program, at| program.decl(at).has_modifier("taskPayloadSharedEXT"));
    check_single(context, entry, payloads, "task payload");
    let records = program.decls_where(|program, at| {
        program.decl(at).as_aggregate().is_some()
            && program.has_attribute(program.decl(at), Role::ShaderRecord)
    });
    check_single(context, entry, records, "shader record");
}

fn check_single(
    context: &mut Context,
    entry: &EntryPoint,
    mut all: impl Iterator<Item = DeclRef>,
    noun: &str,
) {
    if let (Some(first), Some(second)) = (all.next(), all.next()) {
        let details = context.report(second, format!("a shader has only one {noun}"));
        details.in_entry(entry).related(first, "the other is here").needs_one_branch();
    }
}

/// A variable's row `excludes` others, and with `out`, the shader's own outputs.
fn check_exclusive(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let is_exclusive =
        |it: &Use| it.row.kind == RowKind::Variable && it.row.conditions.fact("excludes").is_some();
    let Some((body, used)) = program.uses_where(is_exclusive).next() else { return };
    let excludes = |name: &str| used.row.conditions.words("excludes").any(|it| it == name);
    let builtin = program.uses_where(|it| it.row.kind == RowKind::Variable);
    let builtin = builtin.filter(|(_, it)| excludes(it.row.path));
    let outputs = program.decls_where(|program, at| program.decl(at).has_modifier("out"));
    let outputs = outputs.filter(|&at| {
        excludes("out")
            && Declared::of(program, at).is_some_and(|it| it.position == Position::Global)
    });
    let written = outputs.flat_map(|at| {
        let users = program.possible_users(at);
        users.filter_map(move |body| {
            let write = body.writes.iter().find(|it| it.variable == at)?;
            Some((program.name(at), site_of(program, body, write.expr)))
        })
    });
    let mut others = builtin.map(|(body, it)| (it.row.path, body.site(it.span))).chain(written);
    if let Some((name, site)) = others.next() {
        let message = format!("a shader cannot use both `{}` and `{name}`", used.row.path);
        let details = context.report(body.site(used.span), message);
        details.in_entry(entry).related(site, "the other is used here").needs_one_branch();
    }
}

/// A mesh shader's array of indices `takes` one kind of primitive.
fn check_primitive(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if entry.stage != Stage::Mesh {
        return;
    }
    let is_indices = |it: &Use| it.row.has_role(Role::MeshIndices);
    let lines = program
        .decls_where(|program, at| matches!(program.decl(at).kind, DeclKind::Qualifiers { .. }));
    let mut layouts = lines.flat_map(|at| program.decl(at).layout.iter().map(move |it| (at, it)));
    let is_primitive = |name: &str| matches!(name, "points" | "lines" | "triangles");
    let Some((at, layout)) = layouts.find(|(_, it)| is_primitive(&it.name.text)) else { return };
    for (body, used) in program.uses_where(is_indices) {
        if let Some(kind) = used.row.conditions.fact("takes").filter(|&it| it != layout.name.text) {
            let message = format!("`{}` is for {kind}, not {}", used.row.path, layout.name.text);
            let details = context.report(body.site(used.span), message);
            details.in_entry(entry).related(at.site(layout.span), "set here").needs_one_branch();
        }
    }
}

fn check_early_depth(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if entry.stage != Stage::Fragment || !is_es(program) {
        return;
    }
    let Some((body, early)) = program.uses_where(|it| it.row.has_role(Role::EarlyTests)).next()
    else {
        return;
    };
    let early = body.site(early.span);
    for (body, used) in
        program.uses_where(|it| it.row.has_role(Role::Depth) && it.access != Access::Read)
    {
        let message = format!("GLSL ES cannot write `{}` after early tests", used.row.path);
        context
            .report(body.site(used.span), message)
            .in_entry(entry)
            .related(early, "set here")
            .needs_one_branch();
    }
}
