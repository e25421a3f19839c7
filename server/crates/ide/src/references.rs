//! Every mention of one symbol, in every unit that can see it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use stagelight_model::{Analysis, DeclRef, Program};
use stagelight_platform::Row;
use stagelight_source::{Location, SourceFile};

use crate::cursor::{guess, mentions_at, preprocessor_mentions};
use crate::family::{family, is_private};
use crate::meaning::{Meaning, Mention, Role, macros};
use crate::navigation::{distinct, name_location};
use crate::tokens::Tokens;
use crate::{Project, mentions};

#[derive(Clone, Debug)]
pub struct Reference {
    pub location: Location,
    pub role: Role,
}

pub fn references(project: &dyn Project, analysis: &Analysis, at: &Location) -> Vec<Reference> {
    let Some(identity) = Identity::at(analysis, at) else { return Vec::new() };
    let mut found = Vec::new();
    identity.for_each_program(project, analysis, &mut |program| found.extend(identity.mentions(program, None)));
    sorted(found)
}

/// The references in the cursor's own file.
pub fn highlights(analysis: &Analysis, at: &Location) -> Vec<Reference> {
    let Some(identity) = Identity::at(analysis, at) else { return Vec::new() };
    sorted(analysis.programs.iter().flat_map(|program| identity.mentions(program, Some(at.file.path()))).collect())
}

pub(crate) fn sorted(mentions: Vec<Mention>) -> Vec<Reference> {
    let mut found: Vec<_> = mentions.into_iter().map(|it| Reference { location: it.location, role: it.role }).collect();
    found.sort_by(|a, b| {
        (a.location.file.path(), a.location.span, a.role).cmp(&(b.location.file.path(), b.location.span, b.role))
    });
    found.dedup_by(|a, b| a.location == b.location);
    found
}

/// A symbol, in terms that hold in any unit.
pub(crate) struct Identity {
    pub name: SmolStr,
    pub subject: Subject,
    /// Where its declarations spell its name.
    pub declarations: Vec<Location>,
}

pub(crate) enum Subject {
    Declared {
        is_private: bool,
        joins_overloads: bool,
    },
    /// Every macro of the name, since one may be defined once for each configuration.
    Macro,
    MacroParameter,
    Builtin(&'static Row),
    Semantic,
}

impl Identity {
    pub fn at(analysis: &Analysis, at: &Location) -> Option<Self> {
        let (program, mentions) = mentions_at(analysis, at)?;
        Self::of(program, &mentions, false)
    }

    pub fn of(program: &Program, mentions: &[Mention], joins_overloads: bool) -> Option<Self> {
        let mut name = mentions[0].name.clone();
        let (subject, declarations) = match &mentions[0].meaning {
            Meaning::Declared(instance) => {
                name = program.name(instance.decl).into();
                let mut decls: Vec<_> = mentions.iter().filter_map(Mention::decl).collect();
                decls.dedup();
                let is_private = decls.iter().all(|&decl| is_private(program, decl));
                let declarations =
                    family(program, decls, joins_overloads).into_iter().map(|it| name_location(program, it));
                (Subject::Declared { is_private, joins_overloads }, declarations.collect())
            }
            Meaning::Macro(_) => {
                (Subject::Macro, macros(program).filter(|it| it.name == name).map(|it| it.location.clone()).collect())
            }
            Meaning::MacroParameter(location) => (Subject::MacroParameter, vec![location.clone()]),
            Meaning::Builtin(row) if mentions[0].site.is_some() => (Subject::Builtin(row), Vec::new()),
            Meaning::Semantic(_) => (Subject::Semantic, Vec::new()),
            _ => return None,
        };
        Some(Self { name, subject, declarations: distinct(declarations) })
    }

    /// Visits `analysis` and each other unit that reads a file where the symbol is declared.
    pub fn for_each_program(&self, project: &dyn Project, analysis: &Analysis, visit: &mut dyn FnMut(&Program)) {
        let is_shared = matches!(self.subject, Subject::Declared { is_private: false, .. } | Subject::Macro);
        let paths = self.declarations.iter().filter(|_| is_shared).map(|it| it.file.path());
        for_each_unit(project, analysis, paths, &mut |unit| unit.programs.iter().for_each(&mut *visit));
    }

