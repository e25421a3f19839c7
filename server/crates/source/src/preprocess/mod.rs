//! The preprocessor. A [`pass::Pass`] reads one file and leaves a [`record::Record`] of what it depended on, by which
//! the [`cache::Cache`] knows when its result still holds.

mod cache;
mod condition;
mod directives;
mod expand;
mod include;
mod lexer;
mod macros;
mod matrix_order;
mod output;
mod pass;
mod predefined;
mod queries;
mod record;
mod reuse;
mod scan;
mod substitute;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use enumset::EnumSet;
use smol_str::SmolStr;
use stagelight_platform::{Stage, Target};

use crate::{Environment, Files, GlslVersion, Location, Options, Piece, Problem, SourceFile};
use cache::Cache;
pub use macros::Macro;
use matrix_order::MatrixOrders;
use output::Output;
use pass::Run;

/// Remembers results, within a fixed budget of memory, for all threads.
#[derive(Default)]
pub struct Preprocessor {
    cache: Cache,
}

impl Preprocessor {
    /// Gives the same `Arc` while nothing that the result depends on changes.
    pub fn run(
        &self,
        files: &dyn Files,
        file: &Arc<SourceFile>,
        options: &Options,
        environment: Environment,
    ) -> Arc<Preprocessed> {
        Run::new(&self.cache, files, options, environment)
            .root(file)
            .unwrap_or_else(|limit| Preprocessed::refused(file, *limit))
    }

    /// Frees what was kept of a file that is not going to be edited or asked for again, except as a header.
    pub fn forget(&self, path: &Path) {
        self.cache.forget_root(path);
    }
}

#[derive(Debug)]
pub struct Preprocessed {
    /// A header included between declarations comes before its includer, and the file itself comes last.
    pub pieces: Vec<Arc<Piece>>,
    /// The targets that give this same result.
    pub same_for: EnumSet<Target>,
    /// With the whole `#version` directive.
    pub version: Option<(GlslVersion, Location)>,
    pub extensions: Vec<ExtensionDirective>,
    pub pragma_stage: Option<Stage>,
    /// False after a missing include, a header of the compiler's own, or a limit.
    pub is_complete: bool,
    matrix_orders: MatrixOrders,
}

impl Preprocessed {
    /// Past a limit there is no text, so that the limit is the only finding.
    fn refused(file: &Arc<SourceFile>, limit: Problem) -> Arc<Self> {
        let mut output = Output::new(file);
        output.problems.push(limit);
        Arc::new(Self {
            pieces: vec![Arc::new(output.finish())],
            same_for: EnumSet::all(),
            version: None,
            extensions: Vec::new(),
            pragma_stage: None,
            is_complete: false,
            matrix_orders: MatrixOrders::new(),
        })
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
