mod wgsl;

use stagelight_analysis::availability::{Reason, Refusal};
use stagelight_analysis::fxc::{self, Construct};
use stagelight_analysis::globals::Global;
use stagelight_analysis::glsl::header::{
    extensions, file_situation, least_version, unmet_extensions,
};
use stagelight_analysis::semantics::{self, Fault, Misplaced};
use stagelight_source::{ExtensionBehavior, GlslVersion};

use crate::fixes::builtins::sample_with_explicit_level;
use crate::fixes::glsl_header::raise_version;
use crate::prelude::*;
use crate::wording::refusals::{self, Explanation};
use crate::wording::{describe_least, signature};

pub static RULE: Rule = Rule {
    code: "unavailable-on-target",
    severity: Severity::Error,
    summary: "A stage or built-in is used on a target that lacks it.",
    page: "\
The API, shader model, Vulkan version or GLSL version does not have it. One finding lists every chosen target that it
affects, and the least one that would do. With no target chosen, it is an error if no target that runs the stage has
it, and a warning if neither Vulkan nor Direct3D does.

```hlsl
[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID)
{
    slopes[id] = ddx(heights[id]);   // in a compute shader, needs sm6.6
}
```",
    checks: &[Check::Entry(check_shader_model), Check::Body(|context, body| refusals::in_body(context, body, explain)), Check::Entry(|context, entry| refusals::in_entry(context, entry, explain)), Check::Program(|context| refusals::in_extensions(context, explain)), Check::Decl(check_for_fxc), Check::Entry(check_code_for_fxc), Check::Entry(wgsl::check), Check::Entry(check_stage), Check::Entry(check_stage_in_version), Check::Entry(check_system_values), Check::Decl(check_uniform), Check::Program(check_version), Check::Program(check_extensions)],
};

fn explain(program: &Program, refusal: &Refusal) -> Option<Explanation> {
    let predicate = match refusal.reason {
        Reason::Target { stage, legal } => {
            let stage = stage.map(|stage| format!("in {} ", stage.a_shader())).unwrap_or_default();
            let least = describe_least(legal, refusal.targets.iter().next()?);
            let predicate = refusals::cannot_be(refusal, &format!("{stage}on {TARGETS}{least}"));
            return Some((predicate, Vec::from_iter(sample_with_explicit_level(program, refusal))));
        }
        Reason::Version(ref remedies) => return Some(refusals::needs_one_of(program, remedies)),
        Reason::TargetAndStage(wrong) => refusals::cannot_be(refusal, &refusals::in_stage(wrong)),
        Reason::NoCase { stage, has_other_stages: false } => refusals::no_case(stage),
        Reason::Switches(switches) => format!("needs {}", prose::all_of(switches)),
        Reason::Pointer => format!("is a pointer, and {TARGETS} cannot hold one"),
        Reason::Removed => {
            "is gone from this version of GLSL, except in the compatibility profile".into()
        }
        Reason::NotIn(version) => format!("is not in `#version {version}` on {TARGETS}"),
        _ => return None,
    };
    Some((predicate, Vec::new()))
}

fn check_for_fxc(context: &mut Context, at: DeclRef) {
    for refused in fxc::in_declaration(context.program, at) {
        report_for_fxc(context, refused, None);
    }
}

fn check_code_for_fxc(context: &mut Context, entry: &EntryPoint) {
    for refused in fxc::in_entry(context.program, entry) {
        report_for_fxc(context, refused, Some(entry));
    }
}

fn report_for_fxc(
    context: &mut Context,
    (site, construct): fxc::Refused,
    entry: Option<&EntryPoint>,
) {
    let subject = match construct {
        Construct::Template => "a template",
        Construct::Operator => "an overloaded operator",
        Construct::BitField => "a bit field",
        Construct::Enum => "an `enum`",
        Construct::Using => "`using`",
        Construct::ScopedAttribute => "an attribute with a namespace",
        Construct::RegisterSpace => "a register space",
        Construct::UnboundedResources => "an array of resources with no size",
        Construct::ContinueInSwitch => "`continue` inside a `switch`",
        Construct::WriteToChosenComponent => "a write to a component that is chosen at run time",
        Construct::ChosenResource => "a resource that is chosen from an array at run time",
    };
    let least = construct.least_model();
    let message = format!("{subject} cannot be compiled for {TARGETS}; it needs {least} or later");
    let details = context.report(site, message).on(Target::FXC - least.and_later());
    if let Some(entry) = entry {
        details.in_entry(entry);
    }
}

fn check_stage(context: &mut Context, entry: &EntryPoint) {
    let (program, stage) = (context.program, entry.stage);
    let legal = stage.targets(program.language);
    for target in program.targets() - legal {
        let (shader, least) = (stage.a_shader(), describe_least(legal, target));
        let message = format!("{shader} cannot be built for {TARGETS}{least}");
        let details = context.report(entry.function, message);
        details.in_entry(entry).on(target.into()).about(stage.name()).rules_out_entry();
    }
}

