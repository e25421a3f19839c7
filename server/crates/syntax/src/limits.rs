//! Bounds on the work that one file can cause. Each is far above what real shaders need.

use std::fmt;
use std::time::Duration;

use stagelight_source::Span;

use crate::ast::SyntaxError;

/// How many brackets may be open at once.
pub const MAX_BRACKET_DEPTH: usize = 256;

/// How deep an item's tree may be. Each link of an operator chain or an `else if` chain is a level.
pub const MAX_TREE_DEPTH: usize = 2_000;

/// How long one top-level declaration may be.
pub const MAX_ITEM_BYTES: usize = 4 << 20;

/// How many top-level declarations a file may have.
pub const MAX_ITEMS: usize = 100_000;

/// How many tokens a file may have.
pub const MAX_TOKENS: usize = 1_500_000;

/// How many modifiers the declarators of one item may share among them; `static const int a, b;` shares two.
pub const MAX_SHARED_MODIFIERS: usize = 1 << 20;

/// How many syntax errors a file may have.
pub const MAX_ERRORS: usize = 100;

/// How many steps of the parser the syntax errors of a file may take to work around; about half a second's worth.
pub const MAX_REPAIR_STEPS: usize = 1_000_000;

/// How long one top-level declaration may take to parse, for each megabyte that it has begun.
pub const MAX_PARSE_TIME: Duration = Duration::from_secs(2);

/// The stack that a thread needs to analyse the deepest tree that the parser lets through.
pub const STACK_SIZE: usize = if cfg!(debug_assertions) { 64 << 20 } else { 24 << 20 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    BracketDepth,
    TreeDepth,
    ItemBytes,
    Items,
    Tokens,
    SharedModifiers,
    Errors,
    ParseTime,
}

impl Limit {
    pub(crate) fn ends_file(self) -> bool {
        matches!(self, Self::Errors | Self::ParseTime)
    }

    pub(crate) fn at(self, span: Span) -> SyntaxError {
        SyntaxError { span, message: self.to_string(), is_limit: true }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BracketDepth => {
                write!(formatter, "this declaration nests brackets more than {MAX_BRACKET_DEPTH} deep")
            }
            Self::TreeDepth => {
                write!(
                    formatter,
                    "this declaration nests or chains more than {MAX_TREE_DEPTH} operations or statements"
                )
            }
            Self::ItemBytes => write!(formatter, "this declaration is longer than {} MiB", MAX_ITEM_BYTES >> 20),
            Self::Items => write!(formatter, "this file has more than {MAX_ITEMS} top-level declarations"),
            Self::Tokens => write!(formatter, "this file has more than {MAX_TOKENS} tokens"),
            Self::SharedModifiers => write!(formatter, "this declaration has too many modifiers and declarators"),
            Self::Errors => write!(formatter, "this file has too many syntax errors to be read as a shader"),
            Self::ParseTime => write!(formatter, "this declaration takes too long to parse"),
        }
    }
}
