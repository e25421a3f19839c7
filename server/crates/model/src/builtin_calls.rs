//! Fits a call's arguments to the signatures of a catalogue row.

use std::sync::Arc;

use stagelight_platform::catalogue::{Bound, Direction, Signature, TypePattern};
use stagelight_platform::{Restrictions, Role, Row, RowKind};

use crate::builtin_types::{PatternNames, shape_arguments};
use crate::conversion::{Argument, common_type};
use crate::overload::Score;
use crate::{Program, Scalar, Type};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct BuiltinCall {
    pub row: &'static Row,
    pub receiver: Type,
    pub generics: Vec<Type>,
    pub arguments: Vec<Argument>,
}

/// A signature that takes that many arguments, with its generics and families settled.
#[derive(Clone, PartialEq)]
pub(crate) struct Overload {
    pub signature: &'static Signature,
    pub returns: Type,
    pub parameters: Vec<Type>,
    pub score: Score,
}

impl Program {
    pub(crate) fn builtin_overloads(&self, call: BuiltinCall) -> Arc<Vec<Overload>> {
        self.query(Self::fit_signatures, call)
    }

    /// The types that a signature's parameters may have in a call that starts with `given`.
    pub fn builtin_parameters(
        &self,
        row: &'static Row,
        signature: &'static Signature,
        receiver: &Type,
        given: &[Type],
    ) -> Vec<Vec<Type>> {
        let padded = given.iter().cloned().chain(std::iter::repeat(Type::Unknown));
        let arguments = padded.take(signature.parameters.len()).map(Argument::of).collect();
        let call = BuiltinCall { row, receiver: receiver.clone(), generics: Vec::new(), arguments };
        let mut names = self.names_of(receiver);
        self.bind_generics(signature, &call, &mut names);
        let types = |names: &PatternNames| {
            signature.parameters.iter().map(|it| self.resolve_pattern(&it.ty, names)).collect()
        };
        self.family_choices(signature, names).iter().map(types).collect()
    }

    fn fit_signatures(&self, call: &BuiltinCall) -> Vec<Overload> {
        let of_receiver = self.names_of(&call.receiver);
        let mut overloads = Vec::new();
        let fitting =
            call.row.signatures.iter().filter(|signature| signature.takes(call.arguments.len()));
        // `Load<half>(0)` means the generic overload, however well a plain one fits.
        let is_generic =
            !call.generics.is_empty() && fitting.clone().any(|it| !it.generics.is_empty());
        for signature in fitting.filter(|signature| !is_generic || !signature.generics.is_empty()) {
            let mut names = of_receiver.clone();
            self.bind_generics(signature, call, &mut names);
            let choices = self.family_choices(signature, names);
            let mut fitted: Vec<_> = choices
                .iter()
                .map(|names| self.fit(call.row, signature, &call.arguments, names))
                .collect();
            if fitted.iter().any(|overload| overload.score.cost.is_some()) {
                fitted.retain(|overload| overload.score.cost.is_some());
            }
            overloads.extend(fitted);
        }
        // A signature that spells out an argument's shape wins over a bare `T` that fits as well.
        let shapes = |overload: &Overload| shapes_named(overload.signature, &call.arguments);
        let is_outdone = |own: &Overload| {
            let mut tied = overloads.iter().filter(|other| other.score.cost == own.score.cost);
            own.score.cost.is_some() && tied.any(|other| shapes(other) > shapes(own))
        };
        overloads.iter().filter(|overload| !is_outdone(overload)).cloned().collect()
    }

    fn fit(
        &self,
        row: &Row,
        signature: &'static Signature,
        arguments: &[Argument],
        names: &PatternNames,
    ) -> Overload {
        let taken = signature.parameters.iter().take(arguments.len());
        let parameters: Vec<_> =
            taken.clone().map(|it| self.resolve_pattern(&it.ty, names)).collect();
        let directions = taken.clone().map(|parameter| parameter.direction);
        let mut score =
            self.score(&parameters, directions, arguments, !signature.generics.is_empty());
        let misshapen =
            self.spoils_inference(row, signature, arguments).then_some(0).or_else(|| {
                taken.zip(&parameters).zip(arguments).position(|((written, ty), given)| {
                    self.is_misshapen(row, signature, &written.ty, ty, &given.ty)
                })
            });
        if let Some(index) = misshapen.filter(|&it| score.mismatch.is_none_or(|other| it < other)) {
            score = Score { cost: None, mismatch: Some(index) };
        }
        Overload {
            signature,
            returns: self.resolve_pattern(&signature.returns, names),
            parameters,
            score,
        }
    }

