//! SARIF 2.1.0.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};
use stagelight_model::Severity;
use stagelight_rules::{Diagnostic, Fix, Rule};
use stagelight_source::Location;
use url::Url;

use super::{Place, WORKING_FOLDER};

const ROOT: &str = "%SRCROOT%";

pub fn render(diagnostics: &[Diagnostic]) -> String {
    let codes: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let root = Url::from_directory_path(&*WORKING_FOLDER).map(String::from).unwrap_or_default();
    let log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Stagelight",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.into_iter().filter_map(stagelight_rules::rule).map(rule).collect::<Value>(),
            }},
            "originalUriBaseIds": {ROOT: {"uri": root}},
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "results": diagnostics.iter().map(|diagnostic| result(diagnostic, &root)).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.page, "markdown": rule.page},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

fn result(diagnostic: &Diagnostic, root: &str) -> Value {
    let physical = |at: &Location| json!({"artifactLocation": artifact(at.file.path(), root), "region": region(at)});
    let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": physical(&related.location), "message": message(&related.message)})
    });
    let mut fixes: Vec<_> = diagnostic.fixes.iter().filter(|it| !it.edits.is_empty()).map(|it| fix(it, root)).collect();
    fixes.dedup();
    json!({
        "ruleId": diagnostic.code,
        "level": level(diagnostic.severity),
        "message": message(&diagnostic.message),
        "locations": [{"physicalLocation": physical(&diagnostic.location)}],
        "relatedLocations": related.collect::<Value>(),
        "fixes": fixes,
    })
}

/// Escapes what a viewer would take for a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace("](", "\\](")})
}

fn fix(fix: &Fix, root: &str) -> Value {
    let mut by_file: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for edit in &fix.edits {
        let replacement = json!({"deletedRegion": region(&edit.location), "insertedContent": {"text": edit.text}});
        by_file.entry(edit.location.file.path()).or_default().push(replacement);
    }
    let changes = by_file
        .into_iter()
        .map(|(path, edits)| json!({"artifactLocation": artifact(path, root), "replacements": edits}));
    json!({"description": message(&fix.title), "artifactChanges": changes.collect::<Value>()})
}

fn artifact(path: &Path, root: &str) -> Value {
    let uri = Url::from_file_path(path).map(String::from).unwrap_or_default();
    let escaped = |uri: &str| uri.replace('[', "%5B").replace(']', "%5D").replace('^', "%5E").replace('|', "%7C");
    match uri.strip_prefix(root) {
        Some(relative) => json!({"uri": escaped(relative).replace(':', "%3A"), "uriBaseId": ROOT}),
        None => json!({"uri": escaped(&uri)}),
    }
}

fn region(location: &Location) -> Value {
    let Place { line, column, end_line, end_column, .. } = Place::of(location);
    json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column})
}
