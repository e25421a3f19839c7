//! Asks slangc and Stagelight about a use of each function and method in Slang's catalogues.

mod probe;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use probe::{PRELUDE, Probe, STAGES, entry_point};
use stagelight_model::fixture::Fixture;
use stagelight_model::{Analysis, Severity};
use stagelight_platform::{Capabilities, Catalogue, Language, RowKind, SpirvCapability, Stage, Target};
use stagelight_rules::{apply_edits, safe_edits};
use stagelight_source::Encoding;

use crate::support::compilers::{compile, run, sample};

/// slangc's errors for a function that uses more than it declares.
const CAPABILITY_ERRORS: [&str; 3] = ["E36104", "E36108", "E36117"];
const DECLARATIONS: [&str; 8] = [
    "spirv, fragment",
    "hlsl, compute",
    "glsl, vertex",
    "metal, fragment",
    "wgsl, compute",
    "cuda, closesthit",
    "cpp, compute",
    "sm_6_6, raygen",
];

/// The probes of one module's rows, and the line that imports it.
fn modules(count: usize) -> [(Vec<Probe>, &'static str); 2] {
    let core = Catalogue::of(Language::Slang);
    [(core, ""), (Catalogue::slang_with_glsl(), "import glsl; ")].map(|(catalogue, import)| {
        let rows = catalogue.rows().filter(|row| std::ptr::eq(row.catalogue, catalogue));
        let rows = sample(rows.filter(|row| matches!(row.kind, RowKind::Function | RowKind::Method)).collect(), count);
        let probes = rows.into_iter().enumerate().flat_map(|(number, row)| Probe::all_of(row, number));
        (well_formed(probes.collect(), import), import)
    })
}

/// Leaves out what a signature says too little to build, such as a call that needs explicit generic arguments.
fn well_formed(probes: Vec<Probe>, import: &str) -> Vec<Probe> {
    let lines = probes.iter().map(|probe| format!("{} void f(float acc) {}", probe.globals, probe.statements));
    let lines: Vec<_> = lines.enumerate().map(|(index, line)| line.replace(" f(", &format!(" f{index}("))).collect();
    let faulty = slangc_errors(&format!("{import}{PRELUDE}\n{}", lines.join("\n")));
    probes.into_iter().zip(2..).filter(|(_, line)| !faulty.contains_key(line)).map(|(probe, _)| probe).collect()
}

/// The code of the front end's first error on each line.
fn slangc_errors(text: &str) -> BTreeMap<u32, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("probe.slang"), text).unwrap();
    let (Ok(output) | Err(output)) = run(folder.path(), "slangc", ["probe.slang", "-no-codegen"]);
    let mut errors = BTreeMap::new();
    for report in output.split("error[").skip(1) {
        let line = report.split_once("probe.slang:").and_then(|(_, place)| place.split(':').next()?.parse().ok());
        errors.entry(line.unwrap_or_else(|| panic!("slangc gave up: {report}"))).or_insert(report[..6].to_owned());
    }
    errors
}

fn analyze(text: &str, settings: &str) -> Analysis {
    Fixture::new(&format!("//- probe.slang {settings}\n{text}")).analyze()
}

fn report(probes: &[Probe], disagreements: &BTreeSet<String>) {
    let rows: BTreeSet<_> = probes.iter().map(|probe| probe.row.path).collect();
    println!("{} overloads of {} rows", probes.len(), rows.len());
    assert!(!rows.is_empty());
    let listed: String = disagreements.iter().map(|line| format!("\n{line}")).collect();
    assert!(disagreements.is_empty(), "{} disagreements:{listed}", disagreements.len());
}

/// Each probe stands in a function of its own under each declaration, which slangc checks one by one.
fn front_end_disagreements(probes: &[Probe], import: &str) -> Vec<String> {
    let cases: Vec<_> = probes.iter().flat_map(|probe| DECLARATIONS.map(|declared| (probe, declared))).collect();
    let globals: String = probes.iter().map(|probe| probe.globals.as_str()).collect();
    let function = |(index, (probe, declared)): (usize, &(&Probe, &str))| {
        format!("\n[require({declared})] void f{index}(float acc) {}", probe.statements)
    };
    let text = format!("{import}{PRELUDE}{globals}{}", cases.iter().enumerate().map(function).collect::<String>());
    let findings = stagelight_rules::check(&analyze(&text, ""));
    let line_of = |it: &stagelight_source::Location| it.file.position(it.span.start, Encoding::Utf8).line + 1;
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
    let ours: BTreeMap<_, _> = errors.map(|finding| (line_of(&finding.location), &finding.message)).collect();
    let edits = safe_edits(&findings);
    let fixed: BTreeSet<_> = edits.iter().map(|edit| line_of(&edit.location)).collect();
    let (before, after) = (slangc_errors(&text), slangc_errors(&apply_edits(&text, &edits)));
    let compare = |((probe, declared), line): ((&Probe, &str), u32)| {
        let refusal = before.get(&line).filter(|code| CAPABILITY_ERRORS.contains(&code.as_str()));
        let problem = match (ours.get(&line), refusal) {
            (Some(message), None) if !before.contains_key(&line) => format!("false error: {message}"),
            (None, Some(code)) => format!("missed {code}"),
            _ if fixed.contains(&line) && after.contains_key(&line) => "the fix does not compile".to_owned(),
            _ => return None,
        };
        Some(format!("{} under [require({declared})]: {problem}: {}", probe.row.path, probe.statements))
    };
    cases.into_iter().zip(2..).filter_map(compare).collect()
}

