//! Chooses among the functions, declared or built in, that a call may mean.

use stagelight_platform::catalogue::{Direction, Signature};
use stagelight_platform::{Row, RowKind};
use stagelight_syntax::ast::DeclKind;

use crate::builtin_calls::BuiltinCall;
use crate::conversion::Argument;
use crate::{Answer, DeclRef, Found, Instance, Program, Symbol, Type};

#[derive(Clone)]
pub(crate) enum Callee {
    Declared(Instance),
    Builtin(&'static Row, Option<&'static Signature>),
}

impl Callee {
    pub fn symbol(&self) -> Symbol {
        match self {
            Self::Declared(instance) => Symbol::Declared(instance.clone()),
            Self::Builtin(row, _) => Symbol::Builtin(row),
        }
    }
}

pub(crate) enum Choice {
    /// Nothing takes that many arguments.
    WrongCount,
    /// Several fit; `likeliest` serves navigation, but no finding.
    Ambiguous {
        likeliest: Callee,
        /// Those of them that the program declares.
        declared: Vec<Instance>,
        returns: Type,
    },
    Certain {
        callee: Callee,
        returns: Type,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Exact,
    Converted,
}

/// An overload that takes that many arguments.
pub(crate) struct Candidate {
    pub callee: Callee,
    returns: Type,
    pub parameters: Vec<Type>,
    pub score: Score,
}

/// How well arguments fit an overload's parameters.
#[derive(Clone, PartialEq)]
pub(crate) struct Score {
    /// Absent where an argument is not known to convert.
    pub cost: Option<u32>,
    /// The first argument that certainly does not.
    pub mismatch: Option<usize>,
}

impl Program {
    pub(crate) fn candidates(
        &self,
        found: &Found,
        generics: &[Type],
        arguments: &[Argument],
    ) -> Vec<Candidate> {
        let declared = |callable| self.declared_candidate(callable, generics, arguments);
        let mut candidates: Vec<_> = found.decls.iter().filter_map(declared).collect();
        for &row in &found.rows {
            if !matches!(row.kind, RowKind::Function | RowKind::Method | RowKind::Type) {
                continue;
            }
            let call = BuiltinCall {
                row,
                receiver: found.receiver.clone(),
                generics: generics.to_vec(),
                arguments: arguments.to_vec(),
            };
            candidates.extend(self.builtin_overloads(call).iter().map(|overload| Candidate {
                callee: Callee::Builtin(row, Some(overload.signature)),
                returns: overload.returns.clone(),
                parameters: overload.parameters.clone(),
                score: overload.score.clone(),
            }));
        }
        candidates
    }

    pub(crate) fn choose(
        &self,
        mut candidates: Vec<Candidate>,
        generics: &[Type],
        arguments: &[Argument],
    ) -> Choice {
        let may_be_specialized = self.dialect().typing.has_specializations
            && !generics.is_empty()
            && candidates.len() > 1
            && matches!(candidates[0].callee, Callee::Declared(_));
        if let Some(least) = candidates.iter().filter_map(|candidate| candidate.score.cost).min() {
            // An unknown argument might rule out the cheapest, so then all that fit stay in.
            let is_decided =
                !may_be_specialized && arguments.iter().all(|argument| !argument.ty.is_open());
            candidates.retain(|candidate| {
                candidate.score.cost.is_some_and(|cost| cost == least || !is_decided)
            });
            candidates.sort_by_key(|candidate| candidate.score.cost);
        }
        let Some((first, others)) = candidates.split_first() else { return Choice::WrongCount };
        // A generic argument seems to fit any parameter, so only its very type outranks a built-in.
        let is_guessed = arguments.iter().zip(&first.parameters).any(|(given, wanted)| {
            matches!(given.ty, Type::Generic(_) | Type::Associated(_)) && given.ty != *wanted
        });
        let is_rival = |other: &&Candidate| {
            may_be_specialized
                || !self.overrides(first, other)
                || is_guessed && matches!(other.callee, Callee::Builtin(..))
        };
        let rivals: Vec<_> = others.iter().filter(is_rival).collect();
        let returns_alike = rivals.iter().all(|rival| rival.returns == first.returns);
        let returns = if returns_alike { first.returns.clone() } else { Type::Unknown };
        let agreed = rivals
            .iter()
            .try_fold(first.callee.clone(), |agreed, rival| common_ground(agreed, &rival.callee));
        match agreed {
            // Whatever an overload that does not fit asks may be no part of this call.
            Some(Callee::Builtin(row, _)) if first.score.cost.is_none() => {
                Choice::Certain { callee: Callee::Builtin(row, None), returns }
            }
            Some(callee) => Choice::Certain { callee, returns },
            None => {
                let mut declared = Vec::new();
                for candidate in [first].into_iter().chain(rivals) {
                    if let Callee::Declared(function) = &candidate.callee {
                        declared.push(function.clone());
                    }
                }
                Choice::Ambiguous { likeliest: first.callee.clone(), declared, returns }
            }
        }
    }

