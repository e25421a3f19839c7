//! Sorts all that a program leaves unresolved into mistakes, and gaps in what is known of its build.
//!
//! A gap makes unknown only what it could change. The evidence is the workspace's [`Census`], which
//! is no input of queries, so the verdicts are reached afresh for each check.

pub mod choices;
mod includes;
mod names;
mod sections;
mod syntax;
pub mod typos;

use std::cell::{LazyCell, OnceCell};
use std::path::PathBuf;
use std::sync::Arc;

use smol_str::SmolStr;
use stagelight_model::{Body, Failure, Program, Site, stage_of_macro};
use stagelight_platform::Host;
use stagelight_source::{
    Assumption, Census, ExtensionBehavior, Files, Location, Problem, ProblemKind, Span,
};
use stagelight_syntax::ast::SyntaxError;

use crate::glsl::header::extensions;
pub use includes::{MissingFile, Verdict};
pub use syntax::is_near_syntax_error;

#[derive(Default)]
pub struct Unresolved<'a> {
    pub gaps: Vec<Gap>,
    /// The names, members and calls that no gap explains.
    pub mistakes: Vec<Mistake<'a>>,
    /// The names that one does, each at its uses.
    pub unknown_names: Vec<(&'a SmolStr, Site)>,
    pub missing_files: Vec<MissingFile>,
    /// The conditionals that hold C, and that the build surely leaves out of a shader.
    pub c_code: Vec<Location>,
    /// These three also hold only what no gap explains.
    pub malformed_directives: Vec<&'a Problem>,
    pub error_directives: Vec<&'a Problem>,
    pub syntax_errors: Vec<(Site, &'a SyntaxError)>,
    headings: Vec<Location>,
}

pub struct Mistake<'a> {
    pub body: &'a Body,
    pub failure: &'a Failure,
    /// What it is a typo of, where that is what makes it a mistake.
    pub meant: Option<SmolStr>,
    /// A name in capitals, which the build may define though nothing says so.
    pub may_be_macro: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub cause: Cause,
    /// Where it shows, unless it is the whole compilation's.
    pub location: Option<Location>,
}

/// What the compiler will see and we do not.
#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// An include or import as it is written, and a folder of the workspace that has it.
    File {
        written: String,
        folder: Option<PathBuf>,
    },
    /// A header or module that is in the compiler, or only it can read.
    CompilersFile,
    /// What the includer of a header declares.
    Includer,
    /// The names of a host that we do not list.
    Host(&'static Host),
    /// GLSL's first lines, which the application writes.
    Version,
    Extension(SmolStr),
    Stage,
    /// Code depends on this macro, which is not defined.
    Macro(SmolStr),
    /// Many files use this name with no declaration of it.
    Prelude(SmolStr),
    /// This file declares what is lacking, and nothing includes it.
    Library(PathBuf),
    /// This file includes the shader, and declares what it lacks.
    Wrapper(PathBuf),
    /// Text that the application replaces, such as `${count}` or a directive of its own.
    Placeholder,
}

impl Cause {
    /// Whether it matters only where a name is left unknown.
    pub fn is_about_names(&self) -> bool {
        matches!(self, Self::CompilersFile | Self::Includer | Self::Host(_) | Self::Extension(_))
    }
}

impl<'a> Unresolved<'a> {
    pub fn of(program: &'a Program, files: &dyn Files) -> Self {
        let census = || files.census(program.path());
        let census: LazyCell<Arc<Census>, &dyn Fn() -> Arc<Census>> = LazyCell::new(&census);
        let mut judge =
            Judge { program, census: &census, macros: OnceCell::new(), found: Self::default() };
        judge.surroundings();
        judge.sections();
        judge.missing_files();
        let is_cut_off = program.unit().problems().any(|it| it.kind == ProblemKind::Limit);
        if !program.unit().is_complete && !is_cut_off && judge.found.gaps.is_empty() {
            judge.add_gap(Cause::Placeholder, None);
        }
        judge.error_directives();
        judge.syntax_errors();
        judge.names();
        judge.unchecked_code();
        judge.found
    }
}

struct Judge<'a, 'c> {
    program: &'a Program,
    /// Taking it reads the whole workspace, which a program with nothing unresolved is spared.
    census: &'c LazyCell<Arc<Census>, &'c dyn Fn() -> Arc<Census>>,
    macros: OnceCell<typos::Macros>,
    found: Unresolved<'a>,
}

