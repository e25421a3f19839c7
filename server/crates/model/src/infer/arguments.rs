//! Holds a call's arguments and receiver against what is called.

use smol_str::SmolStr;
use stagelight_platform::catalogue::Bound;
use stagelight_platform::catalogue::Direction;
use stagelight_platform::{Restrictions, Role};
use stagelight_syntax::ast::{AggregateKind, DeclKind, ExprId, FunctionKind};

use super::Inference;
use super::call::CallSite;
use super::name::Path;
use crate::overload::{Callee, Candidate};
use crate::{
    Access, Answer, DeclRef, Expectation, Failure, FailureKind, Found, Immutable, Overload, Type,
};

impl Inference<'_> {
    /// Fails if each candidate certainly refuses an argument: at that argument, if they all agree.
    /// Returns whether the call may be sound.
    pub(super) fn check_arguments(
        &mut self,
        name: &SmolStr,
        found: &Found,
        candidates: &[Candidate],
        site: CallSite,
    ) -> bool {
        let is_unlisted = |&it: &ExprId| {
            !self.has_known_overloads(found, self.body.type_of(it)) || self.is_expansion(it)
        };
        if found.is_partial || candidates.is_empty() || site.arguments.iter().any(is_unlisted) {
            return true;
        }
        let mut open = candidates.iter().filter(|it| it.score.mismatch.is_none());
        let (span, kind) = match open.clone().filter_map(|it| it.score.cost).min() {
            _ if let Some(index) = self.rigid_argument(candidates, site.arguments) => {
                let mut candidates = overloads(candidates.iter().collect());
                candidates.iter_mut().for_each(|it| it.refused = Some(index));
                (
                    site.span,
                    FailureKind::NoOverload { candidates, arguments: site.arguments.into() },
                )
            }
            Some(least) => {
                let mut best: Vec<_> =
                    open.filter(|it| it.score.cost.is_none_or(|cost| cost == least)).collect();
                best.dedup_by(|a, b| a.parameters == b.parameters);

                let is_decided =
                    site.arguments.iter().all(|&it| self.body.type_of(it).is_settled());
                if let ([only], true) = (&best[..], is_decided) {
                    self.check_passing(only, site.arguments);
                } else if let ([only], Restrictions::Slangc) =
                    (candidates, self.program.restrictions())
                {
                    self.check_lists(only, site.arguments);
                }
                match self.ambiguity(candidates, site.arguments).filter(|_| is_decided) {
                    Some(kind) => (site.span, kind),
                    None => return true,
                }
            }
            None if open.next().is_some() => {
                if let ([only], Restrictions::Dxc) = (candidates, self.program.restrictions()) {
                    self.check_passing(only, site.arguments);
                }
                return true;
            }
            None => self.refusal(candidates, site),
        };
        if !self.is_lenient {
            self.body.failures.push(Failure { name: name.clone(), span, kind });
        }
        false
    }

    fn refusal(
        &self,
        candidates: &[Candidate],
        site: CallSite,
    ) -> (stagelight_source::Span, FailureKind) {
        let refused =
            |it: &Candidate| it.score.mismatch.map(|index| (index, it.parameters[index].clone()));
        let first = &candidates[0];
        if let Some((index, expected)) = refused(first).filter(|it| {
            it.1.is_settled() || self.are_distinct(self.body.type_of(site.arguments[it.0]), &it.1)
        }) && candidates.iter().all(|other| refused(other) == refused(first))
        {
            let reason = match &first.callee {
                Callee::Declared(function) => Expectation::Declared(
                    self.program.parameters(function.decl).nth(index).unwrap_or(function.decl),
                ),
                Callee::Builtin(row, overload) => {
                    Expectation::Builtin(row, overload.map_or("", |it| it.parameters[index].name))
                }
            };
            let value = site.arguments[index];
            return (self.item[value].span, FailureKind::Mismatch { value, expected, reason });
        }
        let mut nearest: Vec<_> = candidates.iter().collect();
        let exact = |it: &Candidate| {
            site.arguments
                .iter()
                .zip(&it.parameters)
                .filter(|(id, ty)| self.body.type_of(**id) == *ty)
                .count()
        };
        nearest.sort_by_key(|it| std::cmp::Reverse((exact(it), it.score.mismatch)));
        (
            site.span,
            FailureKind::NoOverload {
                candidates: overloads(nearest),
                arguments: site.arguments.into(),
            },
        )
    }

    /// The catalogue lists only some of the overloads for a texture or an image that an extension
    /// brings, and none for GLSL's long vectors.
    pub(super) fn has_known_overloads(&self, found: &Found, ty: &Type) -> bool {
        match ty {
            Type::Builtin(row, _)
                if let Some(needs) = &row.conditions.needs
                    && ty.is_resource()
                    && !row.has_role(Role::AccelerationStructure) =>
            {
                needs.alternatives().iter().any(|way| way.extensions.is_empty())
            }
            Type::Vector(_, 5..) => {
                found.rows.is_empty() || self.program.dialect().typing.splats_scalars
            }
            _ => true,
        }
    }

    /// A function may be an argument in Slang, though not where each overload takes data.
    pub(super) fn refuse_functions(&mut self, candidates: &[Candidate], arguments: &[ExprId]) {
        for (index, &argument) in arguments.iter().enumerate() {
            let takes_data = |it: &Candidate| {
                bound_of(it, index).is_some()
                    || it.parameters.get(index).is_some_and(|it| self.program.form(it).is_some())
            };
            if self.names_function(argument)
                && !candidates.is_empty()
                && candidates.iter().all(takes_data)
            {
                self.ensure_no_function(argument);
            }
        }
    }

    /// An argument of a generic type, where each overload needs a built-in number.
    fn rigid_argument(&self, candidates: &[Candidate], arguments: &[ExprId]) -> Option<usize> {
        (0..arguments.len()).find(|&index| {
            let ty = self.body.type_of(arguments[index]);
            let lacks = |name| self.lacks_constraint(ty, &self.program.named_type(name, &[]));
            let is_refused = |bound| {
                self.is_never_builtin(ty)
                    || match bound {
                        Bound::Floating => lacks("__BuiltinRealType"),
                        Bound::Integer => {
                            lacks("__BuiltinIntegerType") && lacks("__BuiltinLogicalType")
                        }
                        _ => false,
                    }
            };
            self.is_abstract(ty)
                && candidates.iter().all(|it| bound_of(it, index).is_some_and(is_refused))
        })
    }

    fn check_lists(&mut self, candidate: &Candidate, arguments: &[ExprId]) {
        let Callee::Declared(function) = &candidate.callee else { return };
        if self.program.ancestors(function.decl).any(|it| self.program.has_pack(it)) {
            return;
        }
        for ((&value, ty), parameter) in
            arguments.iter().zip(&candidate.parameters).zip(self.program.parameters(function.decl))
        {
            if self.is_list(value) && ty.is_settled() {
                self.expect(value, ty, Expectation::Declared(parameter));
            }
        }
    }

    /// What is lost on the way in, and what cannot come back out.
    fn check_passing(&mut self, candidate: &Candidate, arguments: &[ExprId]) {
        let program = self.program;
        for (index, (&argument, ty)) in arguments.iter().zip(&candidate.parameters).enumerate() {
            let given = self.body.type_of(argument);
            if given == ty {
                continue;
            }
            let Callee::Declared(function) = &candidate.callee else {
                self.note_loss(argument, ty);
                continue;
            };
            let direction =
                program.parameters(function.decl).nth(index).map(|it| program.direction(it));
            if direction == Some(Direction::In) {
                self.note_loss(argument, ty);
            } else if program.restrictions() == Restrictions::Dxc
                && let (Some(held), Some(passed)) = (given.components(), ty.components())
                && held != passed
                && held > 1
                && (passed > 1 || given.scalar() == ty.scalar())
                && self.body.is_writable(argument) != Answer::No
            {
                let reason = Immutable::Converted(ty.clone());
                self.fail_at(argument, FailureKind::NotWritable(argument, reason));
            } else if (program.is_interface(ty) || program.is_enum(given))
                && program.is_plain(given)
                && given.declaration() != ty.declaration()
                && !program.dialect().typing.converts_outputs
            {
                self.fail_at(
                    argument,
                    FailureKind::NotWritable(argument, Immutable::Converted(ty.clone())),
                );
            } else if !program.dialect().typing.converts_outputs
                && let (Some(from), Some(to)) = (given.scalar(), ty.scalar())
                && !(from.is_integer() && to.is_integer() && given.components() == ty.components())
                && self.body.is_writable(argument) != Answer::No
            {
                self.fail_at(
                    argument,
                    FailureKind::NotWritable(argument, Immutable::Converted(ty.clone())),
                );
            }
        }
    }

    /// A member that is not static needs a value of its type: before the dot, or `this`.
    pub(super) fn check_instance(&mut self, path: &Path, member: DeclRef) {
        let (program, decl) = (self.program, self.program.decl(member));
        let is_instance_member = match &decl.kind {
            DeclKind::Variable(_) => {
                let is_after_block =
                    path.base.is_some() && program.dialect().typing.redeclares_builtins;
                !decl.is_local && (is_after_block || !program.is_global_variable(member))
            }
            DeclKind::Function(function) => {
                let is_in_buffer = program
                    .parent(member)
                    .is_some_and(|it| program.decl(it).is_cbuffer_or_tbuffer());
                function.kind == FunctionKind::Plain
                    && path.want == crate::Want::Callable
                    && !is_in_buffer
            }
            DeclKind::Property { .. } => true,
            _ => false,
        };
        if !is_instance_member
            || decl.has_modifier("static")
            || path.base.is_some_and(|it| !self.body.is_type(it))
        {
            return;
        }
        let is_holder = |at: &DeclRef| {
            let kind = program.decl(*at).as_aggregate().map(|it| it.kind);
            matches!(kind, Some(AggregateKind::Struct | AggregateKind::Block { .. }))
                || kind == Some(AggregateKind::Interface)
                    && path.base.is_some()
                    && program.restrictions() == Restrictions::Slangc
        };
        if program.parent(member).filter(is_holder).is_none() {
            return;
        }
        let method = program
            .ancestors(self.scope.decl)
            .filter(|&it| program.decl(it).as_function().is_some())
            .last();
        let is_of_this = |this: Type| {
            let holders = program.supertypes(&this);
            !program.is_defined(&this)
                || holders.iter().any(|it| it.declaration() == program.parent(member))
                || program.parent(member).is_some_and(|it| program.name(it).is_empty())
        };
        let has_this = program.this_type(&self.scope).is_some_and(is_of_this)
            && method.is_none_or(|it| !program.decl(it).has_modifier("static"));
        let is_measured = || {
            self.item.text[..path.name.span.start as usize]
                .rsplit([';', '\n'])
                .next()
                .is_some_and(|it| it.contains("sizeof"))
        };
        if !has_this && !is_measured() {
            self.fail(&path.name.text, path.name.span, FailureKind::NeedsInstance(member));
        }
    }

    /// Two values of an interface may have different types, so one is no `This` for the other.
    pub(super) fn check_own_type(&mut self, path: &Path, method: DeclRef, arguments: &[ExprId]) {
        let program = self.program;
        let Some(base) = path.base.filter(|&it| program.is_interface(self.body.type_of(it))) else {
            return;
        };
        let header = program.signature(method.item);
        for (parameter, &value) in program.parameters(method).zip(arguments) {
            let written = program.decl(parameter).as_variable().and_then(|it| it.ty);
            let is_variable = |it| {
                self.body.referent(it).is_some_and(|it| {
                    program.decl(it).as_variable().is_some_and(|it| it.ty.is_some())
                })
            };
            if written.is_some_and(|it| header.slice(header[it].span) == "This")
                && is_variable(base)
                && is_variable(value)
                && program.is_interface(self.body.type_of(value))
                && self.body.referent(base) != self.body.referent(value)
            {
                let ty = self.body.type_of(base).clone();
                self.fail(
                    &path.name.text,
                    self.item[value].span,
                    FailureKind::Generics(
                        crate::Symbol::Declared(method.into()),
                        crate::BadGenerics::OtherThis(ty),
                    ),
                );
            }
        }
    }

    /// A `[mutating]` method writes the value that it is called on.
    pub(super) fn check_receiver(&mut self, path: &Path, method: DeclRef) {
        if !self.program.dialect().typing.methods_are_constant
            || self.program.decl(method).attribute("mutating").is_none()
        {
            return;
        }
        match path.base {
            Some(base) if matches!(self.body.type_of(base), Type::Pointer(_)) => {}
            Some(base)
                if self.body.type_of(base).has_role(Role::ReadOnly)
                    && self.program.dereferenced(self.body.type_of(base)).is_some() =>
            {
                self.fail_at(
                    base,
                    FailureKind::NotWritable(
                        base,
                        Immutable::Resource(self.body.type_of(base).clone()),
                    ),
                );
            }
            Some(base) if !self.body.is_type(base) => self.write(base, Access::ReadWrite),
            Some(_) => {}
            None => {
                if let Some(function) = self.constant_method() {
                    self.fail_at(
                        path.expr,
                        FailureKind::NotWritable(path.expr, Immutable::This(function)),
                    );
                }
            }
        }
    }
}

pub(super) fn overloads(candidates: Vec<&Candidate>) -> Vec<Overload> {
    const MOST_LISTED: usize = 4;
    let overload = |it: &Candidate| Overload {
        symbol: it.callee.symbol(),
        parameters: it.parameters.clone(),
        refused: it.score.mismatch,
    };
    let mut listed: Vec<_> = candidates.into_iter().map(overload).collect();
    listed.dedup_by(|a, b| a.parameters == b.parameters);
    listed.truncate(MOST_LISTED);
    listed
}

fn bound_of(candidate: &Candidate, index: usize) -> Option<Bound> {
    let Callee::Builtin(_, Some(signature)) = candidate.callee else { return None };
    let names = signature.parameters.get(index)?.ty.names();
    signature.generics.iter().filter(|it| names.contains(&it.name)).find_map(|it| it.bound)
}
