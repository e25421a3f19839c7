//! One state of an open document and of all that it depends on. What follows from it is computed once, on first use.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use stagelight_model::{Analysis, Settings};
use stagelight_platform::Language;
use stagelight_rules::Diagnostic;
use stagelight_source::SourceFile;
use tower_lsp::lsp_types::Url;

use super::session::Session;
use crate::config;
use crate::failure::{Panicked, guarded};
use crate::workspace::Unit;

pub struct Revision {
    pub uri: Url,
    pub version: i32,
    pub file: Arc<SourceFile>,
    pub language: Option<Language>,
    /// Shared by the revisions of one text, so that a change to some other file does not lose it.
    compiled: Arc<Mutex<Option<Compiled>>>,
    analyzed: OnceLock<Result<Option<Analyzed>, Panicked>>,
    findings: OnceLock<Vec<Diagnostic>>,
}

pub struct Analyzed {
    /// The document. For a header, the analysis has its includer as its root.
    pub file: Arc<SourceFile>,
    pub analysis: Analysis,
    pub unit: Unit,
}

/// What the real compiler found, and in what.
struct Compiled {
    findings: Vec<Diagnostic>,
    files: Vec<Arc<SourceFile>>,
    settings: Arc<Settings>,
}

impl Compiled {
    fn holds_for(&self, analysis: &Analysis) -> bool {
        let files = analysis.files();
        self.settings == analysis.settings && self.files.iter().map(|it| it.text()).eq(files.iter().map(|it| it.text()))
    }
}

impl Revision {
    pub fn new(uri: Url, version: i32, file: Arc<SourceFile>, language: Option<Language>) -> Arc<Self> {
        let (compiled, analyzed, findings) = Default::default();
        Arc::new(Self { uri, version, file, language, compiled, analyzed, findings })
    }

    /// The same text, to be analysed again.
    pub fn renewed(&self) -> Arc<Self> {
        let (uri, file, compiled) = (self.uri.clone(), self.file.clone(), self.compiled.clone());
        Arc::new(Self { uri, file, compiled, analyzed: OnceLock::new(), findings: OnceLock::new(), ..*self })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// `None` for a document that is no shader.
    pub fn analyzed(&self, session: &Session) -> Result<Option<&Analyzed>, &Panicked> {
        let analyze = || {
            let overrides = session.overrides(self.path());
            let unit = session.workspace.unit(&self.file, &overrides, self.language)?;
            let analysis = session.workspace.database().analyze(&unit.root, &unit.settings);
            Some(Analyzed { file: self.file.clone(), analysis, unit })
        };
        let is_shader = !config::is_config(self.path());
        self.analyzed.get_or_init(|| guarded(|| is_shader.then(analyze)?)).as_ref().map(Option::as_ref)
    }

    pub fn if_analyzed(&self) -> Option<&Analyzed> {
        self.analyzed.get()?.as_ref().ok()?.as_ref()
    }

    /// In the document and in the files that it includes.
    pub fn findings(&self, session: &Session) -> Vec<Diagnostic> {
        let own = self.findings.get_or_init(|| match self.analyzed(session) {
            Ok(Some(analyzed)) => guarded(|| analyzed.check()).unwrap_or_else(|panic| vec![panic.finding(&self.file)]),
            Ok(None) => Vec::new(),
            Err(panic) => vec![panic.finding(&self.file)],
        });
        match (&*self.compiled.lock(), self.if_analyzed()) {
            (Some(compiled), Some(analyzed)) if compiled.holds_for(&analyzed.analysis) => {
                crate::compilers::merge(own.clone(), compiled.findings.clone())
            }
            _ => own.clone(),
        }
    }

    pub fn add_compiled(&self, analysis: &Analysis, findings: Vec<Diagnostic>) {
        *self.compiled.lock() =
            Some(Compiled { findings, files: analysis.files(), settings: analysis.settings.clone() });
    }

    pub fn is_checked(&self) -> bool {
        self.findings.get().is_some()
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.if_analyzed().is_some_and(|it| it.analysis.files().iter().any(|file| file.path() == path))
    }

    /// Whether an edit of `path` may change its findings. Until it has been analysed, any may.
    pub fn depends_on(&self, path: &Path) -> bool {
        let Some(Analyzed { analysis, .. }) = self.if_analyzed() else { return true };
        let is_sibling = || stem(path) == stem(analysis.file.path());
        let mut members = analysis.settings.pipelines.iter().flat_map(|pipeline| &pipeline.members);
        // The edit may give a lone header its includer.
        analysis.settings.is_fragment || self.reads(path) || is_sibling() || members.any(|member| member.path == path)
    }
}

impl Analyzed {
    fn check(&self) -> Vec<Diagnostic> {
        let mut findings = stagelight_rules::check(&self.analysis);
        findings.retain(|finding| self.unit.reports(finding.location.file.path()));
        findings
    }
}

/// What `sky.vert` and `sky.frag.glsl` share.
fn stem(path: &Path) -> (Option<&Path>, Option<&std::ffi::OsStr>) {
    (path.parent(), path.file_prefix())
}
