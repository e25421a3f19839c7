use stagelight_model::Severity;
use stagelight_platform::{Api, Stage, Target, prose};

use crate::Rule;
use crate::finding::Context;
use crate::spirv::{Demand, demands};

pub(crate) static RULE: Rule = Rule {
    code: "device-feature",
    severity: Severity::Error,
    summary: "A shader needs a Vulkan feature or extension that the configured devices lack.",
    page: "\
The shader compiles, and creating its pipeline fails on the device. Say what the devices lack in `stagelight.toml`, as
a list or as a Vulkan Profiles file; `stagelight requirements` shows everything that a shader asks.

```toml
[vulkan]
lacks = [\"geometryShader\"]
```

```hlsl
float4 main(uint id : SV_PrimitiveID) : SV_Target   // declares Geometry, which needs geometryShader
```

SPIR-V would let a fragment shader read its primitive's index with the `Tessellation` or `MeshShadingEXT` capability
too, but the compilers declare `Geometry` whatever else is declared. Pass the index from an earlier stage instead.",
    checks: &[check],
};

fn check(context: &mut Context) {
    let (program, device) = (context.program, &context.program.settings.device);
    if device.has_everything() {
        return;
    }
    let is_unchosen = program.settings.chosen_targets().is_empty();
    let versions = if is_unchosen { Target::Vulkan14.into() } else { Api::Vulkan.targets() };
    for entry in program.entry_points() {
        for target in program.targets & versions & entry.stage.targets(program.language) {
            let mut reported = Vec::new();
            for demand in demands(program, entry, target) {
                let obstacles: Option<Vec<_>> = demand.enablers.iter().map(|it| device.obstacle(it, target)).collect();
                let Some(mut lacking) = obstacles.filter(|names| names.iter().any(|it| !reported.contains(it))) else {
                    continue;
                };
                lacking.dedup();
                reported.extend_from_slice(&lacking);
                let details = context.report(&RULE, demand.cause.site, describe(&demand, &lacking, entry.stage));
                let details = details.on(target.into()).in_entry(entry).despite_other_targets();
                if let Some(visit) = demand.cause.visit {
                    details.chain(entry.reach(program), visit);
                }
            }
        }
    }
}

fn describe(demand: &Demand, lacking: &[&str], stage: Stage) -> String {
    let names = prose::one_of(lacking.iter().map(|name| format!("`{name}`")));
    match demand.capability.map(|capability| capability.name) {
        Some("Geometry") if stage == Stage::Fragment => format!(
            "reading this in a fragment shader needs {names}, which the device lacks; the compiler declares SPIR-V's \
             `Geometry` capability even where `Tessellation` or `MeshShadingEXT` would do"
        ),
        Some(capability) => {
            format!("this declares SPIR-V's `{capability}` capability, so it needs {names}, which the device lacks")
        }
        None => format!("in {} this needs {names}, which the device lacks", stage.a_shader()),
    }
}

#[cfg(test)]
mod tests {
    use stagelight_model::fixture::Fixture;

    use crate::testing::check_fixture;

    #[track_caller]
    fn check_lacking(name: &str, text: &str) {
        let mut fixture = Fixture::new(text);
        fixture.settings.device = fixture.settings.device.lacking(name).unwrap();
        check_fixture(&fixture);
    }

    #[test]
    fn a_fragments_primitive_needs_geometry_even_with_no_target_chosen() {
        check_lacking(
            "geometryShader",
            "//- a.frag
            #version 460
            layout(location = 0) out int id;
            void main() { id = gl_PrimitiveID; } //~ error[device-feature] even where `Tessellation`",
        );
    }

    #[test]
    fn a_hits_primitive_needs_nothing_more() {
        check_lacking(
            "geometryShader",
            "//- a.rchit target=vulkan1.3
            #version 460
            #extension GL_EXT_ray_tracing : require
            layout(location = 0) rayPayloadInEXT int id;
            void main() { id = gl_PrimitiveID; }",
        );
    }

    #[test]
    fn a_store_needs_its_stages_feature_and_a_load_does_not() {
        check_lacking(
            "fragmentStoresAndAtomics",
            "//- a.hlsl target=vulkan1.3
            struct Cell { uint count; };
            RWStructuredBuffer<Cell> cells; RWTexture2D<uint> image; RWByteAddressBuffer raw;
            [shader(\"pixel\")] uint reads() : SV_Target { RWTexture2D<uint> t; t = image; return cells[0].count + t[(uint2)0]; }
            [shader(\"pixel\")] void field() { cells[0].count = 1; } //~ error[device-feature] fragmentStoresAndAtomics
            [shader(\"pixel\")] void atomic() { InterlockedAdd(image[(uint2)0], 1); } //~ error[device-feature]
            [shader(\"pixel\")] void method() { raw.Store(0, 1); } //~ error[device-feature]
            [shader(\"vertex\")] float4 elsewhere() : SV_Position { raw.Store(0, 1); return 0; }",
        );
    }

    #[test]
    fn glsl_stores_through_blocks_and_images() {
        for store in ["count = 1u;", "atomicAdd(named.total, 1u);", "imageStore(image, ivec2(0), vec4(0));"] {
            let text = format!(
                "//- a.vert target=vulkan1.3
                #version 460
                layout(binding = 0) buffer A {{ uint count; }};
                layout(binding = 1) buffer B {{ uint total; }} named;
                layout(binding = 2, r32f) uniform image2D image;
                void main() {{ {store} }} //~ error[device-feature] vertexPipelineStoresAndAtomics"
            );
            check_lacking("vertexPipelineStoresAndAtomics", &text);
        }
    }

    #[test]
    fn an_atomic_needs_the_feature_of_its_own_memory() {
        let text = |mark| {
            format!(
                "//- a.comp target=vulkan1.3
                #version 460
                #extension GL_EXT_shader_atomic_float : require
                shared float total;
                void main() {{ atomicAdd(total, 1.0); }} {mark}"
            )
        };
        check_lacking("shaderBufferFloat32AtomicAdd", &text(""));
        check_lacking("shaderSharedFloat32AtomicAdd", &text("//~ error[device-feature]"));
    }

    #[test]
    fn code_that_is_never_generated_asks_nothing() {
        check_lacking(
            "shaderFloat64",
            "//- a.slang target=vulkan1.3
            static const bool exact = false;
            RWStructuredBuffer<float> b;
            float unused(float x) { return float(double(x) * x); }
            [numthreads(1, 1, 1)] void main() { if (exact) b[0] = float(double(b[1]) * b[2]); }",
        );
    }
}
