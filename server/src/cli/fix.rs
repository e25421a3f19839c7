//! `--fix` and `--diff`. Fixes are made in memory, round by round, and only the final text is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use similar::TextDiff;
use stagelight_rules::{Diagnostic, Edit, apply_edits, safe_edits};
use stagelight_source::SourceFile;

use super::check::{Checker, Report};
use super::format::{counted, shown};
use super::note;
use crate::disk;
use crate::workspace::Workspace;

/// One fix can uncover or stand in the way of another.
const MAX_ROUNDS: usize = 32;

pub struct Change {
    original: Arc<SourceFile>,
    fixed: Arc<SourceFile>,
}

pub type Changes = BTreeMap<PathBuf, Change>;

/// Leaves the fixed texts in the workspace's buffers, and in `report` what is still wrong with them.
pub fn settle(checker: &Checker<'_>, files: &[PathBuf], report: &mut Report) -> Result<Changes> {
    let mut changes = Changes::new();
    for _ in 0..MAX_ROUNDS {
        let mut has_changed = false;
        for (path, edits) in edits_by_file(&report.diagnostics) {
            let before = checker.batch.workspace.read(&path)?;
            let fixed = SourceFile::new(&path, apply_edits(before.text(), &edits));
            has_changed |= fixed.text() != before.text();
            checker.batch.workspace.set_buffer(&fixed);
            let original = changes.remove(&path).map_or(before, |earlier| earlier.original);
            changes.insert(path, Change { original, fixed });
        }
        if !has_changed {
            break;
        }
        *report = checker.check(files, false)?;
    }
    Ok(changes)
}

/// Chooses edits a file at a time, which keeps the search for clashes short.
fn edits_by_file(diagnostics: &[Diagnostic]) -> BTreeMap<PathBuf, Vec<Edit>> {
    let mut groups: BTreeMap<&Path, Vec<Diagnostic>> = BTreeMap::new();
    for diagnostic in diagnostics {
        if let Some(edit) = diagnostic.fixes.iter().find(|fix| fix.is_safe).and_then(|fix| fix.edits.first()) {
            groups.entry(edit.location.file.path()).or_default().push(diagnostic.clone());
        }
    }
    let mut chosen: BTreeMap<PathBuf, Vec<Edit>> = BTreeMap::new();
    for edits in groups.values().map(|group| safe_edits(group)) {
        if !edits.iter().any(|edit| chosen.contains_key(edit.location.file.path())) {
            edits.into_iter().for_each(|edit| chosen.entry(edit.location.file.path().into()).or_default().push(edit));
        }
    }
    chosen
}

/// Says whether every change was saved.
pub fn save(changes: &Changes, workspace: &Workspace, troubles: &mut Vec<anyhow::Error>) -> bool {
    let mut saved = 0;
    for (path, Change { original, fixed }) in changes {
        match disk::rewrite(original, fixed.text()) {
            Ok(()) => saved += 1,
            Err(error) => troubles.push(error.context(format!("`{}` was left alone", shown(path)))),
        }
        workspace.remove_buffer(path);
        workspace.changed_on_disk(path);
    }
    if saved > 0 {
        note(&format!("Fixed {}.\n", counted(saved, "file")));
    }
    saved == changes.len()
}

/// For standard input, whose headers are not written.
pub fn discard_all_but(kept: &Path, changes: &Changes, checker: &Checker<'_>, files: &[PathBuf]) -> Result<Report> {
    changes.keys().filter(|path| *path != kept).for_each(|path| checker.batch.workspace.remove_buffer(path));
    checker.check(files, false)
}

/// A unified diff, which `git apply` and `patch -p1` take.
pub fn diff(changes: &Changes) -> String {
    let mut text = String::new();
    for (path, Change { original, fixed }) in changes {
        let (old, new) = (format!("a/{}", shown(path)), format!("b/{}", shown(path)));
        let diff = TextDiff::from_lines(original.text(), fixed.text()).unified_diff().header(&old, &new).to_string();
        for line in diff.split_inclusive('\n') {
            let style = match line.bytes().next() {
                Some(b'+') => AnsiColor::Green.on_default(),
                Some(b'-') => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            text += &format!("{style}{line}{style:#}");
        }
    }
    text
}
