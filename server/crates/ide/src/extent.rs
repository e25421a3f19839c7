//! Which items a file, or a range of it, has text in.

use stagelight_model::{Program, Site};
use stagelight_source::{Location, SourceFile, Span};

pub fn overlaps(location: &Location, range: &Location) -> bool {
    location.span.start <= range.span.end
        && range.span.start <= location.span.end
        && location.file.path() == range.file.path()
}

pub fn items_touching(program: &Program, range: &Location) -> impl Iterator<Item = u32> {
    items_of(program, &range.file).filter(move |&item| {
        let ends = [0, program.item(item).text.len().saturating_sub(1) as u32];
        let [first, last] = ends.map(|end| program.locate(Site { item, span: Span::new(end, end + 1) }));
        let is_spliced = [&first, &last].iter().any(|end| end.file.path() != range.file.path());
        is_spliced || overlaps(&Location::new(&range.file, first.span.cover(last.span)), range)
    })
}

/// The items that hold some of a file's text.
pub fn items_of<'a>(program: &'a Program, file: &SourceFile) -> impl Iterator<Item = u32> + use<'a> {
    let pieces = program.unit.pieces.iter();
    let holds_it: Vec<_> = pieces.map(|piece| piece.files().iter().any(|own| own.path() == file.path())).collect();
    program.unit.items.iter().zip(0..).filter(move |(item, _)| holds_it[item.piece as usize]).map(|(_, index)| index)
}
