//! What an entry point's generated code holds: the call graph, less what constants and target switches cut off.

use std::hash::Hash;
use std::sync::Arc;

use enumset::EnumSet;
use rpds::VectorSync;
use rustc_hash::FxHashMap;
use stagelight_platform::{Stage, Target};

use crate::notes::{Notes, Versions};
use crate::sieve::sift;
use crate::{Body, Call, CallKind, Constant, DeclRef, GuardId, Instance, Program, Site, Type, Use};

/// A function called with more sets of constants or generics than this is followed for the first of them only.
const MOST_VISITS_OF_ONE: usize = 16;

/// Visits are in breadth-first order, so each has the shortest chain from the entry point.
pub struct Reach {
    pub visits: VectorSync<Visit>,
    stage: Option<Stage>,
    versions: Versions,
    shape: Arc<Shape>,
}

/// Which visits there are. Most edits leave that as it was.
#[derive(Default)]
struct Shape {
    /// By visit.
    items: Vec<u32>,
    /// By visit, and one more: where the visits begin that it is the first to lead to.
    first_callees: Vec<usize>,
    by_callee: FxHashMap<DeclRef, Vec<usize>>,
    notes: Notes,
}

/// One body, as one chain of calls reaches it.
pub struct Visit {
    pub body: Arc<Body>,
    callee: DeclRef,
    /// The index of the calling visit, and of the call in its body.
    pub caller: Option<(usize, usize)>,
    /// The constant arguments, for [`Program::evaluate`].
    pub arguments: Vec<Option<Constant>>,
    /// The chain passes from an interface to an implementation.
    pub is_through_interface: bool,
    pub targets: EnumSet<Target>,
    /// By [`GuardId`].
    live: Vec<EnumSet<Target>>,
}

impl Shape {
    fn visits_of(&self, callee: DeclRef) -> impl Iterator<Item = usize> {
        self.by_callee.get(&callee).into_iter().flatten().copied()
    }

    /// `items` is in ascending order.
    fn visits_in(&self, items: &[u32]) -> Vec<u32> {
        (0..).zip(&self.items).filter(|(_, item)| items.binary_search(item).is_ok()).map(|(index, _)| index).collect()
    }
}

impl Visit {
    fn root(program: &Program, stage: Option<Stage>, body: &Arc<Body>) -> Self {
        Self {
            body: body.clone(),
            callee: body.owner.decl,
            caller: None,
            arguments: Vec::new(),
            is_through_interface: false,
            targets: program.targets,
            live: program.live_targets(body, &[], stage),
        }
    }

    /// The same chain of calls, to the body as it is in `program`.
    fn renewed(&self, program: &Program, stage: Option<Stage>) -> Option<Self> {
        let body = program.instantiate(&self.body.owner)?;
        let (live, arguments) = (program.live_targets(&body, &self.arguments, stage), self.arguments.clone());
        Some(Self { body, arguments, live, ..*self })
    }

