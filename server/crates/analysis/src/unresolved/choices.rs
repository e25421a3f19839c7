//! Faults that another branch of an `#if` would mend, where the build may choose that branch.

use smol_str::SmolStr;
use stagelight_model::Program;
use stagelight_source::{Assumption, Files, Location, words};

use super::{doubts, line_around};

/// Each question is answered with the macro that the build would have to define.
pub struct Choices<'a> {
    pub program: &'a Program,
    pub files: &'a dyn Files,
}

impl<'a> Choices<'a> {
    /// The declaration of a name stands in one branch, and another declares the name otherwise.
    pub fn of_declaration(&self, name: &Location, used: &Location) -> Option<&'a SmolStr> {
        let own = line_around(name.file.text(), name.span).split_whitespace();
        let differs = |line: &str| {
            words::declares(line, name.text()) && !line.split_whitespace().eq(own.clone())
        };
        self.find(|it| {
            it.location.contains(name)
                && !it.location.contains(used)
                && it.skipped_text().flat_map(str::lines).any(differs)
        })
    }

    /// The place is in one branch of several, and the entry points are in none.
    pub fn of_code(&self, place: &Location, entries: &[Location]) -> Option<&'a SmolStr> {
        self.find(|it| {
            it.location.contains(place)
                && !entries.iter().any(|entry| it.location.contains(entry))
                && it.skipped_text().any(|text| text.contains(';'))
        })
    }

    /// A branch that is left out enables an extension which `is_wanted`.
    pub fn of_extension(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&'a SmolStr> {
        let enables = |line: &str| {
            let mut words = line.split([' ', '\t', '#', ':']).filter(|it| !it.is_empty());
            words.next() == Some("extension") && words.next().is_some_and(&is_wanted)
        };
        self.find(|it| it.skipped_text().flat_map(str::lines).any(enables))
    }

    /// A macro that no other file tests is more likely this shader's own switch.
    fn find(&self, mends: impl Fn(&Assumption) -> bool) -> Option<&'a SmolStr> {
        let Self { program, files } = *self;
        let is_shared = |name: &str| {
            files.census(program.path()).usage(name, program.language, program.path()).testers > 0
        };
        Some(doubts(program).find(|(it, name)| mends(it) && is_shared(name))?.1)
    }
}
