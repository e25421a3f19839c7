mod builtins;
mod unreadable;

use stagelight_model::{BadSwizzle, Failure, FailureKind, Length};

use crate::prelude::*;
use crate::wording::typing::{self, shown};

pub static RULE: Rule = Rule {
    code: "invalid-access",
    severity: Severity::Error,
    summary: "A swizzle, a subscript or a member picks what is not there, or cannot be read.",
    page: "\
A subscript is held against the length only where both are constants. slangc finds such a one only in the code that it generates, so
in Slang it is an error where an entry point reaches it.

```hlsl
float depth = uv.z;   // `float2` has no `.z`
```",
    checks: &[
        Check::Body(|context, body| typing::in_body(context, body, report)),
        Check::Unresolved(|context, unresolved| typing::by_name(context, unresolved, report)),
        Check::Entry(check_reached),
        Check::Body(unreadable::check),
        Check::Body(builtins::check),
    ],
};

fn report(context: &mut Context, body: &Body, failure: &Failure) {
    let program = context.program;
    let text = program.item(body.item()).slice(failure.span);
    let message = match &failure.kind {
        FailureKind::Swizzle(ty, BadSwizzle::OutOfRange) => {
            format!("{} has no `.{text}`", shown(program, ty))
        }
        FailureKind::Swizzle(_, BadSwizzle::MixedSets) => {
            format!("`.{text}` mixes two ways to name components")
        }
        FailureKind::Swizzle(_, BadSwizzle::TooLong) => {
            format!("`.{text}` picks more than 4 components")
        }
        FailureKind::NotIndexable(ty) => format!("a {} takes no subscript", shown(program, ty)),
        FailureKind::OutOfBounds { ty, index, .. }
            if !program.dialect().front_end.checks_generated_code_only =>
        {
            past_bounds(program, ty, *index)
        }
        &FailureKind::NeedsInstance(member) if program.is_global_variable(member) => {
            format!("only the application knows a block by its name; write `{text}` alone")
        }
        &FailureKind::NeedsInstance(member) => {
            let owner = program.parent(member).map_or("", |it| program.name(it));
            format!("`{text}` is not static, so it needs a value of `{owner}`")
        }
        _ => return,
    };
    context.report(body.site(failure.span), message);
}

fn check_reached(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if !program.dialect().front_end.checks_generated_code_only {
        return;
    }
    for body in entry.reach(program).bodies() {
        for failure in &body.failures {
            // It may be in a branch that is never generated.
            if let FailureKind::OutOfBounds { ty: ty @ Type::Array(..), index, guard } =
                &failure.kind
                && *index >= 0
                && body.guards_of(*guard).all(|guard| !program.may_fold(body, guard))
            {
                context.report(body.site(failure.span), past_bounds(program, ty, *index));
            }
        }
    }
}

fn past_bounds(program: &Program, ty: &Type, index: i64) -> String {
    match *ty {
        Type::Array(_, Length::Unknown | Length::Unsized) => {
            format!("the subscript {index} is negative")
        }
        _ => format!("the subscript {index} lies outside {}", shown(program, ty)),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn swizzles_and_subscripts_stay_inside() {
        for (file, vector) in [("a.hlsl", "float2"), ("a.frag", "vec2")] {
            check(&format!(
                "//- {file}
                void f({vector} v, float x, float list[3], int at) {{
                    const int LAST = 2; int far = 3;
                    x = v.y + x.x + list[LAST] + list[far] + v[1];
                    x = v.z; //~ error[invalid-access] has no `.z`
                    v = v.xg; //~ error[invalid-access] mixes
                    x = list[LAST + 1]; //~ error[invalid-access] 3 lies outside `float[3]`
                    x = at[0]; //~ error[invalid-access] takes no subscript
                }}"
            ));
        }
    }

    #[test]
    fn slang_looks_only_at_what_is_generated() {
        check(
            "//- a.slang
            float unused(float list[3]) { return list[3]; }
            float last(float list[3]) { return list[3]; } //~ error[invalid-access]
            [shader(\"compute\")] [numthreads(1, 1, 1)] void main() { last({}); }",
        );
    }

    #[test]
    fn a_field_needs_a_value() {
        check(
            "//- a.slang
            struct S {
                float x; static const float ONE = 1;
                static float f() { return ONE + x; } //~ error[invalid-access] not static
            }
            float g() { return S.ONE + S.x; } //~ error[invalid-access] a value of `S`",
        );
    }
}
