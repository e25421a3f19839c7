//! How much of each file was checked, and why not all.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use stagelight_analysis::unresolved::Cause;
use stagelight_platform::prose;

use super::format::counted;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    in_full: usize,
    /// These two count files by their first reason.
    in_part: BTreeMap<&'static str, usize>,
    not_at_all: BTreeMap<&'static str, usize>,
}

impl Coverage {
    pub fn full(file_count: usize) -> Self {
        Self { in_full: file_count, ..Self::default() }
    }

    pub fn add_checked(&mut self, gap: Option<&Cause>) {
        match gap {
            Some(cause) => *self.in_part.entry(reason(cause)).or_default() += 1,
            None => self.in_full += 1,
        }
    }

    pub fn add_unchecked(&mut self, reason: &'static str) {
        *self.not_at_all.entry(reason).or_default() += 1;
    }

    pub fn is_full(&self) -> bool {
        self.in_part.is_empty() && self.not_at_all.is_empty()
    }

    /// "3 files", or "3 files in full, 2 in part and 1 not at all".
    pub fn counts(&self) -> String {
        let files = counted(self.in_full, "file");
        if self.is_full() {
            return files;
        }
        let others =
            self.shortfalls().map(|(how, by)| format!("{} {how}", by.values().sum::<usize>()));
        prose::all_of([format!("{files} in full")].into_iter().chain(others))
    }

    /// A line for the files that were checked in part, and one for those that were not checked.
    pub fn reasons(&self) -> String {
        let line = |(how, by): (&str, &BTreeMap<&str, usize>)| {
            let mut reasons = Vec::from_iter(by);
            reasons.sort_by_key(|(_, count)| Reverse(**count));
            let reasons: Vec<_> =
                reasons.iter().map(|(why, count)| format!("{why} ({count})")).collect();
            format!("  {how}: {}\n", reasons.join(", "))
        };
        self.shortfalls().map(line).collect()
    }

    fn shortfalls(&self) -> impl Iterator<Item = (&str, &BTreeMap<&str, usize>)> {
        let both = [("in part", &self.in_part), ("not at all", &self.not_at_all)];
        both.into_iter().filter(|(_, reasons)| !reasons.is_empty())
    }
}

fn reason(cause: &Cause) -> &'static str {
    match cause {
        Cause::File { .. } => "missing include",
        Cause::CompilersFile => "compiler's own header",
        Cause::Includer => "no includer",
        Cause::Host(_) => "host's names",
        Cause::Version => "no #version",
        Cause::Extension(_) => "unknown extension",
        Cause::Stage => "unknown stage",
        Cause::Macro(_) => "build's macros",
        Cause::Prelude(_) | Cause::Library(_) | Cause::Wrapper(_) => "names from outside",
        Cause::Placeholder => "placeholders",
    }
}
