//! The code that a compiler generates for an entry point.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use stagelight_model::{Body, DeclRef, EntryPoint, Guard, Program, Use, Visit};
use stagelight_platform::{Language, Stage, Target};
use stagelight_source::Span;
use stagelight_syntax::ast::{AggregateKind, DeclKind, ExprId, ExprKind, Item, StmtKind};

use super::Cause;

/// One body of the module.
pub(super) struct Code<'a> {
    pub body: Arc<Body>,
    pub item: &'a Item,
    visit: Option<usize>,
    /// The statements that constants and target switches cut off.
    dead: Vec<Span>,
    /// The expressions that are generated, in the order of the text.
    pub values: Vec<ExprId>,
}

impl<'a> Code<'a> {
    pub fn of(program: &'a Program, entry: &'a EntryPoint, target: Target) -> Vec<Self> {
        let visits = entry.reach(program).visits.iter().enumerate().filter(|(_, it)| it.targets.contains(target));
        let is_glsl = program.language == Language::Glsl;
        let reached = visits.map(|(index, visit)| {
            let dead = if is_glsl { Vec::new() } else { dead_statements(program, visit, entry.stage, target) };
            Self::new(program, &visit.body, Some(index), dead)
        });
        let mut all: Vec<_> = reached.collect();
        if is_glsl {
            let mut seen: FxHashSet<_> = all.iter().map(|code| code.body.owner.decl).collect();
            let mut pending: Vec<_> = all.iter().flat_map(Self::callees).collect();
            pending.extend(program.decls().filter(|&decl| is_always_emitted(program, decl)));
            pending.reverse();
            while let Some(decl) = pending.pop() {
                if let Some(body) = program.body(decl).filter(|body| seen.insert(body.owner.decl)) {
                    all.push(Self::new(program, body, None, Vec::new()));
                    pending.extend(all.last().into_iter().flat_map(Self::callees));
                }
            }
        }
        all
    }

    fn new(program: &'a Program, body: &Arc<Body>, visit: Option<usize>, dead: Vec<Span>) -> Self {
        let item = program.item(body.item());
        let mut code = Self { body: body.clone(), item, visit, dead, values: Vec::new() };
        let values = body.exprs.iter().filter(|(id, info)| !info.is_type && code.is_live(item[**id].span));
        let mut values: Vec<_> = values.map(|(&id, _)| id).collect();
        values.sort_by_key(|&id| (item[id].span, id));
        code.values = values;
        code
    }

    fn callees(&self) -> impl Iterator<Item = DeclRef> {
        self.body.calls.iter().map(|call| call.callee.decl)
    }

    pub fn is_live(&self, span: Span) -> bool {
        !self.dead.iter().any(|dead| dead.contains(span))
    }

    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        self.body.uses.iter().filter(|used| self.is_live(used.span))
    }

    pub fn cause(&self, span: Span) -> Cause {
        Cause { site: self.body.site(span), visit: self.visit }
    }

    /// `expr`, then each expression that it is a member or element of.
    pub fn path(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(expr), |&inner| match self.item[inner].kind {
            ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => Some(base),
            _ => None,
        })
    }

    /// The variable that `expr` is a part of.
    pub fn root(&self, expr: ExprId) -> Option<DeclRef> {
        self.body.referent(self.path(expr).last()?)
    }
}

fn is_always_emitted(program: &Program, at: DeclRef) -> bool {
    let decl = program.decl(at);
    match &decl.kind {
        DeclKind::Variable(_) => {
            program.is_global_variable(at)
                && (!decl.has_modifier("const") || decl.layout_entry("constant_id").is_some())
        }
        DeclKind::Aggregate(aggregate) => matches!(aggregate.kind, AggregateKind::Block { .. }),
        DeclKind::Qualifiers { .. } => !decl.is_local,
        _ => false,
    }
}

fn dead_statements(program: &Program, visit: &Visit, stage: Stage, target: Target) -> Vec<Span> {
    let (body, item) = (&visit.body, program.item(visit.body.item()));
    let mut dead = Vec::new();
    for (_, guard) in &body.guards {
        if program.passing_targets(body, guard, &visit.arguments, Some(stage)).contains(target) {
            continue;
        }
        match *guard {
            Guard::When(tested, wanted) => dead.extend(item.stmts.iter().find_map(|statement| match statement.kind {
                StmtKind::If { condition, then, otherwise, .. } if condition == tested => {
                    Some(item[if wanted { then } else { otherwise? }].span)
                }
                _ => None,
            })),
            Guard::Arm { switch, index } => {
                if let StmtKind::CapabilitySwitch(arms) = &item[switch].kind {
                    dead.extend(arms[index].body.iter().map(|&statement| item[statement].span));
                }
            }
            _ => {}
        }
    }
    let is_cut_off = |used: &&Use| !visit.targets_under(used.guard).contains(target);
    dead.extend(body.uses.iter().filter(is_cut_off).map(|used| used.span));
    dead
}
