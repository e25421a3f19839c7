//! `stagelight check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use stagelight_model::{Analysis, Severity};
use stagelight_platform::prose;
use stagelight_rules::Diagnostic;
use stagelight_source::{Location, SourceFile, Span};

use super::arguments::Check;
use super::batch::{Batch, Failure, report_troubles};
use super::{Status, fix, note, print, print_styled, watch};
use crate::compilers::{self, Programs};
use crate::workspace::Unit;

pub fn run(arguments: &Check) -> Result<Status> {
    let checker = Checker { batch: Batch::new(&arguments.shaders)?, arguments, files_read: Mutex::default() };
    if arguments.watch { watch::run(&checker) } else { checker.check_and_print(|| {}) }
}

pub struct Checker<'a> {
    pub batch: Batch,
    pub arguments: &'a Check,
    /// Every shader and header, for `--watch`.
    files_read: Mutex<BTreeSet<PathBuf>>,
}

#[derive(Default)]
pub struct Report {
    /// In order of place, and each once however many files include its header.
    pub diagnostics: Vec<Diagnostic>,
    pub troubles: Vec<anyhow::Error>,
}

/// What one variant of one file gave.
struct Outcome {
    variant: Option<String>,
    diagnostics: Vec<Diagnostic>,
    trouble: Option<anyhow::Error>,
}

impl Checker<'_> {
    /// Calls `when_read` once every file has been read, before any finding is printed.
    pub fn check_and_print(&self, when_read: impl FnOnce()) -> Result<Status> {
        let Check { fix, diff, compile, format, fail_on, .. } = *self.arguments;
        let mut troubles = Vec::new();
        let files = self.batch.files(&mut troubles);
        let mut report = self.check(&files, compile && !fix)?;
        when_read();
        let mut has_diff = false;
        if fix || diff {
            let changes = fix::settle(self, &files, &mut report)?;
            if diff {
                print_styled(&fix::diff(&changes))?;
                has_diff = !changes.is_empty();
            } else if let Some(stdin) = &self.batch.stdin {
                print(self.batch.workspace.read(stdin.path())?.text())?;
                if changes.keys().any(|path| path != stdin.path()) {
                    report = fix::discard_all_but(stdin.path(), &changes, self, &files)?;
                }
            } else if !fix::save(&changes, &self.batch.workspace, &mut troubles) || compile {
                report = self.check(&files, compile)?;
            }
        }
        let text = format.diagnostics(&report.diagnostics, files.len());
        match (diff, fix && self.batch.stdin.is_some()) {
            (true, _) if report.diagnostics.is_empty() => {}
            (true, _) | (_, true) => note(&text),
            _ => print_styled(&text)?,
        }
        troubles.append(&mut report.troubles);
        let fails = has_diff || report.diagnostics.iter().any(|diagnostic| fail_on.covers(diagnostic.severity));
        Ok(report_troubles(&troubles).max(if fails { Status::Findings } else { Status::Clean }))
    }

    pub fn check(&self, files: &[PathBuf], compile: bool) -> Result<Report> {
        let mut report = Report::default();
        let results = self.batch.map(files, |unit, analysis| self.check_unit(unit, analysis, compile))?;
        for (path, result) in files.iter().zip(results) {
            match result {
                Ok(mut outcomes) => {
                    report.troubles.extend(outcomes.iter_mut().filter_map(|outcome| outcome.trouble.take()));
                    report.diagnostics.extend(across_variants(outcomes));
                }
                Err(Failure::Refused(reason)) => {
                    report.diagnostics.push(about_file(
                        path,
                        "limit-exceeded",
                        Severity::Error,
                        format!("the file was not checked: {reason}"),
                    ));
                }
                Err(Failure::Panicked(message)) => {
                    let message = format!("Stagelight failed on this file, which is a bug in Stagelight: {message}");
                    report.diagnostics.push(about_file(path, "internal", Severity::Warning, message));
                }
                Err(Failure::Trouble(trouble)) => report.troubles.push(trouble),
            }
        }
        report.diagnostics.sort_by(|left, right| identity(left).cmp(&identity(right)));
        report.diagnostics.dedup_by(|later, first| identity(later) == identity(first) && later.fixes == first.fixes);
        Ok(report)
    }

    fn check_unit(&self, unit: &Unit, analysis: &Analysis, compile: bool) -> Outcome {
        if self.arguments.watch {
            let files = analysis.files();
            let paths = files.iter().map(|file| file.path().to_owned());
            self.files_read.lock().unwrap_or_else(PoisonError::into_inner).extend(paths);
        }
        let mut diagnostics = stagelight_rules::check(analysis);
        let mut trouble = None;
        match compile.then(|| compilers::compile(analysis, &Programs::default())) {
            Some(Ok(theirs)) => diagnostics = compilers::merge(diagnostics, theirs),
            Some(Err(error)) => trouble = Some(error),
            None => {}
        }
        diagnostics.retain(|diagnostic| unit.reports(diagnostic.location.file.path()));
        Outcome { variant: unit.variant.clone(), diagnostics, trouble }
    }

    pub fn take_files_read(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.files_read.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn identity(diagnostic: &Diagnostic) -> (&Path, Span, Severity, &str, &str) {
    let Diagnostic { location, severity, code, message, .. } = diagnostic;
    (location.file.path(), location.span, *severity, code, message)
}

/// A finding that only some variants have names them.
fn across_variants(outcomes: Vec<Outcome>) -> Vec<Diagnostic> {
    let count = outcomes.len();
    let mut all: Vec<_> = outcomes
        .into_iter()
        .flat_map(|Outcome { variant, diagnostics, .. }| diagnostics.into_iter().map(move |it| (it, variant.clone())))
        .collect();
    all.sort_by(|(left, _), (right, _)| identity(left).cmp(&identity(right)));
    let merge = |same: &[(Diagnostic, Option<String>)]| {
        let mut diagnostic = same[0].0.clone();
        if same.len() < count {
            let names = prose::all_of(same.iter().flat_map(|(_, variant)| variant).map(|name| format!("`{name}`")));
            diagnostic.message += &format!(" (in variant{} {names})", if same.len() == 1 { "" } else { "s" });
        }
        diagnostic
    };
    all.chunk_by(|(left, _), (right, _)| identity(left) == identity(right)).map(merge).collect()
}

fn about_file(path: &Path, code: &'static str, severity: Severity, message: String) -> Diagnostic {
    Diagnostic::new(code, severity, Location::new(&SourceFile::new(path, ""), Span::default()), message)
}
