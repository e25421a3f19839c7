//! Every way in which a body has been called, kept from one edit to the next.
//!
//! Each program walks the graph afresh, since one edit can cut off or bring in any part of it. The walk only follows
//! numbers: a node is worked out again when its own item has changed, and not when the way to it has.

use std::sync::Arc;

use enumset::EnumSet;
use rustc_hash::FxHashMap;
use stagelight_platform::{Stage, Target};

use super::{Reach, Step, Visit};
use crate::{Call, CallKind, Constant, DeclRef, Instance, Notes, Program, Type};

/// A function called with more sets of constants or generics than this is followed for the first of them only.
const MOST_VISITS_OF_ONE: usize = 16;
/// Typing leaves nodes behind, such as one for each digit of an argument. This many are always let be.
const SPARE_NODES: usize = 256;

#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    numbers: FxHashMap<Arc<Arrival>, u32>,
    callees: Arc<FxHashMap<DeclRef, u32>>,
    answers: Arc<Notes>,
    walks: u64,
    /// The most nodes that one walk has met.
    most_met: usize,
}

/// All that a call hands to its callee.
#[derive(PartialEq, Eq, Hash)]
struct Arrival {
    callee: Instance,
    arguments: Vec<Option<Constant>>,
    is_through_interface: bool,
    targets: EnumSet<Target>,
}

struct Node {
    arrival: Arc<Arrival>,
    item: u32,
    last_walk: u64,
    /// With the version of the item that it was made from.
    visit: Option<(u64, Arc<Visit>)>,
}

/// A call that is generated for some target.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Among its body's calls.
    call: u32,
    node: u32,
    pub callee: u32,
}

impl Graph {
    pub fn walk(&mut self, program: &Program, roots: &[DeclRef], stage: Option<Stage>) -> Reach {
        if self.nodes.len() > 2 * self.most_met + SPARE_NODES {
            *self = Self::default();
        }
        self.walks += 1;
        let (steps, first_steps) = (Vec::with_capacity(self.most_met), vec![None; self.callees.len()]);
        let reach = Reach { steps, first_steps, callees: Arc::default(), answers: self.answers.clone() };
        let mut walk = Walk { graph: self, program, stage, reach, met: 0 };
        for body in roots.iter().filter_map(|&root| program.body(root)) {
            let (callee, targets) = (body.owner.clone(), program.targets);
            let root = Arrival { callee, arguments: Vec::new(), is_through_interface: false, targets };
            let edge = walk.graph.edge(0, root);
            walk.follow(None, edge);
        }
        let mut caller = 0;
        while let Some(visit) = walk.reach.steps.get(caller as usize).map(|step| step.visit.clone()) {
            visit.edges.iter().for_each(|&edge| walk.follow(Some(caller), edge));
            caller += 1;
        }
        let Walk { met, reach, .. } = walk;
        self.most_met = self.most_met.max(met);
        Reach { callees: self.callees.clone(), ..reach }
    }

    fn edge(&mut self, call: u32, arrival: Arrival) -> Edge {
        let (decl, next) = (arrival.callee.decl, self.callees.len() as u32);
        let known = self.callees.get(&decl).copied();
        let callee = known.unwrap_or_else(|| *Arc::make_mut(&mut self.callees).entry(decl).or_insert(next));
        let node = *self.numbers.entry(Arc::new(arrival)).or_insert_with_key(|arrival| {
            self.nodes.push(Node { arrival: arrival.clone(), item: decl.item, last_walk: 0, visit: None });
            self.nodes.len() as u32 - 1
        });
        Edge { call, node, callee }
    }
}

struct Walk<'a> {
    graph: &'a mut Graph,
    program: &'a Program,
    stage: Option<Stage>,
    reach: Reach,
    met: usize,
}

