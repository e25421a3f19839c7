//! Probes of every catalogue row, answered by the real compilers.

mod expressions;
mod glsl;
mod hlsl;
mod layouts;
mod ledger;
mod slang;
mod slangc;
mod system_values;
mod template;

use std::collections::HashSet;

use stagelight_model::fixture::Fixture;
use stagelight_model::{Analysis, Severity};
use stagelight_platform::{Catalogue, Row, RowKind};

use crate::support::compilers::{SpirvCapabilities, sample, with_implied};

/// A compiler's complaint, or else what its module declares, if that is SPIR-V.
type Verdict = Result<Option<SpirvCapabilities>, String>;

/// A sample of a catalogue's own rows, or those that `STAGELIGHT_PROBE_ROWS` names.
fn chosen_rows(catalogue: &'static Catalogue, count: usize) -> Vec<&'static Row> {
    let serves_other_rows =
        |row: &Row| matches!(row.kind, RowKind::Trait | RowKind::Alias | RowKind::Family);
    let rows = catalogue
        .rows()
        .filter(|row| std::ptr::eq(row.catalogue, catalogue) && !serves_other_rows(row));
    match std::env::var("STAGELIGHT_PROBE_ROWS") {
        Ok(names) => {
            rows.filter(|row| names.split(' ').any(|name| is_meant(name, row.path))).collect()
        }
        Err(_) => sample(rows.collect(), count),
    }
}

/// A pattern is a name, or the start of one and `*`.
fn is_meant(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}

fn analyzed(fixture: &str) -> Analysis {
    Fixture::new(fixture).analyze()
}

fn first_error(analysis: &Analysis) -> Option<String> {
    let findings = stagelight_rules::check(analysis);
    let error = findings.iter().find(|finding| finding.severity == Severity::Error)?;
    Some(format!("{}: {}", error.code, error.message))
}

fn predicted_capabilities(analysis: &Analysis) -> SpirvCapabilities {
    let entries = stagelight_rules::requirements(analysis);
    let needs = entries.iter().flat_map(|entry| &entry.vulkan.spirv_capabilities);
    with_implied(needs.map(|need| need.name.as_str()))
}

fn capability_disagreement(said: &SpirvCapabilities, real: &SpirvCapabilities) -> Option<String> {
    (said != real).then(|| format!("missing {:?}, extra {:?}", real - said, said - real))
}

/// Holds Stagelight's view of a fixture against a compiler's. Only a compiler drops a value that
/// nothing uses.
fn disagreement(fixture: &str, theirs: &Verdict, may_be_dropped: bool) -> Option<String> {
    let analysis = analyzed(fixture);
    match (first_error(&analysis), theirs) {
        (Some(error), Ok(_)) => Some(format!("false error: {error}")),
        (None, Err(complaint)) => Some(format!("missed: {complaint}")),
        (None, Ok(Some(real))) => {
            let said = predicted_capabilities(&analysis);
            capability_disagreement(&said, real)
                .filter(|_| !(may_be_dropped && said.is_superset(real)))
        }
        _ => None,
    }
}

/// Prints how many of `rows` are covered, and names the others.
fn print_coverage(title: &str, rows: &[&'static Row], covered: impl Iterator<Item = &'static Row>) {
    let covered: HashSet<_> = covered.collect();
    let others: Vec<_> =
        rows.iter().filter(|row| !covered.contains(**row)).map(|row| row.path).collect();
    assert!(rows.is_empty() || others.len() < rows.len(), "{title}: no row is covered");
    println!(
        "{title}: {} of {} rows; not covered: {}",
        rows.len() - others.len(),
        rows.len(),
        others.join(" ")
    );
}
