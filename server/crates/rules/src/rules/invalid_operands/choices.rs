//! Resources that are chosen at run time.

use stagelight_model::{CallKind, Guard};
use stagelight_syntax::ast::{Item, Stmt, StmtKind};

use crate::prelude::*;

/// Calls are followed this far to show a use.
const DEEPEST: u32 = 4;

/// DXIL names each resource by itself, so a variable cannot hold one of two.
pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let Some(body) =
        program.body(entry.function).filter(|_| program.restrictions() == Restrictions::Dxc)
    else {
        return;
    };
    let called = body.calls.iter().filter(|it| it.guard.is_none() && it.kind == CallKind::Direct);
    for body in called.filter_map(|it| program.body(it.callee.decl)).chain([body]) {
        check_function(context, entry, body);
    }
}

fn check_function(context: &mut Context, entry: &EntryPoint, body: &Body) {
    let program = context.program;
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
                let is_bare = program.decl(write.variable).is_local
                    && program
                        .decl(write.variable)
                        .as_variable()
                        .is_some_and(|it| it.initializer.is_none())
                    && program.parameters(body.owner.decl).all(|it| it != write.variable)
                    && body.writes.iter().filter(|it| it.variable == write.variable).count() == 1;
                let has_other =
                    is_bare || held.iter().any(|it| it.0 == write.variable && it.1 != global);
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
            .filter(|&it| local.is_some() && is_outermost(item, body.owner.decl, it));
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
            let holder = body.locals.iter().map(|it| it.decl).find(|&it| {
                program.decl(it).as_variable().is_some_and(|it| it.initializer == Some(expr))
            });
            let first = local.or(holder).and_then(|it| first_access(program, body, it, DEEPEST));
            let places = used.map(|it| site_of(program, body, it)).into_iter().chain(first);
            places.fold(details, |details, it| details.related(it, "used here"));
        }
    }
}

/// Where a variable's resource is first read or written, also in a function that it is passed to.
fn first_access(program: &Program, body: &Body, variable: DeclRef, depth: u32) -> Option<Site> {
    let is_read = |&it: &ExprId| {
        body.referent(it) == Some(variable) && body.writes.iter().all(|write| write.expr != it)
    };
    let name = body.exprs().find(is_read)?;
    let passed = body.calls.iter().find_map(|call| {
        let parameter = program
            .parameters(call.callee.decl)
            .nth(call.arguments.iter().position(|&it| it == name)?)?;
        first_access(program, program.body(call.callee.decl)?, parameter, depth.checked_sub(1)?)
    });
    passed.or(Some(site_of(program, body, name)))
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
