//! The text of every file, from a buffer or the disk, with the configurations and indexes that are read from it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use parking_lot::RwLock;
use stagelight_platform::Language;
use stagelight_source::{Files, ReadError, SourceFile};

use super::index::Index;
use super::links;
use crate::config::{self, Config};
use crate::disk::Disk;

/// What walking up from each folder finds.
type Configs = DashMap<PathBuf, Option<Arc<Config>>>;

#[derive(Default)]
pub struct Sources {
    pub folders: RwLock<Vec<PathBuf>>,
    disk: Disk,
    buffers: DashMap<PathBuf, Arc<SourceFile>>,
    /// Replaced whole, so that a thread still reading outdated text stores its result where nobody looks.
    configs: RwLock<Arc<Configs>>,
    indexes: DashMap<PathBuf, Arc<Index>>,
}

impl Sources {
    pub fn set_buffer(&self, path: &Path, file: Option<Arc<SourceFile>>) {
        match file {
            Some(file) => drop(self.buffers.insert(identity(path).into(), file)),
            None => drop(self.buffers.remove(&*identity(path))),
        }
        self.indexes_of(path).for_each(|index| index.edited(path));
        if config::is_config(path) {
            *self.configs.write() = Arc::default();
        }
    }

    pub fn has_buffer(&self, path: &Path) -> bool {
        self.buffers.contains_key(&*identity(path))
    }

    pub fn changed_on_disk(&self, path: &Path) {
        self.disk.forget(path);
        // Besides its own text, a configuration holds that the files it names exist, and decides what is indexed.
        *self.configs.write() = Arc::default();
        if config::is_config(path) {
            self.indexes.clear();
        }
        self.indexes_of(path).for_each(|index| index.changed_on_disk(path));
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
        let found = Config::read(&folder.join(config::FILE_NAME), self).map(Arc::new).or_else(|| self.config(folder));
        configs.insert(folder.into(), found.clone());
        found
    }

    pub fn is_config_input(&self, path: &Path) -> bool {
        self.configs
            .read()
            .iter()
            .any(|entry| entry.iter().any(|config| config.inputs.iter().any(|input| input == path)))
    }

    pub fn language(&self, path: &Path) -> Option<Language> {
        self.config(path).and_then(|config| config.language_by_glob(path)).or_else(|| Language::of_path(path))
    }

    pub fn is_indexed(&self, path: &Path) -> bool {
        (links::has_header_extension(path) || self.language(path).is_some())
            && !self.config(path).is_some_and(|config| config.excludes(path))
    }

    /// The index of the project that `file` is in: the outer of its workspace folder and its configuration's folder,
    /// or else its repository, or else its own folder.
    pub fn index(&self, file: &Path) -> Arc<Index> {
        let configured = self.config(file).map(|config| config.folder().to_path_buf());
        let opened = self.folders.read().iter().filter(|folder| file.starts_with(folder)).min().cloned();
        let root = configured.into_iter().chain(opened).min().unwrap_or_else(|| {
            let repository = file.ancestors().skip(1).find(|folder| folder.join(".git").exists());
            repository.or(file.parent()).unwrap_or(file).into()
        });
        self.indexes.entry(root.clone()).or_insert_with(|| Arc::new(Index::new(root))).clone()
    }

    pub fn forget_indexes_within(&self, folder: &Path) {
        self.indexes.retain(|root, _| !root.starts_with(folder));
    }

    fn indexes_of(&self, path: &Path) -> impl Iterator<Item = Arc<Index>> {
        let holding = self.indexes.iter().filter(|index| path.starts_with(index.root()));
        holding.map(|index| index.clone()).collect::<Vec<_>>().into_iter()
    }

    fn buffer(&self, path: &Path) -> Option<Arc<SourceFile>> {
        self.buffers.get(&*identity(path)).map(|file| file.clone())
    }
}

/// Equal for two paths of one file. Where the disk ignores letter case, an include may spell an open file otherwise.
pub fn identity(path: &Path) -> Cow<'_, Path> {
    if cfg!(any(windows, target_os = "macos")) {
        Cow::Owned(path.as_os_str().to_ascii_lowercase().into())
    } else {
        path.into()
    }
}

impl Files for Sources {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        self.buffer(path).map_or_else(|| self.disk.read(path), Ok)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.disk.list(folder)
    }

    /// A project that names its include folders has said where its files are.
    fn find_unique(&self, suffix: &Path, from: &Path) -> Option<PathBuf> {
        if self.config(from).is_some_and(|config| !config.for_file(from).include.is_empty()) {
            return None;
        }
        self.index(from).find_unique(suffix, from, self)
    }
}
