//! Parses a file item by item. An item is found again by its text, wherever it has stood before.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};
use stagelight_platform::Grammar;
use stagelight_source::{Difference, MemoTable, Piece, Span};

use crate::ast::{AggregateKind, DeclId, Item};
use crate::cores::Cores;
use crate::item::{self, first_token};
use crate::limits::{Limit, MAX_ERRORS, MAX_ITEMS, MAX_TOKENS};
use crate::reader::{Reader, Reading};
use crate::split;
use crate::tokens::Tokens;

/// Bounds the work that is wasted on a file that turns out to be garbage.
const BATCH: usize = 256;
/// Less text than this is parsed before another thread has woken.
const LEAST_PARALLEL_BYTES: usize = 2 << 10;

pub struct Parsed {
    /// In the order of the text, so a struct or namespace comes before its members.
    pub items: Vec<PlacedItem>,
    /// Equal for two files that differ only inside function bodies.
    pub outline_hash: u64,
    pub has_errors: bool,
    /// Something in it is `public`, `internal` or `private`.
    pub marks_visibility: bool,
    /// The indices of the items with a `module`, `import`, `__include` or `implementing`.
    pub module_directives: Vec<u32>,
    text: Arc<String>,
    outermost: Vec<split::Extent>,
    /// The tree of the item that was edited last, and that item's offset.
    edited: Option<(usize, Reading)>,
}

#[derive(Clone, Debug)]
pub struct PlacedItem {
    pub offset: u32,
    pub item: Arc<Item>,
    /// Unique in its file. It follows from the signatures of the item and of those around it.
    pub id: u64,
    /// Copied from the item, so that a pass over a long file need not touch each item's memory.
    pub text_hash: u64,
    /// The index of the item that it is a member of, and the aggregate there.
    pub parent: Option<(u32, DeclId)>,
    /// Where its members are items of their own: the text that they take, counted from `offset`.
    /// The item's own text leaves that out.
    pub gap: Span,
}

impl PlacedItem {
    /// From a span of the item's text to one of the file's.
    pub fn place(&self, span: Span) -> Span {
        let shift = |is_past_gap| self.offset + if is_past_gap { self.gap.len() } else { 0 };
        let ends_past_gap = span.end > self.gap.start;
        let starts_past_gap = ends_past_gap && span.start >= self.gap.start;
        Span::new(span.start + shift(starts_past_gap), span.end + shift(ends_past_gap))
    }

    /// The other way, for an offset that the item touches.
    pub fn offset_within(&self, offset: u32) -> Option<u32> {
        let inner = offset.checked_sub(self.offset)?;
        let skipped = inner.clamp(self.gap.start, self.gap.end) - self.gap.start;
        Some(inner - skipped).filter(|&inner| inner as usize <= self.item.text.len())
    }
}

pub fn parse_piece(memos: &MemoTable, grammar: Grammar, piece: &Piece) -> Arc<Parsed> {
    let key = (piece.file.path().as_os_str(), grammar);
    let known = memos.candidates::<Parsed>(key);
    let same_copy = known.iter().find(|parsed| Arc::ptr_eq(&parsed.text, &piece.text));
    match same_copy.or_else(|| known.iter().find(|parsed| parsed.text == piece.text)) {
        Some(parsed) => parsed.clone(),
        None => {
            // A file has a piece between each two includes, and others for other targets.
            let previous = known.iter().min_by_key(|it| it.text.len().abs_diff(piece.text.len()));
            let previous = previous.map(Arc::as_ref);
            memos.insert(key, parse(memos, grammar, &piece.text, previous))
        }
    }
}

/// Parses preprocessed text. `previous`, of much the same text, only makes it quicker.
pub fn parse(
    memos: &MemoTable,
    grammar: Grammar,
    text: &Arc<String>,
    previous: Option<&Parsed>,
) -> Parsed {
    let mut builder = Builder {
        memos,
        text,
        previous,
        difference: previous.map(|it| Difference::between(it.text.as_bytes(), text.as_bytes())),
        reader: Reader::new(grammar),
        items: Vec::new(),
        outermost: Vec::new(),
        ids: FxHashSet::default(),
        errors: 0,
        edited: None,
    };
    let outcome = check_size(text.as_bytes()).and_then(|()| builder.add_all(0..text.len(), None));
    if let Err(limit) = outcome {
        builder.refuse(limit);
    }
    builder.finish()
}

