//! Walks one declaration and records the meaning of each expression in it.

mod ambiguity;
mod arguments;
mod builtin_generics;
mod call;
mod construct;
mod declaration;
mod derivative;
mod expression;
mod generics;
mod hiding;
mod lambda;
mod list;
mod memberwise;
mod name;
mod operator;
mod place;
mod rigid;
mod state;
mod statement;
mod subscript;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use stagelight_platform::{Role, Row, RowKind};
use stagelight_source::Span;
use stagelight_syntax::ast::{AggregateKind, DeclId, DeclKind, ExprId, Item, Relation};

use crate::{
    Access, Body, Constant, DeclRef, Failure, FailureKind, Guard, GuardId, Instance, Program, Type,
    Use,
};

struct Inference<'a> {
    program: &'a Program,
    item: &'a Item,
    /// The innermost declaration being walked.
    scope: Instance,
    body: Body,
    /// For each name, the open locals that bear it, as indices of `body.locals`.
    names: FxHashMap<SmolStr, Vec<usize>>,
    open_locals: Vec<usize>,
    /// Where the innermost block ends.
    block_end: u32,
    local_usings: Vec<SmolStr>,
    /// For a local of an interface type, the type that it was given.
    narrowed: FxHashMap<DeclRef, Type>,
    guard: Option<GuardId>,
    /// The innermost function, and its result.
    returns: Option<(DeclRef, Type)>,
    /// How many of the open locals are outside the innermost scope.
    outer_locals: usize,
    /// The counters of loops that have ended.
    leaked: Vec<usize>,
    /// Inside an attribute or the like, whose words need not be names of the program.
    is_lenient: bool,
    /// Among the arguments being walked, two comparisons have been parsed as one generic call.
    has_hidden_arguments: bool,
}

pub(crate) fn body(program: &Program, owner: Instance) -> Body {
    let item = program.item(owner.decl.item);
    let mut inference = Inference { item, is_lenient: false, ..Inference::new(program, &owner) };
    inference.declaration(owner.decl.decl);
    inference.body.shrink_to_fit();
    inference.body
}

pub(crate) fn declared_type(program: &Program, instance: &Instance) -> Type {
    Inference::new(program, instance).written_type(instance.decl.decl)
}

pub(crate) fn bases(program: &Program, instance: &Instance) -> Vec<Type> {
    let mut inference = Inference::new(program, instance);
    let decl = program.decl(instance.decl);
    let written: Vec<ExprId> = match &decl.kind {
        DeclKind::Aggregate(aggregate) => aggregate.bases.clone(),
        DeclKind::Generic { bounds, .. } | DeclKind::AssociatedType { bounds } => bounds.clone(),
        DeclKind::Function(function) => function.qualifier.into_iter().collect(),
        DeclKind::Alias { target, .. } => target.iter().copied().collect(),
        _ => Vec::new(),
    };
    let mut bases: Vec<_> =
        written.into_iter().flat_map(|it| inference.conjoined_types(it)).collect();
    if !matches!(decl.kind, DeclKind::Generic { .. } | DeclKind::AssociatedType { .. }) {
        // What a link-time type stands for is written last, and its members are the nearest.
        if decl.as_aggregate().is_some_and(|it| it.braces.is_none()) {
            bases.reverse();
        }
        return bases;
    }
    for holder in program.parent(instance.decl).into_iter().chain([instance.decl]) {
        let scope = if holder.item == instance.decl.item { instance.decl } else { holder };
        let mut inference = Inference::new(program, &instance.beside(scope));
        let item = inference.item;
        for constraint in &program.decl(holder).constraints {
            if item.slice(item[constraint.subject].span) == decl.name.text {
                bases
                    .extend(constraint.bounds.iter().flat_map(|&it| inference.conjoined_types(it)));
            }
        }
    }
    bases
}

/// Whether the arguments of an extension break one of its `where A == B`.
pub(crate) fn breaks_equality(program: &Program, extension: &Instance) -> bool {
    program.decl(extension.decl).constraints.iter().any(|it| it.relation == Relation::Equals)
        && Inference::new(program, extension).broken_clause(extension).is_some()
}

pub(crate) fn generic_default(
    program: &Program,
    generic: &Instance,
    default: ExprId,
) -> Option<Type> {
    Some(Inference::new(program, generic).generic_argument(default))
        .filter(|ty| *ty != Type::Unknown)
}

pub(crate) fn constant(program: &Program, instance: &Instance) -> Option<Constant> {
    let decl = program.decl(instance.decl);
    let value = |expr| {
        let mut inference = Inference::new(program, instance);
        inference.expr(expr);
        inference.constant(expr)
    };
    match &decl.kind {
        DeclKind::Variable(variable) => {
            let has = |word| decl.has_modifier(word);
            let is_constant = (has("const") || has("let"))
                && (has("static") || !program.dialect().typing.globals_are_uniform);
            let is_specialized =
                has("extern") || program.has_attribute(decl, Role::SpecializationConstant);
            let initializer = variable.initializer.filter(|_| is_constant && !is_specialized)?;
            value(initializer)?.converted_to(&program.type_of(instance))
        }
        DeclKind::EnumCase { value: Some(written) } => value(*written),
        DeclKind::EnumCase { value: None } => {
            let owner = program.decl(program.parent(instance.decl)?);
            let cases =
                &owner.as_aggregate().filter(|_| owner.attribute("Flags").is_none())?.members;
            let item = program.item(instance.decl.item);
            let earlier = &cases[..cases.binary_search(&instance.decl.decl).ok()?];
            let is_valued =
                |&case: &DeclId| matches!(item[case].kind, DeclKind::EnumCase { value: Some(_) });
            let Some(last) = earlier.iter().rposition(is_valued) else {
                return Some(Constant::Integer(earlier.len() as i64));
            };
            let start = program
                .constant_of(&instance.beside(instance.decl.beside(earlier[last])))?
                .as_integer()?;
            Some(Constant::Integer(start.wrapping_add((earlier.len() - last) as i64)))
        }
        _ => None,
    }
}

