//! A loop that must be unrolled, and whose end only a uniform or an input gives.

use stagelight_syntax::ast::{BinaryOperator, Item, Stmt, StmtKind};

use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let (name, targets) = match program.restrictions() {
        Restrictions::Dxc if program.dialect().modules.is_hlsl_2021 => {
            ("unroll", Api::Direct3D.targets())
        }
        Restrictions::Slangc => ("ForceUnroll", EnumSet::all()),
        _ => return,
    };
    let Some(body) = program.body(entry.function) else { return };
    let called = body.calls.iter().filter(|it| it.guard.is_none());
    for body in called.filter_map(|it| program.body(it.callee.decl)).chain([body]) {
        let (item, function) = (program.item(body.item()), body.owner.decl);
        for statement in item.statements_of(function.decl) {
            let mut attributes = statement.attributes.iter();
            let Some(attribute) =
                attributes.find(|it| it.name.text == name && it.arguments.is_empty())
            else {
                continue;
            };
            if let Some(bound) = bound_of(item, function, statement)
                && program.is_run_time(body, bound, entry.function)
            {
                let message = format!("`[{name}]` needs a constant number of rounds on {TARGETS}");
                let details = context.report(body.site(attribute.span), message);
                details
                    .in_entry(entry)
                    .on(targets)
                    .related(site_of(program, body, bound), "this varies");
            }
        }
    }
}

/// What the counter is compared with, unless a branch may leave the loop early or leave it out.
fn bound_of(item: &Item, function: DeclRef, statement: &Stmt) -> Option<ExprId> {
    use BinaryOperator::*;
    let StmtKind::Loop { condition: Some(condition), .. } = statement.kind else { return None };
    let ExprKind::Binary { operator: Less | LessEqual | NotEqual, right, .. } =
        item[condition].kind
    else {
        return None;
    };
    let interferes = |it: &Stmt| match it.kind {
        StmtKind::Break(_) | StmtKind::Return(_) => statement.span.contains(it.span),
        StmtKind::If { .. } | StmtKind::Switch { .. } => it.span.contains(statement.span),
        _ => false,
    };
    (!item.statements_of(function.decl).any(interferes)).then_some(right)
}
