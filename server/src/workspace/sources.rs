//! The text of every file, from a buffer or the disk, with the configurations and indexes that are read from it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use dashmap::{DashMap, DashSet};
use parking_lot::RwLock;
use stagelight_platform::Language;
use stagelight_source::{Files, ReadError, SourceFile};

use super::index::Index;
use super::links::links;
use super::role::{Role, has_header_extension};
use crate::config::{self, Config};
use crate::disk::Disk;
use crate::text::differing_lines;

/// The folder of a file that is in no project may be a home folder, or a whole disk.
const DEPTH_WITHOUT_PROJECT: usize = 3;

/// What walking up from each folder finds.
type Configs = DashMap<PathBuf, Option<Arc<Config>>>;

#[derive(Default)]
pub struct Sources {
    pub folders: RwLock<Vec<PathBuf>>,
    pub disk: Disk,
    buffers: DashMap<PathBuf, Arc<SourceFile>>,
    /// The path of the buffer that stands for each real path.
    buffer_paths: DashMap<Arc<Path>, PathBuf>,
    /// Finding a role reads the whole text, so it is kept across the edits that cannot change it.
    roles: DashMap<PathBuf, KnownRole>,
    /// Replaced whole, so that a thread still reading outdated text stores its result where nobody looks.
    configs: RwLock<Arc<Configs>>,
    /// The other files that any configuration has been read from.
    config_inputs: DashSet<PathBuf>,
    indexes: DashMap<PathBuf, Arc<Index>>,
}

struct KnownRole {
    file: Weak<SourceFile>,
    language: Option<Language>,
    role: Role,
}

impl KnownRole {
    fn is_of(&self, file: &Arc<SourceFile>) -> bool {
        self.file.as_ptr() == Arc::as_ptr(file)
    }
}

impl Sources {
    pub fn set_buffer(&self, file: &Arc<SourceFile>) {
        let path = file.path();
        let old = self.buffers.insert(path.into(), file.clone());
        self.buffer_paths.insert(self.disk.real_path(path), path.into());
        match old.filter(|old| !config::is_config(path) && keeps_role_and_links(old, file)) {
            Some(old) => {
                if let Some(mut known) = self.roles.get_mut(path).filter(|known| known.is_of(&old)) {
                    known.file = Arc::downgrade(file);
                }
            }
            None => self.edited(path),
        }
    }

    pub fn remove_buffer(&self, path: &Path) {
        self.buffers.remove(path);
        self.edited(path);
    }

    pub fn has_buffer(&self, path: &Path) -> bool {
        self.buffers.contains_key(path)
    }

    pub fn changed_on_disk(&self, paths: &[PathBuf]) {
        self.disk.forget(paths);
        // Besides its own text, a configuration holds that the files it names exist, and decides what is indexed.
        *self.configs.write() = Arc::default();
        if paths.iter().any(|path| config::is_config(path)) {
            self.indexes.clear();
        }
        for index in self.all_indexes() {
            paths.iter().filter(|path| path.starts_with(index.root())).for_each(|path| index.changed_on_disk(path));
        }
    }

    /// Reads a file without keeping its text.
    pub fn glance(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.buffer(path).or_else(|| crate::disk::read(path).ok())
    }

    pub fn config(&self, file: &Path) -> Option<Arc<Config>> {
        let (folder, configs) = (file.parent()?, self.configs.read().clone());
        if let Some(known) = configs.get(folder).map(|entry| entry.clone()) {
            return known;
        }
        let own = Config::read(&folder.join(config::FILE_NAME), self);
        own.iter().flat_map(|config| &config.inputs).for_each(|input| _ = self.config_inputs.insert(input.clone()));
        let found = own.map(Arc::new).or_else(|| self.config(folder));
        configs.insert(folder.into(), found.clone());
        found
    }

    pub fn is_config_input(&self, path: &Path) -> bool {
        self.config_inputs.contains(path)
    }

    pub fn language(&self, path: &Path) -> Option<Language> {
        self.config(path).and_then(|config| config.language_by_glob(path)).or_else(|| Language::of_path(path))
    }

    pub fn role(&self, file: &Arc<SourceFile>, language: Option<Language>) -> Role {
        if let Some(known) = self.roles.get(file.path()).filter(|it| it.is_of(file) && it.language == language) {
            return known.role;
        }
        let role = Role::of(file.path(), file.text(), language);
        self.roles.insert(file.path().into(), KnownRole { file: Arc::downgrade(file), language, role });
        role
    }

    pub fn is_indexed(&self, path: &Path) -> bool {
        (has_header_extension(path) || self.language(path).is_some())
            && !self.config(path).is_some_and(|config| config.excludes(path))
    }

    /// The index of the project that `file` is in: the outer of its workspace folder and its configuration's folder,
    /// or else its repository, or else its own folder.
    pub fn index(&self, file: &Path) -> Arc<Index> {
        let configured = self.config(file).map(|config| config.folder().to_path_buf());
        let opened = self.folders.read().iter().filter(|folder| file.starts_with(folder)).min().cloned();
        let repository = || Some(file.ancestors().skip(1).find(|folder| folder.join(".git").exists())?.to_path_buf());
        let (root, depth) = match configured.into_iter().chain(opened).min().or_else(repository) {
            Some(project) => (project, None),
            None => (file.parent().unwrap_or(file).into(), Some(DEPTH_WITHOUT_PROJECT)),
        };
        self.indexes.entry(root.clone()).or_insert_with(|| Arc::new(Index::new(root, depth))).clone()
    }

    pub fn forget_indexes_within(&self, folder: &Path) {
        self.indexes.retain(|root, _| !root.starts_with(folder));
    }

    /// Holds no lock while it is walked.
    pub fn all_indexes(&self) -> impl Iterator<Item = Arc<Index>> {
        self.indexes.iter().map(|index| index.clone()).collect::<Vec<_>>().into_iter()
    }

    fn edited(&self, path: &Path) {
        self.all_indexes().filter(|index| path.starts_with(index.root())).for_each(|index| index.edited(path));
        if config::is_config(path) {
            *self.configs.write() = Arc::default();
        }
    }

    fn buffer(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.buffers.get(path).map(|file| file.clone())
    }

    /// An include may reach an open file through a link, or in another letter case.
    fn buffer_by_another_path(&self, path: &Path) -> Option<Arc<SourceFile>> {
        if self.buffer_paths.is_empty() {
            return None;
        }
        let own_path = self.buffer_paths.get(&self.disk.real_path(path))?.clone();
        self.buffer(&own_path)
    }
}

/// Reads only the lines that differ.
fn keeps_role_and_links(old: &SourceFile, new: &SourceFile) -> bool {
    let (removed, added) = differing_lines(old.text(), new.difference_from(old));
    [&old.text()[removed], &new.text()[added]]
        .into_iter()
        .all(|lines| !Role::may_depend_on(lines) && links(lines).next().is_none())
}

impl Files for Sources {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        if let Some(buffer) = self.buffer(path) {
            return Ok(buffer);
        }
        let file = self.disk.read(path)?;
        Ok(self.buffer_by_another_path(path).unwrap_or(file))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.disk.list(folder)
    }

    fn find_unique(&self, suffix: &Path, from: &Path) -> Option<PathBuf> {
        if let Some(found) = self.disk.find_above_link(suffix, from) {
            return Some(found);
        }
        // A project that names its include folders has said where its files are.
        if self.config(from).is_some_and(|config| !config.for_file(from).include.is_empty()) {
            return None;
        }
        self.index(from).find_unique(suffix, from, self)
    }
}
