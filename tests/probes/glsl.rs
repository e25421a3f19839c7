//! Asks glslang and Stagelight about a small shader for each row of GLSL's catalogue.

mod shader;

use std::collections::BTreeSet;
use std::fs;

use rayon::prelude::*;
use shader::Probe;
use stagelight_model::fixture::Fixture;
use stagelight_model::{Analysis, Severity};
use stagelight_platform::{Catalogue, Language, Row, SpirvCapability, Target};

use crate::support::compilers::{run, sample};

/// glslang spends most of a run on its start, so one run takes this many files.
const BATCH: usize = 500;

fn rows(count: usize) -> Vec<&'static Row> {
    sample(Catalogue::of(Language::Glsl).rows().filter(|row| !Probe::where_legal(row).is_empty()).collect(), count)
}

fn analyze(probe: &Probe, text: &str) -> Analysis {
    Fixture::new(&format!("//- probe.{} target={}\n{text}", probe.extension(), probe.target)).analyze()
}

/// The first error of glslang's front end for each probe. They all have one target.
fn complaints(probes: &[(Probe, String)]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<_> = probes.iter().enumerate().map(|(index, it)| format!("p{index}.{}", it.0.extension())).collect();
    for (name, (_, text)) in names.iter().zip(probes) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let target = probes[0].0.target;
    let flags = if target == Target::OpenGl { vec![] } else { vec!["--target-env", target.name()] };
    let (Ok(output) | Err(output)) =
        run(folder.path(), "glslang", flags.into_iter().chain(names.iter().map(String::as_str)));
    // A crash loses the rest of the batch.
    if !output.lines().any(|line| names.last().is_some_and(|last| last == line)) {
        let (first, second) = probes.split_at(probes.len() / 2);
        return if first.is_empty() {
            vec![Some("a crash".to_owned())]
        } else {
            [complaints(first), complaints(second)].concat()
        };
    }
    let (mut found, mut current) = (vec![None; probes.len()], 0);
    for line in output.lines().filter(|line| !line.contains("Linking")) {
        match names.iter().position(|name| name == line) {
            Some(index) => current = index,
            None if line.starts_with("ERROR") => drop(found[current].get_or_insert_with(|| line.to_owned())),
            None => {}
        }
    }
    found
}

fn disagreement(probe: &Probe, text: &str, complaint: Option<String>) -> Option<String> {
    let findings = stagelight_rules::check(&analyze(probe, text));
    match (findings.iter().find(|finding| finding.severity == Severity::Error), complaint) {
        (Some(finding), None) => Some(format!("{probe}: false error: {}", finding.message)),
        // OpenGL's drivers accept more than glslang does.
        (None, Some(complaint)) if probe.target != Target::OpenGl => Some(format!("{probe}: missed: {complaint}")),
        _ => None,
    }
}

#[test]
#[ignore = "needs glslang"]
fn glslang_agrees_on_stages_versions_and_extensions() {
    let rows = rows(40);
    let mut probes: Vec<_> =
        rows.iter().flat_map(|row| Probe::everywhere(row)).filter_map(|it| Some((it, it.text()?))).collect();
    probes.sort_by_key(|(probe, _)| (probe.target, probe.version.number));
    let batches: Vec<_> =
        probes.chunk_by(|a, b| a.0.target == b.0.target).flat_map(|alike| alike.chunks(BATCH)).collect();
    let compare = |batch: &&[(Probe, String)]| -> Vec<_> {
        let answers = batch.iter().zip(complaints(batch));
        answers.filter_map(|((probe, text), complaint)| disagreement(probe, text, complaint)).collect()
    };
    let disagreements: Vec<_> = batches.iter().flat_map(compare).collect();
    println!("{} probes of {} rows", probes.len(), rows.len());
    assert!(disagreements.is_empty(), "{} disagreements:\n{}", disagreements.len(), disagreements.join("\n"));
}

fn closure<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<&'static str> {
    names.filter_map(SpirvCapability::named).flat_map(SpirvCapability::with_implied).map(|it| it.name).collect()
}

fn capability_disagreement(probe: &Probe) -> Option<String> {
    let (folder, name, text) = (tempfile::tempdir().unwrap(), format!("probe.{}", probe.extension()), probe.text()?);
    fs::write(folder.path().join(&name), &text).unwrap();
    // What glslang refuses is the other test's matter.
    run(folder.path(), "glslang", ["--target-env", probe.target.name(), "-o", "out.spv", &name]).ok()?;
    let module = run(folder.path(), "spirv-dis", ["out.spv"]).unwrap();
    let real = closure(module.lines().filter_map(|line| line.trim().strip_prefix("OpCapability ")));
    let entries = stagelight_rules::requirements(&analyze(probe, &text));
    let said = closure(entries.iter().flat_map(|entry| &entry.spirv_capabilities).map(|need| need.name.as_str()));
    (said != real).then(|| format!("{probe}: missing {:?}, extra {:?}", &real - &said, &said - &real))
}

#[test]
#[ignore = "needs glslang and spirv-dis"]
fn glslang_declares_the_predicted_capabilities() {
    let probes = rows(25).into_iter().filter_map(|row| Probe::where_legal(row).first().copied());
    let probes: Vec<_> = probes.filter(|probe| probe.target != Target::OpenGl).collect();
    let disagreements: Vec<_> = probes.par_iter().filter_map(capability_disagreement).collect();
    println!("{} rows", probes.len());
    assert!(disagreements.is_empty(), "{} disagreements:\n{}", disagreements.len(), disagreements.join("\n"));
}
