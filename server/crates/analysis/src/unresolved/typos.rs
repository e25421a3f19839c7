//! Whether a name is so like another that it is a slip of the hand, and no name of its own.

use smol_str::SmolStr;
use stagelight_model::{Body, Failure, Program, Want};

/// The name in scope that an unknown one is a typo of.
pub(super) fn meant(program: &Program, body: &Body, failure: &Failure) -> Option<SmolStr> {
    let name = &failure.name;
    let in_scope = body.locals.iter().filter(|local| local.scope.contains(failure.span));
    let mut locals = in_scope.map(|local| &program.decl(local.decl).name.text);
    if let Some(local) = locals.find(|local| is_slip(name, local) || is_cut_short(name, local)) {
        return Some(local.clone());
    }
    let is_in_scope = |other: &&SmolStr| {
        !program.lookup(&body.owner, other, Want::Anything).is_empty()
            || program.shaped_type(other).is_some()
    };
    program.query(near_names, name.clone()).iter().find(is_in_scope).cloned()
}

/// The names of a program's macros, which lie scattered, side by side and in order of length.
pub(super) struct Macros(Vec<SmolStr>);

impl Macros {
    pub fn of(program: &Program) -> Self {
        let macros = program.unit().pieces.iter().flat_map(|piece| &piece.macros);
        let mut names: Vec<_> = macros.map(|defined| defined.name.clone()).collect();
        names.sort_by_key(SmolStr::len);
        Self(names)
    }

    /// The one that a name is a typo of.
    pub fn meant(&self, name: &str) -> Option<SmolStr> {
        let shorter = self.0.partition_point(|it| it.len() + 1 < name.len());
        let mut as_long = self.0[shorter..].iter().take_while(|it| it.len() <= name.len() + 1);
        as_long.find(|it| is_slip(name, it)).cloned()
    }
}

/// Declared anywhere outside functions, or built in.
fn near_names(program: &Program, name: &SmolStr) -> Vec<SmolStr> {
    let mut near = program.outer_names_where(name, is_slip);
    near.sort_unstable();
    near.extend(program.query(near_built_ins, name.clone()).iter().cloned());
    near
}

fn near_built_ins(program: &Program, name: &SmolStr) -> Vec<SmolStr> {
    let all = program.catalogue.paths().chain(crate::names::SHAPED_TYPES.split(' '));
    all.filter(|other| is_slip(name, other)).map(SmolStr::new).collect()
}

/// Whether one edit inside a word of `meant` gives `written`. Names of one family differ by as
/// little, but elsewhere: in a digit, a prefix, a suffix, or a letter of an abbreviation.
pub fn is_slip(written: &str, meant: &str) -> bool {
    const SHORTEST_WORD: usize = 4;
    // A shorter one is too easily another word: `step` and `stop`.
    const SHORTEST_WITH_WRONG_LETTER: usize = 7;
    let (written, meant) = (written.as_bytes(), meant.as_bytes());
    if written.len().abs_diff(meant.len()) > 1 || written == meant {
        return false;
    }
    let start = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (typed, due) = (&written[start..], &meant[start..]);
    let same_end = typed.iter().rev().zip(due.iter().rev()).take_while(|(a, b)| a == b).count();
    let (typed, due) = (&typed[..typed.len() - same_end], &due[..due.len() - same_end]);
    if !typed.iter().chain(due).all(u8::is_ascii_alphabetic) {
        return false;
    }
    let word = word_around(meant, start);
    let is_inside =
        |end: usize| word.len() >= SHORTEST_WORD && word.start < start && end < word.end;
    match (typed, due) {
        _ if typed.eq_ignore_ascii_case(due) => {
            start > 0 && meant.len() >= SHORTEST_WITH_WRONG_LETTER
        }
        ([a, b], [c, d]) => {
            (a, b) == (d, c) && word.len() >= SHORTEST_WORD && start + 2 <= word.end
        }
        ([_], [_]) => is_inside(start + 1) && meant.len() >= SHORTEST_WITH_WRONG_LETTER,
        ([], [_]) => is_inside(start + 1),
        ([added], []) => {
            let is_doubled = start > 0 && meant[start - 1] == *added;
            is_inside(start) || is_doubled && word_around(meant, start - 1).len() >= SHORTEST_WORD
        }
        _ => false,
    }
}

/// A local's name without its last letter. No header is likely to declare that.
fn is_cut_short(written: &str, local: &str) -> bool {
    let is_letter = |rest: &str| matches!(rest.as_bytes(), [b'a'..=b'r' | b't'..=b'w']);
    written.len() >= 5 && local.strip_prefix(written).is_some_and(is_letter)
}

/// The word of `camelCase`, `snake_case` or `UPPER_CASE` that has the byte at `at`.
fn word_around(name: &[u8], at: usize) -> std::ops::Range<usize> {
    let joins = |index: usize| match (name.get(index.wrapping_sub(1)), name.get(index)) {
        (Some(before), Some(own)) if own.is_ascii_lowercase() => before.is_ascii_alphabetic(),
        (Some(before), Some(own)) if own.is_ascii_uppercase() => {
            before.is_ascii_uppercase() && !name.get(index + 1).is_some_and(u8::is_ascii_lowercase)
        }
        _ => false,
    };
    let start = (0..=at).rev().find(|&index| !joins(index)).unwrap_or(0);
    start..(at + 1..).find(|&index| !joins(index)).unwrap_or(at)
}

#[cfg(test)]
mod tests {
    use super::is_slip;

    #[test]
    fn a_slip_lies_inside_a_word() {
        for (written, meant) in [
            ("fogAmuont", "fogAmount"),
            ("normalise", "normalize"),
            ("smothstep", "smoothstep"),
            ("colour", "color"),
            ("colorr", "color"),
            ("lenght", "length"),
            ("worldpos", "worldPos"),
            ("MAX_LIHGTS", "MAX_LIGHTS"),
            ("utlis/math.h", "utils/math.h"),
        ] {
            assert!(is_slip(written, meant), "{written}");
        }
    }

    #[test]
    fn names_of_a_family_are_no_slips() {
        for (written, meant) in [
            ("depth1", "depth0"),
            ("positionWS", "positionCS"),
            ("lights", "light"),
            ("snoise", "noise"),
            ("frac", "fract"),
            ("weight", "height"),
            ("Time", "time"),
            ("stop", "step"),
            ("loadHalf", "loadHalf2"),
            ("rgb2hsl", "rgb2hsv"),
            ("é", "è"),
            ("a", ""),
        ] {
            assert!(!is_slip(written, meant) && !is_slip(meant, written), "{written}");
        }
    }
}