    /// Its declarations in one program.
    pub fn decls(&self, program: &Program) -> Vec<DeclRef> {
        let Subject::Declared { joins_overloads, .. } = self.subject else { return Vec::new() };
        let is_own =
            |&it: &DeclRef| program.name(it) == self.name && self.declarations.contains(&name_location(program, it));
        family(program, program.decls().filter(is_own).collect(), joins_overloads)
    }

    pub fn mentions(&self, program: &Program, only_in: Option<&Path>) -> Vec<Mention> {
        let decls = self.decls(program);
        let mut mentions = Spellings::of(program, &self.name, only_in).mentions;
        mentions.retain(|mention| self.is_meant(mention, &decls));
        mentions
    }

    pub fn is_meant(&self, mention: &Mention, decls: &[DeclRef]) -> bool {
        match (&self.subject, &mention.meaning) {
            (Subject::Declared { .. }, Meaning::Declared(instance)) => decls.contains(&instance.decl),
            (Subject::Macro, Meaning::Macro(_)) | (Subject::Semantic, Meaning::Semantic(_)) => true,
            (Subject::MacroParameter, Meaning::MacroParameter(location)) => self.declarations.contains(location),
            (Subject::Builtin(own), Meaning::Builtin(row)) => own == row,
            _ => false,
        }
    }
}

/// Visits `analysis`, then every other unit that reads one of `paths`, once each.
pub(crate) fn for_each_unit<'a>(
    project: &dyn Project,
    analysis: &Analysis,
    paths: impl Iterator<Item = &'a Path>,
    visit: &mut dyn FnMut(&Analysis),
) {
    visit(analysis);
    let mut seen = FxHashSet::<PathBuf>::from_iter([analysis.file.path().to_owned()]);
    for path in paths.collect::<BTreeSet<_>>() {
        project.for_each_unit_using(path, &mut |unit| {
            if seen.insert(unit.file.path().to_owned()) {
                visit(unit);
            }
        });
    }
}

/// Everything in a program that bears one name.
pub(crate) struct Spellings {
    pub mentions: Vec<Mention>,
    /// The words after a `.` whose meaning is unknown.
    pub unknown_members: Vec<Location>,
}

impl Spellings {
    pub fn of(program: &Program, name: &str, only_in: Option<&Path>) -> Self {
        let is_searched = |file: &Arc<SourceFile>| only_in.is_none_or(|path| file.path() == path);
        let items = (0..program.unit.items.len() as u32).filter(|&item| program.item(item).text.contains(name));
        // A longer mention, such as `vk::binding`, is listed too, so that its words are not guessed at.
        let holds_name = |item: u32| move |span| program.item(item).slice(span).contains(name);
        let mut mentions: Vec<_> = items.flat_map(|item| mentions::in_item(program, item, holds_name(item))).collect();
        mentions.extend(preprocessor_mentions(program, |location| location.text().contains(name)));
        mentions.retain(|mention| is_searched(&mention.location.file));
        let mut spellings = Self { mentions, unknown_members: Vec::new() };
        for file in program.unit.files().iter().filter(|file| is_searched(file) && file.text().contains(name)) {
            spellings.guess_the_rest(program, &Tokens::new(file), name);
        }
        spellings.mentions.retain(|mention| mention.name == name);
        spellings
    }

    fn guess_the_rest(&mut self, program: &Program, tokens: &Tokens, name: &str) {
        let known = self.mentions.iter().filter(|it| it.location.file.path() == tokens.file.path());
        let known = known.filter(|it| it.name != name || !it.is_pasted()).map(|it| it.location.span);
        let explained: FxHashSet<_> =
            known.flat_map(|it| tokens.count_before(it.start)..tokens.count_before(it.end)).collect();
        for index in (0..tokens.all.len()).filter(|index| tokens.text(*index) == name && !explained.contains(index)) {
            let guesses = guess(program, tokens, index);
            if guesses.is_empty() && tokens.before(index) == "." {
                self.unknown_members.push(tokens.location(index));
            }
            self.mentions.extend(guesses);
        }
    }
}
