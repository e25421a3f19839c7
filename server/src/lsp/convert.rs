//! Between the protocol's URIs and positions and our paths and offsets.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use stagelight_model::Severity;
use stagelight_rules::{Diagnostic, Edit};
use stagelight_source::{Location, Position, SourceFile, Span, normalize_path};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::session::Session;

/// Positions outside a text are moved to its nearest edge.
impl Session {
    pub fn offset(&self, file: &SourceFile, position: lsp::Position) -> u32 {
        file.offset(from_position(position), self.features.encoding)
    }

    pub fn span(&self, file: &SourceFile, range: lsp::Range) -> Span {
        let (start, end) = (self.offset(file, range.start), self.offset(file, range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn position(&self, file: &SourceFile, offset: u32) -> lsp::Position {
        let position = file.position(offset, self.features.encoding);
        lsp::Position::new(position.line, position.column)
    }

    pub fn range(&self, file: &SourceFile, span: Span) -> lsp::Range {
        lsp::Range::new(self.position(file, span.start), self.position(file, span.end))
    }

    /// For an open document, the URI as the client spells it.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.revision(path).map(|revision| revision.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }

    pub fn location(&self, location: &Location) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.uri(location.file.path())?, self.range(&location.file, location.span)))
    }

    pub fn text_edit(&self, edit: &Edit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(&edit.location.file, edit.location.span), edit.text.clone())
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> Option<lsp::WorkspaceEdit> {
        let mut changes = HashMap::<_, Vec<_>>::new();
        for edit in edits {
            changes.entry(self.uri(edit.location.file.path())?).or_default().push(self.text_edit(edit));
        }
        Some(lsp::WorkspaceEdit::new(changes))
    }

    pub fn diagnostic(&self, finding: &Diagnostic) -> lsp::Diagnostic {
        let related = finding.related.iter().filter_map(|related| {
            let location = self.location(&related.location)?;
            Some(lsp::DiagnosticRelatedInformation { location, message: related.message.clone() })
        });
        lsp::Diagnostic {
            range: self.range(&finding.location.file, finding.location.span),
            severity: Some(match finding.severity {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
                Severity::Hint => lsp::DiagnosticSeverity::HINT,
            }),
            code: Some(lsp::NumberOrString::String(finding.code.into())),
            source: Some("stagelight".into()),
            message: finding.message.clone(),
            related_information: (!finding.related.is_empty()).then(|| related.collect()),
            tags: finding.is_unnecessary.then(|| vec![lsp::DiagnosticTag::UNNECESSARY]),
            ..Default::default()
        }
    }
}

pub fn from_position(position: lsp::Position) -> Position {
    Position { line: position.line, column: position.character }
}

/// `None` for a URI that names no file, such as an untitled buffer's. Windows editors write a drive as `C:`, `c:` or
/// `c%3A`, which all give one path.
pub fn file_path(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    let mut uri = uri.clone();
    let (first, rest) = uri.path().strip_prefix('/')?.split_once('/').unwrap_or((&uri.path()[1..], ""));
    if let Some(drive) = first.to_ascii_uppercase().replace("%3A", ":").strip_suffix(':').filter(|it| it.len() == 1) {
        uri.set_path(&format!("/{drive}:/{rest}"));
    }
    // Neovim sends `file://` for a buffer with no name.
    uri.to_file_path().ok().map(|path| normalize_path(&path)).filter(|path| path.file_name().is_some())
}

/// A file name that is this URI's alone, and keeps its extensions, which may name a language and a stage.
pub fn stand_in_name(uri: &Url) -> String {
    let name = uri.path().rsplit('/').next().unwrap_or_default();
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "_");
    format!("{:x}-{name}", rustc_hash::FxBuildHasher.hash_one(uri.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(uri: &str) -> Option<PathBuf> {
        file_path(&uri.parse().unwrap())
    }

    #[test]
    fn a_drive_has_one_path_however_it_is_spelt() {
        assert!(path("file:///C:/My%20Game/caf%C3%A9.hlsl").unwrap().ends_with("My Game/café.hlsl"));
        assert_eq!(path("file:///c%3A/game/a.hlsl"), path("file:///C:/game/a.hlsl"));
        assert_eq!(path("file:///c:/game/b/../a.hlsl"), path("file:///C:/game/a.hlsl"));
    }

    #[test]
    fn other_schemes_name_no_file() {
        assert_eq!([path("untitled:Untitled-1"), path("git:/game/a.frag?HEAD"), path("file://")], [None, None, None]);
        assert!(stand_in_name(&"git:/game/a.frag?HEAD".parse().unwrap()).ends_with("-a.frag"));
    }
}
