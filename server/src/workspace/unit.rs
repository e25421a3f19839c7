//! Finds the compile unit that a file is analysed in, and its settings.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use enumset::EnumSet;
use stagelight_ide::Compilation;
use stagelight_model::{Analysis, Pipeline, PipelineMember, Settings};
use stagelight_platform::{Host, Language, prose};
use stagelight_rules::Report;
use stagelight_source::SourceFile;

use super::role::{Role, has_extension, has_header_extension, is_never_included};
use super::{Workspace, links, lookalike, variants};
use crate::config::{Config, Mistake, Overrides};

/// The index goes by names alone, so each of its candidates has to be preprocessed to be sure.
const MOST_INCLUDERS_TRIED: usize = 16;
/// How long into a background scan a header still waits for its includer.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Unit {
    /// The file that a compiler would be given: the one asked for, or a header's includer.
    pub root: Arc<SourceFile>,
    pub settings: Arc<Settings>,
    pub variant: Option<String>,
    /// The names of all the root's variants.
    pub variants: Vec<String>,
    /// The file may be part of another, and none was found.
    pub lacks_includer: bool,
    /// The file that was asked for, where the root is its includer.
    header: Option<Arc<SourceFile>>,
}

impl Unit {
    /// The findings that were asked for.
    pub fn check(&self, analysis: &Analysis) -> Report {
        let mut report =
            stagelight_rules::report(analysis, self.header.as_ref().unwrap_or(&self.root));
        let reports = self.reports(analysis);
        report.diagnostics.retain(|finding| reports(finding.location.file.path()));
        report
    }

    /// Tells whether findings in a file were asked for. Those in a header's includer were not.
    pub fn reports<'a>(&'a self, analysis: &'a Analysis) -> impl Fn(&Path) -> bool {
        let reached = OnceCell::new();
        move |path| {
            let Some(header) = &self.header else { return true };
            let reached = || reached.get_or_init(|| analysis.reached_from(header.path()));
            path == header.path()
                || path != self.root.path() && reached().contains(path.as_os_str())
        }
    }
}

#[derive(Debug)]
pub enum Unchecked {
    BadConfiguration(Vec<Mistake>),
    UnknownLanguage(PathBuf),
    CSharp(PathBuf),
    /// A `.h` or its like that no shader includes. It may well be C.
    LoneHeader,
    UnknownVariant {
        name: String,
        known: Vec<String>,
    },
}

impl std::error::Error for Unchecked {}

impl fmt::Display for Unchecked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadConfiguration(mistakes) => formatter
                .write_str(&mistakes.iter().map(Mistake::to_string).collect::<Vec<_>>().join("\n")),
            Self::UnknownLanguage(path) => {
                write!(
                    formatter,
                    "cannot tell the language of `{}`; name it with --language",
                    path.display()
                )
            }
            Self::CSharp(path) => write!(formatter, "`{}` is C#, not a shader", path.display()),
            Self::LoneHeader => {
                formatter.write_str("no shader includes it; to check it alone, give --language")
            }
            Self::UnknownVariant { name, known } if known.is_empty() => {
                write!(formatter, "unknown variant `{name}`; no stagelight.toml defines any")
            }
            Self::UnknownVariant { name, known } => {
                write!(formatter, "unknown variant `{name}`; expected {}", prose::one_of(known))
            }
        }
    }
}

impl Workspace {
    /// One unit for each variant, or for the one that `overrides` names. A Slang file that may be a
    /// module is taken for one, since [`Self::includer_of_module`] has to read the whole workspace.
    pub fn units(
        &self,
        file: &Arc<SourceFile>,
        overrides: &Overrides,
    ) -> Result<Vec<Unit>, Unchecked> {
        let config = self.config(file.path()).unwrap_or_default();
        if !config.mistakes.is_empty() {
            return Err(Unchecked::BadConfiguration(config.mistakes.clone()));
        }
        let named = config.resolve(file.path(), overrides).language;
        if named.is_none() && lookalike::is_csharp(file.path(), file.text()) {
            return Err(Unchecked::CSharp(file.path().into()));
        }
        let first =
            self.unit_or_module(file, overrides, None).ok_or_else(
                || match has_header_extension(file.path()) {
                    true => Unchecked::LoneHeader,
                    false => Unchecked::UnknownLanguage(file.path().into()),
                },
            )?;
        let others = match &overrides.variant {
            Some(name) => variants::ensure_known(name, &first, &config).map(|()| Vec::new())?,
            None => self.variants_to_check(file, &first, &config),
        };
        let of_variant = |name| {
            self.unit_or_module(file, &Overrides { variant: Some(name), ..overrides.clone() }, None)
        };
        Ok([first].into_iter().chain(others.into_iter().filter_map(of_variant)).collect())
    }

