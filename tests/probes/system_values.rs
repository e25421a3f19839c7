//! Puts each system value at each signature point, and asks both Stagelight and the real compilers.

use rayon::prelude::*;
use stagelight_platform::semantics::{Position, SignaturePoint, SystemValue};
use stagelight_platform::{Language, Stage, Target};

use super::hlsl::{dxc_flags, first_error};
use crate::support::Project;
use crate::support::compilers::{compile, sample};

/// slangc crashes on any system value that a patch constant function takes, so that point is left out.
fn points() -> Vec<SignaturePoint> {
    use Position::*;
    let positions: [(Stage, &[Position]); 8] = [
        (Stage::Vertex, &[Input, Output]),
        (Stage::Hull, &[Input, VertexInput, Output, PatchOutput]),
        (Stage::Domain, &[Input, VertexInput, Output]),
        (Stage::Geometry, &[Input, VertexInput, Output]),
        (Stage::Fragment, &[Input, Output]),
        (Stage::Compute, &[Input]),
        (Stage::Mesh, &[Input, Output, PrimitiveOutput]),
        (Stage::Amplification, &[Input]),
    ];
    positions.into_iter().flat_map(|(stage, all)| all.iter().map(move |&it| SignaturePoint::new(stage, it))).collect()
}

fn shader(value: &SystemValue, ty: &str, point: SignaturePoint) -> String {
    // slangc writes invalid SPIR-V for a cull distance that is no array.
    let is_array = ty.ends_with("[]") || value.name == "SV_CullDistance";
    // Index 1 keeps a misplaced render target clear of the other outputs' locations.
    let index = if value.name == "SV_Target" { "1" } else { "" };
    let probe =
        format!("{} probe{} : {}{index}", ty.trim_end_matches("[]"), if is_array { "[3]" } else { "" }, value.name);
    let at = |position| if point.position == position { format!("{probe};") } else { String::new() };
    let unless_probed = |name: &str, position, member: &'static str| {
        if value.name == name && point.position == position { "" } else { member }
    };
    let place = |position| unless_probed("SV_Position", position, "float4 place : SV_Position;");
    let (parameter, read) = match point.position {
        Position::Input => (format!(", {probe}"), format!("(float)probe{}.x", if is_array { "[0]" } else { "" })),
        _ => (String::new(), "1".to_owned()),
    };
    let is_fragment = point.stage == Stage::Fragment;
    let main_output = if is_fragment { "float4 place : SV_Target0;" } else { place(Position::Output) };
    let factors = if point.stage == Stage::Domain { Position::Input } else { Position::PatchOutput };
    let start = format!(
        "Out result = (Out)0; {}",
        if main_output.is_empty() { String::new() } else { format!("result.place = {read};") }
    );
    let control_point = if value.name == "SV_OutputControlPointID" && !parameter.is_empty() {
        ""
    } else {
        ", uint id : SV_OutputControlPointID"
    };
    let only = parameter.trim_start_matches(", ");
    let main = match point.stage {
        Stage::Vertex | Stage::Fragment => format!("Out main({only}) {{ {start} return result; }}"),
        Stage::Hull => format!(
            "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")] [outputcontrolpoints(3)] \
             [patchconstantfunc(\"factors\")] Out main(InputPatch<In, 3> corners{control_point}{parameter}) {{ {start} return result; }}"
        ),
        Stage::Domain => format!(
            "[domain(\"tri\")] Out main(Patch patch, const OutputPatch<In, 3> corners{parameter}) {{ {start} return result; }}"
        ),
        Stage::Geometry => format!(
            "[maxvertexcount(3)] void main(triangle In corners[3], inout TriangleStream<Out> stream{parameter}) {{ {start} stream.Append(result); }}"
        ),
        Stage::Mesh => format!(
            "[outputtopology(\"triangle\")] [numthreads(1, 1, 1)] void main(out vertices Out corners[3], out indices uint3 triangles[1], \
             out primitives Face faces[1]{parameter}) {{ SetMeshOutputCounts(3, 1); {start} corners[0] = result; triangles[0] = 0; faces[0] = (Face)0; }}"
        ),
        Stage::Amplification => {
            format!("[numthreads(1, 1, 1)] void main({only}) {{ task.size = {read}; DispatchMesh(1, 1, 1, task); }}")
        }
        _ => format!("[numthreads(1, 1, 1)] void main({only}) {{ sink[0] = {read}; }}"),
    };
    format!(
        "RWStructuredBuffer<float> sink;\nstruct Task {{ float size; }};\ngroupshared Task task;\n\
         struct In {{ {} {} }};\nstruct Out {{ {main_output} {} }};\nstruct Face {{ float shade : SHADE; {} }};\nstruct Patch {{ {} {} {} }};\n\
         Patch factors(InputPatch<In, 3> corners) {{ return (Patch)0; }}\n[shader(\"{}\")] {main}\n",
        place(Position::VertexInput),
        at(Position::VertexInput),
        at(Position::Output),
        at(Position::PrimitiveOutput),
        unless_probed("SV_TessFactor", factors, "float edges[3] : SV_TessFactor;"),
        unless_probed("SV_InsideTessFactor", factors, "float inside : SV_InsideTessFactor;"),
        at(Position::PatchOutput),
        if is_fragment { "pixel" } else { point.stage.name() },
    )
}

fn assert_agreement(language: Language, targets: &[Target]) {
    let mut probes = Vec::new();
    for (value, ty) in SystemValue::all(language).filter_map(|value| Some((value, value.usual_type()?))) {
        for point in points() {
            let has_stage = targets.iter().filter(|&&target| point.stage.targets(language).contains(target));
            probes.extend(has_stage.map(|&target| (value, ty, point, target)));
        }
    }
    let (probes, file) = (sample(probes, 60), format!("probe.{}", language.name()));
    let disagreement = |&(value, ty, point, target): &(&SystemValue, &str, SignaturePoint, Target)| {
        let text = shader(value, ty, point);
        let flags = if language == Language::Hlsl { dxc_flags(point.stage, target) } else { "-entry main".to_owned() };
        let project = Project::new(&[(&file, &text)]);
        let theirs = compile(project.root(), &file, language, target, &flags.split(' ').collect::<Vec<_>>()).err();
        let ours = first_error(&format!("//- {file} target={target}\n{text}"));
        (ours.is_some() != theirs.is_some())
            .then(|| format!("{} at {point:?} on {target}: {ours:?} against {theirs:?}", value.name))
    };
    let disagreements: Vec<_> = probes.par_iter().filter_map(disagreement).collect();
    println!("{language}'s system values: {} probes", probes.len());
    assert!(disagreements.is_empty(), "{} disagreements:\n{}", disagreements.len(), disagreements.join("\n"));
}

#[test]
#[ignore = "needs slangc and spirv-val"]
fn slangc_agrees_on_each_system_value() {
    assert_agreement(Language::Slang, &[Target::Vulkan13, Target::Metal, Target::Wgsl]);
}

#[test]
#[ignore = "needs dxc and spirv-val"]
fn dxc_agrees_on_each_system_value() {
    assert_agreement(Language::Hlsl, &[Target::Sm60, Target::Sm68, Target::Vulkan13]);
}