    pub(crate) fn score(
        &self,
        parameters: &[Type],
        directions: impl Iterator<Item = Direction>,
        arguments: &[Argument],
        is_generic: bool,
    ) -> Score {
        // An overload for the very types wins over a generic one.
        let mut total = Some(u32::from(is_generic));
        let passed = arguments.iter().zip(parameters).zip(directions);
        for (index, ((argument, ty), direction)) in passed.enumerate() {
            let cost = self.conversion_cost(argument, ty);
            let goes_in = || cost.is_some() || self.converts(argument, ty) != Answer::No;
            let comes_out = || self.is_convertible(ty, &argument.ty) != Answer::No;
            let fits = match direction {
                Direction::In => goes_in(),
                _ if !self.dialect().typing.converts_outputs => goes_in(),
                Direction::Out => comes_out(),
                Direction::InOut => goes_in() && comes_out(),
            };
            if !fits {
                return Score { cost: None, mismatch: Some(index) };
            }
            // What is written through tells an overload apart better than what is passed in.
            let weight = if direction == Direction::In { 2 } else { 16 };
            total = total.zip(cost).map(|(total, cost)| total + cost * weight);
        }
        Score { cost: total, mismatch: None }
    }

    /// Whether `nearer` takes the place of `other`: a definition of its prototype, an
    /// implementation of its requirement, or a user's function of a built-in that fits no better.
    fn overrides(&self, nearer: &Candidate, other: &Candidate) -> bool {
        match (&nearer.callee, &other.callee) {
            (Callee::Declared(a), Callee::Declared(b)) => {
                let is_requirement = self
                    .parent(b.decl)
                    .is_some_and(|owner| self.is_interface(&self.type_of(&owner.into())));
                self.has_same_parameters(a, b)
                    || (is_requirement && self.parent(a.decl) != self.parent(b.decl))
            }
            (Callee::Declared(_), Callee::Builtin(..)) => nearer.score.cost == other.score.cost,
            _ => false,
        }
    }

    pub(crate) fn has_same_parameters(&self, a: &Instance, b: &Instance) -> bool {
        let precisions = |function: &Instance| {
            self.parameters(function.decl).map(|parameter| self.precision_of(parameter))
        };
        self.parameter_types(a) == self.parameter_types(b) && precisions(a).eq(precisions(b))
    }

    /// Whether the parameters are the same beyond doubt. Types leave out `unorm`, `row_major` and the
    /// precision of what a resource holds.
    pub fn are_spelled_alike(&self, a: &Instance, b: &Instance) -> bool {
        let spellings = |function: &Instance| {
            self.parameters(function.decl).map(|parameter| {
                let (item, decl) = (self.signature(parameter.item), self.decl(parameter));
                let words = decl.modifiers.iter().map(|it| it.text.as_str());
                let telling = words.filter(|it| !matches!(*it, "in" | "out" | "inout" | "const"));
                let ty =
                    decl.as_variable().and_then(|it| it.ty).map(|it| item.slice(item[it].span));
                telling.chain(ty).collect::<Vec<_>>()
            })
        };
        self.has_same_parameters(a, b)
            && (!self.dialect().typing.narrows_scalars || spellings(a).eq(spellings(b)))
    }

