//! Finds where top-level items end. Leaving two declarations in one item is harmless; cutting one in two is not.

use crate::braces;
use crate::tokens::{Token, Tokens, is_line_break};

/// Where an item lies, as offsets into the whole text.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// Includes the indentation of its first line.
    pub start: usize,
    pub end: usize,
    /// No edit from here on changes the item. Past the text's end, if the item depends on where that is.
    pub seen: usize,
}

/// The first item at or after `from`. It depends on nothing before `from`.
pub fn next_item(text: &[u8], from: usize) -> Option<Extent> {
    let first = from + Tokens::new(&text[from..]).next()?.start;
    let start = text[from..first].iter().rposition(|&byte| is_line_break(byte)).map_or(first, |last| from + last + 1);
    let mut scanner = Scanner { text: &text[start..], tokens: Tokens::new(&text[start..]), seen: 0 };
    let end = scanner.scan();
    // The lexer looks a little past a token to find its end.
    const LEXER_LOOKAHEAD: usize = 16;
    let seen = scanner.seen.max(scanner.tokens.position()) + LEXER_LOOKAHEAD;
    Some(Extent { start, end: start + end, seen: start + seen })
}

struct Scanner<'a> {
    text: &'a [u8],
    tokens: Tokens<'a>,
    seen: usize,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self) -> usize {
        let indent = self.peek()[0].and_then(|first| first.indent).unwrap_or(0);
        let mut is_in_annotations = false;
        while let Some(token) = self.tokens.next() {
            match token.text {
                b";" if !is_in_annotations => return token.end(),
                b"}" => return token.end(),
                b"<" => is_in_annotations |= self.begins_annotation(),
                b">" | b">=" => is_in_annotations = false,
                b"{" => {
                    let Some(closing) = self.skip_block() else { return self.end_of_unclosed() };
                    if closing.indent > Some(indent) {
                        self.skip_to_stray_brace(indent);
                    }
                    if !is_in_annotations && !self.continues_after_block() {
                        return self.tokens.position();
                    }
                }
                _ => {}
            }
        }
        self.text.len()
    }

    fn peek(&mut self) -> [Option<Token<'a>>; 3] {
        let mut ahead = self.tokens.clone();
        let tokens = [ahead.next(), ahead.next(), ahead.next()];
        self.seen = self.seen.max(ahead.position());
        tokens
    }

    fn skip_block(&mut self) -> Option<Token<'a>> {
        let mut depth = 1;
        self.tokens.find(|token| {
            depth += token.brace_step();
            depth == 0
        })
    }

    /// A `{` that was deleted ends the block early, at an indented `}`; the rest of the block still belongs here.
    fn skip_to_stray_brace(&mut self, item_indent: u32) {
        let mut ahead = self.tokens.clone();
        let mut depth = 0;
        let dedented = ahead.find(|token| {
            depth += token.brace_step();
            token.indent.is_some_and(|indent| indent <= item_indent)
        });
        self.seen = self.seen.max(ahead.position());
        if dedented.is_some_and(|token| token.is("}")) && depth < 0 {
            self.tokens = ahead;
        }
    }

    fn end_of_unclosed(&mut self) -> usize {
        let (_, end) = braces::find_unclosed(self.text, usize::MAX);
        let semicolon = Tokens::new(&self.text[end..]).next().filter(|token| token.is(";"));
        end + semicolon.map_or(0, |token| token.end())
    }

    /// The `string name =` of an effect's `<string name = "…";>`, whose semicolons end nothing.
    fn begins_annotation(&mut self) -> bool {
        matches!(self.peek(), [Some(ty), Some(name), Some(next)] if ty.is_word() && name.is_word() && next.is_any("=["))
    }

    /// Tells `struct S {…} s;` and `= {…};` from a block that the next declaration follows.
    fn continues_after_block(&mut self) -> bool {
        let [Some(next), after, _] = self.peek() else { return false };
        match next.text {
            b"}" | b"::" => false,
            b"[" => after.is_some_and(|size| size.is("]") || size.text[0].is_ascii_digit()) || next.indent.is_none(),
            _ if next.is_word() => after.is_none_or(|after| after.is_any(";,[=:(")),
            _ => true,
        }
    }
}
