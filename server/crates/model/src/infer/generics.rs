//! Holds generic arguments, written or inferred, against their parameters.

use stagelight_platform::catalogue::Signature;
use stagelight_platform::{Restrictions, Row};
use stagelight_syntax::ast::{
    AggregateKind, Constraint, Decl, DeclId, DeclKind, ExprId, ExprKind, Relation,
};

use super::Inference;
use super::name::Path;
use crate::builtin_types::shape_arguments;
use crate::conversion::Argument;
use crate::{
    Answer, BadGenerics, Bindings, DeclRef, Expectation, FailureKind, Instance, Symbol, Type, Want,
};

impl Inference<'_> {
    pub(super) fn check_generics(&mut self, path: &Path, instance: &Instance) {
        let (program, decl) = (self.program, self.program.decl(instance.decl));
        let is_written = path.whole != path.expr;
        let is_type = decl.as_aggregate().is_some()
            || matches!(decl.kind, DeclKind::Alias { .. }) && !decl.generics.is_empty()
            || matches!(decl.kind, DeclKind::Generic { value_type: None, .. })
                && program.restrictions() == Restrictions::Slangc;
        let takes_none = is_type
            || decl.as_function().is_some()
                && program.restrictions() != Restrictions::Unlisted
                && !path.found.is_partial;
        if self.is_lenient || decl.generics.is_empty() && !(is_written && takes_none) {
            return;
        }
        let parameters = || decl.generics.iter().map(|&it| instance.decl.beside(it));
        let kinds = || parameters().map(|it| &program.decl(it).kind);
        let has_pack = program.has_pack(instance.decl);
        let least = kinds()
            .rposition(|it| matches!(it, DeclKind::Generic { default: None, .. }))
            .map_or(0, |it| it + 1);
        let (given, most) = (path.generics.len(), decl.generics.len());
        let is_alone = path.found.decls.len() == 1 && path.found.rows.is_empty();
        // A template may be another's argument.
        let is_whole = path.want == Want::Type || program.dialect().modules.has_modules;
        let is_too_few = is_type && given < least && is_whole;
        let is_bare = is_too_few
            && !program
                .ancestors(self.scope.decl)
                .any(|it| program.decl(it).as_function().is_some_and(|it| it.qualifier.is_some()))
            && !program.ancestors(self.scope.decl).any(|it| {
                it == instance.decl && !program.dialect().modules.has_modules
                    || it != self.scope.decl && is_extension(program.decl(it))
            });
        if (is_written || is_bare) && is_alone && !has_pack && (given > most || is_too_few) {
            let wanted = if given > most { most } else { least };
            return self.fail_generics(path, instance, BadGenerics::Count { given, wanted });
        }
        if let Some(fault) = self.argument_fault(path, instance).filter(|_| is_alone && !has_pack) {
            return self.fail_generics(path, instance, fault);
        }
        let is_conditional =
            decl.constraints.iter().any(|it| it.relation == Relation::Equals || it.is_optional);
        for (index, parameter) in parameters().enumerate().filter(|_| !has_pack && is_alone) {
            let Some(argument) = instance.bindings.get(parameter) else { continue };
            let bounds = program.bases(&instance.beside(parameter));
            if let Some(bound) = bounds.iter().find(|it| {
                let answer = match index < given {
                    true => program.conforms(argument, it),
                    false => program.conforms_as_inferred(argument, it),
                };
                answer == Answer::No || self.lacks_constraint(argument, it)
            }) && !is_conditional
            {
                let fault = BadGenerics::Unsatisfied(argument.clone(), bound.clone());
                return self.fail_generics(path, instance, fault);
            }
        }
        let fault =
            if has_pack { self.pack_fault(path, instance) } else { self.broken_clause(instance) };
        if let Some(fault) = fault.filter(|_| is_alone) {
            self.fail_generics(path, instance, fault);
        }
    }

    /// Of the arguments that are written for a pack, which is the last parameter.
    fn pack_fault(&self, path: &Path, instance: &Instance) -> Option<BadGenerics> {
        let (program, decl) = (self.program, self.program.decl(instance.decl));
        let (&pack, others) = decl.generics.split_last()?;
        let pack = instance.decl.beside(pack);
        if others.iter().any(|&it| program.decl(instance.decl.beside(it)).is_pack())
            || !decl.constraints.iter().all(|it| !it.is_optional)
        {
            return None;
        }
        if let Some(fault) = self.pack_miscount(path, instance, others.len()) {
            return Some(fault);
        }
        let takes_types =
            matches!(program.decl(pack).kind, DeclKind::Generic { value_type: None, .. });
        let bounds = program.bases(&pack.into());
        path.generics.iter().skip(others.len()).find_map(|argument| match argument {
            Type::Value(_) if takes_types => Some(BadGenerics::WrongKind(pack)),
            _ => {
                let bound =
                    bounds.iter().find(|it| program.conforms(argument, it) == Answer::No)?;
                Some(BadGenerics::Unsatisfied(argument.clone(), bound.clone()))
            }
        })
    }

    /// Against `where nonempty(T)` and `where countof(T) == 2`. A function may infer the pack instead.
    fn pack_miscount(
        &self,
        path: &Path,
        instance: &Instance,
        others: usize,
    ) -> Option<BadGenerics> {
        let (decl, item) =
            (self.program.decl(instance.decl), self.program.signature(instance.decl.item));
        let (given, is_inferred) =
            (path.generics.len(), self.program.parameters(instance.decl).len() > 0);
        if path.whole == path.expr
            || is_inferred
            || !path.generics.iter().all(Type::is_settled)
            || self.written_arguments(path).iter().any(|&it| {
                !self.body.is_type(it)
                    || self
                        .body
                        .referent(it)
                        .is_some_and(|it| self.program.decl(it).as_aggregate().is_none())
            })
        {
            return None;
        }
        decl.constraints.iter().filter(|it| it.relation == Relation::Holds).find_map(|it| {
            let query = item.slice(item[it.subject].span);
            let wanted = match it.bounds.first().map(|&it| &item[it].kind) {
                None if query.starts_with("nonempty") => given.max(others + 1),
                Some(&ExprKind::Integer { value, .. }) if query.starts_with("countof") => {
                    others.saturating_add(value as usize)
                }
                _ => return None,
            };
            (given != wanted).then_some(BadGenerics::Count { given, wanted })
        })
    }

    /// DXC converts nothing to deduce a template's parameter, not even a literal.
    pub(super) fn check_deduction(
        &mut self,
        path: &Path,
        function: &Instance,
        arguments: &[ExprId],
    ) {
        let program = self.program;
        if self.is_lenient
            || path.whole != path.expr
            || path.found.decls.len() + path.found.rows.len() > 1
            || program.decl(function.decl).generics.is_empty()
        {
            return;
        }
        if let Some((parameter, value, expected)) = self.misshapen_argument(function, arguments) {
            let kind =
                FailureKind::Mismatch { value, expected, reason: Expectation::Declared(parameter) };
            return self.fail(&path.name.text, self.item[value].span, kind);
        } else if program.restrictions() != Restrictions::Dxc {
            if let Some(fault) = self.conflict(function, arguments) {
                self.fail_generics(path, function, fault);
            }
            return;
        }
        let mut deduced: Vec<(DeclRef, Argument)> = Vec::new();
        for (parameter, &value) in program.parameters(function.decl).zip(arguments) {
            let Type::Generic(generic) = program.type_of(&parameter.into()) else { continue };
            let own = self.argument(value);
            // The type of a computed value may be known too roughly for so exact a test.
            let is_exact = own.is_literal || self.body.referent(value).is_some();
            if program.parent(generic) != Some(function.decl)
                || !is_exact
                || own.ty.scalar().is_none()
            {
                continue;
            }
            if let Some((_, first)) = deduced.iter().find(|it| it.0 == generic && it.1 != own) {
                let fault = BadGenerics::Conflict(generic, first.ty.clone(), own.ty);
                return self.fail_generics(path, function, fault);
            }
            deduced.push((generic, own));
        }
    }

    /// Slang joins numbers, but not two lengths, nor the types behind two values of an interface.
    fn conflict(&self, function: &Instance, arguments: &[ExprId]) -> Option<BadGenerics> {
        let program = self.program;
        let mut inferred: Vec<(DeclRef, Type, ExprId)> = Vec::new();
        for (parameter, &value) in program.parameters(function.decl).zip(arguments) {
            let (pattern, mut bindings) = (program.type_of(&parameter.into()), Bindings::default());
            program.infer_generics(
                function.decl,
                &pattern,
                self.body.type_of(value),
                &mut bindings,
            );
            for (generic, ty) in bindings.iter().filter(|it| !program.decl(it.0).is_pack()) {
                let differs = |(_, earlier, source): &&(DeclRef, Type, ExprId)| match (earlier, ty)
                {
                    (Type::Value(one), Type::Value(other)) => one != other,
                    _ => {
                        program.is_interface(ty)
                            && program.is_interface(earlier)
                            && pattern == Type::Generic(*generic)
                            && !program.bases(&(*generic).into()).is_empty()
                            && self
                                .body
                                .referent(*source)
                                .zip(self.body.referent(value))
                                .is_some_and(|(a, b)| a != b)
                    }
                };
                if let Some((_, earlier, _)) =
                    inferred.iter().filter(|it| it.0 == *generic).find(differs)
                {
                    return Some(BadGenerics::Conflict(*generic, earlier.clone(), ty.clone()));
                }
                inferred.push((*generic, ty.clone(), value));
            }
        }
        None
    }

    /// One from which nothing can be inferred, since its parameter is a vector, a matrix or an
    /// array and it is not. Slang spreads a scalar all the same.
    fn misshapen_argument(
        &self,
        function: &Instance,
        arguments: &[ExprId],
    ) -> Option<(DeclRef, ExprId, Type)> {
        let program = self.program;
        program.parameters(function.decl).zip(arguments).find_map(|(parameter, &value)| {
        let (wanted, given) = (program.type_of(&function.beside(parameter)), self.body.type_of(value));
        let (shape, parts) = shape_arguments(&wanted).filter(|it| matches!(it.0, "vector" | "matrix" | "array"))?;
        let is_unbound = |it: &Type| matches!(*it, Type::Generic(at) if program.parent(at) == Some(function.decl) && program.parent(at) != Some(self.scope.decl));
        let is_other = program.is_plain(given) && shape_arguments(given).is_none_or(|it| it.0 != shape)
            && (given.scalar().is_none() || program.restrictions() == Restrictions::Dxc);
        (is_other && parts.iter().any(is_unbound) && program.is_convertible(given, &wanted) != Answer::No).then_some((parameter, value, wanted))
    })
    }

    /// Of DXC's functions, only those whose result or stored value is generic take `<…>`.
    /// slangc needs it where the result alone is.
    pub(super) fn check_explicit_arguments(&mut self, path: &Path, row: &'static Row) {
        let most = row.signatures.iter().map(|it| it.generics.len()).max().unwrap_or(0);
        let least = row.signatures.iter().map(least_written).min().unwrap_or(0);
        let given = path.generics.len();
        let is_wrong = match self.program.restrictions() {
            Restrictions::Dxc => given > most && !row.path.contains("::"),
            Restrictions::Slangc => {
                given < least && path.found.decls.is_empty() && path.found.rows.len() == 1
            }
            _ => false,
        };
        if is_wrong {
            let fault =
                BadGenerics::Count { given, wanted: if given > most { most } else { least } };
            self.fail(
                &path.name.text,
                path.name.span,
                FailureKind::Generics(Symbol::Builtin(row), fault),
            );
        }
    }

    /// The first `where A == B` or `where T.Part : I` that the arguments break.
    pub(super) fn broken_clause(&self, instance: &Instance) -> Option<BadGenerics> {
        let program = self.program;
        let constraints = program.decl(instance.decl).constraints.iter();
        let is_outside = program.ancestors(self.scope.decl).all(|it| it != instance.decl)
            && !program.has_pack(instance.decl);
        constraints.filter(|it| it.relation != Relation::Holds && !it.is_optional).find_map(|it| {
            let [one, other] = [it.subject, *it.bounds.first()?]
                .map(|side| Inference::new(program, instance).generic_argument(side));
            if it.relation == Relation::Conforms {
                let is_broken = program.is_interface(&other)
                    && (program.conforms(&one, &other) == Answer::No
                        || is_outside && self.lacks_constraint(&one, &other));
                return is_broken.then_some(BadGenerics::Unsatisfied(one, other));
            }
            let are_known =
                [&one, &other].iter().all(|it| program.is_plain(it) && !program.is_interface(it));
            let differ =
                one.declaration() != other.declaration() || one.scalar().is_some() && one != other;
            (are_known && differ || is_outside && self.are_distinct(&one, &other))
                .then_some(BadGenerics::Unequal(one, other))
        })
    }

    pub(super) fn written_arguments(&self, path: &Path) -> &[ExprId] {
        match &self.item[path.whole].kind {
            ExprKind::Generic { arguments, .. } => arguments,
            _ => &[],
        }
    }

    pub(super) fn is_computed(&self, argument: ExprId) -> bool {
        let is_float = || {
            self.program.restrictions() == Restrictions::Dxc
                && matches!(self.item[argument].kind, ExprKind::Float { .. })
        };
        self.program.is_constant(&self.body, argument) == Answer::No
            && self.body.type_of(argument).scalar().is_some()
            || is_float()
            || matches!(self.item[argument].kind, ExprKind::Call { .. })
                && self.program.calls_function(&self.body, argument)
    }

    fn argument_fault(&self, path: &Path, instance: &Instance) -> Option<BadGenerics> {
        let (program, written) = (self.program, self.written_arguments(path));
        for (index, &parameter) in program.decl(instance.decl).generics.iter().enumerate() {
            let at = instance.decl.beside(parameter);
            let DeclKind::Generic { value_type, default, .. } = program.decl(at).kind else {
                continue;
            };
            match (written.get(index), path.generics.get(index)) {
                (Some(&argument), _) if self.is_computed(argument) => {
                    return Some(BadGenerics::NotConstant);
                }
                (Some(&argument), _)
                    if value_type.is_none()
                        && self
                            .body
                            .referent(argument)
                            .is_some_and(|it| program.decl(it).as_variable().is_some()) =>
                {
                    return Some(BadGenerics::WrongKind(at));
                }
                (Some(&argument), _)
                    if value_type.is_some()
                        && !self.body.is_type(argument)
                        && program.restrictions() == Restrictions::Slangc
                        && let (given, wanted) =
                            (self.body.type_of(argument), program.type_of(&at.into()))
                        && program.is_convertible(given, &wanted) == Answer::No =>
                {
                    return Some(BadGenerics::Unequal(given.clone(), wanted));
                }
                (_, Some(Type::Value(_))) if value_type.is_none() => {
                    return Some(BadGenerics::WrongKind(at));
                }
                (_, Some(ty)) if value_type.is_some() && program.is_plain_data(ty) => {
                    return Some(BadGenerics::WrongKind(at));
                }
                (None, _)
                    if default.is_none()
                        && path.want == Want::Callable
                        && self.is_never_inferred(at, instance) =>
                {
                    return Some(BadGenerics::NotInferred(at));
                }
                _ => {}
            }
        }
        None
    }

    /// Whether only a function's result and body name its generic parameter.
    fn is_never_inferred(&self, generic: DeclRef, function: &Instance) -> bool {
        let (item, decl) = (self.program.signature(generic.item), self.program.decl(function.decl));
        let may_imply = |it: &Constraint| {
            it.relation == Relation::Equals
                || it.bounds.iter().any(|&it| matches!(item[it].kind, ExprKind::Generic { .. }))
        };
        let Some(own) = decl.as_function().filter(|_| !decl.constraints.iter().any(may_imply))
        else {
            return false;
        };
        let bounds = |&it: &DeclId| {
            if let DeclKind::Generic { bounds, .. } = &item[it].kind { &bounds[..] } else { &[] }
        };
        let others = decl.generics.iter().flat_map(bounds).map(|&it| item[it].span);
        let mut texts = others.chain([own.parameters_span]).map(|span| item.slice(span));
        let name = self.program.name(generic);
        !texts.any(|text| {
            text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
        })
    }

    fn fail_generics(&mut self, path: &Path, instance: &Instance, fault: BadGenerics) {
        let kind = FailureKind::Generics(Symbol::Declared(instance.clone()), fault);
        self.fail(&path.name.text, path.name.span, kind);
    }
}

fn is_extension(decl: &Decl) -> bool {
    decl.as_aggregate().is_some_and(|it| matches!(it.kind, AggregateKind::Extension { .. }))
}

/// How many generic arguments must be written, since no argument implies the last of them.
fn least_written(signature: &Signature) -> usize {
    let is_implied = |name| {
        signature.is_variadic
            || signature
                .parameters
                .iter()
                .any(|it| it.ty.names().iter().any(|&it| it == name || it == "unknown"))
    };
    signature
        .generics
        .iter()
        .rposition(|it| {
            it.default.is_none()
                && !is_implied(it.name)
                && signature.returns.names().contains(&it.name)
        })
        .map_or(0, |it| it + 1)
}
