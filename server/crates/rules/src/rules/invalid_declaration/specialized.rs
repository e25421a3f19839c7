//! What GLSL cannot do with a specialisation constant, whose value only the pipeline knows.

use stagelight_model::{Length, Scalar, Symbol};
use stagelight_syntax::ast::BinaryOperator;

use crate::prelude::*;

/// Constants that are defined by one another are followed this far.
const DEEPEST: u32 = 4;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Glslang
        || !item.errors.is_empty()
        || !body.calls.iter().any(|it| is_specialized(program, it.callee.decl, DEEPEST))
            && !body.exprs().any(|it| matches!(body.type_of(it), Type::Array(_, Length::Unknown)))
    {
        return;
    }
    for expr in body.exprs() {
        let (ExprKind::Assign { target: whole, .. }
        | ExprKind::Binary {
            operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
            left: whole,
            ..
        }) = item[expr].kind
        else {
            continue;
        };
        if let Some(array) = body.referent(whole).filter(|&it| has_specialized_length(program, it))
        {
            let message = "an array whose length is specialised cannot be assigned or compared";
            context.report(body.site(item[expr].span), message).related(array, "declared here");
        }
    }
    for at in body.locals.iter().map(|it| it.decl).chain([body.owner.decl]) {
        if let Some((value, message)) = of_declaration(program, body, at) {
            context.report(body.site(item[value].span), message);
        }
    }
}

fn of_declaration(program: &Program, body: &Body, at: DeclRef) -> Option<(ExprId, &'static str)> {
    let (decl, item) = (program.decl(at), program.item(at.item));
    let mut layouts = decl.layout.iter().filter(|it| {
        matches!(&*it.name.text, "binding" | "set" | "location" | "component" | "offset" | "align")
    });
    if let Some(&value) = layouts.find_map(|it| it.arguments.first())
        && mentions_specialized(program, body, value, DEEPEST)
    {
        return Some((value, "a layout cannot take a specialisation constant"));
    }
    let variable = decl.as_variable()?;
    let is_filled = |&it: &ExprId| !matches!(&item[it].kind, ExprKind::List(all) if all.is_empty());
    if let Some(value) = variable.initializer.filter(is_filled)
        && has_specialized_length(program, at)
        && !mentions_specialized(program, body, value, DEEPEST)
    {
        return Some((value, "an array whose length is specialised cannot have an initializer"));
    }
    let value = variable.initializer.filter(|_| !decl.is_local && decl.has_modifier("const"));
    let mut constants = variable.dimensions.iter().flatten().copied().chain(value);
    let unfoldable = constants.find_map(|whole| {
        parts(program, body, whole).find(|&it| {
            is_beyond_specialization(program, body, it)
                && mentions_specialized(program, body, it, DEEPEST)
        })
    })?;
    Some((unfoldable, "this is no constant; only operators on integers can be specialised"))
}

/// SPIR-V specialises no function, and of floats only their choice and their width.
fn is_beyond_specialization(program: &Program, body: &Body, expr: ExprId) -> bool {
    let is_float = |it: ExprId| body.type_of(it).scalar().map(Scalar::is_float);
    match program.item(body.item())[expr].kind {
        ExprKind::Unary { operand, .. } => is_float(operand) == Some(true),
        ExprKind::Binary { left, right, .. } => [left, right].map(is_float).contains(&Some(true)),
        ExprKind::Call { callee, ref arguments } => match (body.symbol(callee), &arguments[..]) {
            (_, &[only]) if body.is_type(callee) => {
                is_float(only).zip(is_float(expr)).is_some_and(|(from, to)| from != to)
            }
            (Some(Symbol::Builtin(row)), _) => row.kind == RowKind::Function,
            _ => false,
        },
        _ => false,
    }
}

fn parts(program: &Program, body: &Body, whole: ExprId) -> impl Iterator<Item = ExprId> {
    let item = program.item(body.item());
    body.exprs().filter(move |&it| item[whole].span.contains(item[it].span))
}

fn mentions_specialized(program: &Program, body: &Body, expr: ExprId, depth: u32) -> bool {
    let mut named = parts(program, body, expr).filter_map(|it| body.referent(it));
    named.any(|it| is_specialized(program, it, depth))
}

fn is_specialized(program: &Program, at: DeclRef, depth: u32) -> bool {
    let decl = program.decl(at);
    let is_derived = || {
        let value = decl.as_variable()?.initializer?;
        Some(mentions_specialized(program, program.body(at)?, value, depth.checked_sub(1)?))
    };
    decl.has_modifier("const")
        && !decl.is_local
        && (decl.layout_entry("constant_id").is_some() || is_derived() == Some(true))
}

fn has_specialized_length(program: &Program, at: DeclRef) -> bool {
    let dimensions = program.decl(at).as_variable().map(|it| &it.dimensions[..]);
    let (Some(&[Some(length), ..]), Some(body)) = (dimensions, program.body(at)) else {
        return false;
    };
    mentions_specialized(program, body, length, DEEPEST)
}