#[test]
#[ignore = "needs slangc"]
fn slangc_agrees_on_capabilities_and_accepts_the_fixes() {
    let (mut all, mut disagreements) = (Vec::new(), BTreeSet::new());
    for (probes, import) in modules(40) {
        disagreements.extend(probes.chunks(150).flat_map(|batch| front_end_disagreements(batch, import)));
        all.extend(probes);
    }
    report(&all, &disagreements);
}

#[test]
#[ignore = "needs slangc"]
fn slangc_knows_every_capability_name() {
    let function = |(index, name)| format!("[require({name})] void f{index}() {{}}\n");
    let text: String = Capabilities::public_names().enumerate().map(function).collect();
    assert_eq!(slangc_errors(&text), BTreeMap::new());
}

fn closure<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<&'static str> {
    names.filter_map(SpirvCapability::named).flat_map(SpirvCapability::with_implied).map(|it| it.name).collect()
}

/// The SPIR-V capabilities that Stagelight predicts, or its first error.
fn prediction(text: &str) -> Result<BTreeSet<&'static str>, String> {
    let analysis = analyze(text, "target=vulkan1.2");
    if let Some(error) = stagelight_rules::check(&analysis).into_iter().find(|it| it.severity == Severity::Error) {
        return Err(error.message);
    }
    let entries = stagelight_rules::requirements(&analysis);
    Ok(closure(entries.iter().flat_map(|entry| &entry.spirv_capabilities).map(|need| need.name.as_str())))
}

/// Halves a batch until each disagreement stands alone.
fn back_end_disagreements(probes: &[&Probe], stage: Stage, import: &str, found: &mut BTreeSet<String>) {
    let (folder, text) = (tempfile::tempdir().unwrap(), format!("{import}{}", entry_point(stage, probes)));
    fs::write(folder.path().join("probe.slang"), &text).unwrap();
    let verdict = compile(folder.path(), "probe.slang", Language::Slang, Target::Vulkan12, &[]).map(|()| {
        let module = run(folder.path(), "spirv-dis", ["out.spv"]).unwrap();
        closure(module.lines().filter_map(|line| line.trim().strip_prefix("OpCapability ")))
    });
    let problem = match (prediction(&text), verdict) {
        (Ok(said), Ok(real)) if said != real => format!("missing {:?}, extra {:?}", &real - &said, &said - &real),
        (Err(message), Ok(_)) => format!("false error: {message}"),
        (Ok(_), Err(complaint)) if probes.len() > 1 || is_about_the_stage(&complaint) => format!("missed: {complaint}"),
        _ => return,
    };
    if let [probe] = probes {
        found.insert(format!("{} in {}: {problem}: {}", probe.row.path, stage.a_shader(), probe.statements));
    } else {
        probes.chunks(probes.len().div_ceil(2)).for_each(|half| back_end_disagreements(half, stage, import, found));
    }
}

/// Other complaints are about the probe's arguments, or are slangc's own faults.
fn is_about_the_stage(complaint: &str) -> bool {
    ["E36107", "execution model", "execution mode"].iter().any(|words| complaint.contains(words))
}

#[test]
#[ignore = "needs slangc, spirv-val and spirv-dis"]
fn spirv_is_valid_where_predicted_and_declares_the_predicted_capabilities() {
    let (mut all, mut disagreements) = (Vec::new(), BTreeSet::new());
    for (probes, import) in modules(12) {
        for stage in STAGES {
            // Probes with one prediction share a shader, unless they are predicted to fail.
            let mut batches: BTreeMap<_, Vec<&Probe>> = BTreeMap::new();
            let passes_front_end = |probe: &&Probe| probe.capabilities().apis_in(stage).contains(Target::Vulkan12);
            for (index, probe) in probes.iter().filter(passes_front_end).enumerate() {
                let predicted = prediction(&format!("{import}{}", entry_point(stage, &[probe])));
                batches.entry(predicted.map_err(|_| index)).or_default().push(probe);
            }
            for batch in batches.values().flat_map(|alike| alike.chunks(64)) {
                back_end_disagreements(batch, stage, import, &mut disagreements);
            }
        }
        all.extend(probes);
    }
    report(&all, &disagreements);
}
