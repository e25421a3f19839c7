//! `fwd_diff`, `bwd_diff`, `no_diff` and loops.

use stagelight_analysis::derivatives::{is_given_by_hand, lost_derivatives, may_have_derivative};
use stagelight_model::{Answer, Mode, Want};
use stagelight_syntax::ast::{BinaryOperator, Item, Stmt, StmtKind};

use crate::prelude::*;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item, function) =
        (context.program, context.program.item(body.item()), body.owner.decl);
    if program.restrictions() != Restrictions::Slangc || !item.errors.is_empty() {
        return;
    }
    let decl = program.decl(function);
    for expr in body.exprs() {
        if let Some(message) = of_operator(program, body, expr)
            .or_else(|| of_no_diff(program, body, expr).map(String::from))
        {
            context.report(body.site(item[expr].span), message);
        }
    }
    let has = |name| decl.attribute(name).is_some();
    if (has("Differentiable") || has("BackwardDifferentiable") || has("ForwardDifferentiable"))
        && !is_given_by_hand(program, function)
    {
        for expr in body.exprs().filter(|_| !has("ForwardDifferentiable")) {
            if let Some(message) = of_differentiated(program, body, expr) {
                context.report(body.site(item[expr].span), message);
            }
        }
        for statement in
            item.statements_of(function.decl).filter(|it| is_unbounded(program, body, it))
        {
            context.report(
                body.site(loop_keyword(item, statement)),
                "a loop in a differentiable function needs `[MaxIters(n)]` or `[ForceUnroll]`",
            );
        }
        for assignment in lost_derivatives(program, body) {
            context.report(
                body.site(item[assignment].span),
                "the derivative is lost in this place; write `detach(…)` if that is meant",
            );
        }
    }
}

/// The one declared function that an expression names.
pub fn named_function(program: &Program, body: &Body, expr: ExprId) -> Option<DeclRef> {
    let item = program.item(body.item());
    let found = match &item[expr].kind {
        ExprKind::Name(name) => program.lookup(&body.owner, name, Want::Anything),
        ExprKind::Member { base, name, .. } => {
            program.member(body.type_of(*base), &name.text, Want::Anything)
        }
        &ExprKind::Generic { base, .. } => return named_function(program, body, base),
        _ => return None,
    };
    let [only] = &found.decls[..] else { return None };
    let is_alone =
        found.rows.is_empty() && !found.is_partial && body.referent(expr) == Some(only.decl);
    (is_alone && program.decl(only.decl).as_function().is_some()).then_some(only.decl)
}

/// What a function with a backward derivative cannot hold.
fn of_differentiated(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    match program.item(body.item())[expr].kind {
        ExprKind::Conditional { condition, .. }
            if matches!(body.type_of(condition), Type::Vector(..)) =>
        {
            Some("a differentiable function needs `select` for a vector of conditions")
        }
        _ => None,
    }
}

fn of_operator(program: &Program, body: &Body, expr: ExprId) -> Option<String> {
    let (is_backward, operands) = derivative_of(program.item(body.item()), expr)?;
    let [operand] = operands[..] else {
        return Some("a derivative is taken of one function".into());
    };
    if is_backward && derivative_of(program.item(body.item()), operand).is_some_and(|it| it.0) {
        return Some("a backward derivative has no derivative of its own".into());
    }
    if program.is_plain_data(body.type_of(operand))
        || body.type_of(operand).has_role(Role::DifferentialPair)
    {
        return Some("a derivative is taken of a function".into());
    }
    let function = named_function(program, body, operand)?;
    let attributes = &program.decl(function).attributes;
    let is_forward_only =
        matches!(&attributes[..], [only] if only.name.text == "ForwardDifferentiable");
    let is_refused = !may_have_derivative(program, function) || is_backward && is_forward_only;
    is_refused.then(|| format!("`{}` is not `[Differentiable]`", program.name(function)))
}

/// Whether the derivative is the backward one, and of what.
fn derivative_of(item: &Item, expr: ExprId) -> Option<(bool, &[ExprId])> {
    let ExprKind::Call { callee, arguments } = &item[expr].kind else { return None };
    Some((Mode::of_keyword(item.slice(item[*callee].span))? == Mode::Backward, arguments))
}

fn of_no_diff(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    let item = program.item(body.item());
    let ("no_diff", operand) = item.prefixed(expr).filter(|_| !body.is_type(expr))? else {
        return None;
    };
    let is_value = matches!(
        item[operand].kind,
        ExprKind::Name(_) | ExprKind::Binary { .. } | ExprKind::Float { .. }
    );
    if is_value && body.type_of(operand).scalar().is_some() {
        return Some(
            "`no_diff` stands before a call or a subscript; write `detach(…)` for another value",
        );
    }
    let is_call = matches!(item[operand].kind, ExprKind::Call { .. });
    let is_plain =
        program.ancestors(body.owner.decl).all(|it| program.decl(it).attributes.is_empty())
            && !may_have_derivative(program, body.owner.decl);
    (is_call && is_plain).then_some("`no_diff` belongs in a differentiable function")
}

/// slangc counts the turns of a `for` by itself, where an integer steps evenly to a constant.
fn is_unbounded(program: &Program, body: &Body, statement: &Stmt) -> bool {
    let StmtKind::Loop { start, condition, step, body: inner, .. } = statement.kind else {
        return false;
    };
    let item = program.item(body.item());
    let is_computed = |it| {
        program.is_constant(body, it) == Answer::No && program.evaluate(body, it, &[]).is_none()
    };
    let is_bounded =
        statement.attributes.iter().any(|it| matches!(&*it.name.text, "MaxIters" | "ForceUnroll"));
    let runs_once = match &item[inner].kind {
        StmtKind::Block(all) => all
            .last()
            .is_some_and(|&it| matches!(item[it].kind, StmtKind::Break(_) | StmtKind::Return(_))),
        _ => true,
    };
    !is_bounded
        && match condition.map(|it| (it, &item[it].kind)) {
            None | Some((_, ExprKind::Bool(true))) => !runs_once,
            Some((whole, _)) if step.is_none() => is_computed(whole),
            Some((_, &ExprKind::Binary { left, right, .. })) => {
                let first = start.and_then(|it| match &item[it].kind {
                    StmtKind::Declare(all) => item[*all.first()?].as_variable()?.initializer,
                    _ => None,
                });
                let is_uneven = step.is_some_and(|it| matches!(item[it].kind, ExprKind::Assign { operator, value, .. } if !matches!(operator, Some(BinaryOperator::Add | BinaryOperator::Subtract)) || is_computed(value)));
                let is_stepped_inside = body.writes.iter().any(|it| {
                    Some(it.variable) == body.referent(left)
                        && item[inner].span.contains(item[it.expr].span)
                });
                is_computed(left)
                    && (is_computed(right)
                        || is_uneven
                        || is_stepped_inside
                        || first.is_some_and(is_computed)
                        || body.type_of(left).scalar().is_some_and(|it| it.is_float()))
            }
            _ => false,
        }
}

/// Where the loop starts, after its attributes.
fn loop_keyword(item: &Item, statement: &Stmt) -> Span {
    let start = statement.attributes.last().map_or(statement.span.start, |it| it.span.end);
    Span::empty_at(
        start + item.text[start as usize..].find(char::is_alphabetic).unwrap_or(0) as u32,
    )
}
