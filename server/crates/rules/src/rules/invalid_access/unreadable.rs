//! GLSL's variables that cannot be read as a value.

use stagelight_syntax::ast::BinaryOperator;

use crate::prelude::*;

const UNREADABLE: [&str; 2] = ["writeonly", "__explicitInterpAMD"];

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Glslang
        || !item.errors.is_empty()
        || !body.calls.iter().any(|it| mark_of(program, it.callee.decl).is_some())
    {
        return;
    }
    let locals = body.locals.iter().filter_map(|it| program.decl(it.decl).as_variable());
    let mut read = Vec::from_iter(locals.filter_map(|it| it.initializer));
    for expr in body.exprs() {
        match item[expr].kind {
            ExprKind::Binary { operator: BinaryOperator::Comma, .. } => {}
            ExprKind::Binary { left, right, .. } => read.extend([left, right]),
            ExprKind::Unary { operand: value, .. } | ExprKind::Assign { value, .. } => {
                read.push(value)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                read.extend([condition, then, otherwise])
            }
            ExprKind::Call { callee, ref arguments } if body.is_type(callee) => {
                read.extend(arguments)
            }
            _ => {}
        }
    }
    for value in read.into_iter().filter(|&it| body.type_of(it).scalar().is_some()) {
        let holders = std::iter::successors(Some(value), |&it| match item[it].kind {
            ExprKind::Index { base, .. } | ExprKind::Member { base, .. } => {
                Some(base).filter(|&it| !program.is_buffer_reference(body.type_of(it)))
            }
            _ => None,
        });
        let mut variables = holders.filter_map(|it| body.referent(it));
        if let Some((variable, word)) = variables.find_map(|it| Some((it, mark_of(program, it)?))) {
            let message = format!("`{}` cannot be read; it is `{word}`", program.name(variable));
            context.report(body.site(item[value].span), message).related(variable, "declared here");
        }
    }
}

/// glslang does not look behind a buffer reference.
fn mark_of(program: &Program, variable: DeclRef) -> Option<&'static str> {
    let decls = || program.ancestors(variable).take(2).map(|it| program.decl(it));
    let word = UNREADABLE.into_iter().find(|word| decls().any(|it| it.has_modifier(word)))?;
    decls().all(|it| it.layout_entry("buffer_reference").is_none()).then_some(word)
}
