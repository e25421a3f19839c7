use stagelight_model::{Expectation, Failure, FailureKind};

use crate::fixes::conversions::{is_postfix, mend, wrap};
use crate::prelude::*;
use crate::wording::typing::{self, shown, subject};

pub static RULE: Rule = Rule {
    code: "type-mismatch",
    severity: Severity::Error,
    summary: "A value does not convert to the type that its place calls for.",
    page: "\
In an initializer, an assignment, an argument, a result, a condition or a subscript. GLSL converts only a number to a wider one
of the same shape. Slang also spreads a scalar over a vector, and HLSL also [cuts a vector short](#implicit-truncation).

```glsl
vec4 color = texture(albedo, uv).rgb;   // expected `vec4`, found `vec3`
```",
    checks: &[
        Check::Body(|context, body| typing::in_body(context, body, report)),
        Check::Unresolved(|context, unresolved| typing::by_name(context, unresolved, report)),
    ],
};

fn report(context: &mut Context, body: &Body, failure: &Failure) {
    let (program, site) = (context.program, body.site(failure.span));
    let (value, expected, reason) = match &failure.kind {
        FailureKind::Mismatch { value, expected, reason } => (*value, expected, reason),
        &FailureKind::NotAValue(expr) => {
            let kind = match body.type_of(expr) {
                _ if !body.is_type(expr) => "a function",
                Type::Unknown => "a namespace",
                _ => "a type",
            };
            context.report(site, format!("`{}` is {kind}, not a value", failure.name));
            return;
        }
        FailureKind::NotAType => {
            let text = program.item(body.item()).slice(failure.span);
            context.report(site, format!("`{text}` is not a type"));
            return;
        }
        &FailureKind::Hidden(variable) => {
            let message =
                format!("a variable hides `{}` here; rename the variable", program.name(variable));
            context.report(site, message).related(variable, "declared here");
            return;
        }
        FailureKind::NotCallable(ty) => {
            let message =
                format!("`{}` is a {}, and cannot be called", failure.name, shown(program, ty));
            context.report(site, message);
            return;
        }
        _ => return,
    };
    let (found, wanted) = (shown(program, body.type_of(value)), shown(program, expected));
    let (purpose, source) = match *reason {
        Expectation::Declared(at) => (purpose_of(program, at), Some(at)),
        Expectation::Derivative(at) if program.decl(at).as_function().is_some() => {
            (" as the derivative of the result".into(), Some(at))
        }
        Expectation::Derivative(at) => {
            (format!(" for `{}` of the derivative", program.name(at)), Some(at))
        }
        Expectation::Builtin(row, "") => (format!(" for `{}`", row.name()), None),
        Expectation::Builtin(row, _) if row.name() == "operator[]" => {
            (" as the subscript".into(), None)
        }
        Expectation::Builtin(row, parameter) => {
            (format!(" for `{parameter}` of `{}`", row.name()), None)
        }
        Expectation::Target(target) => {
            (format!(" for {}", subject(program, body, target)), body.referent(target))
        }
        Expectation::Condition => (" as a condition".into(), None),
        Expectation::Subscript => (" as a subscript".into(), None),
        Expectation::Part(ref whole) => (format!(" in a {}", shown(program, whole)), None),
    };
    let fixes = match reason {
        Expectation::Condition => test(program, body, value),
        _ => mend(program, body, value, expected),
    };
    let details =
        context.report(site, format!("expected {wanted}{purpose}, found {found}")).fixes(fixes);
    if let Some(source) = source {
        details.related(source, "declared here");
    }
}

fn purpose_of(program: &Program, at: DeclRef) -> String {
    let name = program.name(at);
    match program.parent(at).filter(|&it| program.parameters(it).any(|own| own == at)) {
        _ if program.decl(at).as_function().is_some() => format!(" as the result of `{name}`"),
        Some(function) if name.is_empty() => format!(" for `{}`", program.name(function)),
        Some(function) if !program.name(function).starts_with("__") => {
            format!(" for `{name}` of `{}`", program.name(function))
        }
        _ => format!(" for `{name}`"),
    }
}

/// The ways to make a condition of a value.
fn test(program: &Program, body: &Body, value: ExprId) -> Vec<Fix> {
    let ty = body.type_of(value);
    let around = |before, after| wrap(program, body, value, before, after);
    match ty {
        Type::Vector(..) => ["any(", "all("].into_iter().filter_map(|it| around(it, ")")).collect(),
        Type::Scalar(scalar) if is_postfix(program, body, value) => {
            let zero = match () {
                () if scalar.is_float() => " != 0.0",
                () if scalar.is_unsigned() => " != 0u",
                () => " != 0",
            };
            Vec::from_iter(around("", zero))
        }
        _ => mend(program, body, value, &Type::BOOL),
    }
}

#[cfg(test)]
mod tests;
