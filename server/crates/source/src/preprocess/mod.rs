//! The preprocessor. A [`pass::Pass`] reads one file and leaves a [`record::Record`] of what it
//! read from outside, which tells where else its result holds.

mod assumptions;
mod bundling;
mod condition;
mod directives;
mod expand;
mod include;
pub(crate) mod lexer;
mod macros;
mod matrix_order;
mod output;
mod pass;
pub mod piece;
mod predefined;
mod queries;
mod record;
mod reuse;
mod scan;
mod sections;
mod substitute;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use enumset::EnumSet;
use smol_str::SmolStr;
use stagelight_platform::{Stage, Target};

use crate::{
    Environment, Files, GlslVersion, Location, MemoTable, Options, Part, Piece, Problem, SourceFile,
};
pub(crate) use lexer::skip_blank_lines;
pub use lexer::{Lexeme, lexemes};
pub use macros::Macro;
use output::Output;
use pass::{Entry, Run};

/// Each piece keeps its `Arc` while nothing that it read changes, and some result holds it.
pub fn preprocess(
    memos: &MemoTable,
    files: &dyn Files,
    file: &Arc<SourceFile>,
    part: &Part,
    options: &Options,
    environment: Environment,
) -> Preprocessed {
    match Run::new(memos, files, part, options, environment).root(file) {
        Ok(entry) => Preprocessed::of(entry),
        Err(limit) => Preprocessed::refused(file, *limit),
    }
}

#[derive(Default)]
pub struct Preprocessed {
    /// A header included between declarations comes before its includer, and the file itself comes
    /// last.
    pub pieces: Vec<Arc<Piece>>,
    /// The targets that give this same result.
    pub same_for: EnumSet<Target>,
    /// With the whole `#version` directive.
    pub version: Option<(GlslVersion, Location)>,
    pub extensions: Vec<ExtensionDirective>,
    pub pragma_stage: Option<Stage>,
    /// The stages that have a section, of which only the given one was read.
    pub sections: EnumSet<Stage>,
    /// False after a missing include, a header of the compiler's own, or a limit.
    pub is_complete: bool,
    pub includes_embedded_header: bool,
    /// It has a `#language` directive.
    pub language: Option<u16>,
    entry: Option<Arc<Entry>>,
}

impl Preprocessed {
    fn of(entry: Arc<Entry>) -> Self {
        let record = &entry.record;
        Self {
            pieces: record.pieces.iter().chain([&entry.piece]).cloned().collect(),
            same_for: !record.differs_for,
            version: record.version.clone(),
            extensions: record.extensions.clone(),
            pragma_stage: record.pragma_stage,
            sections: record.sections,
            is_complete: record.is_complete(),
            includes_embedded_header: record.includes_embedded_header,
            language: record.language,
            entry: Some(entry),
        }
    }

    /// Past a limit there is no text, so that the limit is the only finding.
    fn refused(file: &Arc<SourceFile>, limit: Problem) -> Self {
        let mut output = Output::new(file);
        output.problems.push(limit);
        Self {
            pieces: vec![Arc::new(output.finish())],
            same_for: EnumSet::all(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionDirective {
    pub name: SmolStr,
    pub behavior: ExtensionBehavior,
    /// The whole directive, without a trailing comment.
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExtensionBehavior {
    Require,
    Enable,
    Warn,
    Disable,
}

/// The error is a limit, which ends the run.
type Limited<T = ()> = Result<T, Box<Problem>>;
