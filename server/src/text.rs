//! Comparing two versions of a text.

use std::ops::Range;

use stagelight_source::Difference;

/// The run of whole lines outside which the two are equal: in the old text, and in the new.
pub fn differing_lines(old: &str, Difference { start, old_end, new_end }: Difference) -> (Range<usize>, Range<usize>) {
    let (before, after) = (&old.as_bytes()[..start], &old.as_bytes()[old_end..]);
    let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
    let rest_of_line = memchr::memchr(b'\n', after).map_or(after.len(), |end| end + 1);
    (start..old_end + rest_of_line, start..new_end + rest_of_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widens_a_difference_to_its_lines() {
        let lines = |old: &str, new: &str| differing_lines(old, Difference::between(old.as_bytes(), new.as_bytes()));
        assert_eq!(lines("a\nbéc\r\nd", "a\nbèèc\r\nd"), (2..8, 2..10));
        assert_eq!(lines("a\n", "a\n"), (2..2, 2..2));
    }
}
