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
    fn counts_defaults_and_every_overload() {
        check(
            "//- a.hlsl
            float mixed(float a, float b = 1); float mixed(float a, float b) { return a; }
            float f() { return mixed(1) + mixed(); } //~ error[argument-count] takes 1 or 2 arguments, not 0
            float g() { return clamp(1, 2); } //~ error[argument-count] takes 3 arguments",
        );
    }
}
