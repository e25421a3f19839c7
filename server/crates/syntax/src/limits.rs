//! Bounds on the work that one file can cause. Each is far above what real shaders need.

use std::time::Duration;

/// How many brackets may be open at once.
pub const MAX_BRACKET_DEPTH: usize = 256;

/// How deep an item's tree may be. Each link of an operator chain or an `else if` chain is a level.
pub const MAX_TREE_DEPTH: usize = 2_000;

/// How many syntax errors a file may have before the rest of it is left unread.
pub const MAX_ERRORS: usize = 100;

/// How long one top-level declaration, or all the broken ones of a file together, may take to parse.
pub const MAX_PARSE_TIME: Duration = Duration::from_secs(1);