    fn is_like(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.callee, it.targets, it.is_through_interface);
        key(self) == key(other) && self.body.owner == other.body.owner && self.arguments == other.arguments
    }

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
        let bodies = roots.into_iter().filter_map(|root| program.body(root));
        let mut visits: Vec<_> = bodies.map(|body| Visit::root(program, stage, body)).collect();
        let by_callee = visits.iter().enumerate().map(|(index, root)| (root.callee, vec![index])).collect();
        let mut shape = Shape { by_callee, ..Shape::default() };
        while let Some(caller) = visits.get(shape.items.len()) {
            let index = shape.items.len();
            shape.items.push(caller.body.item());
            shape.first_callees.push(visits.len());
            let earlier = |callee| shape.visits_of(callee).map(|other| &visits[other]);
            for visit in new_visits(program, stage, (index, caller), earlier) {
                shape.by_callee.entry(visit.callee).or_default().push(visits.len());
                visits.push(visit);
            }
        }
        shape.first_callees.push(visits.len());
        Self { visits: visits.into_iter().collect(), stage, versions: program.versions.clone(), shape: Arc::new(shape) }
    }

    /// The same reach in a later program, unless an edit has changed which visits there are.
    pub(crate) fn carried_into(&self, program: &Program) -> Option<Self> {
        let (mut visits, shape) = (self.visits.clone(), &self.shape);
        for index in shape.visits_in(&program.versions.changed_since(&self.versions)) {
            let index = index as usize;
            let caller = visits[index].renewed(program, self.stage)?;
            let callees = shape.first_callees[index]..shape.first_callees[index + 1];
            let earlier = |callee| {
                let before = shape.visits_of(callee).filter(|&other| other < callees.start);
                before.map(|other| &visits[other])
            };
            let found = new_visits(program, self.stage, (index, &caller), earlier);
            if found.len() != callees.len()
                || !found.iter().zip(callees.clone()).all(|(new, old)| new.is_like(&visits[old]))
            {
                return None;
            }
            for (index, visit) in callees.zip(found).chain([(index, caller)]) {
                visits.set_mut(index, visit);
            }
        }
        Some(Self { visits, stage: self.stage, versions: program.versions.clone(), shape: shape.clone() })
    }

    /// The visits that pass a sieve's test, with their indices. What the test would capture goes in `given`.
    pub fn visits_where<K: Clone + Eq + Hash + Send + 'static, T: Fn(&Program, &K, &Visit) -> bool + 'static>(
        &self,
        program: &Program,
        given: K,
        test: T,
    ) -> impl Iterator<Item = (usize, &Visit)> + use<'_, K, T> {
        let passes = |index: u32| test(program, &given, &self.visits[index as usize]);
        let indices = sift::<T, K>(
            &self.shape.notes,
            given.clone(),
            &self.versions,
            |items| self.shape.visits_in(&items),
            passes,
        );
        indices.into_iter().map(|index| (index as usize, &self.visits[index as usize]))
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
        let callers = std::iter::successors(self.visits[visit].caller, |&(caller, _)| self.visits[caller].caller);
        callers.map(|(caller, call)| (&*self.visits[caller].body, &self.visits[caller].body.calls[call]))
    }

    pub fn visits_of(&self, decl: DeclRef) -> impl Iterator<Item = (usize, &Visit)> {
        self.shape.visits_of(decl).map(|index| (index, &self.visits[index]))
    }

    pub fn contains(&self, decl: DeclRef) -> bool {
        self.visits_of(decl).next().is_some()
    }
}

/// The visits that one makes, less those for which an earlier one stands.
fn new_visits<'a, Earlier: Iterator<Item = &'a Visit>>(
    program: &Program,
    stage: Option<Stage>,
    (caller_index, caller): (usize, &Visit),
    earlier: impl Fn(DeclRef) -> Earlier,
) -> Vec<Visit> {
    let mut found: Vec<Visit> = Vec::new();
    let mut by_callee: FxHashMap<DeclRef, Vec<usize>> = FxHashMap::default();
    for (index, call) in caller.body.calls.iter().enumerate() {
        let (callee, targets) = (call.callee.decl, caller.targets_under(call.guard));
        let own = || by_callee.get(&callee).into_iter().flatten().map(|&other| &found[other]);
        if targets.is_empty() || earlier(callee).count() + own().count() >= MOST_VISITS_OF_ONE {
            continue;
        }
        let is_through_interface = caller.is_through_interface || call.kind == CallKind::Witness;
        let arguments = constant_arguments(program, caller, call);
        let covers = |other: &Visit| {
            other.targets.is_superset(targets)
                && other.arguments == arguments
                && other.is_through_interface <= is_through_interface
                && (other.body.owner == call.callee || !program.is_lasting(&call.callee))
        };
        if !earlier(callee).any(covers)
            && !own().any(covers)
            && let Some(body) = program.instantiate(&call.callee)
        {
            let (live, caller) = (program.live_targets(&body, &arguments, stage), Some((caller_index, index)));
            by_callee.entry(callee).or_default().push(found.len());
            found.push(Visit { body, callee, caller, arguments, is_through_interface, targets, live });
        }
    }
    found
}

fn constant_arguments(program: &Program, caller: &Visit, call: &Call) -> Vec<Option<Constant>> {
    let value = |(index, parameter): (usize, DeclRef)| match call.arguments.get(index) {
        Some(&argument) if !matches!(caller.body.type_of(argument), Type::Vector(..) | Type::Matrix(..)) => {
            program.evaluate(&caller.body, argument, &caller.arguments)
        }
        Some(_) => None,
        None => default_value(program, &call.callee, parameter),
    };
    program.parameters(call.callee.decl).enumerate().map(value).collect()
}

fn default_value(program: &Program, callee: &Instance, parameter: DeclRef) -> Option<Constant> {
    program.evaluate(program.body(callee.decl)?, program.decl(parameter).as_variable()?.initializer?, &[])
}
