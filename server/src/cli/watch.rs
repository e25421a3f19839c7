//! `--watch`.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::check::Checker;
use super::format::Format;
use super::{Status, complain, note, print_styled};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub fn run(checker: &Checker<'_>) -> Result<Status> {
    let workspace = &checker.batch.workspace;
    let watcher = workspace.disk().watcher();
    loop {
        if checker.arguments.format == Format::Pretty && io::stdout().is_terminal() {
            print_styled(CLEAR_SCREEN)?;
        }
        checker.check_and_print().unwrap_or_else(|error| complain(&error));
        note("Watching for changes.\n");
        loop {
            let changes = watcher.wait();
            changes.failure.inspect(|failure| note(&format!("{failure}\n")));
            if workspace.changed_on_disk(changes.paths) {
                break;
            }
        }
    }
}
