//! `stagelight check`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use stagelight_analysis::unresolved::Cause;
use stagelight_model::{Analysis, Severity};
use stagelight_platform::prose;
use stagelight_rules::Diagnostic;
use stagelight_source::{Location, SourceFile, Span};

use super::arguments::Check;
use super::batch::{Batch, Failure, note_lone_header, report_troubles};
use super::format::{Format, Summary, statistics};
use super::{Status, baseline, fix, note, print, print_styled, watch};
use crate::baseline::may_hide;
use crate::compilers::{self, Programs};
use crate::workspace::Unit;

const UNCHECKED: &str = "unchecked";
const UNUSED: &str = "unused";

pub fn run(arguments: &Check) -> Result<Status> {
    ensure!(
        !arguments.statistics || !matches!(arguments.format, Format::Sarif | Format::Github),
        "--statistics prints `pretty`, `short` or `json`"
    );
    let mut batch = Batch::new(&arguments.shaders)?;
    batch.overrides.selected.clone_from(&arguments.selection.select);
    batch.overrides.shows_hints = arguments.selection.select.iter().any(|code| code == UNUSED);
    // The process ends next, and freeing every analysis takes a while.
    let checker = std::mem::ManuallyDrop::new(Checker { batch, arguments });
    if arguments.watch { watch::run(&checker) } else { checker.check_and_print() }
}

pub struct Checker<'a> {
    pub batch: Batch,
    pub arguments: &'a Check,
}

#[derive(Default)]
pub struct Report {
    /// In order of place, and each once however many files include its header.
    pub diagnostics: Vec<Diagnostic>,
    summary: Summary,
    lone_headers: Vec<PathBuf>,
}

/// What one variant of one file gave.
struct Outcome {
    variant: Option<String>,
    /// How many the file has, checked or not.
    variant_count: usize,
    diagnostics: Vec<Diagnostic>,
    gaps: Vec<Cause>,
    trouble: Option<anyhow::Error>,
}

impl Checker<'_> {
    pub fn check_and_print(&self) -> Result<Status> {
        let Check { fix, diff, compile, format, fail_on, .. } = *self.arguments;
        let mut troubles = Vec::new();
        let files = self.batch.files(&mut troubles);
        let mut report = self.check(&files, compile && !fix)?;
        let mut has_diff = false;
        if fix || diff {
            let changes = fix::settle(self, &files, &mut report)?;
            if diff {
                print(fix::diff(&changes, &self.batch))?;
                has_diff = !changes.is_empty();
            } else if let Some(stdin) = &self.batch.stdin {
                if !fix::print_input(stdin, &changes, &self.batch, &mut troubles)? {
                    report = self.check(&files, false)?;
                }
            } else if !fix::save(&changes, &self.batch.workspace, &mut troubles) || compile {
                report = self.check(&files, compile)?;
            }
        }
        report.lone_headers.iter().for_each(|path| note_lone_header(path));
        report.summary.troubles.splice(..0, troubles);
        if self.arguments.update_baseline {
            self.update_baseline(&files, &mut report);
        }
        let text = match self.arguments.statistics {
            true => statistics::render(format, &report.diagnostics, &report.summary),
            false => format.report(&report.diagnostics, &report.summary),
        };
        match (diff, fix && self.batch.stdin.is_some()) {
            (true, _) if report.diagnostics.is_empty() => {}
            (true, _) | (_, true) => note(&text),
            _ => print_styled(&text)?,
        }
        let fails = has_diff
            || report.diagnostics.iter().any(|diagnostic| fail_on.covers(diagnostic.severity));
        let found = if fails { Status::Findings } else { Status::Clean };
        Ok(report_troubles(&report.summary.troubles).max(found))
    }

    fn update_baseline(&self, files: &[PathBuf], report: &mut Report) {
        let Report { diagnostics, summary, .. } = report;
        let accepted = match summary.troubles.is_empty() {
            true => baseline::update(self, files, diagnostics),
            false => Err(anyhow::anyhow!("the check is incomplete, so no baseline was written")),
        };
        match accepted {
            Ok(count) => summary.baselined = count,
            Err(trouble) => summary.troubles.push(trouble),
        }
    }

    pub fn check(&self, files: &[PathBuf], compile: bool) -> Result<Report> {
        let mut report = Report::default();
        let is_faulty = |it: &Outcome| {
            !it.gaps.is_empty() || it.diagnostics.iter().any(|it| it.severity <= Severity::Warning)
        };
        let results = self.batch.map(
            files,
            |unit, analysis| self.check_unit(unit, analysis, compile),
            is_faulty,
        )?;
        for (path, result) in files.iter().zip(results) {
            match &result {
                Ok(outcomes) => report
                    .summary
                    .coverage
                    .add_checked(outcomes.iter().find_map(|it| it.gaps.first())),
                Err(failure) => report.summary.coverage.add_unchecked(failure.reason()),
            }
            match result {
                Ok(mut outcomes) => {
                    report
                        .summary
                        .troubles
                        .extend(outcomes.iter_mut().filter_map(|outcome| outcome.trouble.take()));
                    report.diagnostics.extend(across_variants(outcomes));
                }
                Err(Failure::Refused(reason)) => report.diagnostics.push(refusal(path, &reason)),
                Err(Failure::Panicked(panicked)) => {
                    report.diagnostics.push(panicked.finding(&SourceFile::new(path, "")))
                }
                Err(Failure::LoneHeader) => report.lone_headers.push(path.clone()),
                Err(Failure::Trouble(trouble)) => report.summary.troubles.push(trouble),
            }
        }
        let mut configs: Vec<_> =
            files.iter().filter_map(|path| self.batch.workspace.config(path)).collect();
        configs.dedup_by(|later, first| later.path == first.path);
        // Mistakes have been reported as troubles, which leaves the warnings.
        report.diagnostics.extend(
            configs.iter().filter(|it| it.mistakes.is_empty()).flat_map(|it| it.findings()),
        );
        report.diagnostics.sort_by(|left, right| identity(left).cmp(&identity(right)));
        report.diagnostics.dedup_by(|later, first| {
            identity(later) == identity(first) && later.fixes == first.fixes
        });
        self.sift(files, &mut report)?;
        let Check { fix, diff, format, statistics, .. } = *self.arguments;
        if fix || diff || statistics || !matches!(format, Format::Short | Format::Github) {
            fix::grade(&self.batch, files, &mut report.diagnostics);
        }
        Ok(report)
    }

    /// Leaves what is selected and new, so that nothing else is fixed either.
    fn sift(&self, files: &[PathBuf], report: &mut Report) -> Result<()> {
        let Check { selection, no_baseline, update_baseline, .. } = self.arguments;
        report.diagnostics.retain(|it| selection.has(it.code) || !may_hide(it));
        report.summary.is_narrowed = selection.is_narrowed();
        if !no_baseline && !update_baseline {
            report.summary.baselined = baseline::hide(self, files, &mut report.diagnostics)?;
            report.diagnostics.sort_by(|left, right| identity(left).cmp(&identity(right)));
        }
        Ok(())
    }

    fn check_unit(&self, unit: &Unit, analysis: &Analysis, compile: bool) -> Outcome {
        let stagelight_rules::Report { mut diagnostics, gaps } = unit.check(analysis);
        let mut trouble = None;
        match compile.then(|| compilers::compile(analysis, &Programs::default())) {
            Some(Ok(theirs)) => diagnostics = compilers::merge(diagnostics, theirs),
            Some(Err(error)) => trouble = Some(error),
            None => {}
        }
        let reports = unit.reports(analysis);
        diagnostics.retain(|diagnostic| reports(diagnostic.location.file.path()));
        self.batch.workspace.write_settings_as_edits(unit.root.path(), &mut diagnostics);
        let (variant, variant_count) = (unit.variant.clone(), unit.variants.len().max(1));
        Outcome { variant, variant_count, diagnostics, gaps, trouble }
    }
}

