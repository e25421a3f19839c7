//! Parses preprocessed text with tree-sitter, and lowers the three languages to one tree.

pub mod ast;
pub mod limits;

use std::sync::Arc;

use stagelight_platform::Language;

pub struct Parsed {
    pub items: Vec<PlacedItem>,
}

#[derive(Clone, Debug)]
pub struct PlacedItem {
    pub offset: u32,
    pub item: Arc<ast::Item>,
}

pub fn parse(_language: Language, _text: &Arc<str>, _previous: Option<&Parsed>) -> Parsed {
    Parsed { items: Vec::new() }
}
