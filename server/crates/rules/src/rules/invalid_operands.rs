mod choices;
mod cooperative;
mod restrictions;

use stagelight_model::{Failure, FailureKind, Need};
use stagelight_syntax::ast::BinaryOperator;

use crate::fixes::conversions::written;
use crate::prelude::*;
use crate::wording::typing::{self, shown};

pub static RULE: Rule = Rule {
    code: "invalid-operands",
    severity: Severity::Error,
    summary: "An operator does not take the types of its operands.",
    page: "\
From HLSL 2021, `&&`, `||` and `?:` take only scalar conditions; the fix calls `and`, `or` or `select`. In Slang and HLSL, `*` works on
each component, and the product of a matrix is `mul`.

```glsl
vec3 lit = albedo * tint.rg;   // `*` cannot combine `vec3` and `vec2`
```",
    checks: &[Check::Body(|context, body| typing::in_body(context, body, report)), Check::Body(restrictions::check), Check::Entry(choices::check)],
};

fn report(context: &mut Context, body: &Body, failure: &Failure) {
    let FailureKind::Operands(expr, need) = failure.kind else { return };
    let (program, item) = (context.program, context.program.item(body.item()));
    let operands = match item[expr].kind {
        ExprKind::Unary { operand, .. } => vec![operand],
        ExprKind::Binary { left, right, .. }
        | ExprKind::Assign { target: left, value: right, .. } => vec![left, right],
        ExprKind::Conditional { condition, .. } if need == Need::ShortCircuit => vec![condition],
        ExprKind::Conditional { then, otherwise, .. } => vec![then, otherwise],
        _ => return,
    };
    let span = operator_span(&item.text, item[expr].span, item[operands[0]].span);
    let sign =
        if let ExprKind::Conditional { .. } = item[expr].kind { "?:" } else { item.slice(span) };
    let types = prose::all_of(operands.iter().map(|&it| shown(program, body.type_of(it))));
    let function = function_for(program, body, expr, need);
    let advice = function.map(|name| format!("; use `{name}`")).unwrap_or_default();
    let message = match need {
        Need::Agreement => format!("`{sign}` cannot combine {types}{advice}"),
        Need::Numbers => format!("`{sign}` needs numbers, not {types}"),
        Need::Integers => format!("`{sign}` needs integers, not {types}{advice}"),
        Need::Scalars => format!("`{sign}` needs scalars, not {types}{advice}"),
        Need::Booleans => format!("`{sign}` needs `bool`, not {types}"),
        Need::ShortCircuit => format!("`{sign}` needs a scalar condition, not {types}{advice}"),
        Need::Data => format!(
            "`{sign}` cannot take a resource, such as {}",
            shown(program, body.type_of(operands[0]))
        ),
    };
    let fix = function.and_then(|name| call(program, body, expr, name));
    context
        .report(body.site(span), message)
        .fixes(fix.map(|fix| Fix { is_safe: need == Need::ShortCircuit, ..fix }));
}

/// The operator stands after the first operand and its parentheses, or else before them.
fn operator_span(text: &str, whole: Span, first: Span) -> Span {
    let is_sign = |it: char| "+-*/%<>=!&|^~?:".contains(it);
    let find = |from: u32, to: u32| {
        let start = from as usize + text.get(from as usize..to as usize)?.find(is_sign)?;
        let run = &text[start..][..text[start..].find(|it| !is_sign(it)).unwrap_or(0)];
        // The next operand may have a sign of its own.
        let is_doubled = run.len() > 1 && run.as_bytes()[0] == run.as_bytes()[1];
        let length = 1 + usize::from(is_doubled);
        Some(Span::from(
            start
                ..start
                    + length
                    + usize::from(run.get(length..).is_some_and(|it| it.starts_with('='))),
        ))
    };
    find(first.end, whole.end).or_else(|| find(whole.start, first.start)).unwrap_or(whole)
}

