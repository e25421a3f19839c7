//! Parses preprocessed text with tree-sitter, and lowers the three languages to one tree.
//!
//! A file is split into items, and each is parsed alone. An item that does not parse is patched
//! until it does; the patches become its errors, so lowering only ever sees whole trees.

pub mod ast;
mod braces;
mod cores;
mod file;
mod item;
pub mod limits;
mod lower;
mod nodes;
mod reader;
mod repair;
pub mod root_signature;
mod split;
mod tokens;

pub use cores::Cores;
pub use file::{Parsed, PlacedItem, parse, parse_piece};