type Parent = Option<(u32, DeclId)>;

struct Builder<'a> {
    memos: &'a MemoTable,
    text: &'a Arc<String>,
    previous: Option<&'a Parsed>,
    difference: Option<Difference>,
    reader: Reader,
    items: Vec<PlacedItem>,
    outermost: Vec<split::Extent>,
    ids: FxHashSet<u64>,
    errors: usize,
    edited: Option<(usize, Reading)>,
}

impl Builder<'_> {
    fn add_all(&mut self, range: Range<usize>, parent: Parent) -> Result<(), Limit> {
        let (text, mut from) = (&self.text.as_bytes()[..range.end], range.start);
        let earlier = (self.previous.zip(self.difference).filter(|_| parent.is_none())).map(
            |(previous, difference)| split::Earlier { extents: &previous.outermost, difference },
        );
        loop {
            let batch: Vec<_> =
                split::closed_items(text, from, earlier.as_ref()).take(BATCH).collect();
            let Some(last) = batch.last() else { return Ok(()) };
            if parent.is_none() {
                self.outermost.extend_from_slice(&batch);
            }
            from = last.range.end;
            let _held = self.parse_in_parallel(&batch);
            for extent in batch {
                self.add(extent, parent)?;
            }
        }
    }

    /// Only the items with no error. Repairs share a budget, so they wait their turn.
    fn parse_in_parallel(&self, batch: &[split::Extent]) -> Vec<Option<Arc<Item>>> {
        let plain = batch.iter().filter(|extent| extent.members.is_none());
        let texts: Vec<_> = plain.map(|extent| &self.text[extent.range.clone()]).collect();
        let is_large = texts.iter().map(|text| text.len()).sum::<usize>() >= LEAST_PARALLEL_BYTES;
        let Some(cores) = (self.previous.is_none() && is_large).then(Cores::idle).flatten() else {
            return Vec::new();
        };
        let (memos, grammar) = (self.memos, self.reader.grammar());
        cores.map(texts, |text| parse_if_sound(memos, grammar, text))
    }

    fn add(&mut self, extent: split::Extent, parent: Parent) -> Result<(), Limit> {
        let start = extent.range.start;
        if let Some(members) = extent.members
            && let Some((shell, holder)) = self.shell(&extent.range, &members)
        {
            let gap = Span::from(members.start - start..members.end - start);
            self.push(start, shell, parent, gap);
            return self.add_all(members, Some((self.items.len() as u32 - 1, holder)));
        }
        let item = self.item(extent.range)?;
        self.errors += item.errors.len();
        self.push(start, item, parent, Span::default());
        if self.errors > MAX_ERRORS { Err(Limit::Errors) } else { Ok(()) }
    }

    /// The declaration with nothing between its braces, if it is of a kind whose members are items.
    fn shell(&self, whole: &Range<usize>, members: &Range<usize>) -> Option<(Arc<Item>, DeclId)> {
        use AggregateKind::{Block, Enum};
        let head = &self.text[whole.start..members.start];
        let text = [head, &self.text[members.end..whole.end]].concat();
        let shell = parse_if_sound(self.memos, self.reader.grammar(), &text)?;
        let braces = Some(Span::from(head.len() - 1..head.len() + 1));
        let holder = shell.decl_ids().rfind(|&id| {
            shell[id].as_aggregate().is_some_and(|aggregate| {
                aggregate.braces == braces && !matches!(aggregate.kind, Block { .. } | Enum { .. })
            })
        })?;
        (!shell[holder].is_local).then_some((shell, holder))
    }

    fn item(&mut self, range: Range<usize>) -> Result<Arc<Item>, Limit> {
        let (grammar, text) = (self.reader.grammar(), &self.text[range.clone()]);
        if let Some(item) = self.untouched(&range).or_else(|| known_item(self.memos, grammar, text))
        {
            return Ok(item);
        }
        let edited = self.previous.and_then(|previous| previous.edited.as_ref());
        let base = edited.filter(|(offset, _)| *offset == range.start).map(|(_, reading)| reading);
        let (item, reading) = item::parse(&mut self.reader, text, base)?;
        // In a file that was just opened, a mistake is where the first edit will most likely be.
        if (self.previous.is_some() || !item.errors.is_empty()) && self.edited.is_none() {
            self.edited = reading.map(|reading| (range.start, reading));
        }
        Ok(self.memos.insert((grammar, text), item))
    }

    /// The sound item that had this very text before the edit, which spares hashing the text.
    fn untouched(&self, range: &Range<usize>) -> Option<Arc<Item>> {
        let (items, before) = (&self.previous?.items, self.difference?.before(range.clone())?);
        let index = items.binary_search_by_key(&before.start, |it| it.offset as usize).ok()?;
        let PlacedItem { item, gap, .. } = &items[index];
        let is_same = gap.is_empty() && item.text.len() == range.len() && item.errors.is_empty();
        is_same.then(|| item.clone())
    }

    fn push(&mut self, offset: usize, item: Arc<Item>, parent: Parent, gap: Span) {
        let around = parent.map(|(index, _)| self.items[index as usize].id);
        let mut id = FxBuildHasher.hash_one((around, item.outline_hash));
        if !self.ids.insert(id) {
            id = FxBuildHasher.hash_one((id, self.items.len()));
        }
        let (offset, text_hash) = (offset as u32, item.text_hash);
        self.items.push(PlacedItem { offset, item, id, text_hash, parent, gap });
    }

    /// Keeps the declarations before the first error, and turns all the rest into one item that
    /// names the limit.
    fn refuse(&mut self, limit: Limit) {
        let sound = self.items.iter().take_while(|placed| placed.item.errors.is_empty()).count();
        let first_error = self.items.get(sound).map(|it| it.place(it.item.errors[0].span));
        let is_outermost = |placed: &PlacedItem| placed.parent.is_none();
        let kept = self.items.iter().take(sound + 1).rposition(is_outermost).unwrap_or(0);
        let offset = self.items.get(kept).map_or(0, |placed| placed.offset);
        self.items.truncate(kept);
        self.edited = None;
        let rest = &self.text[offset as usize..];
        let span = match first_error {
            Some(span) => Span::new(span.start - offset, span.end - offset),
            None => first_token(rest),
        };
        let item = Arc::new(item::refused(rest, limit.at(span)));
        self.push(offset as usize, item, None, Span::default());
    }

    fn finish(self) -> Parsed {
        let Self { items, edited, .. } = self;
        let mut outline = FxHasher::default();
        items.iter().for_each(|placed| placed.id.hash(&mut outline));
        let outermost = (0..).zip(&items).filter(|(_, placed)| placed.parent.is_none());
        let directives = outermost.filter(|(_, placed)| placed.item.names_module());
        let marks_visibility = items.iter().any(|placed| placed.item.marks_visibility);
        Parsed {
            outline_hash: outline.finish(),
            has_errors: items.iter().any(|placed| !placed.item.errors.is_empty()),
            marks_visibility,
            module_directives: directives.map(|(index, _)| index).collect(),
            text: self.text.clone(),
            outermost: self.outermost,
            items,
            edited,
        }
    }
}

fn known_item(memos: &MemoTable, grammar: Grammar, text: &str) -> Option<Arc<Item>> {
    memos.candidates::<Item>((grammar, text)).into_iter().find(|item| *item.text == *text)
}

fn parse_if_sound(memos: &MemoTable, grammar: Grammar, text: &str) -> Option<Arc<Item>> {
    let item = known_item(memos, grammar, text).or_else(|| {
        let (item, _) = item::parse(&mut Reader::without_repairs(grammar), text, None).ok()?;
        item.errors.is_empty().then(|| memos.insert((grammar, text), item))
    })?;
    item.errors.is_empty().then_some(item)
}

/// Counting is far quicker than parsing, so a file that is too large is refused at once.
fn check_size(text: &[u8]) -> Result<(), Limit> {
    if text.len() > MAX_TOKENS && Tokens::new(text).nth(MAX_TOKENS).is_some() {
        return Err(Limit::Tokens);
    }
    if split::may_have_too_many_items(text)
        && split::closed_items(text, 0, None).nth(MAX_ITEMS).is_some()
    {
        return Err(Limit::Items);
    }
    Ok(())
}