    /// slangc starts a generic from the first argument. It finds no float from a `bool`, unless an
    /// integer joins it, and no integer from a float.
    fn spoils_inference(&self, row: &Row, signature: &Signature, arguments: &[Argument]) -> bool {
        let (Some(first), Some(given)) = (signature.parameters.first(), arguments.first()) else {
            return false;
        };
        let TypePattern::Named(name, _) = first.ty else { return false };
        let bound = signature.generics.iter().find(|it| it.name == name).and_then(|it| it.bound);
        let is_refused = match (bound, given.ty.scalar()) {
            (Some(Bound::Floating), Some(Scalar::Bool)) => {
                let mut generics = row.signatures.iter().flat_map(|it| &it.generics);
                generics.all(|it| it.bound != Some(Bound::Integer))
                    && signature.parameters.iter().all(|it| it.direction == Direction::In)
            }
            (Some(Bound::Integer), Some(scalar)) => scalar.is_float(),
            _ => false,
        };
        is_refused
            && self.restrictions() == Restrictions::Slangc
            && arguments.iter().all(|it| it.ty.scalar().is_some_and(|it| !it.is_integer()))
    }

    /// Whether an argument is refused for more than its conversion to `wanted`, which may be
    /// unknown for want of a generic that the argument should have bound.
    fn is_misshapen(
        &self,
        row: &Row,
        signature: &Signature,
        pattern: &TypePattern,
        wanted: &Type,
        given: &Type,
    ) -> bool {
        let typing = &self.dialect().typing;
        if given == wanted && given.scalar().is_none()
            || !self.is_known_as_source(given)
            || self.dereferenced(given).is_some()
            || self.is_enum(given)
        {
            return false;
        }
        let TypePattern::Named(name, inner) = pattern else {
            return !matches!(given, Type::Array(..));
        };
        let generic = signature.generics.iter().find(|it| it.name == *name);
        let is_scalar = given.components() == Some(1);
        match (generic.map(|it| it.bound), *name) {
            (Some(_), _) if row.has_role(Role::NoMatrices) && matches!(given, Type::Matrix(..)) => {
                true
            }
            (Some(Some(Bound::Floating)), _) if !typing.narrows_scalars => {
                given.scalar() == Some(Scalar::Bool) && !is_scalar
            }
            (Some(Some(Bound::Integer)), _) if typing.warns_of_narrowing => {
                given.scalar().is_some_and(Scalar::is_float) && !is_scalar
            }
            (Some(_), _) | (_, "unknown" | "like" | "differential" | "pointer" | "Optional") => {
                false
            }
            (_, "vector" | "matrix")
                if given.scalar().is_some()
                    && inner.first().is_some_and(|it| self.names_distinct(it)) =>
            {
                true
            }
            (_, "vector" | "matrix") if *wanted == Type::Unknown => {
                !names_shape(pattern, given)
                    && !(is_scalar && (typing.truncates_vectors || *name == "vector"))
            }
            // DXC cuts no vector down to a built-in's scalar, and a subscript has exactly its size.
            _ if typing.truncates_vectors && given.scalar().and(wanted.scalar()).is_some() => {
                let is_exact = matches!(wanted, Type::Scalar(_)) || row.name() == "operator[]";
                is_exact
                    && given.components() != wanted.components()
                    && typing.checks_builtin_shapes
                    && !self.may_be_for_fxc()
            }
            // A type that an extension or a library brings is no plain number.
            _ => {
                let is_foreign = |it: &Row| {
                    it.has_any_role(Role::Cooperative | Role::ExtensionNumber)
                        || !typing.narrows_scalars && *wanted == Type::Unknown
                };
                let named = self
                    .catalogue
                    .find(RowKind::Type, name)
                    .or(self.catalogue.find(RowKind::Family, name));
                (named.is_some_and(is_foreign)
                    || !inner.is_empty()
                        && matches!(wanted, Type::Builtin(..))
                        && wanted.is_resource())
                    && !given.is_resource()
            }
        }
    }

    fn names_distinct(&self, pattern: &TypePattern) -> bool {
        matches!(pattern, TypePattern::Named(name, _) if self.catalogue.find(RowKind::Type, name).is_some_and(|it| it.has_role(Role::Distinct)))
    }

    fn bind_generics(
        &self,
        signature: &'static Signature,
        call: &BuiltinCall,
        names: &mut PatternNames,
    ) {
        for (index, generic) in signature.generics.iter().enumerate() {
            let implied = || {
                Some(self.within(generic.bound, self.implied_type(generic.name, signature, call)?))
            };
            let default = || Some(self.resolve_pattern(generic.default.as_ref()?, names));
            let ty = call.generics.get(index).cloned().or_else(implied).or_else(default);
            names.bound.push((generic.name, ty.unwrap_or_default()));
        }
    }

