//! Builds indexes ahead of need, on a thread of the caller's, so that no analysis waits long for one.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use stagelight_source::SourceFile;

use super::Workspace;
use super::index::Index;
use super::role::Role;
use super::sources::Sources;

/// Until it has run, the files that it covers are analysed without their includers.
#[must_use]
pub struct Scan {
    indexes: Vec<Arc<Index>>,
    sources: Arc<Sources>,
}

impl Workspace {
    /// Of the workspace folders.
    pub fn plan_scan(&self) -> Scan {
        let indexes = self.indexes().into_iter().filter(|index| index.schedule.plan()).collect();
        Scan { indexes, sources: self.sources.clone() }
    }

    /// Of the project around a file that may have an includer, unless that has had its scan.
    pub fn plan_scan_around(&self, file: &Arc<SourceFile>) -> Option<Scan> {
        let may_be_included = self.sources.role(file, self.sources.language(file.path())) != Role::Unit;
        let index = may_be_included.then(|| self.sources.index(file.path())).filter(|index| index.schedule.plan())?;
        Some(Scan { indexes: vec![index], sources: self.sources.clone() })
    }
}

impl Scan {
    /// `report` gets the files done and the files known.
    pub fn run(&self, report: &dyn Fn(usize, usize)) {
        for index in &self.indexes {
            index.build(&self.sources, report);
            index.schedule.finish();
        }
    }

    pub fn found_includer_of(&self, path: &Path) -> bool {
        self.indexes.iter().any(|index| !index.includers(path, &self.sources).is_empty())
    }
}

/// How far one index's scan is.
#[derive(Default)]
pub struct Schedule {
    state: Mutex<State>,
    finished: Condvar,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Whoever needs the index builds it.
    #[default]
    Unplanned,
    PlannedAt(Instant),
    Finished,
}

impl Schedule {
    /// Waits until the scan is `patience` old at most, and says whether it is still going.
    pub fn is_busy_after(&self, patience: Duration) -> bool {
        let mut state = self.state.lock();
        if let State::PlannedAt(start) = *state {
            self.finished.wait_until(&mut state, start + patience);
        }
        matches!(*state, State::PlannedAt(_))
    }

    /// Says whether this is the first plan.
    fn plan(&self) -> bool {
        let mut state = self.state.lock();
        let is_first = *state == State::Unplanned;
        if is_first {
            *state = State::PlannedAt(Instant::now());
        }
        is_first
    }

    fn finish(&self) {
        *self.state.lock() = State::Finished;
        self.finished.notify_all();
    }
}
