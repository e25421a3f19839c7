//! What only slangc refuses of statements, and of `is`, `as` and `new`.

use stagelight_model::Want;
use stagelight_platform::Capabilities;
use stagelight_syntax::ast::{
    AggregateKind, BinaryOperator, DeclId, FunctionKind, Item, Stmt, StmtKind,
};

use crate::prelude::*;
use crate::wording::typing::shown;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Slangc || !item.errors.is_empty() {
        return;
    }
    for statement in item.statements_of(body.owner.decl.decl) {
        if let Some((span, message)) = of_statement(program, body, statement) {
            context.report(body.site(span), message);
        }
    }
    for call in body.calls.iter().filter(|it| program.name(it.callee.decl) != "__init") {
        if let Some(year) = removal(program, call.callee.decl).filter(|&it| {
            program.module_header(body.owner.decl).language.is_some_and(|own| i64::from(own) >= it)
        }) {
            let message =
                format!("`{}` is removed from Slang {year}", program.name(call.callee.decl));
            context
                .report(body.site(call.span), message)
                .related(call.callee.decl, "declared here");
        }
    }
    for expr in body.exprs() {
        let whole = item[expr].span;
        if let ExprKind::Opaque(_) = item[expr].kind
            && let Some((word, message)) = super::assembly::fault(item.slice(whole))
        {
            context.report(
                body.site(Span::new(whole.start + word.start, whole.start + word.end)),
                message,
            );
        } else if let ExprKind::Lambda(lambda) = item[expr].kind
            && let Some((first, other)) = mixed_results(program, body, lambda)
        {
            context
                .report(body.site(other), "a lambda must return one type throughout")
                .related(body.site(first), "it first returns here");
        }
        let fault = of_expression(program, body, expr);
        if let Some(message) =
            fault.or_else(|| super::slang_operands::fault(program, body, expr).map(String::from))
        {
            context.report(body.site(item[expr].span), message);
        }
    }
}

fn removal(program: &Program, at: DeclRef) -> Option<i64> {
    let year = *program.decl(at).attribute("RemovedSince")?.arguments.first()?;
    program.evaluate(program.body(at)?, year, &[])?.as_integer()
}

fn of_statement(program: &Program, body: &Body, statement: &Stmt) -> Option<(Span, String)> {
    let item = program.item(body.item());
    match &statement.kind {
        StmtKind::If { binding: Some(_), condition, .. } => {
            let ty = body.type_of(*condition);
            (ty.scalar().is_some()
                || program.is_plain_data(ty)
                    && program.member(ty, "hasValue", Want::Anything).is_empty())
            .then(|| {
                (
                    item[*condition].span,
                    format!("`if (let …)` needs an `Optional`, not a {}", shown(program, ty)),
                )
            })
        }
        StmtKind::If { condition, .. } | StmtKind::Loop { condition: Some(condition), .. } => {
            is_bare_assignment(item, *condition).then(|| {
                (item[*condition].span, "this assigns; write `==`, or put it in parentheses".into())
            })
        }
        &StmtKind::Return(Some(value)) if constructs_struct(program, body) => {
            let ty = body.type_of(value);
            ty.scalar()
                .map(|_| (item[value].span, "a constructor returns only its own type".into()))
        }
        StmtKind::Throw(None) => Some((statement.span, "`throw` needs a value".into())),
        StmtKind::Break(Some(label)) => {
            let target =
                item.statements_of(body.owner.decl.decl).find_map(|around| match &around.kind {
                    StmtKind::Labelled { label: own, body }
                        if own.text == label.text && around.span.contains(statement.span) =>
                    {
                        Some(*body)
                    }
                    _ => None,
                });
            let is_breakable = target.is_some_and(|it| {
                !matches!(item[it].kind, StmtKind::Block(_) | StmtKind::If { .. })
            });
            (!is_breakable).then(|| {
                (
                    label.span,
                    format!("no loop or `switch` around this is labelled `{}`", label.text),
                )
            })
        }
        &StmtKind::Expr(expr) => {
            let (call, function) = discarded_call(program, body, expr)?;
            Some((
                item[call].span,
                format!("the result of `{}` must be used", program.name(function)),
            ))
        }
        StmtKind::CapabilitySwitch(arms) => {
            let is_of_targets = item.slice(statement.span).starts_with("__target");
            let mut labels =
                arms.iter().flat_map(|it| &it.labels).filter(|it| it.text != "default");
            labels.find_map(|label| {
                let predicate = match (is_of_targets, label.text.parse::<Stage>().is_ok()) {
                    (true, true) => "is a stage; write `__stage_switch`",
                    (true, false) if Capabilities::named(&label.text)?.target_count() > 1 => {
                        "is a capability of several targets"
                    }
                    (false, false) if !Capabilities::named(&label.text)?.limits_stages() => {
                        "is no stage"
                    }
                    _ => return None,
                };
                Some((label.span, format!("`{}` {predicate}", label.text)))
            })
        }
        _ => None,
    }
}

