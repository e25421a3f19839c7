mod custom;
pub mod usage;

use stagelight_analysis::derivatives::{blocking_calls, blocking_uses};

use crate::fixes::character;
use crate::fixes::conversions::wrap;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "not-differentiable",
    severity: Severity::Error,
    summary: "A `[Differentiable]` function's result depends on a call that has no derivative.",
    page: "\
Mark the callee too, or write `no_diff` before the call to treat its result as a constant. Values that are stored into a struct or an array are not followed.

```slang
float cube(float x) { return x * x * x; }
[Differentiable] float loss(float x) { return cube(x); }
```",
    checks: &[Check::Body(check), Check::Body(usage::check), Check::Decl(custom::check)],
};

fn check(context: &mut Context, body: &Body) {
    let program = context.program;
    for used in blocking_uses(program, body) {
        let fix = used.expr.and_then(|it| wrap(program, body, it, "no_diff ", ""));
        context
            .report(
                body.site(used.span),
                format!("a derivative cannot pass through `{}`", used.row.name()),
            )
            .fixes(fix);
    }
    for call in blocking_calls(program, body) {
        let (callee, name) = (call.callee.decl, program.name(call.callee.decl));
        let mark = character(program, callee.item, program.decl(callee).span.start).map(|start| {
            Fix::needing_review(
                format!("Mark `{name}` as `[Differentiable]`"),
                [Edit::insert_line_before(&start, "[Differentiable]")],
            )
        });
        context
            .report(
                body.site(call.span),
                format!(
                    "a derivative cannot pass through `{name}`, which is not `[Differentiable]`"
                ),
            )
            .related(callee, "declared here")
            .fixes(mark.into_iter().chain(wrap(program, body, call.expr, "no_diff ", "")));
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn only_where_a_derivative_goes_in_and_is_needed() {
        check(
            "//- a.slang
            float cube(float x) { return x * x * x; }
            [Differentiable] float square(float x) { return x * x; }
            [Differentiable] float fine(float x, no_diff float y) {
                float unused = cube(x);
                return square(x) + cube(y) + cube(2) + no_diff cube(x);
            }
            [Differentiable] float loss(float x) {
                let third = cube(x * 2); //~ error[not-differentiable] `cube`
                return third + 1;
            }",
        );
    }
}
