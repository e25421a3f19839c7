//! Finds where items end. Leaving two declarations in one item is harmless; cutting one in two is
//! not.

use std::ops::Range;

use stagelight_source::Difference;

use crate::braces;
use crate::limits::MAX_ITEMS;
use crate::tokens::{Token, Tokens, is_line_break};

/// Where an item lies, as offsets into the whole text.
#[derive(Clone)]
pub struct Extent {
    /// Includes the indentation of its first line.
    pub range: Range<usize>,
    /// What stands between the braces of what seems a namespace, or a type with methods.
    pub members: Option<Range<usize>>,
    /// All the text that had a say in it, from the end of the item before.
    scanned: Range<usize>,
}

impl Extent {
    /// Its end took a long search, as an unclosed item's does.
    fn is_doubtful(&self) -> bool {
        const FAR_BYTES: usize = 1 << 10;
        self.scanned.end >= self.range.end + FAR_BYTES
    }
}

/// The items of a text before its last edit.
pub struct Earlier<'a> {
    pub extents: &'a [Extent],
    pub difference: Difference,
}

impl Earlier<'_> {
    /// The item after `from`, unless the edit is near enough to have changed it.
    fn next_item(&self, from: usize) -> Option<Extent> {
        // Where a token ends may depend on this much of what follows.
        const MARGIN: usize = 16;
        let around = |range: Range<usize>| range.start.saturating_sub(1)..range.end + MARGIN;
        let old_from = self.difference.before(from..from)?.start;
        let index = self.extents.binary_search_by_key(&old_from, |it| it.scanned.start).ok()?;
        let Extent { range, members, scanned } = &self.extents[index];
        let moved = |it: &Range<usize>| it.start - old_from + from..it.end - old_from + from;
        let is_untouched =
            self.difference.before(around(moved(scanned)))? == around(scanned.clone());
        is_untouched.then(|| Extent {
            range: moved(range),
            members: members.as_ref().map(moved),
            scanned: moved(scanned),
        })
    }
}

/// The items after `from`, which is zero or the end of an item, as far as the first doubtful one.
pub fn closed_items(
    text: &[u8],
    from: usize,
    earlier: Option<&Earlier>,
) -> impl Iterator<Item = Extent> {
    let after =
        move |from| earlier.and_then(|it| it.next_item(from)).or_else(|| next_item(text, from));
    std::iter::successors(after(from), move |last| {
        (!last.is_doubtful()).then(|| after(last.range.end))?
    })
}

pub fn may_have_too_many_items(text: &[u8]) -> bool {
    text.len() > MAX_ITEMS && memchr::memchr2_iter(b';', b'}', text).nth(MAX_ITEMS).is_some()
}

fn next_item(text: &[u8], from: usize) -> Option<Extent> {
    let first = Tokens::new(&text[from..]).find(|token| !token.is(";"))?;
    let begins_line = first.indent.is_some()
        && (from == 0 || text[from..from + first.start].iter().any(|&byte| is_line_break(byte)));
    let indentation = text[from..from + first.start]
        .iter()
        .rev()
        .take_while(|byte| begins_line && b" \t".contains(byte));
    let start = from + first.start - indentation.count();
    let indent = first.indent.filter(|_| begins_line);
    let text = &text[start..];
    let mut scanner = Scanner { text, tokens: Tokens::new(text), indent, seen: 0, block: None };
    let end = scanner.scan();
    Some(Extent {
        range: start..start + end,
        members: scanner.members(end).map(|members| start + members.start..start + members.end),
        scanned: from..start + end.max(scanner.seen).max(scanner.tokens.position()),
    })
}

