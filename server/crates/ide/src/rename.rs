//! Renames a symbol everywhere, or says why that would break something.

mod census;
mod clash;
mod linkage;
mod symbols;

use std::path::Path;
use std::sync::Arc;

use census::{Census, Group};
use stagelight_model::{Analysis, DeclRef, Program, Want};
use stagelight_platform::Language;
use stagelight_rules::Edit;
use stagelight_source::{Files, Location};
use stagelight_syntax::ast::{DeclKind, FunctionKind};

use crate::cursor::mentions_at;
use crate::family::owner;
use crate::meaning::{Meaning, Mention};
use crate::project::{Closure, Compilation, Project, RealPaths};
use crate::survey::{Edits, Reading, Survey};
use crate::trial::{Meanings, Trial};

const NOTHING_HERE: &str = "There is no name here that can be renamed";

/// The name that a rename at the cursor would replace.
pub fn prepare_rename(analysis: &Analysis, at: &Location) -> Result<Location, String> {
    Ok(renameable(analysis, at)?.location)
}

pub fn rename(project: &dyn Project, analysis: &Analysis, at: &Location, new_name: &str) -> Result<Vec<Edit>, String> {
    let start = renameable(analysis, at)?;
    if start.name == new_name {
        return Ok(Vec::new());
    }
    clash::ensure_is_name(new_name)?;
    let words = vec![start.name.to_string(), new_name.to_owned()];
    let mut survey = Survey::new(project, Some(Compilation::of(analysis)), &[start.location.file.path()]);
    survey.restart(words.clone(), RealPaths::new());
    let mut search = Search { census: Census::new(survey.files(), &start.name, new_name), words, readings: Vec::new() };
    let group = search.find_all(&mut survey, &start, analysis)?;
    let edits = group.edits(&search.census)?;

    let trial = Trial::new(project, Edits::new(survey.files(), &edits));
    let edited = group.files();
    for (reading, meanings, _) in search.readings.iter().filter(|(.., read)| !read.is_disjoint(&edited)) {
        let damage = (!survey.is_cancelled()).then(|| trial.damage(&survey, reading, meanings)).flatten();
        trial.release(reading);
        survey.release(reading);
        if let Some(damage) = damage {
            return Err(format!("Renaming to `{new_name}` would {damage}"));
        }
    }
    Ok(edits)
}

struct Search<'a> {
    census: Census<'a>,
    words: Vec<String>,
    /// Each with what its names mean now, and the files that it read.
    readings: Vec<(Reading, Meanings, RealPaths)>,
}

impl Search<'_> {
    /// Each file that the symbol turns out to be spelled in brings in its other readers, which may spell it elsewhere.
    fn find_all(&mut self, survey: &mut Survey, start: &Mention, analysis: &Analysis) -> Result<Group, String> {
        let name = start.name.as_str();
        self.visit(survey, |compilation, _| Arc::ptr_eq(&compilation.root, &analysis.file));
        loop {
            let group = self.census.group(&start.location, &survey.roots)?;
            let (files, is_linked) = (group.files(), group.is_linked_by_name);
            let may_link = |compilation: &Compilation, closure: &Closure| {
                compilation.settings.language == Language::Glsl
                    && closure.files.values().any(|it| it.text().contains(name))
            };
            let count = self.readings.len();
            self.visit(survey, |it, closure| closure.may_read(&files) || (is_linked && may_link(it, closure)));
            if let Some(Compilation { root, .. }) = &survey.too_branched {
                return Err(format!("`{}` has too many `#if` branches with that name to try", file_name(root.path())));
            }
            if self.readings.len() == count {
                return group.doubt.clone().map_or(Ok(group), Err);
            }
        }
    }

    fn visit(&mut self, survey: &mut Survey, is_wanted: impl Fn(&Compilation, &Closure) -> bool) {
        survey.visit(is_wanted, &mut |survey, reading, analysis| {
            let read = real_paths(survey.files(), analysis);
            self.census.add(reading, analysis, &read);
            self.readings.push((reading.clone(), Meanings::of(analysis, &self.words), read));
            true
        });
    }
}

fn real_paths(files: &dyn Files, analysis: &Analysis) -> RealPaths {
    analysis.files().iter().map(|file| files.real_path(file.path())).collect()
}

fn file_name(path: &Path) -> std::ffi::os_str::Display<'_> {
    path.file_name().unwrap_or_default().display()
}

fn renameable(analysis: &Analysis, at: &Location) -> Result<Mention, String> {
    let (program, mut mentions) = mentions_at(analysis, at).ok_or(NOTHING_HERE)?;
    match mentions.iter().find_map(|mention| why_fixed(program, mention)) {
        Some(reason) => Err(reason),
        None if mentions[0].is_pasted() => Err(symbols::pasted(&mentions[0])),
        None => Ok(mentions.swap_remove(0)),
    }
}

fn why_fixed(program: &Program, Mention { name, meaning, .. }: &Mention) -> Option<String> {
    let reason = match meaning {
        Meaning::Declared(instance) if program.name(instance.decl) != name => "stands for a longer name; rename that",
        Meaning::Declared(instance) => why_declaration_is_fixed(program, instance.decl)?,
        Meaning::Macro(definition) if definition.is_predefined => "is defined by the compiler or the settings",
        Meaning::Macro(_) | Meaning::MacroParameter(_) => return None,
        Meaning::File(_) => "names a file",
        Meaning::Semantic(_) => "is a semantic",
        Meaning::Builtin(_) | Meaning::Swizzle(_) | Meaning::Capability | Meaning::PayloadAccess => "is built in",
    };
    Some(format!("`{name}` {reason}"))
}

fn why_declaration_is_fixed(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, name) = (program.decl(at), program.name(at));
    let is_special = decl.as_function().is_some_and(|function| function.kind != FunctionKind::Plain)
        || (matches!(decl.kind, DeclKind::Property { .. }) && name == "__subscript");
    let is_glsl = program.language == Language::Glsl;
    let is_required =
        || owner(program, at).is_some_and(|ty| !program.member(&ty, name, Want::Anything).rows.is_empty());
    let usual_entry = (is_glsl || program.stage.is_some()).then_some("main");
    let is_entry = program.settings.entry.as_deref().or(usual_entry) == Some(name);
    let mut members = program.settings.pipelines.iter().flat_map(|pipeline| &pipeline.members);
    let is_configured = members.any(|it| it.path == program.file.path() && it.entry.as_deref() == Some(name));
    if is_special || (is_glsl && name.starts_with("gl_")) {
        Some("is built in")
    } else if is_entry && decl.as_function().is_some() {
        Some("is the name by which the compiler finds the entry point")
    } else if is_configured && decl.as_function().is_some() {
        Some("is named by a pipeline in stagelight.toml")
    } else {
        is_required().then_some("is the name that a built-in interface or type gives it")
    }
}