    /// The unit of the variant that `overrides` names, or else of the first, whatever mistakes the
    /// configuration has. `editor_language` outranks only the file's extension.
    pub fn unit(
        &self,
        file: &Arc<SourceFile>,
        overrides: &Overrides,
        editor_language: Option<Language>,
    ) -> Option<Unit> {
        let unit = self.unit_or_module(file, overrides, editor_language)?;
        self.includer_of_module(&unit, overrides).or(Some(unit))
    }

    /// The file as a compiler would be given it, once for each of its variants. Targets that are
    /// chosen over the configured ones count besides those, since the project is still built for
    /// them.
    pub fn compilations(
        &self,
        file: &Arc<SourceFile>,
        overrides: &Overrides,
        editor_language: Option<Language>,
    ) -> Vec<Compilation> {
        let own = self.config(file.path()).unwrap_or_default().for_file(file.path());
        let mut variants: Vec<_> = own.variants.into_iter().map(|(name, _)| Some(name)).collect();
        variants.resize(variants.len().max(1), None);
        let mut compilations = Vec::new();
        for variant in variants {
            let with_targets = |targets| {
                let overrides =
                    Overrides { variant: variant.clone(), targets, ..overrides.clone() };
                let Unit { root, settings, .. } =
                    self.unit_alone(file, &overrides, editor_language)?;
                Some(Compilation { root, settings })
            };
            compilations.extend(with_targets(overrides.targets));
            let configured =
                (!overrides.targets.is_empty()).then(|| with_targets(EnumSet::empty())).flatten();
            compilations.extend(
                configured.filter(|it| !it.settings.chosen_targets().is_subset(overrides.targets)),
            );
        }
        compilations
    }

    /// For a Slang file that looks like a module, but that another file includes as text.
    pub fn includer_of_module(&self, unit: &Unit, overrides: &Overrides) -> Option<Unit> {
        if !unit.lacks_includer || unit.settings.is_fragment || unit.header.is_some() {
            return None;
        }
        let variant = overrides.variant.clone().or_else(|| unit.variant.clone());
        // It nearly always is a module, so it waits for nothing.
        self.unit_of_includer(
            &unit.root,
            &Overrides { variant, ..overrides.clone() },
            Duration::ZERO,
        )
    }

    /// Gives a scan that has yet to end a moment, and says whether it then knows a file that may
    /// include `path`.
    pub fn scan_finds_includer(&self, path: &Path) -> bool {
        self.sources.index(path).schedule.is_busy_after(Duration::ZERO)
            && !self.likely_includers(path, PATIENCE).is_empty()
    }

    fn unit_or_module(
        &self,
        file: &Arc<SourceFile>,
        overrides: &Overrides,
        editor_language: Option<Language>,
    ) -> Option<Unit> {
        match self.unit_alone(file, overrides, editor_language) {
            Some(unit) if !unit.settings.is_fragment => Some(unit),
            alone => self.unit_of_includer(file, overrides, PATIENCE).or(alone),
        }
    }

    fn unit_of_includer(
        &self,
        header: &Arc<SourceFile>,
        overrides: &Overrides,
        patience: Duration,
    ) -> Option<Unit> {
        let path = header.path();
        let through = |includer: &Path| {
            let unit = self.unit_alone(&self.read(includer).ok()?, overrides, None)?;
            let analysis = self.database.analyze(&unit.root, &unit.settings);
            (includer != path && analysis.reads(path)).then_some(unit)
        };
        let includers = self.sources.includers();
        let last = includers.get(path).map(|entry| entry.clone());
        let unit = last.and_then(|last| through(&last)).or_else(|| {
            self.likely_includers(path, patience)
                .iter()
                .take(MOST_INCLUDERS_TRIED)
                .find_map(|it| through(it))
        })?;
        if !unit.settings.is_fragment {
            includers.insert(path.into(), unit.root.path().into());
        }
        Some(Unit { header: Some(header.clone()), ..unit })
    }

