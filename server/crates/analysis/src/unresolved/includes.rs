//! Includes and imports that lead nowhere.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use stagelight_model::ImportTarget;
use stagelight_source::{Location, ProblemKind, ReadError};

use super::typos::is_slip;
use super::{Cause, Judge, MANY_FILES};

pub struct MissingFile {
    pub location: Location,
    pub message: String,
    pub verdict: Verdict,
}

pub enum Verdict {
    /// Nothing says where it would come from. This folder of the workspace has such a file.
    Doubtful(Option<PathBuf>),
    /// What was meant, spelled as the location's text is.
    Typo(String),
    /// The project has described its whole build, or has the module elsewhere.
    Certain,
}

impl Judge<'_, '_> {
    pub(super) fn missing_files(&mut self) {
        let program = self.program;
        for problem in program.unit().problems() {
            if problem.kind == ProblemKind::MissingInclude {
                let path = problem.location.text().replace('\\', "/");
                self.judge_file(&problem.location, &path, problem.message.clone(), None);
            }
        }
        for import in &program.unit().imports {
            let name = program.name(import.decl);
            let message = match &import.target {
                ImportTarget::Missing(ReadError::NotFound) => {
                    format!("cannot find the module `{name}`")
                }
                ImportTarget::Missing(reason) => {
                    format!("cannot read the module `{name}`: {reason}")
                }
                _ => continue,
            };
            let location = program.locate(program.name_site(import.decl));
            let is_quoted = location.text().starts_with('"');
            let path = if is_quoted { name.to_owned() } else { name.replace('.', "/") };
            self.judge_file(&location, &path, message, Some("slang"));
        }
    }

    /// `path` may lack the `extension`.
    fn judge_file(&mut self, at: &Location, path: &str, message: String, extension: Option<&str>) {
        let host = self.program.settings().preprocessor.host;
        let is_hosts = host.is_some_and(|host| host.provides(path));
        let linkers = if is_hosts { MANY_FILES } else { others(self.census.linkers(path), at) };
        let folder = (self.census.namesakes(Path::new(path)))
            .filter_map(|it| split_like(it, path, extension))
            .find_map(|(above, end)| (end == path).then(|| above.to_owned()));
        let is_unheard_of = linkers == 0 && folder.is_none();
        let meant = is_unheard_of.then(|| self.file_meant(path, extension)).flatten();
        // Modules are found by their whole path, so one that is a folder, or lies in another, is misspelled.
        let is_misplaced = extension.is_some()
            && is_unheard_of
            && self.census.paths().any(|it| is_near_module(it, path));
        let is_in_absent_library = || {
            let library =
                path.split_once('/').map(|it| it.0).filter(|it| !matches!(*it, "" | "." | ".."));
            library.is_some_and(|it| others(self.census.linkers_into_absent(it), at) >= MANY_FILES)
        };
        let verdict = match meant {
            Some(meant)
                if at.text().contains('.') && !at.text().contains('/') && path.contains('/') =>
            {
                Some(Verdict::Typo(meant.replace('/', ".")))
            }
            Some(meant) => Some(Verdict::Typo(at.text().replace('\\', "/").replace(path, &meant))),
            None if self.is_strict() && !is_hosts || is_misplaced => Some(Verdict::Certain),
            None if linkers >= MANY_FILES || is_in_absent_library() => None,
            None => Some(Verdict::Doubtful(folder.clone())),
        };
        let written = at.text().trim_matches('"').to_owned();
        self.add_gap(Cause::File { written, folder }, at.clone());
        let missing = |verdict| MissingFile { location: at.clone(), message, verdict };
        self.found.missing_files.extend(verdict.map(missing));
    }

    /// The path of a file in the workspace that `path` nearly spells.
    fn file_meant(&self, path: &str, extension: Option<&str>) -> Option<String> {
        let files = self.census.paths_as_long(Path::new(path));
        let mut ends = files.filter_map(|it| Some(split_like(it, path, extension)?.1));
        ends.find(|end| is_slip(path, end) || extension.is_some() && is_letter_apart(path, end))
    }
}

/// How many of the files are not the one at `besides`, up to the number that is proof enough.
fn others<'a>(files: impl Iterator<Item = &'a Path>, besides: &'a Location) -> usize {
    let mut seen = FxHashSet::from_iter([besides.file.path().as_os_str()]);
    files.filter(|it| seen.insert(it.as_os_str())).take(MANY_FILES).count()
}

/// A file's path as a folder and an end that is written as `like` is: with as many folders in it,
/// the same `../` before it, and no extension if that is implied.
fn split_like<'a>(file: &'a Path, like: &str, implied: Option<&str>) -> Option<(&'a Path, String)> {
    let named = like.trim_start_matches(['.', '/']);
    let above = file.ancestors().nth(named.split('/').count())?;
    let end = file.strip_prefix(above).ok()?.to_str()?.replace('\\', "/");
    let end = match implied.filter(|implied| !like.ends_with(implied)) {
        Some(implied) => end.strip_suffix(implied)?.strip_suffix('.')?.replace('-', "_"),
        None => end,
    };
    Some((above, format!("{}{end}", &like[..like.len() - named.len()])))
}

fn is_letter_apart(written: &str, meant: &str) -> bool {
    const SHORTEST: usize = 8;
    written.len() >= SHORTEST
        && written.len() != meant.len()
        && strsim::osa_distance(written, meant) == 1
}

/// Whether the file is in a folder that `module` names, or would be that module but for a folder
/// on its way.
fn is_near_module(file: &Path, module: &str) -> bool {
    let (file, module) = (file.with_extension(""), Path::new(module));
    let mut steps = file.iter();
    let is_on_the_way = module.iter().all(|step| steps.any(|it| it == step));
    file.parent().is_some_and(|it| it.ends_with(module))
        || module.iter().count() > 1 && file.file_name() == module.file_name() && is_on_the_way
}
