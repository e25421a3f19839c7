//! Random calls, operations and constructors over mixed types, judged by a compiler in one run.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use stagelight_model::Severity;

use super::{analyzed, slangc};
use crate::support::Project;
use crate::support::compilers::{run, takes_all};

/// Each list is of words with spaces between them.
struct Grammar {
    file: &'static str,
    /// One line.
    prelude: &'static str,
    types: &'static str,
    /// By the number of their arguments.
    functions: [&'static str; 3],
}

const SLANG: Grammar = Grammar {
    file: "probe.slang",
    prelude: "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}",
    types: "float float2 float3 float4 int int2 int3 uint uint2 uint3 bool bool2 bool3 half half3 float3x3",
    functions: [
        "abs floor sqrt saturate length normalize any isnan transpose countbits asuint",
        "min pow step fmod dot cross distance reflect atan2 mul",
        "lerp clamp smoothstep mad refract",
    ],
};

const HLSL: Grammar = Grammar { file: "probe.hlsl", ..SLANG };

const GLSL: Grammar = Grammar {
    file: "probe.frag",
    prelude: "#version 460",
    types: "float vec2 vec3 vec4 int ivec2 ivec3 uint uvec2 uvec3 bool bvec2 bvec3 double mat3 mat3x2",
    functions: [
        "abs floor sqrt length normalize any isnan transpose inverse bitCount floatBitsToInt",
        "min pow step mod dot cross distance reflect atan lessThan outerProduct",
        "mix clamp smoothstep fma refract bitfieldExtract",
    ],
};

fn pick<'a>(random: &mut Rng, words: &'a str) -> &'a str {
    random.choice(Vec::from_iter(words.split(' '))).unwrap()
}

/// A function of one statement. Most operands share a size, or nearly all would be refused.
fn line(grammar: &Grammar, random: &mut Rng, index: usize) -> String {
    let size = |ty: &str| ty.trim_start_matches(char::is_alphabetic).to_owned();
    let usual = size(pick(random, grammar.types));
    let alike = Vec::from_iter(grammar.types.split(' ').filter(|it| size(it) == usual)).join(" ");
    let [a, b, c, made] = [(); 4].map(|()| {
        let types = if random.u8(..4) == 0 { grammar.types } else { &alike };
        pick(random, types)
    });
    let operands = ["a", "b", "c"]
        .map(|name| if random.u8(..8) == 0 { pick(random, "1 1u 1.0 true") } else { name });
    let count = random.usize(1..=3);
    let arguments = operands[..count].join(", ");
    let statement = match random.u8(..8) {
        0 => format!("{made} made = {}", operands[0]),
        1 => format!("{made} made = {made}({arguments})"),
        2 => format!("a {}= {}", pick(random, "+ * / & <<"), operands[1]),
        3 => format!("(a {} {})", pick(random, "+ * / % < == & <<"), operands[1]),
        4 | 5 => format!("{}({arguments})", pick(random, grammar.functions[count - 1])),
        _ => format!("{made} made = {}({arguments})", pick(random, grammar.functions[count - 1])),
    };
    format!("void f{index}({a} a, {b} b, {c} c) {{ {statement}; }}")
}

fn text(grammar: &Grammar, lines: &[&str]) -> String {
    format!("{}\n{}\n", grammar.prelude, lines.join("\n"))
}

/// The indices of the lines that are named where the output has `marker`.
fn refused_by(grammar: &Grammar, lines: &[&str], command: &str, marker: &str) -> BTreeSet<usize> {
    let project = Project::single(grammar.file, &text(grammar, lines));
    let (program, flags) = command.split_once(' ').unwrap();
    let output = run(project.root(), program, flags.split(' ').chain([grammar.file])).unwrap_err();
    let number = |report: &str| {
        report.split_once(grammar.file)?.1.split(':').nth(1)?.parse::<usize>().ok()?.checked_sub(2)
    };
    output.lines().filter(|it| it.contains(marker)).filter_map(number).collect()
}

fn compare(grammar: &Grammar, least_percent: usize, ask: impl Fn(&[&str]) -> BTreeSet<usize>) {
    let (mut random, count) = (Rng::with_seed(1), if takes_all() { 10_000 } else { 1_000 });
    let lines = Vec::from_iter((0..count).map(|index| line(grammar, &mut random, index)));
    let lines = Vec::from_iter(lines.iter().map(String::as_str));
    let (refused, text) = (ask(&lines), text(grammar, &lines));
    let analysis = analyzed(&format!("//- {} target=vulkan1.3\n{text}", grammar.file));
    let ours: BTreeMap<_, _> = stagelight_rules::check(&analysis)
        .into_iter()
        .filter(|it| it.severity == Severity::Error)
        .map(|it| (text[..it.location.span.start as usize].matches('\n').count() - 1, it.message))
        .collect();
    let wrong = ours.iter().filter(|it| !refused.contains(it.0));
    let wrong = Vec::from_iter(wrong.map(|(&index, said)| format!("{}: {said}", lines[index])));
    assert!(wrong.is_empty(), "false errors:\n{}", wrong.join("\n"));
    println!("{}: {} of {} errors in {count} lines", grammar.file, ours.len(), refused.len());
    assert!(ours.len() * 100 >= refused.len() * least_percent, "too few errors are found");
}

#[test]
#[ignore = "needs slangc"]
fn slangc_agrees_on_random_expressions() {
    compare(&SLANG, 90, |lines| {
        let errors = slangc::check_each(SLANG.prelude, lines).into_iter().enumerate();
        errors.filter_map(|(index, error)| error.map(|_| index)).collect()
    });
}

#[test]
#[ignore = "needs glslang"]
fn glslang_agrees_on_random_expressions() {
    compare(&GLSL, 99, |lines| refused_by(&GLSL, lines, "glslang -V -C", "ERROR: "));
}

#[test]
#[ignore = "needs dxc"]
fn dxc_agrees_on_random_expressions() {
    compare(&HLSL, 95, |lines| refused_by(&HLSL, lines, "dxc -T lib_6_6", ": error: "));
}