struct Scanner<'a> {
    text: &'a [u8],
    tokens: Tokens<'a>,
    /// The item's column, if it begins a line.
    indent: Option<u32>,
    seen: usize,
    /// What the first braces hold, if a word before them may begin a namespace or a type.
    block: Option<Range<usize>>,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self) -> usize {
        let mut is_in_annotations = false;
        let mut is_indented = false;
        let mut may_have_members = false;
        let mut previous: &[u8] = b"";
        while let Some(token) = self.tokens.next() {
            let before = std::mem::replace(&mut previous, token.text);
            is_indented |= token.indent > self.indent;
            match token.text {
                b";" if is_in_annotations
                    || is_indented
                        && self.skip_to_stray_brace()
                        && self.continues_after_block() => {}
                b";" => return self.tokens.position(),
                b"}" => return token.end(),
                b"<" => is_in_annotations |= self.begins_annotation(),
                // After an operand it compares, unless a declaration goes on from there.
                b">" | b">=" if before == b";" || !self.is_at_operand() => {
                    is_in_annotations = false
                }
                b"namespace" | b"struct" | b"class" | b"interface" | b"extension" => {
                    may_have_members = true;
                }
                b"{" => {
                    if !self.tokens.skip_block() {
                        return self.end_of_unclosed();
                    }
                    if may_have_members {
                        self.block.get_or_insert(token.end()..self.tokens.position() - 1);
                    }
                    if self.is_closed_indented() {
                        self.skip_to_stray_brace();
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

    /// A struct with no methods is small, and any edit in it changes its type, so it stays whole.
    fn members(&self, end: usize) -> Option<Range<usize>> {
        let block = self.block.clone().filter(|block| block.end < end)?;
        let is_namespace = || Tokens::new(&self.text[..block.start]).any(|it| it.is("namespace"));
        let text = &self.text[block.clone()];
        ((text.contains(&b'{') || is_namespace()) && !may_have_too_many_items(text))
            .then_some(block)
    }

    fn peek(&mut self) -> [Option<Token<'a>>; 3] {
        let mut ahead = self.tokens.clone();
        let tokens = [ahead.next(), ahead.next(), ahead.next()];
        self.seen = self.seen.max(ahead.position());
        tokens
    }

    fn is_closed_indented(&self) -> bool {
        let block = &self.text[..self.tokens.position()];
        let last_line = memchr::memrchr2(b'\n', b'\r', block)
            .and_then(|start| Tokens::new(&block[start..]).next());
        last_line.is_some_and(|first| first.is("}") && first.indent > self.indent)
    }

    /// With a `{` deleted, an item seems to end on an indented line. It goes on to a `}` in its own
    /// column that has no partner.
    fn skip_to_stray_brace(&mut self) -> bool {
        let Some(item_indent) = self.indent else { return false };
        let mut ahead = self.tokens.clone();
        let mut depth = 0;
        let dedented = ahead.find(|token| {
            depth += token.brace_step();
            token.indent.is_some_and(|indent| indent <= item_indent)
        });
        self.seen = self.seen.max(ahead.position());
        let is_stray = dedented.is_some_and(|token| token.is("}")) && depth < 0;
        if is_stray {
            self.tokens = ahead;
        }
        is_stray
    }

    fn end_of_unclosed(&mut self) -> usize {
        self.seen = self.text.len();
        let (_, end) = braces::find_unclosed(self.text, usize::MAX);
        let semicolon = Tokens::new(&self.text[end..]).next().filter(|token| token.is(";"));
        end + semicolon.map_or(0, |token| token.end())
    }

    /// The `string name =` of an effect's `<string name = "…";>`, whose semicolons end nothing.
    /// ReShade leaves out the type.
    fn begins_annotation(&mut self) -> bool {
        let [Some(first), Some(second), Some(third)] = self.peek() else { return false };
        first.is_word() && (second.is("=") || second.is_word() && third.is_any("=["))
    }

    fn is_at_operand(&self) -> bool {
        let next = self.tokens.clone().next();
        next.is_some_and(|next| next.is_word() || next.is_any("(-."))
    }

    /// Tells `struct S {…} s;` and `= {…};` from a block that the next declaration follows.
    fn continues_after_block(&mut self) -> bool {
        let [Some(next), after, _] = self.peek() else { return false };
        match next.text {
            b"}" | b"::" => false,
            b"const" => next.indent.is_none(),
            b"layout" => !after.is_some_and(|it| it.is("(")),
            b"[" => {
                after.is_some_and(|size| size.is("]") || size.text[0].is_ascii_digit())
                    || next.indent.is_none()
            }
            _ if next.is_word() => after.is_none_or(|after| after.is_any(";,[=:(")),
            _ => true,
        }
    }
}