    pub fn parameter_types(&self, function: &Instance) -> Vec<Type> {
        self.parameters(function.decl)
            .map(|parameter| self.type_of(&function.beside(parameter)))
            .collect()
    }

    /// How arguments of these types fit a built-in function; `None` unless they certainly do.
    pub fn fit_of_builtin(&self, row: &'static Row, types: &[Type]) -> Option<Fit> {
        let arguments = types.iter().map(|ty| (!ty.is_open()).then(|| Argument::of(ty.clone())));
        let arguments = arguments.collect::<Option<_>>()?;
        let call = BuiltinCall { row, receiver: Type::Unknown, generics: Vec::new(), arguments };
        let cost =
            self.builtin_overloads(call).iter().filter_map(|overload| overload.score.cost).min()?;
        Some(if cost <= 1 { Fit::Exact } else { Fit::Converted })
    }

    fn declared_candidate(
        &self,
        callable: &Instance,
        generics: &[Type],
        arguments: &[Argument],
    ) -> Option<Candidate> {
        let decl = self.decl(callable.decl);
        if !matches!(decl.kind, DeclKind::Function(_) | DeclKind::Property { .. })
            || !self.takes(callable.decl, arguments.len())
        {
            return None;
        }
        let mut bindings = self.bind_given(callable, generics);
        if !decl.generics.is_empty() {
            // A literal decides a generic only where nothing else does.
            let passed = self.parameters(callable.decl).zip(arguments);
            let (literals, typed): (Vec<_>, Vec<_>) =
                passed.partition(|(_, argument)| argument.is_literal);
            for (parameter, argument) in typed.into_iter().chain(literals) {
                let pattern = self.type_of(&callable.beside(parameter));
                self.infer_generics(callable.decl, &pattern, &argument.ty, &mut bindings);
            }
        }
        let instance = self.with_defaults(Instance { decl: callable.decl, bindings });
        let parameters = self.parameter_types(&instance);
        let directions = self.parameters(callable.decl).map(|parameter| self.direction(parameter));
        let score = self.score(&parameters, directions, arguments, !decl.generics.is_empty());
        Some(Candidate {
            returns: self.type_of(&instance),
            callee: Callee::Declared(instance),
            parameters,
            score,
        })
    }

    /// Whether one of its generic parameters is a pack.
    pub fn has_pack(&self, at: DeclRef) -> bool {
        self.decl(at).generics.iter().any(|&it| self.decl(at.beside(it)).is_pack())
    }

    pub fn takes(&self, callable: DeclRef, count: usize) -> bool {
        let is_required = |&parameter: &DeclRef| {
            self.decl(parameter)
                .as_variable()
                .is_some_and(|variable| variable.initializer.is_none())
        };
        let parameters = self.parameters(callable);
        (count <= parameters.len() && count >= parameters.take_while(is_required).count())
            || self.ancestors(callable).any(|it| self.has_pack(it))
    }
}

/// What two built-in candidates ask alike, which holds whichever of them is meant.
fn common_ground(a: Callee, b: &Callee) -> Option<Callee> {
    let (Callee::Builtin(row, overload), &Callee::Builtin(other_row, other_overload)) = (a, b)
    else {
        return None;
    };
    let is_alike =
        row == other_row || row.roles == other_row.roles && row.conditions == other_row.conditions;
    let directions = |signature: &'static Signature| {
        signature.parameters.iter().map(|parameter| (parameter.direction, parameter.name))
    };
    let agrees = |own: &&'static Signature| {
        other_overload.is_some_and(|other| {
            own.conditions == other.conditions && directions(own).eq(directions(other))
        })
    };
    is_alike.then(|| Callee::Builtin(row, overload.filter(agrees)))
}
