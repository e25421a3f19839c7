//! Takes one item from text to its lowered tree.

use crate::ast::Item;
use crate::file::first_token;
use crate::limits::{Limit, MAX_BRACKET_DEPTH, MAX_ITEM_BYTES};
use crate::lower::lower;
use crate::reader::{Reader, Reading};
use crate::repair;
use crate::tokens::Tokens;

/// Fails only on a limit that concerns the whole file. `base` is the reading of a text much like this one.
pub fn parse(reader: &mut Reader, text: &str, base: Option<&Reading>) -> Result<(Item, Option<Reading>), Limit> {
    match parse_within_limits(reader, text, base) {
        Ok((item, reading)) => Ok((item, Some(reading))),
        Err(limit) if limit.ends_file() => Err(limit),
        Err(limit) => {
            Ok((Item { text: text.into(), errors: vec![limit.at(first_token(text))], ..Item::default() }, None))
        }
    }
}

fn parse_within_limits(reader: &mut Reader, text: &str, base: Option<&Reading>) -> Result<(Item, Reading), Limit> {
    if text.len() > MAX_ITEM_BYTES {
        return Err(Limit::ItemBytes);
    }
    if nests_too_deeply(text) {
        return Err(Limit::BracketDepth);
    }
    reader.begin_item(text);
    let repaired = repair::read(reader, text, base)?;
    let item = Item { errors: repaired.errors, ..lower(text, repaired.nodes.root(), reader.language())? };
    Ok((item, repaired.reading))
}

fn nests_too_deeply(text: &str) -> bool {
    if memchr::memchr3_iter(b'(', b'[', b'{', text.as_bytes()).count() <= MAX_BRACKET_DEPTH {
        return false;
    }
    let mut depth = 0_usize;
    Tokens::new(text.as_bytes()).any(|token| {
        match token.text {
            b"(" | b"[" | b"{" => depth += 1,
            b")" | b"]" | b"}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_BRACKET_DEPTH
    })
}