    /// One set of names for each way to step the signature's families along their axes.
    fn family_choices(
        &self,
        signature: &'static Signature,
        names: PatternNames,
    ) -> Vec<PatternNames> {
        let patterns =
            signature.parameters.iter().map(|parameter| &parameter.ty).chain([&signature.returns]);
        let mentioned = patterns.flat_map(TypePattern::names);
        let mut families: Vec<_> =
            mentioned.filter_map(|name| self.catalogue.find(RowKind::Family, name)).collect();
        let axis = |family: &Row| family.conditions.fact("axis").unwrap_or(family.path);
        families.sort_by_key(|family| (axis(family), family.path));
        families.dedup();
        let mut choices = vec![names];
        for together in families.chunk_by(|a, b| axis(a) == axis(b)) {
            let step = |index: usize| -> Option<Vec<_>> {
                let member = |family: &&'static Row| {
                    let name = family.conditions.words("of").nth(index)?;
                    Some((family.path, self.named_type(name, &[])))
                };
                together.iter().map(member).collect()
            };
            let steps: Vec<_> = (0..).map_while(step).collect();
            for names in std::mem::take(&mut choices) {
                for step in &steps {
                    choices.push_mut(names.clone()).bound.extend_from_slice(step);
                }
            }
        }
        choices
    }

    /// What the arguments make of a generic. Outputs decide before inputs, since they convert less
    /// freely.
    fn implied_type(
        &self,
        generic: &str,
        signature: &Signature,
        call: &BuiltinCall,
    ) -> Option<Type> {
        let implied_by = |inputs: bool| {
            let passed = signature.parameters.iter().zip(&call.arguments);
            let parts = passed
                .filter(|(parameter, _)| (parameter.direction == Direction::In) == inputs)
                .filter_map(|(parameter, argument)| {
                    Some(Argument {
                        ty: part_named(generic, &parameter.ty, &argument.ty)?,
                        ..*argument
                    })
                });
            parts.reduce(|a, b| {
                let is_arithmetic = a.ty.scalar().is_some() || a.ty.is_open();
                let ty = match (&a.ty, &b.ty) {
                    (&Type::Value(one), &Type::Value(other))
                        if self.dialect().typing.truncates_vectors =>
                    {
                        Type::Value(one.min(other))
                    }
                    _ if is_arithmetic
                        && (b.ty.scalar().is_some() || !self.is_known_as_source(&b.ty)) =>
                    {
                        common_type(&a, &b)
                    }
                    _ => a.ty.clone(),
                };
                Argument { ty, is_literal: a.is_literal && b.is_literal }
            })
        };
        Some(implied_by(false).or_else(|| implied_by(true))?.ty)
    }

    /// The nearest type to `ty` that a bound admits.
    fn within(&self, bound: Option<Bound>, ty: Type) -> Type {
        match (bound, ty.scalar()) {
            (Some(Bound::Floating), Some(scalar)) if !scalar.is_float() => {
                ty.with_scalar(Scalar::F32)
            }
            (Some(Bound::Integer), Some(scalar)) if !scalar.is_integer() => {
                ty.with_scalar(Scalar::I32)
            }
            (Some(Bound::Index), Some(scalar)) => {
                Type::Scalar(if scalar.is_integer() { scalar } else { Scalar::I32 })
            }
            (Some(Bound::Numeric), Some(Scalar::Bool)) => ty.with_scalar(Scalar::I32),
            (Some(bound), None)
                if self.is_known_as_source(&ty)
                    && self.supertypes(&ty)[1..].iter().all(|it| it.declaration().is_some()) =>
            {
                match self.dereferenced(&ty) {
                    Some(inner) => inner,
                    None if matches!(bound, Bound::Integer | Bound::Index) || self.is_enum(&ty) => {
                        Type::INT
                    }
                    None => Type::FLOAT,
                }
            }
            _ => ty,
        }
    }
}

/// How many arguments have the very shape that their parameter names, such as `matrix` or
/// `CoopVec`.
fn shapes_named(signature: &Signature, arguments: &[Argument]) -> usize {
    if arguments.iter().any(|argument| argument.ty.is_open()) {
        return 0;
    }
    let passed = signature.parameters.iter().zip(arguments);
    passed.filter(|(parameter, argument)| names_shape(&parameter.ty, &argument.ty)).count()
}

fn names_shape(pattern: &TypePattern, ty: &Type) -> bool {
    match (pattern, ty) {
        (TypePattern::Array(pattern, _), Type::Array(element, _)) => names_shape(pattern, element),
        (TypePattern::Named(name, _), _) => {
            shape_arguments(ty).is_some_and(|(shape, _)| shape == *name)
        }
        _ => false,
    }
}

/// The part of `ty` that stands where `pattern` has the generic `name`.
fn part_named(name: &str, pattern: &TypePattern, ty: &Type) -> Option<Type> {
    let (shape, inner): (_, Vec<&TypePattern>) = match pattern {
        TypePattern::Named(own, _) if *own == name => return Some(ty.clone()),
        TypePattern::Named(shape, inner) if !inner.is_empty() => (*shape, inner.iter().collect()),
        TypePattern::Array(element, length) => {
            ("array", [&**element].into_iter().chain(length.as_deref()).collect())
        }
        _ => return None,
    };
    let arguments = match shape_arguments(ty) {
        _ if matches!(shape, "like" | "element" | "differential") => return None,
        Some((own, arguments)) if own == shape || matches!(ty, Type::Builtin(..)) => arguments,
        _ if ty.is_open() => return pattern.names().contains(&name).then_some(Type::Unknown),
        _ if matches!((shape, ty), ("vector", Type::Scalar(_))) => vec![ty.clone()],
        _ => return None,
    };
    inner.into_iter().zip(&arguments).find_map(|(pattern, ty)| part_named(name, pattern, ty))
}
