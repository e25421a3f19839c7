//! Names and calls that could mean several declarations equally well.

use stagelight_platform::Restrictions;
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{AggregateKind, DeclKind, ExprId};

use super::Inference;
use super::arguments::overloads;
use super::name::Path;
use crate::outline::List;
use crate::overload::{Callee, Candidate};
use crate::precision::Precision;
use crate::ranking::{dxc_rank, slang_cost};
use crate::{DeclRef, FailureKind, Scalar, Type};

impl Inference<'_> {
    /// Among declared functions that each convert some argument worse than another does.
    pub(super) fn ambiguity(
        &self,
        candidates: &[Candidate],
        arguments: &[ExprId],
    ) -> Option<FailureKind> {
        let program = self.program;
        let is_plain = |it: &Candidate| match &it.callee {
            Callee::Declared(function) => program.decl(function.decl).generics.is_empty(),
            Callee::Builtin(..) => false,
        };
        if candidates.len() < 2 {
            return None;
        } else if !candidates.iter().all(is_plain) {
            return self.generic_tie(candidates, arguments);
        } else if program.dialect().typing.narrows_scalars {
            return match program.restrictions() {
                Restrictions::Slangc => self
                    .tie(candidates, arguments)
                    .or_else(|| self.slang_tie(candidates, arguments)),
                Restrictions::Dxc => self.hlsl_tie(candidates, arguments),
                _ => self.tie(candidates, arguments),
            };
        }
        let fitting: Vec<_> = candidates.iter().filter(|it| it.score.cost.is_some()).collect();
        let is_exact = |it: &Candidate, index: usize| {
            *self.body.type_of(arguments[index]) == it.parameters[index]
        };
        let beats_somewhere = |one: &Candidate, other: &Candidate| {
            (0..arguments.len()).any(|index| is_exact(one, index) && !is_exact(other, index))
        };
        let is_beaten = |own: &&Candidate| fitting.iter().any(|other| beats_somewhere(other, own));
        fitting.iter().all(is_beaten).then(|| FailureKind::Ambiguous {
            candidates: overloads(fitting.clone()),
            arguments: arguments.into(),
        })
    }

    /// In Slang, two generics of one shape whose constraints are met, and neither the narrower.
    fn generic_tie(&self, candidates: &[Candidate], arguments: &[ExprId]) -> Option<FailureKind> {
        let program = self.program;
        let fitting: Vec<_> = candidates.iter().filter(|it| it.score.mismatch.is_none()).collect();
        let [one, other] = fitting[..] else { return None };
        let bound = |candidate: &Candidate| {
            let Callee::Declared(function) = &candidate.callee else { return None };
            let decl = program.decl(function.decl);
            let (&[generic], true) = (
                &decl.generics[..],
                decl.attributes.is_empty() && program.parent(function.decl).is_none(),
            ) else {
                return None;
            };
            let generic = function.decl.beside(generic);
            let [bound] = &program.bases(&generic.into())[..] else { return None };
            let is_met = program.is_interface(bound)
                && program.conforms(function.bindings.get(generic)?, bound) == crate::Answer::Yes;
            let takes_only_it =
                program.parameter_types(&function.decl.into()) == [Type::Generic(generic)];
            (is_met && takes_only_it).then(|| (program.module_of(generic), bound.clone()))
        };
        let ((home, first), (other_home, second)) = (bound(one)?, bound(other)?);
        let is_narrower = |one, other| program.supertypes(one).contains(other);
        (home == other_home && !is_narrower(&first, &second) && !is_narrower(&second, &first)).then(
            || FailureKind::Ambiguous {
                candidates: overloads(fitting),
                arguments: arguments.into(),
            },
        )
    }

    /// Where conversions are ranked, the two best tie if they make the same ones in another order.
    fn tie(&self, candidates: &[Candidate], arguments: &[ExprId]) -> Option<FailureKind> {
        let least = candidates.iter().filter_map(|it| it.score.cost).min()?;
        let best: Vec<_> = candidates.iter().filter(|it| it.score.cost == Some(least)).collect();
        let [one, other] = best[..] else { return None };
        let conversions = |candidate: &Candidate| {
            let pairs = arguments.iter().zip(&candidate.parameters);
            let mut made: Vec<_> = pairs
                .map(|(&it, to)| (self.body.type_of(it).scalar(), to.scalar(), to.components()))
                .collect();
            made.sort();
            made
        };
        let are_numbers =
            one.parameters.iter().chain(&other.parameters).all(|it| it.scalar().is_some());
        let is_tie = are_numbers
            && one.parameters != other.parameters
            && !arguments.is_empty()
            && conversions(one) == conversions(other)
            && arguments.iter().all(|&it| {
                !self.argument(it).is_literal || self.program.dialect().typing.warns_of_narrowing
            });
        is_tie.then(|| FailureKind::Ambiguous {
            candidates: overloads(best),
            arguments: arguments.into(),
        })
    }

    /// DXC adds up the ranks, and prefers no overload for its defaults.
    fn hlsl_tie(&self, candidates: &[Candidate], arguments: &[ExprId]) -> Option<FailureKind> {
        let program = self.program;
        let mut ranked = Vec::new();
        for candidate in candidates.iter().filter(|it| it.score.mismatch.is_none()) {
            let Callee::Declared(function) = &candidate.callee else { return None };
            let passed =
                arguments.iter().zip(&candidate.parameters).zip(program.parameters(function.decl));
            let ranks = passed.map(|((&value, wanted), parameter)| {
                let given = self.argument(value);
                let is_plain = program.precision_of(parameter) == Some(Precision::Plain)
                    && (given.is_literal
                        || program.precision_in(&self.body, value) == Some(Precision::Plain));
                match wanted.scalar() {
                    _ if !is_plain => None,
                    _ if given.ty == *wanted => Some(0),
                    Some(_) if program.direction(parameter) == Direction::In => {
                        dxc_rank(&given, wanted)
                    }
                    _ => None,
                }
            });
            program.is_below(self.scope.decl.item, function.decl.item).then_some(())?;
            ranked.push((ranks.sum::<Option<u64>>()?, function.decl, candidate));
        }
        let least = ranked.iter().map(|it| it.0).min()?;
        ranked.retain(|it| it.0 == least);
        let &(_, first, one) = ranked.first()?;
        let &(_, second, other) = ranked.iter().find(|it| it.2.parameters != one.parameters)?;
        (program.parent(first) == program.parent(second)).then(|| FailureKind::Ambiguous {
            candidates: overloads(vec![one, other]),
            arguments: arguments.into(),
        })
    }

    /// slangc adds up the costs, and the functions of one scope have no order.
    fn slang_tie(&self, candidates: &[Candidate], arguments: &[ExprId]) -> Option<FailureKind> {
        let program = self.program;
        let mut costs = Vec::new();
        for candidate in candidates.iter().filter(|it| it.score.mismatch.is_none()) {
            let Callee::Declared(function) = &candidate.callee else { return None };
            let is_input = |it| program.direction(it) == Direction::In;
            let decl = program.decl(function.decl);
            if candidate.parameters.len() != arguments.len() && !arguments.is_empty()
                || candidate.parameters.is_empty() != candidates[0].parameters.is_empty()
                || decl.attribute("OverloadRank").is_some()
            {
                return None;
            }
            let mut total = 0;
            for ((&value, wanted), parameter) in
                arguments.iter().zip(&candidate.parameters).zip(program.parameters(function.decl))
            {
                let given = self.argument(value);
                if given.ty != *wanted {
                    total += slang_cost(&given.ty, wanted).filter(|_| {
                        is_input(parameter)
                            && (!given.is_literal
                                || given.ty == Type::FLOAT
                                    && (wanted.scalar() == Some(Scalar::F32)
                                        || wanted.scalar().is_some_and(Scalar::is_integer)))
                    })?;
                }
            }
            costs.push((total, function.decl, candidate));
        }
        let least = costs.iter().map(|it| it.0).min()?;
        costs.retain(|it| it.0 == least);
        let [(_, first, one), (_, second, other)] = costs[..] else { return None };
        let are_beside = program.parent(first) == program.parent(second)
            && program.module_of(first) == program.module_of(second);
        let is_tie = match are_beside {
            // Twins of other functions are reported where they are declared.
            true => {
                one.parameters != other.parameters
                    || matches!(program.name(first), "__init" | "__subscript")
            }
            false => self.are_equally_near(first, second),
        };
        is_tie.then(|| FailureKind::Ambiguous {
            candidates: overloads(vec![one, other]),
            arguments: arguments.into(),
        })
    }

    /// Of a variable or a type.
    pub(super) fn check_ambiguous_name(&mut self, path: &Path) {
        let (program, [one, other]) = (self.program, &path.found.decls[..]) else { return };
        let (one, other) = (one.decl, other.decl);
        let are_alike = match (&program.decl(one).kind, &program.decl(other).kind) {
            (DeclKind::Variable(_), DeclKind::Variable(_)) => true,
            (DeclKind::Aggregate(one), DeclKind::Aggregate(other)) => [one, other]
                .iter()
                .all(|it| it.braces.is_some() && it.kind != AggregateKind::Namespace),
            _ => false,
        };
        if are_alike
            && path.base.is_none()
            && path.whole == path.expr
            && self.are_equally_near(one, other)
        {
            self.fail(
                &path.name.text,
                path.name.span,
                FailureKind::AmbiguousName(vec![one, other]),
            );
        }
    }

    /// Each comes from another import, from another namespace that is in use, or from another
    /// extension.
    fn are_equally_near(&self, one: DeclRef, other: DeclRef) -> bool {
        let (program, scope) = (self.program, self.scope.decl);
        let is_plain = |at: DeclRef| {
            let decl = program.decl(at);
            program.can_access(scope, at)
                && !decl.has_modifier("extern")
                && !decl.has_modifier("export")
                && decl.as_function().is_none_or(|it| it.body.is_some())
        };
        let is_own = |at| program.module_of(at) == program.module_of(scope);
        let is_outside = |holder| {
            program.ancestors(scope).all(|it| {
                it != holder
                    && (program.namespace_path(it).is_none()
                        || program.namespace_path(holder).is_none())
            })
        };
        let is_extension = |at: DeclRef| {
            let decl = program.decl(at);
            decl.generics.is_empty()
                && decl
                    .as_aggregate()
                    .is_some_and(|it| matches!(it.kind, AggregateKind::Extension { .. }))
        };
        let is_in_force = |&using: &DeclRef| {
            program.parent(using).is_none()
                && is_own(using)
                && !program.decl(using).is_local
                && program.is_below(scope.item, using.item)
        };
        is_plain(one)
            && is_plain(other)
            && match (program.parent(one), program.parent(other)) {
                (None, None) => {
                    program.dialect().modules.has_modules
                        && !is_own(one)
                        && !is_own(other)
                        && program.module_of(one) != program.module_of(other)
                }
                (Some(first), Some(second))
                    if is_own(one) && is_own(other) && is_outside(first) && is_outside(second) =>
                {
                    match program.namespace_path(first).zip(program.namespace_path(second)) {
                        Some((first, second)) => {
                            first != second
                                && program.restrictions() != Restrictions::Unlisted
                                && [one, other]
                                    .iter()
                                    .all(|it| program.is_below(scope.item, it.item))
                                && program.list(List::Usings).iter().all(is_in_force)
                        }
                        None => {
                            let [first_type, second_type] =
                                [first, second].map(|it| program.type_of(&it.into()));
                            let is_apart = |one: &Type, other: DeclRef| {
                                program.is_interface(one)
                                    && program
                                        .supertypes(one)
                                        .iter()
                                        .all(|it| it.declaration() != Some(other))
                            };
                            is_extension(first) && is_extension(second) && first_type == second_type
                                || is_apart(&first_type, second) && is_apart(&second_type, first)
                        }
                    }
                }
                _ => false,
            }
    }
}
