//! From the lines that a compiler prints to findings.

use stagelight_model::Severity;
use stagelight_rules::{Diagnostic, Related};
use stagelight_source::{Encoding, Location, Position, Span, normalize_path};

use super::CODE;
use super::job::Job;

#[derive(Debug, PartialEq)]
pub struct Message {
    pub kind: Kind,
    pub place: Option<Place>,
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Finding(Severity),
    /// More words about the finding before it.
    Detail,
    /// Another place that belongs to the finding before it.
    Note,
}

/// Counts from 1; a column of 0 is unknown.
#[derive(Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

impl Place {
    /// Reads `path:line` or `path:line:column`.
    pub fn parse(text: &str) -> Option<Self> {
        fn take_number(text: &str) -> Option<(&str, u32)> {
            text.rsplit_once(':').and_then(|(rest, number)| Some((rest, number.parse().ok()?)))
        }
        let (rest, last) = take_number(text)?;
        let (path, line, column) = take_number(rest).map_or((rest, last, 0), |(path, line)| (path, line, last));
        Some(Self { path: path.into(), line, column })
    }

    /// The word at the column, or else the line's code.
    fn locate(&self, job: &Job<'_>) -> Option<Location> {
        let file = job.analysis.database.files().read(&normalize_path(&job.folder().join(&self.path))).ok()?;
        let position = Position { line: self.line.checked_sub(1)?, column: self.column.saturating_sub(1) };
        let start = file.offset(position, Encoding::Utf32);
        let line = file.line_span(start);
        let rest = &file.text()[start as usize..line.end as usize];
        let word = rest.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(rest.len());
        let span = match rest.chars().next() {
            Some(first) if self.column > 0 => Span::new(start, start + word.max(first.len_utf8()) as u32),
            _ => Span::new(line.start + file.indentation(start).len() as u32, line.end),
        };
        Some(Location::new(&file, span))
    }
}

impl Message {
    pub fn without_place(severity: Severity, text: &str) -> Self {
        Self { kind: Kind::Finding(severity), place: None, text: text.trim().into() }
    }

    pub fn is_error(&self) -> bool {
        self.kind == Kind::Finding(Severity::Error)
    }
}

/// A finding without a place goes to the very start of the file.
pub fn into_diagnostics(messages: Vec<Message>, program: &str, job: &Job<'_>) -> Vec<Diagnostic> {
    let mut findings: Vec<Diagnostic> = Vec::new();
    for Message { kind, place, text } in messages {
        let location = place.and_then(|place| place.locate(job));
        match (kind, findings.last_mut()) {
            (Kind::Finding(severity), _) => {
                let location = location.unwrap_or_else(|| Location::new(&job.analysis.file, Span::default()));
                findings.push(Diagnostic::new(CODE, severity, location, format!("{program}: {text}")));
            }
            (Kind::Detail, Some(finding)) if location.as_ref().is_none_or(|it| *it == finding.location) => {
                let repeats = text.split(' ').next() == finding.message.split(' ').nth(1);
                finding.message = format!("{}: {text}", if repeats { program } else { &finding.message });
            }
            (_, Some(finding)) => finding.related.extend(location.map(|location| Related { location, message: text })),
            (_, None) => {}
        }
    }
    findings
}
