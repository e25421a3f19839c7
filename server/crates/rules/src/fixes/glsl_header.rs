//! Edits to a GLSL file's `#version` and `#extension` lines.

use stagelight_model::Program;
use stagelight_platform::prose;
use stagelight_source::{Location, Span};

use crate::{Edit, Fix};

pub(crate) fn enable_extensions(program: &Program, extensions: &[&str]) -> Option<Fix> {
    let (_, version) = program.unit.root.version.as_ref()?;
    let (file, ending) = (&version.file, version.file.line_ending());
    let lines: String = extensions.iter().map(|name| format!("{ending}#extension {name} : require")).collect();
    let line_end = Location::new(file, Span::empty_at(file.line_span(version.span.start).end));
    let names = prose::all_of(extensions.iter().map(|name| format!("`{name}`")));
    Some(Fix::safe(format!("Enable {names}"), [Edit::insert_after(&line_end, lines)]))
}
