//! What an entry point's generated code holds: the call graph, less what constants and target switches cut off.

mod graph;

use std::hash::Hash;
use std::sync::Arc;

use enumset::EnumSet;
use graph::{Edge, Graph};
use rustc_hash::FxHashMap;
use stagelight_platform::{Stage, Target};

use crate::notes::Notes;
use crate::sieve::with_answers;
use crate::{Body, Call, Constant, DeclRef, GuardId, Program, Site, Use};

/// Visits are in breadth-first order, so each has the shortest chain from the entry point.
pub struct Reach {
    steps: Vec<Step>,
    /// The graph's number for each declaration that it has met.
    callees: Arc<FxHashMap<DeclRef, u32>>,
    /// By a callee's number.
    first_steps: Vec<Option<u32>>,
    /// What the sieves have said of the graph's nodes.
    answers: Arc<Notes>,
}

/// A visit's place in one reach.
struct Step {
    visit: Arc<Visit>,
    node: u32,
    callee: u32,
    /// Of the body's item.
    version: u64,
    /// The index of the calling step, and of the call in its body.
    caller: Option<(u32, u32)>,
    next_of_callee: Option<u32>,
}

/// One body, as some chain of calls reaches it.
pub struct Visit {
    pub body: Arc<Body>,
    /// The constant arguments, for [`Program::evaluate`].
    pub arguments: Vec<Option<Constant>>,
    /// The chain passes from an interface to an implementation.
    pub is_through_interface: bool,
    pub targets: EnumSet<Target>,
    /// By [`GuardId`].
    live: Vec<EnumSet<Target>>,
    edges: Vec<Edge>,
}

impl Visit {
    /// The targets for which code under `guard` is generated.
    pub fn targets_under(&self, guard: Option<GuardId>) -> EnumSet<Target> {
        guard.map_or(self.targets, |GuardId(index)| self.targets & self.live[index as usize])
    }
}

/// A use of a built-in that is generated for some target.
#[derive(Clone, Copy)]
pub struct Reached<'a> {
    pub index: usize,
    pub visit: &'a Visit,
    pub used: &'a Use,
    pub targets: EnumSet<Target>,
}

impl<'a> Reached<'a> {
    /// `used` is in the visit's body.
    pub fn new(index: usize, visit: &'a Visit, used: &'a Use) -> Option<Self> {
        Some(Self { index, visit, used, targets: visit.targets_under(used.guard) }).filter(|it| !it.targets.is_empty())
    }

    pub fn all_in((index, visit): (usize, &'a Visit)) -> impl Iterator<Item = Self> {
        visit.body.uses.iter().filter_map(move |used| Self::new(index, visit, used))
    }

    pub fn site(&self) -> Site {
        self.visit.body.site(self.used.span)
    }
}

impl Reach {
    pub fn new(program: &Program, roots: impl IntoIterator<Item = DeclRef>, stage: Option<Stage>) -> Self {
        let roots: Vec<_> = roots.into_iter().collect();
        program.notes.update(|graphs: &mut FxHashMap<(Vec<DeclRef>, Option<Stage>), Graph>| {
            graphs.entry((roots.clone(), stage)).or_default().walk(program, &roots, stage)
        })
    }

    pub fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.steps.iter().map(|step| &*step.visit)
    }

    /// The visits that pass a sieve's test, with their indices. What the test would capture goes in `given`.
    pub fn visits_where<K: Clone + Eq + Hash + Send + 'static, T: Fn(&Program, &K, &Visit) -> bool + 'static>(
        &self,
        program: &Program,
        given: K,
        test: T,
    ) -> impl Iterator<Item = (usize, &Visit)> + use<'_, K, T> {
        let passing = with_answers::<T, _, _, _>(&self.answers, given.clone(), |by_node| {
            let mut passing = Vec::new();
            for (index, step) in self.steps.iter().enumerate() {
                let known = slot(by_node, step.node);
                known.take_if(|(version, _)| *version != step.version);
                if known.get_or_insert_with(|| (step.version, test(program, &given, &step.visit))).1 {
                    passing.push((index, &*step.visit));
                }
            }
            passing
        });
        passing.into_iter()
    }

    pub fn uses_where(
        &self,
        program: &Program,
        test: impl Fn(&Use) -> bool + Copy + 'static,
    ) -> impl Iterator<Item = Reached<'_>> {
        let visits = self.visits_where(program, (), move |_, _, visit| visit.body.uses.iter().any(test));
        visits.flat_map(Reached::all_in).filter(move |reached| test(reached.used))
    }

    /// The calls that lead to a visit, innermost first, each with the body that makes it.
    pub fn chain(&self, visit: usize) -> impl Iterator<Item = (&Body, &Call)> {
        let step = |index: u32| &self.steps[index as usize];
        let callers = std::iter::successors(self.steps[visit].caller, move |&(caller, _)| step(caller).caller);
        callers.map(move |(caller, call)| (&*step(caller).visit.body, &step(caller).visit.body.calls[call as usize]))
    }

    pub fn visits_of(&self, decl: DeclRef) -> impl Iterator<Item = (usize, &Visit)> {
        let steps = self.callees.get(&decl).into_iter().flat_map(|&callee| self.steps_of(callee));
        steps.map(|index| (index, &*self.steps[index].visit))
    }

    pub fn contains(&self, decl: DeclRef) -> bool {
        self.visits_of(decl).next().is_some()
    }

    /// The visits of `decls`, and of each declaration that leads to one of them.
    pub fn leading_to(&self, decls: impl IntoIterator<Item = DeclRef>) -> impl Iterator<Item = &Visit> {
        // Each callee's callers are a linked list, which is far quicker to build than a vector for each.
        let (mut last_calls, mut calls) = (vec![None; self.callees.len()], Vec::new());
        for step in &self.steps {
            for edge in &step.visit.edges {
                calls.push((step.callee, last_calls[edge.callee as usize].replace(calls.len() as u32)));
            }
        }
        let mut pending: Vec<_> = decls.into_iter().filter_map(|decl| self.callees.get(&decl).copied()).collect();
        let mut is_found = vec![false; self.callees.len()];
        while let Some(callee) = pending.pop() {
            is_found[callee as usize] = true;
            let own = std::iter::successors(last_calls[callee as usize].take(), |&call| calls[call as usize].1);
            pending.extend(own.map(|call| calls[call as usize].0));
        }
        self.steps.iter().filter(move |step| is_found[step.callee as usize]).map(|step| &*step.visit)
    }

    fn steps_of(&self, callee: u32) -> impl Iterator<Item = usize> {
        let first = self.first_steps.get(callee as usize).copied().flatten();
        std::iter::successors(first, |&index| self.steps[index as usize].next_of_callee).map(|index| index as usize)
    }

    fn push(&mut self, step: Step) {
        let index = Some(self.steps.len() as u32);
        match self.steps_of(step.callee).last() {
            Some(last) => self.steps[last].next_of_callee = index,
            None => *slot(&mut self.first_steps, step.callee) = index,
        }
        self.steps.push(step);
    }
}

/// Grows `all` as far as `index`.
fn slot<T: Clone>(all: &mut Vec<Option<T>>, index: u32) -> &mut Option<T> {
    if all.len() <= index as usize {
        all.resize(index as usize + 1, None);
    }
    &mut all[index as usize]
}
