//! The code that a compiler generates for an entry point, and the built-ins in it.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use stagelight_model::{Access, Body, DeclRef, EntryPoint, Guard, Program, Scalar, Type, Use, Visit};
use stagelight_platform::{Language, RowKind, Stage, Target};
use stagelight_source::Span;
use stagelight_syntax::ast::{AggregateKind, DeclKind, ExprId, ExprKind, Item, StmtKind};

use super::resource::{Resource, Storage};
use super::{Cause, Module};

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
        DeclKind::Variable(_) => program.is_global_variable(at) && !decl.has_modifier("const"),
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

impl Module<'_> {
    pub(super) fn add_uses(&mut self, code: &Code) {
        let situation = self.program.situation(self.target, Some(self.entry.stage));
        for used in code.uses().filter(|used| self.counts_by_name(used)).collect::<Vec<_>>() {
            let (cause, memory) = (code.cause(used.span), self.atomic_memory(code, used));
            for conditions in used.conditions() {
                for name in conditions.facts_in("spirv", &situation).flat_map(str::split_whitespace) {
                    self.declare_for(name, if name.contains("Atomic") { memory } else { "" }, cause);
                }
                conditions.facts_in("device", &situation).for_each(|enabler| self.require(enabler, cause));
            }
            self.add_arguments(code, used);
        }
    }

    /// Most types count where a value has them, and not where a shader merely names them.
    fn counts_by_name(&self, used: &Use) -> bool {
        used.row.kind != RowKind::Type || self.program.builtin_type(used.row, &[]) == Type::Unknown
    }

    fn atomic_memory(&self, code: &Code, used: &Use) -> &'static str {
        let subject = used.expr.and_then(|call| match code.item[call].kind {
            ExprKind::Call { callee, .. } if used.row.kind == RowKind::Method => Some(callee),
            _ => used.arguments.first().copied(),
        });
        match subject.and_then(|subject| self.storage_reached(code, subject)) {
            Some(Storage::Image) => "Image",
            Some(Storage::Workgroup) => "Shared",
            Some(Storage::Buffer | Storage::Physical) => "Buffer",
            _ => "",
        }
    }

    /// The memory that `expr` lies in or, for a resource, stands for.
    fn storage_reached(&self, code: &Code, expr: ExprId) -> Option<Storage> {
        let outer = code.path(expr).find_map(|part| match Resource::of(self.program, code.body.type_of(part)) {
            _ if self.is_pointer(code.body.type_of(part)) && part != expr => Some(Storage::Physical),
            resource => resource.map(Resource::storage),
        });
        outer.or_else(|| code.root(expr).map(|variable| Storage::of(self.program, variable)))
    }

    /// What depends on a call's arguments rather than on its overload.
    fn add_arguments(&mut self, code: &Code, used: &Use) {
        let cause = code.cause(used.span);
        let is_gather = used.row.name().contains("Gather");
        if is_gather && used.argument("offset").is_some_and(|offset| self.varies(code, offset)) {
            self.declare("ImageGatherExtended", cause);
        }
        let is_subgroup =
            used.conditions().flat_map(|it| it.words("spirv")).any(|it| it.starts_with("GroupNonUniform"));
        let scalar = used.arguments.first().and_then(|&value| code.body.type_of(value).scalar());
        if is_subgroup && scalar.is_some_and(|scalar| scalar.bits() != 32 && scalar != Scalar::F64) {
            self.require("shaderSubgroupExtendedTypes@vulkan1.2,VK_KHR_shader_subgroup_extended_types", cause);
        }
        self.add_image_access(code, used);
    }

    /// Whether `expr` certainly reads something that is no constant.
    pub(super) fn varies(&self, code: &Code, expr: ExprId) -> bool {
        let is_inside = |part: &&ExprId| code.item[expr].span.contains(code.item[**part].span);
        let names = code.values.iter().filter(is_inside).filter(|&&it| matches!(code.item[it].kind, ExprKind::Name(_)));
        let is_variable = |&name: &ExprId| {
            let Some(decl) = code.body.referent(name).map(|it| self.program.decl(it)) else {
                return code.body.uses.iter().any(|it| it.expr == Some(name) && it.row.kind == RowKind::Variable);
            };
            let is_constant = decl.has_modifier("const") && !decl.is_local;
            decl.as_variable().is_some() && !is_constant && self.program.evaluate(&code.body, name, &[]).is_none()
        };
        names.into_iter().any(is_variable)
    }

    /// Outside compute-like stages, writing to a resource is a feature of its own.
    pub(super) fn add_stores(&mut self, code: &Code) {
        let feature = match self.entry.stage {
            Stage::Fragment => "fragmentStoresAndAtomics",
            Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => "vertexPipelineStoresAndAtomics",
            _ => return,
        };
        let assigned = code.body.writes.iter().map(|write| write.expr);
        let accessed = code.uses().filter_map(|used| match used.row.kind {
            _ if used.row.has_role("image-write") => used.arguments.first().copied(),
            RowKind::Method if used.access != Access::Read => used.expr,
            RowKind::Method if is_storing_method(used) => match code.item[used.expr?].kind {
                ExprKind::Call { callee, .. } => Some(callee),
                _ => None,
            },
            _ => None,
        });
        let is_store = |&target: &ExprId| {
            // Assigning a resource to a variable stores nothing in it.
            let is_handle = !self.is_glsl() && Resource::of(self.program, code.body.type_of(target)).is_some();
            let storage = self.storage_reached(code, target).filter(|_| !is_handle);
            code.is_live(code.item[target].span) && matches!(storage, Some(Storage::Buffer | Storage::Image))
        };
        if let Some(store) = assigned.chain(accessed).find(is_store) {
            self.require(feature, code.cause(code.item[store].span));
        }
    }
}

fn is_storing_method(used: &Use) -> bool {
    let name = used.row.name();
    let is_atomic = used.row.path.starts_with("Atomic") && name != "load";
    is_atomic
        || ["Store", "Interlocked", "Append", "Consume"].iter().any(|it| name.starts_with(it))
        || name.ends_with("Counter")
}
