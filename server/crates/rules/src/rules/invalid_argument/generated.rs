//! What a compiler refuses only in the code that it generates for an entry point.

use stagelight_analysis::initialization::unset_uses;
use stagelight_model::CallKind;
use stagelight_syntax::ast::{Stmt, StmtKind};

use super::root_variable;
use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let Some(body) = program.body(entry.function) else { return };
    match program.restrictions() {
        Restrictions::Slangc => check_constants(context, entry, body),
        Restrictions::Dxc => {
            check_counters(context, entry);
            check_unset_result(context, entry, body);
        }
        _ => {}
    }
}

fn check_constants(context: &mut Context, entry: &EntryPoint, body: &Body) {
    let program = context.program;
    for call in body.calls.iter().filter(|it| it.kind == CallKind::Direct) {
        for (parameter, &argument) in program.parameters(call.callee.decl).zip(&call.arguments) {
            if program.decl(parameter).has_modifier("constexpr")
                && program.is_run_time(body, argument, entry.function)
            {
                let message = format!("`{}` needs a constant", program.name(parameter));
                context
                    .report(site_of(program, body, argument), message)
                    .related(parameter, "declared here");
            }
        }
    }
}

/// Before shader model 6.6, the validator holds each buffer's counter to one direction.
fn check_counters(context: &mut Context, entry: &EntryPoint) {
    let (program, mut earlier) = (context.program, Vec::new());
    for reached in entry.reach(program).uses_where(|it| it.row.has_role(Role::StepsCounter)) {
        let (body, row) = (&*reached.visit.body, reached.used.row);
        let item = program.item(body.item());
        let Some(ExprKind::Call { callee, .. }) = reached.used.expr.map(|it| &item[it].kind) else {
            continue;
        };
        let ExprKind::Member { base, .. } = item[*callee].kind else { continue };
        let is_single =
            |&it: &DeclRef| program.is_global_variable(it) && body.referent(base) == Some(it);
        let Some(buffer) = root_variable(program, body, base).filter(is_single) else { continue };
        if let Some(&(.., other)) =
            earlier.iter().find(|&&(own, own_row, _)| own == buffer && own_row != row)
        {
            let message = format!("a counter can go up or down on {TARGETS}, but not both");
            context
                .report(reached.site(), message)
                .in_entry(entry)
                .on((Api::Direct3D.targets() - Target::Sm66.and_later()) & reached.targets)
                .related(other, "it goes the other way here");
        }
        earlier.push((buffer, row, reached.site()));
    }
}

/// The validator refuses arithmetic on no value, and what the entry point returns is never optimised away.
fn check_unset_result(context: &mut Context, entry: &EntryPoint, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    for unset in unset_uses(program, body).iter().filter(|it| it.is_on_every_path && !it.is_return)
    {
        let is_operand = |value: ExprId| matches!(item[value].kind, ExprKind::Binary { left, right, .. } if [left, right].iter().any(|&it| item[it].span == unset.span));
        let is_stored = |statement: ExprId| {
            matches!(item[statement].kind, ExprKind::Assign { target, value, .. }
  if (item[value].span == unset.span || is_operand(value)) && matches!(item[target].kind, ExprKind::Index { base, .. } if body.type_of(base).is_resource()))
        };
        let is_kept = |it: &Stmt| match it.kind {
            StmtKind::Return(Some(value)) => is_operand(value),
            StmtKind::Expr(whole) => is_stored(whole),
            _ => false,
        };
        if item.statements_of(entry.function.decl).any(is_kept)
            && program.decl(entry.function).attribute("shader").is_none()
        {
            let message = format!(
                "`{}` has no value, and {TARGETS} refuses to compute or store it",
                item.slice(unset.span)
            );
            context
                .report(body.site(unset.span), message)
                .in_entry(entry)
                .on(Api::Direct3D.targets());
        }
    }
}
