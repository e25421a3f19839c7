//! Analyses many files on all cores, for `check` and `requirements` alike.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use stagelight_model::Analysis;
use stagelight_source::{ReadError, SourceFile};

use super::arguments::Shaders;
use super::format::shown;
use super::{Status, complain, inputs, note};
use crate::config::Overrides;
use crate::disk;
use crate::workspace::{Unit, Workspace};

/// A shorter run shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(400);

pub struct Batch {
    pub workspace: Workspace,
    pub roots: Vec<PathBuf>,
    pub stdin: Option<Arc<SourceFile>>,
    overrides: Overrides,
    force_exclude: bool,
}

/// Why a file has no result.
pub enum Failure {
    /// It is too large, or is not text.
    Refused(String),
    Panicked(String),
    Trouble(anyhow::Error),
}

impl Batch {
    pub fn new(shaders: &Shaders) -> Result<Self> {
        let (roots, overrides) = (inputs::roots(shaders)?, shaders.overrides()?);
        let workspace = Workspace::new(vec![inputs::absolute(Path::new("."))?]);
        let stdin = shaders.stdin_filename.as_ref().map(|_| disk::read_from(io::stdin(), &roots[0])).transpose();
        let stdin = stdin.map_err(|error| anyhow!("cannot read standard input: {error}"))?;
        stdin.iter().for_each(|file| workspace.set_buffer(file));
        Ok(Self { workspace, roots, stdin, overrides, force_exclude: shaders.force_exclude })
    }

    pub fn files(&self, troubles: &mut Vec<anyhow::Error>) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for root in &self.roots {
            if self.stdin.is_none() && root.is_dir() {
                let found = inputs::shaders_in(root, &self.workspace, troubles);
                if found.is_empty() {
                    note(&format!("No shaders were found in `{}`.\n", super::format::printable(&shown(root))));
                }
                files.extend(found);
            } else if !self.force_exclude || self.workspace.is_shader(root) {
                files.push(root.clone());
            }
        }
        files.sort();
        files.dedup();
        files
    }

    /// Gives each file's results, one for each variant, in the order of `files`.
    pub fn map<T: Send>(
        &self,
        files: &[PathBuf],
        each: impl Fn(&Unit, &Analysis) -> T + Sync,
    ) -> Result<Vec<Result<Vec<T>, Failure>>> {
        if let [file] = files {
            return Ok(vec![self.analyze(file, &each)]);
        }
        let progress = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} files")?);
        let has_terminal = io::stderr().is_terminal();
        let analyze = |file: &PathBuf| {
            let result = self.analyze(file, &each);
            self.workspace.database().forget(file);
            if has_terminal && progress.is_hidden() && progress.elapsed() > LONG_RUN {
                progress.set_draw_target(ProgressDrawTarget::stderr());
            }
            progress.inc(1);
            result
        };
        let pool = rayon::ThreadPoolBuilder::new().stack_size(stagelight_model::STACK_SIZE).build()?;
        let results = pool.install(|| files.par_iter().map(analyze).collect());
        progress.finish_and_clear();
        Ok(results)
    }

    fn analyze<T>(&self, path: &Path, each: &impl Fn(&Unit, &Analysis) -> T) -> Result<Vec<T>, Failure> {
        let file = self.workspace.read(path).map_err(|error| match error {
            ReadError::Unusable(reason) if path.is_file() && File::open(path).is_ok() => Failure::Refused(reason),
            _ => Failure::Trouble(anyhow!("cannot read `{}`: {error}", shown(path))),
        })?;
        catching_panics(|| {
            let units = self.workspace.units(&file, &self.overrides).map_err(|error| Failure::Trouble(error.into()))?;
            Ok(units
                .iter()
                .map(|unit| each(unit, &self.workspace.database().analyze(&unit.root, &unit.settings)))
                .collect())
        })
    }
}

fn catching_panics<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Err(Failure::Panicked(message.unwrap_or("no message").to_owned()))
    })
}

/// Says each trouble once, since one bad configuration fails every file below it.
pub fn report_troubles(troubles: &[anyhow::Error]) -> Status {
    let mut seen = FxHashSet::default();
    troubles.iter().filter(|trouble| seen.insert(trouble.to_string())).map(complain).max().unwrap_or(Status::Clean)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_one_file() {
        let result = catching_panics::<()>(|| panic!("index {} is out of range", 3));
        assert!(matches!(result, Err(Failure::Panicked(message)) if message == "index 3 is out of range"));
    }
}
