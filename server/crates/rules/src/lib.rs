//! The checks and their fixes. Each rule is one file under `rules/`, with its page and its tests.

mod choices;
mod diagnostic;
mod driver;
#[cfg(test)]
mod edit_tests;
mod finding;
mod fixes;
mod includers;
mod merge;
mod prelude;
mod requirements;
mod rule;
mod rules;
mod suppression;
#[cfg(test)]
mod testing;
mod wording;

use std::sync::Arc;

pub use diagnostic::{Diagnostic, Related, safe_edits};
pub use requirements::requirements;
pub use rule::Rule;
use stagelight_analysis::unresolved::Cause;
use stagelight_model::{Analysis, Program, Settings, Severity};
use stagelight_source::{Fix, Location, SourceFile};
pub use suppression::suppressions;

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    rules::ALL.iter().copied()
}

pub fn rule(code: &str) -> Option<&'static Rule> {
    rules().find(|rule| rule.code == code)
}

/// The rule's code that `written` is a slip of the pen for.
pub fn nearest_rule(written: &str) -> Option<&'static str> {
    let distances =
        rules().map(|rule| (strsim::damerau_levenshtein(written, rule.code), rule.code));
    distances.min().filter(|(distance, _)| *distance <= 3).map(|(_, code)| code)
}

/// The findings in a file and in what it includes or imports, in order of place.
pub fn check(analysis: &Analysis) -> Vec<Diagnostic> {
    report(analysis, &analysis.file).diagnostics
}

pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// What kept the file from being checked in full.
    pub gaps: Vec<Cause>,
}

/// As [`check`], for the analysis's own file or one of its headers.
pub fn report(analysis: &Analysis, file: &Arc<SourceFile>) -> Report {
    let unresolved = driver::unresolved(analysis);
    let findings = driver::findings_to_merge(analysis, &unresolved);
    let mut diagnostics = merge::merge(&findings, analysis);
    let c_code: Vec<_> = unresolved.iter().flat_map(|it| &it.c_code).collect();
    diagnostics.retain(|it| !c_code.iter().any(|code| code.contains(&it.location)));
    diagnostics.retain(|it| {
        let is_apart =
            |other: &Related| unresolved[0].is_in_another_section(&other.location, &it.location);
        it.severity != Severity::Error || !it.related.iter().any(is_apart)
    });
    choices::soften(analysis, &mut diagnostics);
    let shortfall = rules::unchecked::shortfall(analysis, &unresolved, file);
    diagnostics.extend(shortfall.diagnostic);
    includers::name(analysis, &mut diagnostics);
    let has_faults = |it: &Program| it.syntax_errors().next().is_some();
    let is_whole = shortfall.causes.is_empty() && !analysis.programs.iter().any(has_faults);
    diagnostics.extend(rules::unused::find(analysis, file, is_whole));
    let stale = rules::unused_suppression::find(analysis, file, &findings, &diagnostics, is_whole);
    diagnostics.extend(stale);
    let mut suppressions = suppression::Suppressions::default();
    diagnostics.retain_mut(|diagnostic| {
        let Some(severity) = configured_severity(diagnostic, &analysis.settings) else {
            return false;
        };
        diagnostic.severity = severity;
        diagnostic.related.retain(|related| !related.location.file.is_built_in());
        let (file, options) = (&diagnostic.location.file, &analysis.settings.preprocessor);
        let is_foreign = file.is_built_in()
            || options.is_in_library(file.path()) && !options.is_in_library(analysis.file.path());
        !is_foreign && !suppressions.cover(diagnostic)
    });
    fixes::glsl_header::confine(analysis.program(), &mut diagnostics);
    diagnostics.sort_by(|a, b| {
        let key = |it: &Diagnostic| (it.location.span, it.severity, it.code);
        a.location.file.path().cmp(b.location.file.path()).then_with(|| key(a).cmp(&key(b)))
    });
    Report { diagnostics, gaps: shortfall.causes }
}

/// The code actions that are on offer at a place even where nothing is wrong.
pub fn actions(analysis: &Analysis, at: &Location) -> Vec<Fix> {
    fixes::require::offer(analysis.program(), at)
}

/// `None` where its rule is off.
fn configured_severity(diagnostic: &Diagnostic, settings: &Settings) -> Option<Severity> {
    let configured =
        rules::codes_for(diagnostic.code).find_map(|code| settings.severities.get(code));
    configured.copied().unwrap_or(Some(diagnostic.severity))
}
