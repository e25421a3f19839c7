//! Reports an entry point whose stage the target, or GLSL's `#version`, does not have.

use stagelight_platform::{LanguageVersion, Requirement};

use crate::availability::describe_least;
use crate::finding::{Context, TARGETS};
use crate::rules::unavailable_on_target::RULE;

pub(crate) fn check(context: &mut Context) {
    let program = context.program;
    for entry in program.entry_points() {
        let (site, stage) = (program.name_site(entry.function), entry.stage);
        let legal = stage.targets(program.language);
        for target in program.targets - legal {
            let message =
                format!("{} cannot be built for {TARGETS}{}", stage.a_shader(), describe_least(legal, target));
            context
                .report(&RULE, site, message)
                .in_entry(entry)
                .on(target.into())
                .about(stage.name())
                .rules_out_entry();
        }
        let version = legal.iter().next().and_then(|target| program.situation(target, Some(stage)).glsl_version);
        if let Some(least) = version.and_then(|version| least_version(stage.requirement(program.language), version)) {
            let details = context.report(&RULE, site, format!("{} needs `#version {least}`", stage.a_shader()));
            let details = details.in_entry(entry).on(legal);
            if let Some((_, written)) = &program.unit.root.version {
                details.related(written.clone(), "the version is set here");
            }
        }
    }
}

/// The `#version` that would meet the requirement, where this one does not.
fn least_version(requirement: &Requirement, version: LanguageVersion) -> Option<String> {
    let alternatives = requirement.alternatives();
    if alternatives.iter().any(|alternative| alternative.allows_version(Some(version))) {
        return None;
    }
    let least = |is_es| alternatives.iter().map(|it| it.versions(is_es)).find(|it| !it.is_empty()).map(|it| it.start);
    let es = least(true).filter(|_| version.is_es).map(|number| format!("{number} es"));
    es.or_else(|| least(false).map(|number| number.to_string()))
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn one_finding_lists_the_targets_that_lack_the_stage() {
        let shader = "[shader(\"raygeneration\")] void main() {}";
        check(&format!("//- a.slang\n{shader}"));
        check(&format!(
            "//- a.slang target=metal,wgsl,cuda\n{shader} //~ error[unavailable-on-target] for Metal and WGSL"
        ));
        check(&format!("//- a.hlsl target=sm6.2\n{shader} //~ error[unavailable-on-target] sm6.3 or later"));
    }

    #[test]
    fn glsls_stages_came_with_its_versions() {
        check("//- a.comp\n#version 300 es\nvoid main() {} //~ error[unavailable-on-target] `#version 310 es`");
        check("//- a.rgen target=opengl\n#version 460\nvoid main() {} //~ error[unavailable-on-target] for OpenGL");
    }
}
