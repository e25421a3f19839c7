//! Operands that the types allow, and one compiler does not.

use stagelight_model::{Guard, Scalar};
use stagelight_syntax::ast::{AggregateKind, BinaryOperator, Item, Stmt, StmtKind, UnaryOperator};

use crate::prelude::*;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    let fault = match program.restrictions() {
        Restrictions::Dxc => in_hlsl,
        Restrictions::Glslang => in_glsl,
        _ => return,
    };
    for expr in body.exprs().filter(|_| item.errors.is_empty()) {
        if let Some(message) = fault(program, body, &item[expr].kind) {
            context.report(body.site(item[expr].span), message);
        }
    }
}

fn in_hlsl(program: &Program, body: &Body, kind: &ExprKind) -> Option<&'static str> {
    let is_double = |it: ExprId| body.type_of(it).scalar() == Some(Scalar::F64);
    let is_scoped = |it: ExprId| {
        program.aggregate_kind(body.type_of(it)) == Some(AggregateKind::Enum { is_scoped: true })
    };
    match *kind {
        ExprKind::Binary { operator: BinaryOperator::Remainder, left, right }
            if is_double(left) && is_double(right) =>
        {
            Some("`%` takes no doubles")
        }
        ExprKind::Conditional { then, otherwise, .. }
            if [then, otherwise].iter().all(|&it| {
                program.aggregate_kind(body.type_of(it)) == Some(AggregateKind::Struct)
                    || matches!(body.type_of(it), Type::Array(..))
            }) =>
        {
            Some("`?:` cannot choose between structs or arrays; write an `if`")
        }
        ExprKind::Unary {
            operator: UnaryOperator::Increment | UnaryOperator::Decrement,
            operand,
        } if program.is_enum(body.type_of(operand)) => {
            Some("an enum cannot be counted up or down; cast it to an integer")
        }
        ExprKind::Binary { operator, left, right }
            if operator != BinaryOperator::Comma
                && (is_scoped(left) || is_scoped(right))
                && [left, right].iter().all(|&it| {
                    !body.is_type(it) && (is_scoped(it) || body.type_of(it).scalar().is_some())
                })
                && !(is_scoped(left)
                    && is_scoped(right)
                    && matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual)) =>
        {
            Some("an `enum class` is only compared with its like; cast it to an integer")
        }
        ExprKind::Member { base, .. } if matches!(body.type_of(base), Type::Vector(_, 5..)) => {
            Some("a vector of more than four components has no swizzles")
        }
        ExprKind::Call { callee, ref arguments } if let [operand] = arguments[..] => {
            let item = program.item(body.item());
            let is_measured =
                matches!(&item[callee].kind, ExprKind::Name(name) if name == "sizeof");
            let ty = body.type_of(operand);
            (is_measured
                && (matches!(ty, Type::Void | Type::String)
                    || program.holds(ty, Type::is_resource)))
            .then_some("`sizeof` takes only numbers, and what is made of them")
        }
        _ => None,
    }
}

fn in_glsl(program: &Program, body: &Body, kind: &ExprKind) -> Option<&'static str> {
    let is_opaque = |ty: &Type| {
        ty.has_role(Role::Unassignable) || ty.is_resource() && !program.has_bindless_handles()
    };
    match *kind {
        ExprKind::Assign { target, .. }
            if body.type_of(target).scalar().is_none()
                && program.holds(body.type_of(target), is_opaque) =>
        {
            let is_refused_already = body
                .writes
                .iter()
                .any(|it| it.expr == target && program.is_global_variable(it.variable));
            (!is_refused_already).then_some("a resource or a query cannot be assigned")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
            left,
            ..
        } if program.is_buffer_reference(body.type_of(left)) => {
            Some("buffer references cannot be compared; compare their addresses")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
            left,
            ..
        } if body.type_of(left).declaration().is_some()
            && program.holds(body.type_of(left), is_opaque) =>
        {
            Some("structs that hold a resource cannot be compared")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Multiply | BinaryOperator::Divide,
            left,
            right,
        } if [left, right].iter().any(|&it| program.is_buffer_reference(body.type_of(it))) => {
            Some("a buffer reference can only be added to and subtracted from")
        }
        ExprKind::Binary {
            operator:
                BinaryOperator::Add
                | BinaryOperator::Subtract
                | BinaryOperator::Multiply
                | BinaryOperator::Divide,
            left,
            right,
        } if [left, right].iter().all(|&it| body.type_of(it).has_role(Role::NotVarying)) => {
            Some("so small a float has no arithmetic; convert it first")
        }
        _ => super::cooperative::fault(body, kind),
    }
}

/// DXIL names each resource by itself, so a variable cannot hold one of two.
pub fn check_choices(context: &mut Context, entry: &EntryPoint) {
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
