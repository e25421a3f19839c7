//! Bounds far above real shaders. Past one, a file gets a single finding instead of an analysis.

/// The size of one file, and of its preprocessed text.
pub const MAX_FILE_BYTES: usize = 16 << 20;
/// All the text that one file and its headers make the preprocessor read.
pub const MAX_INCLUDED_BYTES: usize = 64 << 20;
pub const MAX_INCLUDE_DEPTH: usize = 100;
/// How many `#include` directives one file and its headers may run.
pub const MAX_INCLUDES: usize = 20_000;
/// The tokens that macros take and give, over one file and its headers.
pub const MAX_EXPANDED_TOKENS: usize = 4_000_000;
/// In one file.
pub const MAX_MALFORMED_DIRECTIVES: usize = 100;
/// Macros within macros, and brackets within an `#if`.
pub const MAX_MACRO_NESTING: usize = 200;