impl<'a> Judge<'a, '_> {
    fn is_strict(&self) -> bool {
        self.program.settings().is_strict
    }

    fn add_gap(&mut self, cause: Cause, location: impl Into<Option<Location>>) {
        let location = location.into();
        let path = |location: &Option<Location>| Some(location.as_ref()?.file.path().to_owned());
        let is_known = |gap: &Gap| gap.cause == cause && path(&gap.location) == path(&location);
        if !self.found.gaps.iter().any(is_known) {
            self.found.gaps.push(Gap { cause, location });
        }
    }

    fn surroundings(&mut self) {
        let (program, settings) = (self.program, self.program.settings());
        let host = settings.preprocessor.host;
        if settings.is_fragment {
            self.add_gap(Cause::Includer, None);
        } else if program.dialect().modules.has_version_directive
            && program.glsl_version().is_none()
            && host.is_none()
            && !self.is_strict()
        {
            self.add_gap(Cause::Version, None);
        }
        if let Some(host) = host.filter(|host| host.is_open) {
            self.add_gap(Cause::Host(host), None);
        }
        if program.unit().has_compilers_file {
            self.add_gap(Cause::CompilersFile, None);
        }
        for (line, row) in extensions(program) {
            if row.is_none() && line.behavior != ExtensionBehavior::Disable {
                self.add_gap(Cause::Extension(line.name.clone()), line.location.clone());
            }
        }
    }

    fn error_directives(&mut self) {
        let problems = self.program.unit().problems();
        for problem in problems.filter(|it| it.kind == ProblemKind::ErrorDirective) {
            match doubts(self.program).find(|(it, _)| it.location.contains(&problem.location)) {
                Some((_, name)) => {
                    self.add_gap(Cause::Macro(name.clone()), problem.location.clone())
                }
                None if self.program.settings().is_fragment => {}
                None => self.found.error_directives.push(problem),
            }
        }
    }

    /// Last, since these say nothing of names.
    fn unchecked_code(&mut self) {
        let program = self.program;
        let is_stageless = program.dialect().modules.is_one_stage_per_file
            && program.stage().is_none()
            && program.entry_points().is_empty()
            && !program.settings().is_fragment;
        if is_stageless && let Some(main) = program.globals_named("main").next() {
            self.add_gap(Cause::Stage, program.locate(program.name_site(main)));
        }
        let own = program.unit().root.pieces.last();
        if own.is_some_and(|own| own.text.trim_ascii().is_empty() && own.includes.is_empty()) {
            let hides_code = |(it, _): &(&Assumption, _)| {
                it.location.file.path() == program.path()
                    && it.skipped_text().any(|it| it.contains('{'))
            };
            if let Some((assumption, name)) = doubts(self.program).find(hides_code) {
                let Location { file, span } = &assumption.location;
                let opening = Location::new(file, file.line_span(span.start));
                self.add_gap(Cause::Macro(name.clone()), opening);
            }
        }
    }
}

/// The conditionals that the build may decide otherwise, each with a macro that it may define.
fn doubts(program: &Program) -> impl Iterator<Item = (&Assumption, &SmolStr)> {
    let settings = program.settings();
    let is_split_by_stage = program.part().stage.is_some();
    let is_open = move |name: &&SmolStr| {
        let is_decided = settings.variant_macros.iter().any(|known| known == *name)
            || program.part().keywords.contains(name)
            || is_split_by_stage && stage_of_macro(name).is_some();
        !settings.is_strict && !is_decided
    };
    program.unit().assumptions().filter_map(move |it| Some((it, it.macros.iter().find(is_open)?)))
}

/// Whether one of the places lies in a conditional that the build may decide otherwise, and the
/// other does not.
pub fn may_be_apart(program: &Program, one: &Location, other: &Location) -> bool {
    doubts(program).any(|(it, _)| it.location.contains(one) != it.location.contains(other))
}

/// So many other files that lack the same thing show that it comes from outside.
const MANY_FILES: usize = 2;

fn is_in_capitals(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

fn line_around(text: &str, span: Span) -> &str {
    let (before, after) = text.split_at_checked(span.start as usize).unwrap_or((text, ""));
    let start = before.rfind('\n').map_or(0, |index| index + 1);
    &text[start..before.len() + after.find('\n').unwrap_or(after.len())]
}
