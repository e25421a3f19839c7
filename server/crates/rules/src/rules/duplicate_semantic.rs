use rustc_hash::FxHashMap;
use stagelight_analysis::signature::{Element, elements, rows};
use stagelight_model::{Position as Holder, Semantic};
use stagelight_platform::catalogue::Direction;
use stagelight_platform::semantics::split_index;

use crate::prelude::*;
use crate::wording::signature;

pub static RULE: Rule = Rule {
    code: "duplicate-semantic",
    severity: Severity::Error,
    summary: "Two inputs, or two outputs, have the same semantic.",
    page: "\
A semantic with no index has index 0, letter case does not count, and an array or matrix takes several indices. Some
system values also exclude each other: a shader writes one kind of depth at most. Where the target matches values by
location and the shader compiles, only a repeated system value is reported, as a warning.

```hlsl
struct Pixel
{
    float4 color : SV_Target;
    float4 normal : SV_Target0;   // SV_Target1
};
```",
    checks: &[Check::Entry(check)],
};

type Named<'a> = (&'a Element<'a>, &'a Semantic);

fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if Stage::RAY_TRACING.contains(entry.stage) {
        return;
    }
    let elements = elements(program, entry);
    let mut signatures: FxHashMap<_, Vec<Named>> = FxHashMap::default();
    for element in &elements {
        let Some(semantic) = element.semantic() else { continue };
        let stream = (element.varying.position == Holder::Stream).then(|| element.varying.root());
        let earlier =
            signatures.entry((element.varying.function, element.point, stream)).or_default();
        let named = (element, semantic);
        if let Some(&first) = earlier.iter().find(|&&first| overlap(first, named)) {
            report_overlap(context, first, named);
        }
        for &first in earlier.iter() {
            check_exclusion(context, first, named);
        }
        earlier.push(named);
    }
}

fn overlap((first, first_semantic): Named, (second, semantic): Named) -> bool {
    let end = |element: &Element| element.index.saturating_add(rows(&element.varying.ty));
    first.index < end(second)
        && second.index < end(first)
        && split_index(&first_semantic.name).0.eq_ignore_ascii_case(split_index(&semantic.name).0)
}

fn check_exclusion(
    context: &mut Context,
    (first, first_semantic): Named,
    (second, semantic): Named,
) {
    let Some((one, other)) = first.value.zip(second.value) else { return };
    let (language, point) = (context.program.language, first.point);
    let targets = one.excludes(other, language, point) | other.excludes(one, language, point);
    if !targets.is_empty() {
        let message = format!(
            "`{}` cannot be {} beside `{}`",
            semantic.name,
            signature::action(second),
            first_semantic.name
        );
        signature::report(context, second, message)
            .on(targets)
            .related(first_semantic.site, "the other is here");
    }
}

fn report_overlap(
    context: &mut Context,
    (first, first_semantic): Named,
    (second, semantic): Named,
) {
    let program = context.program;
    // FXC lets a shader read one input through two variables.
    let (settings, is_input) = (program.settings(), second.varying.direction == Direction::In);
    let is_for_fxc = settings.may_be_for_fxc() || settings.checked_targets().is_subset(Target::FXC);
    if is_input && is_for_fxc && first.varying.ty == second.varying.ty {
        return;
    }
    let leaf = |element: &Element| program.decl(element.varying.leaf());
    let has_location = leaf(second).attribute("vk::location").is_some();
    // For SPIR-V, DXC compares spellings, and a render target's index is its location.
    let is_same_in_spirv = (first_semantic.name == semantic.name && first.index == second.index)
        || (second.value.is_some_and(|value| value.name == "SV_Target") && !has_location);
    let refusing = if second.point.stage == Stage::Compute
        && program.restrictions() == Restrictions::Dxc
        && is_input
    {
        Api::Vulkan.targets()
    } else if is_same_in_spirv {
        signature::checked_targets(program).0
    } else {
        Api::Direct3D.targets()
    };
    let (name, index) = (split_index(&semantic.name).0, first.index.max(second.index));
    let message = format!("`{name}{index}` is {} twice", signature::action(second));
    // Barycentrics with and without perspective are two built-ins outside Direct3D.
    let is_same_builtin = second.value.is_some()
        && !has_location
        && leaf(first).has_modifier("noperspective") == leaf(second).has_modifier("noperspective");
    let details = if is_same_builtin {
        signature::report_strictly_on(context, second, message, refusing)
    } else {
        signature::report_if_checked(context, second, message).on(refusing)
    };
    details.related(first_semantic.site, "first here");
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn no_index_is_index_zero() {
        check(
            "//- a.hlsl stage=fragment
            void main(out float4 color : SV_Target,
                out float4 normal : sv_target0) { color = normal = 0; } //~ error[duplicate-semantic] twice",
        );
    }

    #[test]
    fn a_matrix_takes_an_index_for_each_row() {
        check(
            "//- a.hlsl stage=vertex target=sm6.0
            float4 main(float4x4 world : DATA0, float2 after : DATA4,
                float2 within : DATA3) : SV_Position { return 0; } //~ error[duplicate-semantic] `DATA3`",
        );
    }

    #[test]
    fn the_leaves_of_a_struct_count_on_and_inputs_stand_apart_from_outputs() {
        check(
            "//- a.hlsl stage=vertex target=sm6.0
            struct Pair { float a; float b; };
            float4 main(Pair pair : DATA, out float2 passed : DATA) : SV_Position { passed = 0; return 0; }",
        );
    }

    #[test]
    fn there_is_one_kind_of_depth() {
        check(
            "//- a.slang stage=fragment
            void main(out float near : SV_DepthLessEqual,
                out float exact : SV_Depth) { near = exact = 0; } //~ error[duplicate-semantic] beside `SV_DepthLessEqual`",
        );
    }
}
