use stagelight_model::{Program, Severity};
use stagelight_platform::{Alternative, prose};

use crate::Rule;
use crate::availability::{Explanation, Unmet, describe};
use crate::finding::TARGETS;
use crate::fixes::glsl_header::enable_extensions;
use crate::rules::unavailable_on_target;

pub(crate) static RULE: Rule = Rule {
    code: "missing-extension",
    severity: Severity::Error,
    summary: "A GLSL built-in is used without its `#extension`.",
    page: "\
The fix inserts the line. Where several extensions would do, each has an action.

```glsl
#version 460
void main() { total = subgroupAdd(value); }   // needs GL_KHR_shader_subgroup_arithmetic
```",
    checks: &[],
};

/// `near` are the alternatives that fit the target and stage, and fail on the version or an extension.
pub(crate) fn explain(program: &Program, unmet: &Unmet, near: &[&Alternative], advice: &str) -> Explanation {
    let (name, situation) = (describe(unmet.used.row), &unmet.situation);
    let fitting =
        near.iter().filter(|it| it.allows_version(situation.glsl_version) && it.switches.is_subset(situation.switches));
    let choices: Vec<Vec<_>> = fitting.map(|it| it.missing_extensions(situation).collect()).collect();
    if choices.is_empty() {
        let message = format!("{name} is not in this version of GLSL on {TARGETS}{advice}");
        return Explanation { rule: &unavailable_on_target::RULE, message, fixes: Vec::new() };
    }
    let names = prose::one_of(choices.iter().map(|extensions| format!("`{}`", extensions.join("` with `"))));
    let fixes = choices.iter().filter_map(|extensions| enable_extensions(program, extensions)).collect();
    Explanation { rule: &RULE, message: format!("{name} needs the extension {names}"), fixes }
}