fn check_stage_in_version(context: &mut Context, entry: &EntryPoint) {
    let (program, stage) = (context.program, entry.stage);
    let ways = stage.requirement(program.language).alternatives();
    let allows = |version| ways.iter().any(|way| way.allows_version(Some(version)));
    if file_situation(program).glsl_version.is_none_or(allows) {
        return;
    }
    let least = least_version(program, allows);
    let needed = least.map_or("desktop GLSL".to_owned(), |version| format!("`#version {version}`"));
    let details = context
        .report(entry.function, format!("{} needs {needed}", stage.a_shader()))
        .in_entry(entry)
        .on(stage.targets(program.language))
        .fixes(least.and_then(|version| raise_version(program, version)));
    if let Some((_, written)) = &program.unit().root.version {
        details.related(written.clone(), "the version is set here");
    }
}

fn check_system_values(context: &mut Context, entry: &EntryPoint) {
    for Misplaced { element, value, fault, refusing } in
        semantics::misplaced(context.program, entry)
    {
        let Fault::Target(legal) = fault else { continue };
        for target in refusing {
            let (action, least) = (signature::action(&element), describe_least(legal, target));
            let message = format!("`{}` cannot be {action} on {TARGETS}{least}", value.name);
            signature::report(context, &element, message).on(target.into()).about(value.name);
        }
    }
}

fn check_uniform(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let Some(global) = Global::of(program, at) else { return };
    let is_plain = !global.is_block() && program.holds(&global.ty, |it| it.scalar().is_some());
    if global.has("uniform") && is_plain && program.glsl_version().is_some() {
        let message = format!("`{}` must be in a uniform block on {TARGETS}", program.name(at));
        context.report(at, message).on(Api::Vulkan.targets());
    }
    if let Some(set) = global.decl.layout_entry("set")
        && let Some((body, &number)) = program.body(at).zip(set.arguments.first())
        && program.evaluate(body, number, &[]).is_some_and(|number| number.is_true())
    {
        let message = format!("{TARGETS} has no descriptor sets");
        context.report(at.site(set.span), message).on(Api::OpenGl.targets());
    }
}

fn check_version(context: &mut Context) {
    let program = context.program;
    let Some((version, directive)) = &program.unit().root.version else { return };
    let least = GlslVersion { number: if version.is_es() { 310 } else { 140 }, ..*version };
    if program.dialect().modules.has_version_directive && version.number < least.number {
        let message = format!(
            "`#version {version}` cannot be compiled for {TARGETS}, which needs {least} or later"
        );
        let details = context.report(directive.clone(), message);
        details.on(Api::Vulkan.targets()).fixes(raise_version(program, least));
    }
    let Some(own) = file_situation(program).glsl_version else { return };
    for target in (program.targets() & Target::ES).iter().filter(|target| target.refuses(own)) {
        let taken = match target {
            Target::WebGl1 => "`#version 100`",
            Target::WebGl2 => "`#version 100` and `#version 300 es`",
            _ => "GLSL ES",
        };
        let message = format!(
            "`#version {version}` cannot be compiled for {target}, which takes only {taken}"
        );
        context.report(directive.clone(), message).on(target.into());
    }
}

fn check_extensions(context: &mut Context) {
    for (directive, _) in extensions(context.program) {
        let lacking = Target::lacking(&directive.name) & context.program.targets();
        if directive.behavior == ExtensionBehavior::Require && !lacking.is_empty() {
            let message = format!("`{}` cannot be enabled on {TARGETS}", directive.name);
            context.report(directive.location.clone(), message).on(lacking);
        }
    }
    for unmet in unmet_extensions(context.program).filter(|unmet| unmet.wrong_stage.is_none()) {
        let (row, lacking) =
            (unmet.row, unmet.failing - unmet.legal - Target::lacking(unmet.row.path));
        let is_required = unmet.directive.behavior == ExtensionBehavior::Require;
        if let Some(target) = lacking.iter().next()
            && (row.has_role(Role::Strict) || row.has_role(Role::DriverOnly) && is_required)
        {
            let least = describe_least(unmet.legal, target);
            let message = format!("`{}` cannot be enabled on {TARGETS}{least}", row.path);
            context.report(unmet.directive.location.clone(), message).on(lacking);
        }
    }
}

/// Whoever names no target may well build for it.
fn check_shader_model(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let chosen = program.chosen_targets() & Target::Sm60.and_later();
    for reached in entry
        .reach(program)
        .uses_where(|it| !chosen.is_empty() && it.row.has_role(Role::NextShaderModel))
    {
        let message =
            format!("`{}` needs shader model 6.10, not {TARGETS}", reached.used.row.name());
        context.report(reached.site(), message).in_entry(entry).on(chosen & reached.targets);
    }
}

#[cfg(test)]
mod tests;
