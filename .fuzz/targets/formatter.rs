//! Formatting changes only blanks and keeps the tokens, and a second run changes nothing.
#![no_main]

use stagelight_format::{Indentation, Refusal, Style, format, lines, lines_completed_by};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let uses_tabs = [None, Some(false), Some(true)][text.len() % 3];
    let width = [None, Some(2), Some(4), Some(3)][text.len() % 4];
    let style = Style { indentation: Indentation { uses_tabs, width }, ..Style::default() };
    for typed in ["}", "\n"] {
        lines_completed_by(typed, text, text.floor_char_boundary(text.len() / 2));
    }
    match format(text, &style) {
        Ok(once) => {
            let without_blanks = |text: &str| text.replace([' ', '\t', '\x0b', '\x0c'], "");
            assert_eq!(without_blanks(&once), without_blanks(text));
            assert_eq!(lines(&once).count(), lines(text).count());
            assert_eq!(format(&once, &style).as_ref(), Ok(&once));
        }
        // A backslash can hide a line break within the `/*` that opens a comment.
        Err(Refusal::ChangesTokens { .. }) => assert!(text.contains('\\')),
        Err(Refusal::TooDeep { .. } | Refusal::TooLarge) => {}
    }
});