    /// Open files come first, since their author is looking at them, and then the nearest.
    fn likely_includers(&self, header: &Path, patience: Duration) -> Vec<Arc<Path>> {
        if !patience.is_zero() {
            self.start_scans();
        }
        let index = self.sources.index(header);
        if index.schedule.is_busy_after(patience) {
            return Vec::new();
        }
        let mut found = index.includers(header, &self.sources);
        found.sort_by_cached_key(|(path, role)| {
            let shared = path.iter().zip(header).take_while(|(own, other)| own == other).count();
            (*role, !is_never_included(path), !self.has_buffer(path), Reverse(shared), path.clone())
        });
        found.into_iter().map(|(path, _)| path).collect()
    }

    fn unit_alone(
        &self,
        root: &Arc<SourceFile>,
        overrides: &Overrides,
        editor_language: Option<Language>,
    ) -> Option<Unit> {
        let config = self.config(root.path()).unwrap_or_default();
        let layers = self.over_host(root, config.resolve(root.path(), overrides));
        let mut variant = layers.variant.clone();
        let mut variants: Vec<_> = layers.variants.iter().map(|(name, _)| name.clone()).collect();
        let language = lookalike::usual_language(root.path(), root.text(), editor_language);
        let mut settings = layers.into_settings(language)?;
        settings.pipelines = self.pipelines(&config, root.path(), overrides);
        if variants.is_empty() {
            (variant, variants) = self.choose_keyword(root, &mut settings, overrides);
        }
        let is_hosts_header = |host: &Host| has_extension(root.path(), &host.header_extensions);
        let role = match Role::of(root.path(), root.text(), Some(settings.language)) {
            _ if settings.preprocessor.host.is_some_and(is_hosts_header) => Role::Header,
            Role::Unmarked if settings.stage.is_some() || settings.entry.is_some() => Role::Unit,
            role => role,
        };
        settings.is_fragment = role == Role::Header
            || role == Role::Unmarked && !settings.dialect().modules.has_modules;
        let (root, settings, lacks_includer) =
            (root.clone(), Arc::new(settings), role != Role::Unit);
        Some(Unit { root, settings, variant, variants, lacks_includer, header: None })
    }

    pub fn host_of(&self, file: &SourceFile) -> Option<&'static Host> {
        let own = self.config(file.path()).unwrap_or_default().for_file(file.path());
        self.over_host(file, own).host.flatten()
    }

    /// Lays the user's settings over those of the host, chosen or recognised.
    fn over_host(&self, file: &SourceFile, layers: Overrides) -> Overrides {
        let markers = self.sources.markers();
        let recognize = || {
            let host =
                markers.recognize(file.path(), file.text()).or_else(|| self.host_of_includes(file));
            host.filter(|host| layers.language.is_none_or(|named| named == host.language))
        };
        let refine = |chosen| markers.refine(chosen, file.path(), file.text());
        match layers.host.map_or_else(recognize, |chosen| chosen.map(refine)) {
            Some(host) => Overrides {
                host: Some(Some(host)),
                ..markers.layer(host, file, &*self.sources).under(&layers)
            },
            None => layers,
        }
    }

    /// An effect may be no more than some `#define`s and an `#include`.
    fn host_of_includes(&self, file: &SourceFile) -> Option<&'static Host> {
        const MOST_INCLUDES_READ: usize = 4;
        if !has_extension(file.path(), &["fx", "fxh"]) {
            return None;
        }
        // A header in a folder of its own may name the others as the effects above it do.
        let read = |link: links::Link| {
            file.path().ancestors().take(2).find_map(|from| self.read(&link.beside(from)).ok())
        };
        let headers = links::links(file.text()).filter_map(read);
        headers
            .take(MOST_INCLUDES_READ)
            .find_map(|header| self.sources.markers().recognize(file.path(), header.text()))
    }

    fn pipelines(&self, config: &Config, path: &Path, overrides: &Overrides) -> Vec<Pipeline> {
        // These three describe the file that was asked for, not the rest of its pipeline.
        let shared = Overrides { language: None, stage: None, entry: None, ..overrides.clone() };
        let member = |(own, entry): &(PathBuf, Option<String>)| {
            let layers = config.resolve(own, if own == path { overrides } else { &shared });
            let file = self.read(own).unwrap_or_else(|_| SourceFile::new(own, ""));
            let language = lookalike::usual_language(own, file.text(), None);
            let settings = Arc::new(self.over_host(&file, layers).into_settings(language)?);
            Some(PipelineMember { path: own.clone(), entry: entry.clone(), settings })
        };
        let joined = config
            .pipelines
            .iter()
            .filter(|pipeline| pipeline.shaders.iter().any(|(own, _)| own == path));
        joined
            .map(|it| Pipeline {
                name: it.name.clone(),
                members: it.shaders.iter().filter_map(member).collect(),
            })
            .collect()
    }
}
