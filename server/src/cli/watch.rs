//! `--watch`.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecursiveMode, Watcher};

use super::check::Checker;
use super::format::{Format, shown};
use super::{Status, complain, note, print_styled};

/// An editor's save is several events.
const QUIET: Duration = Duration::from_millis(50);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub fn run(checker: &Checker<'_>) -> Result<Status> {
    let (sender, events) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(sender).context("cannot watch files")?;
    let roots = &checker.batch.roots;
    for folder in roots.iter().filter(|root| root.is_dir()) {
        watcher.watch(folder, RecursiveMode::Recursive).with_context(|| format!("cannot watch `{}`", shown(folder)))?;
    }
    // Editors save by renaming, so a file is watched through its folder. Those above may get a `stagelight.toml`.
    let mut watched = BTreeSet::new();
    let mut watch_also = |folders: BTreeSet<PathBuf>| {
        for folder in folders.into_iter().filter(|folder| !roots.iter().any(|root| folder.starts_with(root))) {
            if !watched.contains(&folder) && watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                watched.insert(folder);
            }
        }
    };
    watch_also(roots.iter().flat_map(|root| root.ancestors().skip(1)).map(Path::to_owned).collect());
    loop {
        if checker.arguments.format == Format::Pretty && io::stdout().is_terminal() {
            print_styled(CLEAR_SCREEN)?;
        }
        let mut files = BTreeSet::new();
        let watch_headers = || {
            files = checker.take_files_read();
            watch_also(files.iter().filter_map(|file| file.parent()).map(Path::to_owned).collect());
        };
        checker.check_and_print(watch_headers).unwrap_or_else(|error| complain(&error));
        note("Watching for changes.\n");
        let workspace = &checker.batch.workspace;
        let is_relevant = |path: &PathBuf| {
            let is_below_root = roots.iter().any(|root| path.starts_with(root));
            // Elsewhere, a name without an extension is more likely a stranger's file than a folder of shaders.
            roots.contains(path)
                || files.contains(path)
                || (is_below_root || path.extension().is_some()) && workspace.is_relevant(path)
        };
        workspace.changed_on_disk(wait_for_changes(&events, is_relevant)?);
    }
}

fn wait_for_changes(
    events: &Receiver<notify::Result<Event>>,
    is_relevant: impl Fn(&PathBuf) -> bool,
) -> Result<BTreeSet<PathBuf>> {
    let mut changed = BTreeSet::new();
    loop {
        let event = if changed.is_empty() {
            events.recv().context("the watcher stopped")?
        } else if let Ok(event) = events.recv_timeout(QUIET) {
            event
        } else {
            return Ok(changed);
        };
        let paths = event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
        changed.extend(paths.filter(&is_relevant));
    }
}