impl Walk<'_> {
    /// A node is judged once: one that was passed over would be passed over again.
    #[inline]
    fn follow(&mut self, caller: Option<u32>, edge: Edge) {
        let Graph { nodes, walks, .. } = self.graph;
        if std::mem::replace(&mut nodes[edge.node as usize].last_walk, *walks) != *walks {
            self.meet(caller, edge);
        }
    }

    fn meet(&mut self, caller: Option<u32>, edge: Edge) {
        self.met += 1;
        if !self.is_covered(edge)
            && let Some((version, visit)) = self.visit(edge.node as usize)
        {
            let (caller, Edge { node, callee, .. }) = (caller.map(|caller| (caller, edge.call)), edge);
            self.reach.push(Step { visit, node, callee, version, caller, next_of_callee: None });
        }
    }

    /// Whether earlier visits stand for the one that `edge` would make.
    fn is_covered(&self, edge: Edge) -> bool {
        let arrival = &self.graph.nodes[edge.node as usize].arrival;
        let covers = |other: &Visit| {
            other.targets.is_superset(arrival.targets)
                && other.arguments == arrival.arguments
                && other.is_through_interface <= arrival.is_through_interface
                && (other.body.owner == arrival.callee || !self.program.is_lasting(&arrival.callee))
        };
        let mut earlier = self.reach.steps_of(edge.callee).zip(1..);
        earlier.any(|(step, count)| count == MOST_VISITS_OF_ONE || covers(&self.reach.steps[step].visit))
    }

    fn visit(&mut self, node: usize) -> Option<(u64, Arc<Visit>)> {
        let Node { arrival, item, visit, .. } = &self.graph.nodes[node];
        let version = self.program.versions.of(*item);
        if visit.as_ref().is_none_or(|(made_from, _)| *made_from != version) {
            self.graph.nodes[node].visit = self.work_out(&arrival.clone()).map(|visit| (version, Arc::new(visit)));
        }
        self.graph.nodes[node].visit.clone()
    }

    fn work_out(&mut self, arrival: &Arrival) -> Option<Visit> {
        let (program, &Arrival { is_through_interface, targets, .. }) = (self.program, arrival);
        let (body, arguments) = (program.instantiate(&arrival.callee)?, arrival.arguments.clone());
        let live = program.live_targets(&body, &arguments, self.stage);
        let visit = Visit { body, arguments, is_through_interface, targets, live, edges: Vec::new() };
        let calls = (0..).zip(&visit.body.calls);
        let edges = calls.filter_map(|(index, call)| Some(self.graph.edge(index, arrival_of(program, &visit, call)?)));
        Some(Visit { edges: edges.collect(), ..visit })
    }
}

fn arrival_of(program: &Program, caller: &Visit, call: &Call) -> Option<Arrival> {
    let targets = Some(caller.targets_under(call.guard)).filter(|targets| !targets.is_empty())?;
    let value = |(index, parameter): (usize, DeclRef)| match call.arguments.get(index) {
        Some(&argument) if !matches!(caller.body.type_of(argument), Type::Vector(..) | Type::Matrix(..)) => {
            program.evaluate(&caller.body, argument, &caller.arguments)
        }
        Some(_) => None,
        None => default_value(program, &call.callee, parameter),
    };
    Some(Arrival {
        callee: call.callee.clone(),
        arguments: program.parameters(call.callee.decl).enumerate().map(value).collect(),
        is_through_interface: caller.is_through_interface || call.kind == CallKind::Witness,
        targets,
    })
}

fn default_value(program: &Program, callee: &Instance, parameter: DeclRef) -> Option<Constant> {
    let initializer = program.decl(parameter).as_variable()?.initializer?;
    program.evaluate(program.body(callee.decl)?, initializer, &[])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn walk(graph: &mut Graph, fixture: &Fixture, text: &str) -> Reach {
        fixture.disk.insert(fixture.files[0].path(), text);
        let analysis = fixture.analyze();
        let program = analysis.program();
        graph.walk(program, &program.globals_named("main").collect::<Vec<_>>(), None)
    }

    #[test]
    fn a_function_that_is_cut_off_and_comes_back_is_not_worked_out_again() {
        let (mut graph, fixture) = (Graph::default(), Fixture::new("//- a.hlsl\n"));
        let text = |call| format!("void leaf() {{}}\nvoid helper() {{ leaf(); }}\nvoid main() {{ {call} }}");
        let before = walk(&mut graph, &fixture, &text("helper();"));
        assert_eq!(walk(&mut graph, &fixture, &text("")).steps.len(), 1);
        let after = walk(&mut graph, &fixture, &text("helper();"));
        let kept = before.steps.iter().zip(&after.steps).map(|(old, new)| Arc::ptr_eq(&old.visit, &new.visit));
        assert_eq!(kept.collect::<Vec<_>>(), [false, true, true]);
    }

    #[test]
    fn typing_does_not_pile_up_nodes() {
        let (mut graph, fixture) = (Graph::default(), Fixture::new("//- a.hlsl\n"));
        for typed in 0..2 * SPARE_NODES as i64 {
            let reach = walk(&mut graph, &fixture, &format!("void f(int n) {{}}\nvoid main() {{ f({typed}); }}"));
            assert_eq!(reach.steps[1].visit.arguments, [Some(Constant::Integer(typed))]);
            assert!(graph.nodes.len() < SPARE_NODES + 10);
        }
    }
}
