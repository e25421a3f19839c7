//! Parses preprocessed text with tree-sitter, and lowers the three languages to one tree.

pub mod ast;