/// The function that does what the operator was meant to.
fn function_for(program: &Program, body: &Body, expr: ExprId, need: Need) -> Option<&'static str> {
    use BinaryOperator::*;
    let (operator, left, right) = match program.item(body.item())[expr].kind {
        ExprKind::Conditional { .. } => return (need == Need::ShortCircuit).then_some("select"),
        ExprKind::Binary { operator, left, right } => {
            (operator, body.type_of(left), body.type_of(right))
        }
        _ => return None,
    };
    let has_matrix = [left, right].iter().any(|ty| matches!(ty, Type::Matrix(..)));
    let name = match (operator, need) {
        (And, Need::ShortCircuit) => "and",
        (Or, Need::ShortCircuit) => "or",
        (Multiply, Need::Agreement) if has_matrix => "mul",
        (Remainder, Need::Integers) => "mod",
        (Less, Need::Scalars) if left == right => "lessThan",
        (LessEqual, Need::Scalars) if left == right => "lessThanEqual",
        (Greater, Need::Scalars) if left == right => "greaterThan",
        (GreaterEqual, Need::Scalars) if left == right => "greaterThanEqual",
        _ => return None,
    };
    program.catalogue.find(RowKind::Function, name).map(|row| row.path)
}

fn call(program: &Program, body: &Body, expr: ExprId, function: &str) -> Option<Fix> {
    let operands = match program.item(body.item())[expr].kind {
        ExprKind::Binary { left, right, .. } => vec![left, right],
        ExprKind::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
        _ => return None,
    };
    let is_sequence = |&it: &ExprId| {
        matches!(
            program.item(body.item())[it].kind,
            ExprKind::Binary { operator: BinaryOperator::Comma, .. }
        )
    };
    let whole = written(program, body, expr).filter(|_| !operands.iter().any(is_sequence))?;
    let texts = operands.iter().map(|&it| Some(written(program, body, it)?.text().to_owned()));
    let text = format!("{function}({})", texts.collect::<Option<Vec<_>>>()?.join(", "));
    Some(Fix::needing_review(format!("Call `{function}`"), [Edit::replace(whole, text)]))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, fixed, fixed_by};

    #[test]
    fn glsl_is_linear_algebra() {
        check(
            "//- a.frag
            #version 450
            uniform sampler2D a, b;
            void f(vec3 v, vec2 u, mat3 m, mat4 big, float x, int n, bool on) {
                v = m * v * x + n; m = m * m / x; on = v == vec3(1) && n < x; n = n % 2 << 1u;
                v + -u; //~ error[invalid-operands] `+` cannot combine `vec3` and `vec2`
                big * v; //~ error[invalid-operands] `*` cannot combine
                x % 2.0; //~ error[invalid-operands] use `mod`
                v < v; //~ error[invalid-operands] use `lessThan`
                n && on; //~ error[invalid-operands] `&&` needs `bool`
                -on; //~ error[invalid-operands] `-` needs numbers
                on ? v : u; //~ error[invalid-operands] `?:` cannot combine
                on ? a : b; //~ error[invalid-operands] resource
                n += x; //~ error[type-mismatch]
            }",
        );
    }

    #[test]
    fn a_struct_needs_an_operator_of_its_own() {
        check(
            "//- a.slang
            struct A { float x; }; struct B { float x; };
            A operator+(A left, A right) { return left; }
            void f(A a, B b, float3 v, float4 w, float x) {
                a = a + a;
                b = b + b; //~ error[invalid-operands] needs numbers
                v = v * w; //~ error[invalid-operands] cannot combine
                x = x & 1; //~ error[invalid-operands] needs integers
            }",
        );
    }

    #[test]
    fn hlsl_2021_has_functions_for_vectors() {
        let shader = "float3 f(float3 v) { return (v > 0) ? v : 1; }";
        check(&format!("//- a.hlsl\n{shader}"));
        let fixed = fixed(&format!("//- a.hlsl target=sm6.0\n{shader}"));
        assert_eq!(fixed, "float3 f(float3 v) { return select(v > 0, v, 1); }");
    }

    #[test]
    fn a_product_is_mul() {
        let fixed =
            fixed_by("//- a.slang\nfloat4 f(float4x4 m, float4 v) { return m * v; }", "mul");
        assert!(fixed.contains("return mul(m, v);"));
    }
}