/// A lambda's first `return`, and one that gives another type.
fn mixed_results(program: &Program, body: &Body, lambda: DeclId) -> Option<(Span, Span)> {
    let item = program.item(body.item());
    if item.decls.iter().any(|it| it.parent == Some(lambda) && it.as_function().is_some()) {
        return None;
    }
    let results = item.statements_of(lambda).filter_map(|it| match it.kind {
        StmtKind::Return(Some(value)) => Some((it.span, body.type_of(value)))
            .filter(|it| program.is_plain_data(it.1) && it.1.is_settled()),
        StmtKind::Return(None) => Some((it.span, &Type::Void)),
        _ => None,
    });
    let mut results = Vec::from_iter(results);
    let (first, ty) = results.pop()?;
    Some((first, results.iter().rfind(|it| it.1 != ty)?.0))
}

/// With no lambda in it, whose `return` would be its own.
fn constructs_struct(program: &Program, body: &Body) -> bool {
    let mut functions = program.item(body.item()).decls.iter().filter_map(|it| it.as_function());
    functions.all(|it| it.kind == FunctionKind::Constructor)
        && program.type_of(&body.owner).declaration().is_some()
}

/// A call of a `[NoDiscard]` function whose result is the statement's.
fn discarded_call(program: &Program, body: &Body, expr: ExprId) -> Option<(ExprId, DeclRef)> {
    let (item, mut pending) = (program.item(body.item()), vec![expr]);
    while let Some(expr) = pending.pop() {
        match item[expr].kind {
            ExprKind::Binary { operator: BinaryOperator::Comma, left, right }
            | ExprKind::Conditional { then: left, otherwise: right, .. } => {
                pending.extend([right, left])
            }
            ExprKind::Binary {
                operator: BinaryOperator::And | BinaryOperator::Or, right, ..
            } => pending.push(right),
            ExprKind::Call { callee, .. }
                if *body.type_of(expr) != Type::Void
                    && let Some(function) = body.referent(callee)
                    && program.decl(function).attribute("NoDiscard").is_some() =>
            {
                return Some((expr, function));
            }
            _ => {}
        }
    }
    None
}

fn is_bare_assignment(item: &Item, condition: ExprId) -> bool {
    let before = item.text[..item[condition].span.start as usize].trim_end();
    matches!(item[condition].kind, ExprKind::Assign { operator: None, .. })
        && (before.ends_with(';')
            || before
                .strip_suffix('(')
                .is_some_and(|it| it.trim_end().ends_with(char::is_alphabetic)))
}

fn of_expression(program: &Program, body: &Body, expr: ExprId) -> Option<String> {
    let item = program.item(body.item());
    let is_struct = |ty: &Type| {
        program.aggregate_kind(ty) == Some(AggregateKind::Struct) && !program.is_class(ty)
    };
    match &item[expr].kind {
        &ExprKind::Binary {
            operator: operator @ (BinaryOperator::Is | BinaryOperator::As),
            left,
            right,
        } => {
            let (from, to) = (body.type_of(left), body.type_of(right));
            if !body.is_type(right) && program.is_plain_data(to) {
                return Some("a type must follow `is` or `as`".into());
            }
            let inherits = |one: &Type, other: &Type| {
                program.supertypes(one).iter().any(|it| {
                    it == other
                        || it.declaration().is_some() && it.declaration() == other.declaration()
                })
            };
            let is_concrete =
                |ty: &Type| (is_struct(ty) || ty.scalar().is_some()) && ty.is_settled();
            let is_optional = || {
                program
                    .ancestors(body.owner.decl)
                    .any(|it| program.decl(it).constraints.iter().any(|it| it.is_optional))
            };
            let is_known = program.is_interface(from)
                || is_struct(from) && !body.is_type(left)
                || matches!(from, Type::Generic(_)) && !is_optional();
            if program.is_interface(to)
                && (operator == BinaryOperator::As || is_known && !inherits(from, to))
            {
                return Some(format!(
                    "{} is an interface; test for a concrete type",
                    shown(program, to)
                ));
            }
            let is_unrelated =
                is_concrete(from) && is_concrete(to) && !body.is_type(left) && !inherits(from, to);
            is_unrelated
                .then(|| format!("a {} is never a {}", shown(program, from), shown(program, to)))
        }
        ExprKind::Name(word) if word == "this" && body.symbol(expr).is_none() => {
            let function = program.decl(body.owner.decl);
            let lacks_value =
                program.parent(body.owner.decl).is_none() || function.has_modifier("static");
            let holds_types =
                item.decls.iter().any(|it| it.is_local && it.as_aggregate().is_some());
            (lacks_value
                && !holds_types
                && function.as_function().is_some()
                && function.attributes.is_empty())
            .then(|| "there is no `this` here".into())
        }
        _ => {
            let ("new", made) = item.prefixed(expr)? else { return None };
            is_struct(body.type_of(made)).then(|| "`new` makes only a `class`".into())
        }
    }
}
