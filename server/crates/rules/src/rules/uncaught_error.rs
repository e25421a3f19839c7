use stagelight_model::CallKind;
use stagelight_syntax::ast::{Decl, FunctionKind, StmtKind};

use crate::fixes::conversions::wrap;
use crate::prelude::*;
use crate::wording::typing::shown;

pub static RULE: Rule = Rule {
    code: "uncaught-error",
    severity: Severity::Error,
    summary: "A Slang error is thrown where nothing catches it or passes it on, or a `try` is missing or needless.",
    page: "\
A call that may throw stands after `try`, inside a `do … catch` or in a function that `throws` the same type.

```slang
int parse(uint word) throws Fault;
int value = parse(word);   // needs `try`
```",
    checks: &[Check::Body(check)],
};

fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Slangc || !item.errors.is_empty() {
        return;
    }
    let tries =
        body.exprs().filter_map(|it| Some((it, item.prefixed(it).filter(|it| it.0 == "try")?.1)));
    let tries: Vec<_> = tries.collect();
    for call in body.calls.iter().filter(|it| it.kind == CallKind::Direct) {
        let ExprKind::Call { .. } = item[call.expr].kind else { continue };
        let (name, site) = (program.name(call.callee.decl), body.site(call.span));
        let is_tried =
            tries.iter().any(|&(_, operand)| item[operand].span.contains(item[call.expr].span));
        match thrown_by(program, call.callee.decl) {
            Some(ty) if is_tried => check_escape(context, body, call.span, &ty),
            Some(_) => {
                let fix = wrap(program, body, call.expr, "try ", "");
                context.report(site, format!("`{name}` may throw, so it needs `try`")).fixes(fix);
            }
            None if tries.iter().any(|&(_, operand)| operand == call.expr) => {
                context.report(site, format!("`{name}` throws nothing, so it takes no `try`"));
            }
            None => {}
        }
    }
    for &(whole, operand) in &tries {
        if matches!(
            item[operand].kind,
            ExprKind::Integer { .. }
                | ExprKind::Float { .. }
                | ExprKind::Name(_)
                | ExprKind::Binary { .. }
        ) {
            context.report(body.site(item[whole].span), "`try` must stand before a call");
        }
    }
    for statement in item.statements_of(body.owner.decl.decl) {
        if let StmtKind::Throw(Some(value)) = statement.kind {
            check_escape(context, body, statement.span, body.type_of(value));
        }
    }
}

fn thrown_by(program: &Program, function: DeclRef) -> Option<Type> {
    let written = program.decl(function).as_function()?.throws?;
    Some(program.body(function).map(|it| it.type_of(written).clone()).unwrap_or_default())
}

fn check_escape(context: &mut Context, body: &Body, span: Span, thrown: &Type) {
    let (program, function) = (context.program, body.owner.decl);
    let is_around = |it: &&Decl| {
        it.as_function().is_some_and(|it| it.kind == FunctionKind::Lambda) && it.span.contains(span)
    };
    let is_in_lambda = program.item(body.item()).decls.iter().any(|it| is_around(&it));
    let message = match (innermost_stop(program, body, span, thrown), thrown_by(program, function))
    {
        (None, _) if is_in_lambda => "an error cannot leave a lambda; catch it inside".into(),
        (Some(StmtKind::Defer(_)), _) => "an error cannot leave a `defer`; catch it inside".into(),
        (Some(_), _) => return,
        (None, None) => {
            format!("nothing catches this error, and `{}` has no `throws`", program.name(function))
        }
        (None, Some(own)) if differ(program, &own, thrown) => {
            format!(
                "`{}` throws a {}, not a {}",
                program.name(function),
                shown(program, &own),
                shown(program, thrown)
            )
        }
        (None, Some(_)) => return,
    };
    context.report(body.site(span), message);
}

fn differ(program: &Program, wanted: &Type, thrown: &Type) -> bool {
    let is_concrete = |ty: &Type| program.is_plain_data(ty) || program.is_enum(ty);
    is_concrete(wanted) && is_concrete(thrown) && wanted.declaration() != thrown.declaration()
}

/// The nearest `defer` around a span, or `catch` that may take the type.
fn innermost_stop<'a>(
    program: &'a Program,
    body: &Body,
    span: Span,
    thrown: &Type,
) -> Option<&'a StmtKind> {
    let (item, function) = (program.item(body.item()), body.owner.decl);
    let is_for_other = |binding| {
        body.local(function.beside(binding)).is_some_and(|it| differ(program, &it.ty, thrown))
    };
    let stops = item.statements_of(function.decl).filter(|statement| match statement.kind {
        StmtKind::Catch { binding, .. } if binding.is_some_and(is_for_other) => false,
        StmtKind::Catch { body, .. } | StmtKind::Defer(body) => item[body].span.contains(span),
        _ => false,
    });
    stops.last().map(|it| &it.kind)
}
