use stagelight_model::Severity;

use crate::Rule;

pub(crate) static RULE: Rule = Rule {
    code: "argument-count",
    severity: Severity::Error,
    summary: "No overload takes that many arguments.",
    page: "\
Only the number of arguments is judged, not their types.

```glsl
float x = clamp(value, 0.0);   // `clamp` takes 3 arguments
```",
    checks: &[],
};

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn two_comparisons_that_look_like_a_generic_call_are_not_counted_as_one() {
        check(
            "//- a.hlsl
            bool both(bool a, bool b) { return a && b; }
            void f(int2 at, int length, int sizes[2]) {
                both(at.x < 0, at.y > (sizes[1] - 1));
                both(1 + length < 0, at.y > (1));
                both(sizes[0] < 0, at.y > (1));
                both(both(length < 0, at.y > (1))); //~ error[argument-count] not 1
            }",
        );
    }

    #[test]
    fn counts_defaults_and_every_overload() {
        check(
            "//- a.hlsl
            float mixed(float a, float b = 1); float mixed(float a, float b) { return a; }
            float f() { return mixed(1) + mixed(); } //~ error[argument-count] takes 1 or 2 arguments, not 0
            float g() { return clamp(1, 2); } //~ error[argument-count] takes 3 arguments",
        );
    }
}