impl<'a> Inference<'a> {
    /// Only the walk of a body keeps its failures, so any other is spared the checks.
    fn new(program: &'a Program, owner: &Instance) -> Self {
        Self {
            program,
            item: program.signature(owner.decl.item),
            scope: owner.clone(),
            body: Body::new(owner.clone()),
            names: FxHashMap::default(),
            open_locals: Vec::new(),
            block_end: program.decl(owner.decl).span.end,
            local_usings: Vec::new(),
            narrowed: FxHashMap::default(),
            guard: None,
            returns: None,
            outer_locals: 0,
            leaked: Vec::new(),
            is_lenient: true,
            has_hidden_arguments: false,
        }
    }

    fn at(&self, decl: DeclId) -> DeclRef {
        self.scope.decl.beside(decl)
    }

    /// The type that a declaration writes down, or else takes from its initializer.
    fn written_type(&mut self, id: DeclId) -> Type {
        match &self.item[id].kind {
            DeclKind::Variable(variable) => {
                let element = match (variable.ty, variable.initializer) {
                    (Some(ty), _) => self.ty(ty),
                    (None, Some(initializer)) if !self.item[id].is_local => self.expr(initializer),
                    _ => Type::Unknown,
                };
                self.with_dimensions(element, &variable.dimensions, variable.initializer)
            }
            DeclKind::Function(function) => match function.returns {
                Some(returns) => self.ty(returns),
                None => self.implied_result(function),
            },
            DeclKind::Alias { target: Some(target), dimensions } => {
                let element = self.ty(*target);
                self.with_dimensions(element, dimensions, None)
            }
            DeclKind::Alias { target: None, .. } => {
                let exported = self.program.required(self.at(id)).pop();
                let ty = exported.filter(|it| self.program.decl(it.decl).as_aggregate().is_some());
                ty.map(|it| self.program.type_of(&it)).unwrap_or_default()
            }
            DeclKind::Property { ty: Some(ty), .. }
            | DeclKind::Generic { value_type: Some(ty), .. } => self.ty(*ty),
            DeclKind::Aggregate(aggregate) => match aggregate.kind {
                AggregateKind::Extension { target } => self.ty(target),
                _ => self.program.type_of(&self.scope.beside(self.at(id))),
            },
            _ => Type::Unknown,
        }
    }

    fn constant(&self, expr: ExprId) -> Option<Constant> {
        self.program.evaluate(&self.body, expr, &[])
    }

    fn guarded<T>(&mut self, guard: Guard, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.guard;
        self.add_guard(guard);
        let result = walk(self);
        self.guard = outer;
        result
    }

    fn add_guard(&mut self, guard: Guard) {
        self.body.guards.push((self.guard, guard));
        self.guard = Some(GuardId(self.body.guards.len() as u32 - 1));
    }

    /// Infers them, and records no failure.
    fn leniently(&mut self, exprs: &[ExprId]) {
        let was_lenient = std::mem::replace(&mut self.is_lenient, true);
        self.exprs(exprs);
        self.is_lenient = was_lenient;
    }

    fn fail(&mut self, name: &SmolStr, span: Span, kind: FailureKind) {
        if !self.is_lenient && !name.is_empty() {
            self.body.failures.push(Failure { name: name.clone(), span, kind });
        }
    }

    fn fail_at(&mut self, expr: ExprId, kind: FailureKind) {
        if !self.is_lenient {
            let span = self.item[expr].span;
            self.body.failures.push(Failure { name: SmolStr::default(), span, kind });
        }
    }

    fn add_use(&mut self, row: &'static Row, expr: Option<ExprId>, span: Span) -> &mut Use {
        let (receiver, access, guard) = (Type::Unknown, Access::Read, self.guard);
        self.body.uses.push_mut(Use {
            row,
            overload: None,
            expr,
            span,
            arguments: Vec::new(),
            receiver,
            access,
            guard,
        })
    }

    /// Most types and qualifiers ask nothing, and listing them would only slow every rule.
    fn add_use_if_demanding(&mut self, row: &'static Row, expr: Option<ExprId>, span: Span) {
        let conditions = &row.conditions;
        let has_fact =
            conditions.facts.iter().any(|fact| !matches!(fact.key, "scalar" | "has" | "value"));
        // A type's role is asked of the values that have it, not of its mentions.
        let has_role = row.kind != RowKind::Type && !row.roles.is_empty();
        if has_fact || has_role || conditions.needs.is_some() || conditions.runs.is_some() {
            self.add_use(row, expr, span);
        }
    }
}
