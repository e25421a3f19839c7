//! What to analyse for a file, and with which settings. `check` and `serve` both start here.

mod index;
pub mod links;
mod role;
mod scan;
mod sources;
#[cfg(test)]
mod tests;
mod unit;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use stagelight_model::Database;
use stagelight_source::{Files, ReadError, SourceFile};

use crate::config::{self, Config};
use index::Index;
pub use scan::Scan;
use sources::Sources;
pub use unit::{Unchecked, Unit};

pub struct Workspace {
    sources: Arc<Sources>,
    database: Database,
    /// The unit that each header was last analysed through.
    includers: DashMap<PathBuf, PathBuf>,
}

impl Workspace {
    pub fn new(folders: Vec<PathBuf>) -> Self {
        let sources = Arc::new(Sources::default());
        *sources.folders.write() = folders;
        Self { database: Database::new(sources.clone()), sources, includers: DashMap::new() }
    }

    pub fn database(&self) -> &Database {
        &self.database
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.sources.folders.read().clone()
    }

    pub fn add_folder(&self, folder: PathBuf) {
        self.sources.forget_indexes_within(&folder);
        self.sources.folders.write().push(folder);
    }

    pub fn remove_folder(&self, folder: &Path) {
        self.sources.folders.write().retain(|it| it != folder);
        self.sources.forget_indexes_within(folder);
    }

    pub fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        self.sources.read(path)
    }

    /// Hides the disk's text of the same file.
    pub fn set_buffer(&self, file: &Arc<SourceFile>) {
        self.sources.set_buffer(file);
    }

    pub fn remove_buffer(&self, path: &Path) {
        self.sources.remove_buffer(path);
        self.includers.remove(path);
    }

    pub fn has_buffer(&self, path: &Path) -> bool {
        self.sources.has_buffer(path)
    }

    /// Whether the file has been read under another path too.
    pub fn has_alias(&self, path: &Path) -> bool {
        self.sources.disk.has_alias(path)
    }

    /// Files or folders were written, made or deleted. Each call goes through every known file, so give it all at once.
    pub fn changed_on_disk(&self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.sources.changed_on_disk(&paths.into_iter().map(Into::into).collect::<Vec<_>>());
    }

    /// Whether a change to this file or folder can alter any finding.
    pub fn is_relevant(&self, path: &Path) -> bool {
        let is_hidden = |folder: &PathBuf| {
            path.strip_prefix(folder).is_ok_and(|below| below.iter().any(|it| it.to_string_lossy().starts_with('.')))
        };
        let may_be_folder = path.extension().is_none() && !path.is_file() && !self.folders().iter().any(is_hidden);
        config::is_config(path) || self.sources.is_config_input(path) || self.sources.is_indexed(path) || may_be_folder
    }

    /// The nearest `stagelight.toml` at or above the file's folder.
    pub fn config(&self, file: &Path) -> Option<Arc<Config>> {
        self.sources.config(file)
    }

    /// Whether a file met while walking a folder is one to check.
    pub fn is_shader(&self, path: &Path) -> bool {
        // C#, F#, models and others share these with GLSL.
        const AMBIGUOUS: [&str; 8] = ["cs", "csh", "fs", "gs", "vs", "mesh", "task", "geom"];
        let looks_like_glsl = |file: Arc<SourceFile>| ["#version", "gl_"].iter().any(|it| file.text().contains(it));
        match self.config(path) {
            Some(config) if config.excludes(path) => false,
            Some(config) if config.language_by_glob(path).is_some() => true,
            _ if role::has_extension(path, &AMBIGUOUS) => self.sources.glance(path).is_some_and(looks_like_glsl),
            _ => stagelight_platform::Language::of_path(path).is_some(),
        }
    }

    /// The shaders and headers of every workspace folder, in order.
    pub fn indexed_files(&self) -> Vec<Arc<Path>> {
        let mut files: Vec<_> = self.indexes().iter().flat_map(|index| index.files(&self.sources)).collect();
        files.sort();
        files.dedup();
        files
    }

    /// The files that may include or import `path`, at any depth, in order.
    pub fn dependents(&self, path: &Path) -> Vec<Arc<Path>> {
        let mut indexes = self.indexes();
        indexes.push(self.sources.index(path));
        let found = indexes.iter().flat_map(|index| index.dependents(path, &self.sources));
        let mut dependents: Vec<_> = found.map(|(path, _)| path).collect();
        dependents.sort();
        dependents.dedup();
        dependents
    }

    fn indexes(&self) -> Vec<Arc<Index>> {
        self.folders().iter().map(|folder| self.sources.index(&folder.join(config::FILE_NAME))).collect()
    }
}
