//! What an entry point's generated code holds: the call graph, less what constants and target switches cut off.

use std::sync::Arc;

use enumset::EnumSet;
use rustc_hash::FxHashMap;
use stagelight_platform::{Stage, Target};

use crate::{Body, Call, CallKind, Constant, DeclRef, GuardId, Instance, Program, Site, Type, Use};

/// A function called with more sets of constants or generics than this is followed for the first of them only.
const MOST_VISITS_OF_ONE: usize = 16;

/// Visits are in breadth-first order, so each has the shortest chain from the entry point.
pub struct Reach {
    pub visits: Vec<Visit>,
}

/// One body, as one chain of calls reaches it.
pub struct Visit {
    pub body: Arc<Body>,
    /// The index of the calling visit, and of the call in its body.
    pub caller: Option<(usize, usize)>,
    /// The constant arguments, for [`Program::evaluate`].
    pub arguments: Vec<Option<Constant>>,
    /// The chain passes from an interface to an implementation.
    pub is_through_interface: bool,
    pub targets: EnumSet<Target>,
    live: Vec<EnumSet<Target>>,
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

impl Reached<'_> {
    pub fn site(&self) -> Site {
        self.visit.body.site(self.used.span)
    }
}

impl Reach {
    pub fn new(program: &Program, roots: impl IntoIterator<Item = DeclRef>, stage: Option<Stage>) -> Self {
        let visit = |body: Arc<Body>, caller, arguments: Vec<_>, is_through_interface, targets| Visit {
            live: program.live_targets(&body, &arguments, stage),
            body,
            caller,
            arguments,
            is_through_interface,
            targets,
        };
        let bodies = roots.into_iter().filter_map(|root| program.body(root));
        let mut visits: Vec<_> =
            bodies.map(|body| visit(body.clone(), None, Vec::new(), false, program.targets)).collect();
        let mut seen: FxHashMap<DeclRef, Vec<usize>> = FxHashMap::default();
        let mut next = 0;
        while let Some(body) = visits.get(next).map(|visit| visit.body.clone()) {
            for (index, call) in body.calls.iter().enumerate() {
                let caller = &visits[next];
                let targets = caller.targets_under(call.guard);
                let earlier = seen.entry(call.callee.decl).or_default();
                if targets.is_empty() || earlier.len() >= MOST_VISITS_OF_ONE {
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
                if !earlier.iter().any(|&other| covers(&visits[other]))
                    && let Some(callee) = program.instantiate(&call.callee)
                {
                    earlier.push(visits.len());
                    visits.push(visit(callee, Some((next, index)), arguments, is_through_interface, targets));
                }
            }
            next += 1;
        }
        Self { visits }
    }

    pub fn uses(&self) -> impl Iterator<Item = Reached<'_>> {
        let all = self.visits.iter().enumerate().flat_map(|(index, visit)| {
            visit.body.uses.iter().map(move |used| Reached {
                index,
                visit,
                used,
                targets: visit.targets_under(used.guard),
            })
        });
        all.filter(|reached| !reached.targets.is_empty())
    }

    /// The calls that lead to a visit, innermost first, each with the body that makes it.
    pub fn chain(&self, visit: usize) -> impl Iterator<Item = (&Body, &Call)> {
        let callers = std::iter::successors(self.visits[visit].caller, |&(caller, _)| self.visits[caller].caller);
        callers.map(|(caller, call)| (&*self.visits[caller].body, &self.visits[caller].body.calls[call]))
    }

    pub fn contains(&self, decl: DeclRef) -> bool {
        self.visits.iter().any(|visit| visit.body.owner.decl == decl)
    }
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
