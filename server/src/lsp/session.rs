//! The server's state: the open documents, and what each event makes outdated. Nothing here analyses or waits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_platform::Language;
use stagelight_source::{Document, SourceFile};
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::ShowMessage;
use tower_lsp::lsp_types::*;

use super::capabilities::ClientFeatures;
use super::checker::Queue;
use super::findings::Findings;
use super::preferences::{EditorSettings, Preferences};
use super::revision::Revision;
use super::transport::Output;
use super::watcher::Watcher;
use super::{background, convert};
use crate::config::{self, Overrides};
use crate::workspace::Workspace;

pub struct Session {
    pub workspace: Workspace,
    pub features: ClientFeatures,
    pub findings: Findings,
    pub queue: Queue,
    pub watcher: Watcher,
    pub output: Output,
    pub client: Client,
    pub runtime: Handle,
    preferences: RwLock<Preferences>,
    documents: Mutex<FxHashMap<PathBuf, OpenDocument>>,
    last_warning: Mutex<String>,
}

struct OpenDocument {
    text: Document,
    revision: Arc<Revision>,
}

impl Session {
    pub fn new(folders: Vec<PathBuf>, features: ClientFeatures, client: Client, output: Output) -> Arc<Self> {
        Arc::new_cyclic(|session| Self {
            workspace: Workspace::new(folders),
            features,
            findings: Findings::default(),
            queue: Queue::default(),
            watcher: Watcher::new(session.clone()),
            output,
            client,
            runtime: Handle::current(),
            preferences: RwLock::default(),
            documents: Mutex::default(),
            last_warning: Mutex::default(),
        })
    }

    pub fn revision(&self, path: &Path) -> Option<Arc<Revision>> {
        self.documents.lock().get(path).map(|document| document.revision.clone())
    }

    pub fn revision_of(&self, uri: &Url) -> Option<Arc<Revision>> {
        match convert::file_path(uri) {
            Some(path) => self.revision(&path),
            None => self.revisions().into_iter().find(|revision| revision.uri == *uri),
        }
    }

    pub fn revisions(&self) -> Vec<Arc<Revision>> {
        self.documents.lock().values().map(|document| document.revision.clone()).collect()
    }

    pub fn is_current(&self, revision: &Arc<Revision>) -> bool {
        self.revision(revision.path()).is_some_and(|current| Arc::ptr_eq(&current, revision))
    }

    pub fn open(self: &Arc<Self>, item: TextDocumentItem) {
        let path = convert::file_path(&item.uri).unwrap_or_else(|| self.stand_in_path(&item.uri));
        // Keeping the disk's copy keeps everything that was computed from it.
        let known = self.workspace.read(&path).ok().filter(|known| known.path() == path && known.text() == item.text);
        let differs = known.is_none() || self.workspace.has_alias(&path);
        let text = Document::new(&path, &item.text);
        let file = known.unwrap_or_else(|| SourceFile::new(&path, item.text));
        self.workspace.set_buffer(&file);
        let scan = self.workspace.plan_scan_around(&file);
        let revision = Revision::new(item.uri, item.version, file, language_of(&item.language_id));
        self.documents.lock().insert(path.clone(), OpenDocument { text, revision });
        self.queue.push_edited(&path);
        if let Some(scan) = scan {
            background::index(self.clone(), scan);
        }
        if differs {
            self.renew(|other| other.path() != path);
        }
    }

    pub fn change(&self, params: DidChangeTextDocumentParams) {
        let Some(old) = self.revision_of(&params.text_document.uri) else { return };
        let path = old.path();
        {
            let mut documents = self.documents.lock();
            let Some(document) = documents.get_mut(path) else { return };
            for change in params.content_changes {
                let range = change.range.map(|it| convert::from_position(it.start)..convert::from_position(it.end));
                document.text.edit(range, &change.text, self.features.encoding);
            }
            let file = document.text.snapshot();
            self.workspace.set_buffer(&file);
            document.revision = Revision::new(old.uri.clone(), params.text_document.version, file, old.language);
        }
        self.queue.push_edited(path);
        self.renew(|other| other.path() != path && (config::is_config(path) || other.depends_on(path)));
    }

