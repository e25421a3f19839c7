//! `fwd_diff`, `bwd_diff`, `no_diff`, loops and custom derivatives.

use stagelight_analysis::derivatives::{carries, lost_derivatives, may_have_derivative};
use stagelight_model::{Answer, Want};
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{Attribute, Item, Stmt, StmtKind};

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
            .or_else(|| of_derivative_call(program, body, expr))
            .or_else(|| of_no_diff(program, body, expr).map(String::from))
        {
            context.report(body.site(item[expr].span), message);
        }
    }
    for attribute in &decl.attributes {
        if let Some(message) = of_custom(program, function, attribute) {
            context.report(body.site(attribute.span), message);
        }
    }
    let has = |name| decl.attribute(name).is_some();
    if (has("Differentiable") || has("BackwardDifferentiable")) && decl.attributes.len() == 1 {
        for statement in
            item.statements_of(function.decl).filter(|it| is_unbounded(program, body, it))
        {
            context.report(
                body.site(Span::empty_at(statement.span.start)),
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
fn named_function(program: &Program, user: DeclRef, expr: ExprId) -> Option<DeclRef> {
    let ExprKind::Name(name) = &program.item(user.item)[expr].kind else { return None };
    let found = program.lookup(&user.into(), name, Want::Anything);
    let [only] = &found.decls[..] else { return None };
    (found.rows.is_empty() && !found.is_partial && program.decl(only.decl).as_function().is_some())
        .then_some(only.decl)
}

fn of_operator(program: &Program, body: &Body, expr: ExprId) -> Option<String> {
    let (is_backward, operands) = derivative_of(program.item(body.item()), expr)?;
    let [operand] = operands[..] else {
        return Some("a derivative is taken of one function".into());
    };
    if is_backward && derivative_of(program.item(body.item()), operand).is_some_and(|it| it.0) {
        return Some("a backward derivative has no derivative of its own".into());
    }
    let function = named_function(program, body.owner.decl, operand)
        .filter(|&it| body.referent(operand) == Some(it))?;
    let attributes = &program.decl(function).attributes;
    let is_forward_only =
        matches!(&attributes[..], [only] if only.name.text == "ForwardDifferentiable");
    let is_refused = !may_have_derivative(program, function) || is_backward && is_forward_only;
    is_refused.then(|| format!("`{}` is not `[Differentiable]`", program.name(function)))
}

/// The arguments of `fwd_diff(f)(…)` and `bwd_diff(f)(…)`.
fn of_derivative_call(program: &Program, body: &Body, expr: ExprId) -> Option<String> {
    let item = program.item(body.item());
    let ExprKind::Call { callee, arguments } = &item[expr].kind else { return None };
    let (is_backward, [operand]) = derivative_of(item, *callee)? else { return None };
    let function = named_function(program, body.owner.decl, *operand)
        .filter(|&it| body.referent(*operand) == Some(it))?;
    if let Some(wanted) = derivative_arity(program, function, is_backward)
        && wanted != arguments.len()
    {
        return Some(format!("this derivative takes {wanted} arguments, not {}", arguments.len()));
    }
    let inputs =
        program.parameters(function).take_while(|&it| program.direction(it) == Direction::In);
    let is_wrong = |&(parameter, &argument): &(DeclRef, &ExprId)| {
        let is_constant = || {
            matches!(item[argument].kind, ExprKind::Call { .. })
                || body.referent(argument).is_some_and(|it| {
                    ["let", "const"].iter().any(|word| program.decl(it).has_modifier(word))
                })
        };
        carries(program, parameter)
            && (body.type_of(argument).scalar().is_some() || is_backward && is_constant())
    };
    let (parameter, _) = inputs.zip(arguments).find(is_wrong)?;
    let wanted = if is_backward {
        "a `DifferentialPair` that can be written"
    } else {
        "a `DifferentialPair`"
    };
    Some(format!("`{}` needs {wanted}", program.name(parameter)))
}

/// The backward one takes the result's derivative last. It is known for a function of numbers.
fn derivative_arity(program: &Program, function: DeclRef, is_backward: bool) -> Option<usize> {
    let is_number = |at: DeclRef| program.type_of(&at.into()).scalar().is_some();
    let is_plain = |at: DeclRef| {
        is_number(at)
            && program.direction(at) == Direction::In
            && program.decl(at).as_variable().is_some_and(|it| it.initializer.is_none())
    };
    let is_free = program.parent(function).is_none() && program.decl(function).generics.is_empty();
    (is_free && is_number(function) && program.parameters(function).all(is_plain)).then(|| {
        program.parameters(function).len() + usize::from(is_backward && carries(program, function))
    })
}

/// Whether the derivative is the backward one, and of what.
fn derivative_of(item: &Item, expr: ExprId) -> Option<(bool, &[ExprId])> {
    let ExprKind::Call { callee, arguments } = &item[expr].kind else { return None };
    match item.slice(item[*callee].span).trim_start_matches('_') {
        "fwd_diff" => Some((false, arguments)),
        "bwd_diff" => Some((true, arguments)),
        _ => None,
    }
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

fn of_custom(program: &Program, function: DeclRef, attribute: &Attribute) -> Option<String> {
    if attribute.name.text == "PrimalSubstituteOf" {
        let original = named_function(program, function, *attribute.arguments.first()?)?;
        let is_bare = program.decl(function).attributes.len() == 1;
        return (is_bare && program.decl(original).attribute("Differentiable").is_some()).then(
            || format!("this must be `[Differentiable]`, as `{}` is", program.name(original)),
        );
    }
    let (kind, is_reversed) = attribute
        .name
        .text
        .strip_suffix("Of")
        .map_or((&*attribute.name.text, false), |it| (it, true));
    if kind != "BackwardDerivative" && kind != "ForwardDerivative" {
        return None;
    }
    let (is_backward, other) = (
        kind == "BackwardDerivative",
        named_function(program, function, *attribute.arguments.first()?)?,
    );
    match is_reversed {
        true if program.decl(other).attribute(kind).is_some() => {
            Some(format!("`{}` has a `[{kind}]` already", program.name(other)))
        }
        true => of_signature(program, other, function, is_backward),
        false => of_signature(program, function, other, is_backward),
    }
}

/// A forward derivative takes a pair for each float, and a backward one an `inout` pair.
fn of_signature(
    program: &Program,
    function: DeclRef,
    derivative: DeclRef,
    is_backward: bool,
) -> Option<String> {
    let (own, given) = (program.parameters(function), program.parameters(derivative));
    let name = program.name(derivative);
    let is_static = |it| program.decl(it).has_modifier("static");
    if program.parent(function) == program.parent(derivative)
        && is_static(function)
        && !is_static(derivative)
        && program.namespace_path(program.parent(function)?).is_none()
    {
        return Some(format!("`{name}` must be `static`, as the function is"));
    } else if program.parent(function) != program.parent(derivative)
        || is_static(function) != is_static(derivative)
    {
        return None;
    } else if !is_backward && !program.takes(derivative, own.len()) {
        return Some(format!("`{name}` must take {} parameters, as the function does", own.len()));
    }
    if let Some(wanted) = derivative_arity(program, function, is_backward)
        && !program.takes(derivative, wanted)
    {
        return Some(format!(
            "`{name}` must take {wanted} parameters, with the result's derivative"
        ));
    }
    let is_input = |at| program.direction(at) == Direction::In;
    let is_unpaired = |own: DeclRef, given: DeclRef| {
        let [own, given] = [own, given].map(|it| program.type_of(&it.into()));
        let paired = given.held().filter(|_| given.has_role(Role::DifferentialPair));
        given.scalar().is_some()
            || paired.is_some_and(|it| it.scalar().and(own.scalar()).is_some() && *it != own)
    };
    if !is_backward && carries(program, function) && is_unpaired(function, derivative) {
        return Some(format!("`{name}` must return a `DifferentialPair` of the function's result"));
    }
    let is_wrong = |&(own, given): &(DeclRef, DeclRef)| {
        carries(program, own) && (is_unpaired(own, given) || is_backward && is_input(given))
    };
    let (_, wrong) = own.zip(given).take_while(|it| is_input(it.0)).find(is_wrong)?;
    let wanted = if is_backward { "an `inout DifferentialPair`" } else { "a `DifferentialPair`" };
    Some(format!("`{}` of `{name}` must be {wanted} of its type", program.name(wrong)))
}

/// slangc counts the turns of a `for` with constant bounds by itself.
fn is_unbounded(program: &Program, body: &Body, statement: &Stmt) -> bool {
    let StmtKind::Loop { condition: Some(condition), step, .. } = statement.kind else {
        return false;
    };
    let ExprKind::Binary { left, right, .. } = program.item(body.item())[condition].kind else {
        return false;
    };
    let is_computed = |it| {
        program.is_constant(body, it) == Answer::No && program.evaluate(body, it, &[]).is_none()
    };
    statement.attributes.is_empty()
        && (step.is_none() && is_computed(condition) || is_computed(left) && is_computed(right))
}