fn identity(diagnostic: &Diagnostic) -> (&Path, Span, Severity, &str, &str) {
    let Diagnostic { location, severity, code, message, .. } = diagnostic;
    (location.file.path(), location.span, *severity, code, message)
}

/// A finding that only some variants have names them.
fn across_variants(outcomes: Vec<Outcome>) -> Vec<Diagnostic> {
    let count = outcomes.len();
    let variant_count = outcomes.iter().map(|it| it.variant_count).max().unwrap_or_default();
    let mut all: Vec<_> = outcomes
        .into_iter()
        .flat_map(|Outcome { variant, diagnostics, .. }| {
            diagnostics.into_iter().map(move |it| (it, variant.clone()))
        })
        .collect();
    // One note of what was not checked is enough for a file.
    let mut is_noted = false;
    all.retain(|(it, _)| it.code != UNCHECKED || !std::mem::replace(&mut is_noted, true));
    all.sort_by(|(left, _), (right, _)| identity(left).cmp(&identity(right)));
    let merge = |same: &[(Diagnostic, Option<String>)]| {
        let mut diagnostic = same[0].0.clone();
        if same.len() < count && diagnostic.code != UNCHECKED {
            let names = prose::all_of(
                same.iter().flat_map(|(_, variant)| variant).map(|name| format!("`{name}`")),
            );
            diagnostic.message +=
                &format!(" (in variant{} {names})", if same.len() == 1 { "" } else { "s" });
        }
        diagnostic
    };
    let groups = all.chunk_by(|(left, _), (right, _)| identity(left) == identity(right));
    let holds =
        |same: &&[(Diagnostic, _)]| same.len() >= variant_count || !same[0].0.needs_all_variants();
    groups.filter(holds).map(merge).collect()
}

fn refusal(path: &Path, reason: &str) -> Diagnostic {
    let start = Location::new(&SourceFile::new(path, ""), Span::default());
    Diagnostic::new(
        "limit-exceeded",
        Severity::Error,
        start,
        format!("the file was not checked: {reason}"),
    )
}
