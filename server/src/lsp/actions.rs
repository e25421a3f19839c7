//! Code actions: the fixes and suppressions of findings, rewrites, and fixing a whole document.

use std::sync::Arc;
use std::time::Duration;

use similar::{DiffTag, TextDiff};
use stagelight_rules::{Diagnostic, Edit, Fix, apply_edits, safe_edits};
use stagelight_source::{Difference, Location, SourceFile, Span};
use tower_lsp::lsp_types::{CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams};

use super::revision::Revision;
use super::session::Session;
use crate::text::differing_lines;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.stagelight");
/// One fix can uncover the need for another.
const MOST_ROUNDS: usize = 10;
/// Nobody reads a longer menu.
const MOST_FINDINGS: usize = 100;
/// After this a diff is still right, but coarser.
const DIFF_TIME: Duration = Duration::from_millis(500);

pub fn code_actions(session: &Session, revision: &Revision, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    let asks_for = |kind: &CodeActionKind| {
        let only = params.context.only.as_ref()?;
        Some(only.iter().any(|wanted| format!("{}.", kind.as_str()).starts_with(&format!("{}.", wanted.as_str()))))
    };
    let selection = Location::new(&revision.file, session.span(&revision.file, params.range));
    let mut actions = Vec::new();
    if asks_for(&CodeActionKind::QUICKFIX).unwrap_or(true) {
        actions.extend(quick_fixes(session, revision, selection.span));
    }
    if asks_for(&CodeActionKind::REFACTOR_REWRITE).unwrap_or(true)
        && let Ok(Some(analyzed)) = revision.analyzed(session)
    {
        let rewrites = stagelight_rules::actions(&analyzed.analysis, &selection);
        actions.extend(rewrites.iter().filter_map(|fix| action(session, fix, CodeActionKind::REFACTOR_REWRITE)));
    }
    if asks_for(&FIX_ALL).unwrap_or(false) {
        actions.extend(fix_all(session, revision).and_then(|fix| action(session, &fix, FIX_ALL)));
    }
    actions.into_iter().map(CodeActionOrCommand::CodeAction).collect()
}

/// For the findings on the selected lines: first the fixes, those under the cursor leading, and then the suppressions.
fn quick_fixes(session: &Session, revision: &Revision, selection: Span) -> Vec<CodeAction> {
    let overlaps = |finding: &Diagnostic, span: Span| {
        finding.location.span.start <= span.end && span.start <= finding.location.span.end
    };
    let lines = revision.file.line_span(selection.start).cover(revision.file.line_span(selection.end));
    let mut findings = session.findings.in_document(revision, session);
    findings.retain(|finding| overlaps(finding, lines));
    findings.sort_by_key(|finding| !overlaps(finding, selection));
    findings.truncate(MOST_FINDINGS);

    let fixes = findings.iter().flat_map(|finding| finding.fixes.iter().map(move |fix| (finding, fix.clone())));
    let suppressions = (findings.iter().filter(|finding| stagelight_rules::rule(finding.code).is_some()))
        .flat_map(|finding| stagelight_rules::suppressions(finding).into_iter().map(move |fix| (finding, fix)));
    let mut actions: Vec<CodeAction> = Vec::new();
    for (finding, fix) in fixes.chain(suppressions) {
        let Some(action) = action(session, &fix, CodeActionKind::QUICKFIX) else { continue };
        let diagnostic = session.diagnostic(finding);
        match actions.iter_mut().find(|other| other.title == action.title && other.edit == action.edit) {
            Some(same) => same.diagnostics.get_or_insert_default().push(diagnostic),
            None => {
                let is_preferred = Some(fix.is_safe && finding.fixes.first() == Some(&fix));
                actions.push(CodeAction { diagnostics: Some(vec![diagnostic]), is_preferred, ..action });
            }
        }
    }
    actions
}

/// Touches no other file, since editors run it on save, unseen.
fn fix_all(session: &Session, revision: &Revision) -> Option<Fix> {
    let unit = &revision.analyzed(session).ok()??.unit;
    let (mut file, mut findings) = (revision.file.clone(), revision.findings(session));
    // A header's includer reads the open buffer, so it cannot see the text of a later round.
    let rounds = if unit.root.path() == file.path() { MOST_ROUNDS } else { 1 };
    for round in 0..rounds {
        if round > 0 {
            findings = stagelight_rules::check(&session.workspace.database().analyze(&file, &unit.settings));
        }
        for finding in &mut findings {
            finding.fixes.retain(|fix| fix.edits.iter().all(|edit| edit.location.file.path() == file.path()));
        }
        let edits = safe_edits(&findings);
        if edits.is_empty() {
            break;
        }
        file = SourceFile::new(file.path(), apply_edits(file.text(), &edits));
    }
    let edits = changed_lines(&revision.file, file.text());
    (!edits.is_empty()).then(|| Fix::safe("Apply all safe fixes", edits))
}

/// Edits that turn `old` into `new` and leave the cursor and marks on other lines alone.
pub fn changed_lines(old: &Arc<SourceFile>, new: &str) -> Vec<Edit> {
    let (removed, added) = differing_lines(old.text(), Difference::between(old.text().as_bytes(), new.as_bytes()));
    let (mut edits, mut start) = (Vec::new(), removed.start);
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&old.text()[removed], &new[added]);
    for operation in diff.ops() {
        let length: usize = operation.old_range().filter_map(|line| diff.old_slice(line)).map(str::len).sum();
        if operation.tag() != DiffTag::Equal {
            let text: String = operation.new_range().filter_map(|line| diff.new_slice(line)).collect();
            edits.push(Edit::replace(Location::new(old, (start..start + length).into()), text));
        }
        start += length;
    }
    edits
}

fn action(session: &Session, fix: &Fix, kind: CodeActionKind) -> Option<CodeAction> {
    let edit = Some(session.workspace_edit(&fix.edits)?);
    Some(CodeAction { title: fix.title.clone(), kind: Some(kind), edit, ..CodeAction::default() })
}
