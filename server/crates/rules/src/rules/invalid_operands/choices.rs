//! Resources that are chosen at run time.

use stagelight_model::Guard;
use stagelight_syntax::ast::{Item, Stmt, StmtKind};

use crate::prelude::*;

/// DXIL names each resource by itself, so a variable cannot hold one of two.
pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let Some(body) =
        program.body(entry.function).filter(|_| program.restrictions() == Restrictions::Dxc)
    else {
        return;
    };
    let item = program.item(body.item());
    let is_open = |condition: ExprId| program.is_run_time(body, condition, entry.function);
    let mut held: Vec<(DeclRef, DeclRef)> = Vec::new();
    for local in body.locals.iter().filter(|it| it.ty.is_resource()) {
        let first = program.decl(local.decl).as_variable().and_then(|it| it.initializer);
        held.extend(first.and_then(|it| Some((local.decl, global_of(program, body, it)?))));
    }
    for expr in body.exprs().filter(|&it| body.type_of(it).is_resource()) {
        let (local, choice) = match item[expr].kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                let [one, other] = [then, otherwise].map(|it| global_of(program, body, it));
                (None, one.zip(other).filter(|(one, other)| one != other).map(|_| condition))
            }
            ExprKind::Index { base, ref indices }
                if let [index] = indices[..]
                    && lists_several(program, body, base) =>
            {
                (None, Some(index))
            }
            ExprKind::Assign { target, value, .. } => {
                let Some((write, global)) = body
                    .writes
                    .iter()
                    .find(|it| it.expr == target)
                    .zip(global_of(program, body, value))
                else {
                    continue;
                };
                let has_other = held.iter().any(|it| it.0 == write.variable && it.1 != global);
                held.push((write.variable, global));
                let condition = body.guards_of(write.guard).next().and_then(|it| {
                    if let Guard::When(condition, _) = *it { Some(condition) } else { None }
                });
                (Some(write.variable), condition.filter(|_| has_other))
            }
            _ => continue,
        };
        // It matters where the variable is used after the paths have met.
        let is_later_use = |&it: &ExprId| {
            it > expr
                && body.referent(it) == local
                && !body.writes.iter().any(|write| write.expr == it)
        };
        let used = body
            .exprs()
            .filter(is_later_use)
            .last()
            .filter(|&it| local.is_some() && is_outermost(item, entry.function, it));
        if let Some(condition) =
            choice.filter(|&it| is_open(it) && (local.is_none() || used.is_some()))
        {
            let message = format!(
                "a resource cannot be chosen at run time on {TARGETS}; index an array of them"
            );
            let details = context
                .report(body.site(item[expr].span), message)
                .in_entry(entry)
                .on(Api::Direct3D.targets());
            let details = details.related(site_of(program, body, condition), "by this");
            used.into_iter().fold(details, |details, it| {
                details.related(site_of(program, body, it), "used here")
            });
        }
    }
}

/// The global that a resource is, also through a local that only names it.
fn global_of(program: &Program, body: &Body, resource: ExprId) -> Option<DeclRef> {
    let named = body.referent(resource)?;
    let at = match program.decl(named).is_local && !body.changed.contains(&named) {
        true => body.referent(program.decl(named).as_variable()?.initializer?)?,
        false => named,
    };
    (program.is_global_variable(at) && !program.decl(at).has_modifier("static")).then_some(at)
}

fn is_outermost(item: &Item, function: DeclRef, expr: ExprId) -> bool {
    let is_branch = |it: &Stmt| matches!(it.kind, StmtKind::If { .. } | StmtKind::Switch { .. });
    !item.statements_of(function.decl).any(|it| is_branch(it) && it.span.contains(item[expr].span))
}

/// Whether it names a local or static array whose list has different globals.
fn lists_several(program: &Program, body: &Body, array: ExprId) -> bool {
    let differs = |at: DeclRef| {
        let (own, value) = (program.body(at)?, program.decl(at).as_variable()?.initializer?);
        let ExprKind::List(elements) = &program.item(at.item)[value].kind else { return None };
        let globals: Vec<_> =
            elements.iter().map(|&it| global_of(program, own, it)).collect::<Option<_>>()?;
        Some(globals.windows(2).any(|it| it[0] != it[1]))
    };
    body.referent(array).filter(|it| !body.changed.contains(it)).and_then(differs) == Some(true)
}
