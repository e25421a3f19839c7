//! One-line shaders for each rule of the three languages; `tests/cases/README.md` has their format.

use stagelight_platform::{Api, Target};

use super::case::{Case, FOLDER, assert_all};
use super::verdict;
use crate::support::compilers::{dxc_profile, run, sample};

fn load(language: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(format!("{FOLDER}/snippets/{language}.txt")).unwrap();
    let (mut command, mut prelude, mut cases) = (Vec::new(), "", Vec::new());
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some((words, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            (command, prelude) = (words.split(' ').map(String::from).collect(), rest.trim());
            continue;
        }
        let (code, snippet) = line.split_once(": ").unwrap();
        let mut source = format!("{prelude}\n{snippet}\n")
            .trim_start()
            .replace(" \\ ", "\n")
            .replace("\\ #", "#");
        if language == "glsl" && !source.contains("main(") {
            source += "void main() {}\n";
        }
        cases.push(Case {
            id: snippet.into(),
            file: command[0].clone(),
            args: command[1..].into(),
            source,
            expect: if code == "ok" { "clean" } else { "error" }.into(),
            code: (code != "ok").then(|| code.into()),
            ..Case::default()
        });
    }
    cases
}

#[test]
fn each_snippet_gets_its_verdict() {
    let cases: Vec<_> = ["slang", "hlsl", "glsl", "wgsl"].into_iter().flat_map(load).collect();
    assert_all("snippet", &cases, |case| verdict(case, &case.lay_out(), &case.expect));
}

fn compare(cases: &[Case], program: &str, flags: impl Fn(&Case) -> String + Sync) {
    assert_all(program, cases, |case| {
        let (project, flags) = (case.lay_out(), flags(case));
        match run(project.root(), program, flags.split_whitespace().chain([case.file.as_str()])) {
            Ok(_) if case.expect == "error" => Err("it compiles".into()),
            Err(complaint) if case.expect == "clean" => Err(complaint),
            _ => Ok(()),
        }
    });
}

fn target(case: &Case) -> Target {
    case.flag("--target").unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs slangc"]
fn slangc_agrees_on_snippets() {
    compare(&sample(load("slang"), 24), "slangc", |_| "-no-codegen".into());
}

#[test]
#[ignore = "needs glslang"]
fn glslang_agrees_on_snippets() {
    compare(&sample(load("glsl"), 80), "glslang", |case| match target(case) {
        // Linking would ask for the primitives, which OpenGL lets another object declare.
        Target::OpenGl if case.file.ends_with(".geom") => String::new(),
        Target::OpenGl => "-l".into(),
        target => format!("--target-env {target} -o out.spv"),
    });
}

#[test]
#[ignore = "needs slangc and naga"]
fn naga_agrees_on_snippets() {
    assert_all("naga", &sample(load("wgsl"), 20), |case| {
        let project = case.lay_out();
        run(project.root(), "slangc", [case.file.as_str(), "-target", "wgsl", "-o", "out.wgsl"])?;
        match run(project.root(), "naga", ["out.wgsl"]) {
            Ok(_) if case.expect == "error" => Err("it validates".into()),
            Err(complaint) if case.expect == "clean" => Err(complaint),
            _ => Ok(()),
        }
    });
}

#[test]
#[ignore = "needs dxc"]
fn dxc_agrees_on_snippets() {
    compare(&sample(load("hlsl"), 80), "dxc", |case| {
        let (stage, target) = (case.flag("--stage").map(|it| it.parse().unwrap()), target(case));
        let spirv =
            if target.api() == Api::Vulkan { "-spirv -fspv-target-env=vulkan1.3" } else { "" };
        let version = case.flag("--hlsl-version").unwrap_or("2021");
        format!("-T {} -HV {version} {spirv} -Fo out.bin", dxc_profile(stage, target))
    });
}