    pub fn close(&self, uri: &Url) {
        let Some(closed) = self.revision_of(uri) else { return };
        let path = closed.path();
        self.documents.lock().remove(path);
        self.workspace.remove_buffer(path);
        self.workspace.changed_on_disk([path]);
        self.release(closed.if_analyzed().map_or(path, |it| it.unit.root.path()));
        self.queue.push_edited(path);
        self.renew(|other| config::is_config(path) || other.depends_on(path));
    }

    /// Drops what is cached for a unit, unless an open document needs it.
    pub fn release(&self, root: &Path) {
        let needs = |it: &Arc<Revision>| it.path() == root || it.reads(root);
        if !self.revisions().iter().any(needs) {
            self.workspace.database().forget(root);
        }
    }

    pub fn changed_on_disk(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let revisions = self.revisions();
        let files: Vec<_> =
            revisions.iter().filter_map(|it| it.if_analyzed()).flat_map(|it| it.analysis.files()).collect();
        let read: FxHashSet<_> = files.iter().map(|file| file.path()).collect();
        let is_relevant = |path: &PathBuf| read.contains(&**path) || self.workspace.is_relevant(path);
        let relevant: Vec<_> = paths.into_iter().filter(is_relevant).collect();
        if relevant.is_empty() {
            return;
        }
        self.workspace.changed_on_disk(&relevant);
        relevant.iter().filter(|path| config::is_config(path)).for_each(|path| self.queue.push(path));
        // A file that comes or goes can change what any include resolves to.
        if relevant.iter().any(|path| !self.workspace.has_buffer(path)) {
            self.renew(|_| true);
        }
    }

    /// Has the open documents that `is_outdated` picks analysed again.
    pub fn renew(&self, is_outdated: impl Fn(&Revision) -> bool) {
        for (path, document) in self.documents.lock().iter_mut().filter(|(_, it)| is_outdated(&it.revision)) {
            document.revision = document.revision.renewed();
            self.queue.push(path);
        }
    }

    pub fn overrides(&self, file: &Path) -> Overrides {
        let folder = self.workspace.folders().into_iter().filter(|folder| file.starts_with(folder)).max();
        self.preferences.read().overrides(folder.as_deref().or(file.parent()).unwrap_or(file))
    }

    pub fn settings(&self) -> EditorSettings {
        self.preferences.read().settings.clone()
    }

    pub fn apply_settings(&self, value: serde_json::Value) {
        if value.is_null() {
            return;
        }
        match EditorSettings::read(value) {
            Ok(settings) => self.prefer(|preferences| preferences.settings = settings),
            Err(error) => self.warn(format!("The editor's settings for Stagelight are ignored: {error}")),
        }
    }

    pub fn prefer(&self, change: impl FnOnce(&mut Preferences)) {
        let before = self.preferences.read().clone();
        change(&mut self.preferences.write());
        if *self.preferences.read() != before {
            self.renew(|_| true);
        }
    }

    /// Tells the user, unless it is what they were told last.
    pub fn warn(&self, message: String) {
        if std::mem::replace(&mut *self.last_warning.lock(), message.clone()) != message {
            self.output.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
        }
    }

    /// A buffer with no file is placed in the first workspace folder, for that folder's settings and includes.
    fn stand_in_path(&self, uri: &Url) -> PathBuf {
        let folder = self.workspace.folders().into_iter().next().or_else(|| std::env::current_dir().ok());
        folder.unwrap_or_default().join(convert::stand_in_name(uri))
    }
}

fn language_of(language_id: &str) -> Option<Language> {
    language_id.trim_start_matches("shader").parse().ok()
}
