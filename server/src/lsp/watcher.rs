//! Watches the folders that the client does not: those outside the workspace, or all if it cannot watch.

use std::path::{Path, PathBuf};
use std::sync::Weak;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::session::Session;

pub struct Watcher {
    session: Weak<Session>,
    /// Locked apart from `system`, whose calls wait for the thread that reports events.
    folders: Mutex<FxHashSet<PathBuf>>,
    system: Mutex<Option<RecommendedWatcher>>,
}

impl Watcher {
    pub fn new(session: Weak<Session>) -> Self {
        Self { session, folders: Mutex::default(), system: Mutex::default() }
    }

    /// Each folder is watched without those below it, since build output would use up the system's watches.
    pub fn watch_folders_of<'a>(&self, files: impl Iterator<Item = &'a Path>) {
        let Some(session) = self.session.upgrade() else { return };
        let covered = if session.features.watches_files() { session.workspace.folders() } else { Vec::new() };
        for folder in files.filter_map(Path::parent).filter(|folder| !covered.iter().any(|it| folder.starts_with(it))) {
            // Without a watch, the folder's files are still read again when the editor saves or closes them.
            _ = self.watch(folder);
        }
    }

    fn watch(&self, folder: &Path) -> notify::Result<()> {
        let mut system = self.system.lock();
        if !self.folders.lock().insert(folder.into()) {
            return Ok(());
        }
        let system = match &mut *system {
            Some(system) => system,
            None => system.insert(notify::recommended_watcher(handler(self.session.clone()))?),
        };
        system.watch(folder, RecursiveMode::NonRecursive)
    }
}

fn handler(session: Weak<Session>) -> impl Fn(notify::Result<Event>) {
    move |event| {
        let (Some(session), Ok(event)) = (session.upgrade(), event) else { return };
        if event.kind.is_remove() {
            // Its watch went with it, and a folder made in its place needs a new one.
            event.paths.iter().for_each(|path| _ = session.watcher.folders.lock().remove(path));
        }
        if !event.kind.is_access() {
            session.changed_on_disk(event.paths);
        }
    }
}
