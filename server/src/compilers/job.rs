//! What every compiler needs to know about a file.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use stagelight_model::{Analysis, ImportTarget, Program};
use stagelight_platform::Stage;
use stagelight_source::{Include, SourceFile};
use tempfile::TempDir;

pub struct Job<'a> {
    pub analysis: &'a Analysis,
    /// Those whose stage is certain.
    pub entry_points: Vec<(String, Stage)>,
    scratch: TempDir,
    /// A file that includes the forced includes and then the shader.
    wrapper: Option<PathBuf>,
}

impl<'a> Job<'a> {
    pub fn new(analysis: &'a Analysis) -> Result<Self> {
        let is_virtual = |written: &&str| {
            analysis
                .settings
                .preprocessor
                .virtual_roots
                .iter()
                .any(|(prefix, _)| Path::new(written).starts_with(prefix))
        };
        if let Some(written) = includes(analysis).map(|include| include.location.text()).find(is_virtual) {
            bail!(
                "`{}` was not compiled, since no compiler knows the virtual path `{written}`",
                analysis.file.path().display()
            );
        }
        let certain = analysis.program().entry_points().iter().filter(|entry| !entry.is_guessed);
        let entry_points = certain.map(|entry| (entry.name.to_string(), entry.stage)).collect();
        let mut job = Self { analysis, entry_points, scratch: tempfile::tempdir()?, wrapper: None };
        let forced = job.forced_includes();
        if !forced.is_empty() {
            let wrapper = job.folder().join("forced");
            std::fs::write(&wrapper, forced + &include_line(analysis.file.path()))?;
            job.wrapper = Some(wrapper);
        }
        Ok(job)
    }

    /// Where the compiler runs, so that nothing of the workspace is loaded by a relative path.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn output(&self) -> PathBuf {
        self.folder().join("output")
    }

    /// The shader, after its forced includes.
    pub fn input(&self) -> OsString {
        self.wrapper.as_deref().unwrap_or(self.analysis.file.path()).into()
    }

    /// As `#include` lines.
    pub fn forced_includes(&self) -> String {
        self.analysis.settings.preprocessor.forced_includes.iter().map(|path| include_line(path)).collect()
    }

    /// `-D` and `-I`, which all three compilers spell alike. The folders cover what was found without configuration.
    pub fn preprocessor_arguments(&self) -> Vec<OsString> {
        let options = &self.analysis.settings.preprocessor;
        let mut folders: Vec<_> = options.include_folders.iter().map(PathBuf::as_path).collect();
        let included = includes(self.analysis).filter_map(|it| Some((it.location.text().into(), it.file.as_deref()?)));
        for folder in
            included.chain(imports(self.analysis.program())).filter_map(|(written, file)| folder_of(file, &written))
        {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        let defines = options.defines.iter().map(|(name, value)| format!("-D{name}={value}").into());
        defines
            .chain(folders.iter().map(|folder| [OsStr::new("-I"), folder.as_os_str()].into_iter().collect()))
            .collect()
    }
}

fn include_line(path: &Path) -> String {
    format!("#include \"{}\"\n", path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/"))
}

fn includes(analysis: &Analysis) -> impl Iterator<Item = &Include> {
    analysis.programs.iter().flat_map(|program| &program.unit.pieces).flat_map(|piece| &piece.includes)
}

fn imports(program: &Program) -> impl Iterator<Item = (String, &SourceFile)> {
    program.unit.imports.iter().filter_map(|import| {
        let ImportTarget::File { file, .. } = &import.target else { return None };
        let name = program.name(import.decl);
        Some((
            if name.ends_with(".slang") || name.contains('/') { name.into() } else { name.replace('.', "/") },
            &**file,
        ))
    })
}

/// The folder in which `written` leads to `file`.
fn folder_of<'a>(file: &'a SourceFile, written: &str) -> Option<&'a Path> {
    let written = Path::new(written);
    let is_plain = written.is_relative() && written.file_name().is_some() && !written.starts_with("..");
    file.path().ancestors().nth(written.components().count()).filter(|_| is_plain)
}

pub fn arguments<const COUNT: usize>(words: [&str; COUNT]) -> impl Iterator<Item = OsString> {
    words.into_iter().map(OsString::from)
}
