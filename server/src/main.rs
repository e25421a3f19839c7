//! The `stagelight` program: the command line, and the language server behind `stagelight serve`.

mod cli;
mod compilers;
mod disk;
// These two know only flags. `config.rs` and `workspace.rs` replace them whole.
mod config {
    pub use crate::workspace::Overrides;
}
mod workspace {
    use std::path::{Path, PathBuf};
    use std::sync::Arc;

    use anyhow::{Context, Result};
    use stagelight_model::{Database, Settings};
    use stagelight_platform::{Language, Stage, Target};
    use stagelight_source::{Files, ReadError, SourceFile};

    #[derive(Default)]
    pub struct Overrides {
        pub language: Option<Language>,
        pub stage: Option<Stage>,
        pub entry: Option<String>,
        pub targets: enumset::EnumSet<Target>,
        pub include: Vec<PathBuf>,
        pub defines: Vec<(String, String)>,
        pub enable_16bit_types: Option<bool>,
        pub hlsl_version: Option<u16>,
        pub variant: Option<String>,
    }

    pub struct Unit {
        pub root: Arc<SourceFile>,
        pub settings: Arc<Settings>,
        pub variant: Option<String>,
    }

    impl Unit {
        pub fn reports(&self, _: &Path) -> bool {
            true
        }
    }

    #[derive(Default)]
    struct Sources(dashmap::DashMap<PathBuf, Arc<SourceFile>>, crate::disk::Disk);

    impl Files for Sources {
        fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
            self.0.get(path).map_or_else(|| self.1.read(path), |file| Ok(file.clone()))
        }

        fn list(&self, folder: &Path) -> Vec<String> {
            self.1.list(folder)
        }
    }

    pub struct Workspace(Arc<Sources>, Database);

    impl Workspace {
        pub fn new(_: Vec<PathBuf>) -> Self {
            let sources = Arc::new(Sources::default());
            Self(sources.clone(), Database::new(sources))
        }

        pub fn database(&self) -> &Database {
            &self.1
        }

        pub fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
            self.0.read(path)
        }

        pub fn set_buffer(&self, file: &Arc<SourceFile>) {
            self.0.0.insert(file.path().into(), file.clone());
        }

        pub fn remove_buffer(&self, path: &Path) {
            self.0.0.remove(path);
        }

        pub fn changed_on_disk(&self, path: &Path) {
            self.0.1.forget(path);
        }

        pub fn is_shader(&self, path: &Path) -> bool {
            Language::of_path(path).is_some()
        }

        pub fn is_relevant(&self, path: &Path) -> bool {
            self.is_shader(path)
        }

        pub fn units(&self, file: &Arc<SourceFile>, flags: &Overrides) -> Result<Vec<Unit>> {
            let language =
                flags.language.or(Language::of_path(file.path())).context("name the language with --language")?;
            let mut settings = Settings::new(language);
            (settings.targets, settings.stage, settings.entry) = (flags.targets, flags.stage, flags.entry.clone());
            settings.preprocessor.include_folders = flags.include.clone();
            settings.preprocessor.defines = flags.defines.clone();
            settings.preprocessor.enable_16bit_types = flags.enable_16bit_types == Some(true);
            settings.preprocessor.hlsl_version = flags.hlsl_version;
            Ok(vec![Unit { root: file.clone(), settings: Arc::new(settings), variant: flags.variant.clone() }])
        }
    }
}

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::main()
}
