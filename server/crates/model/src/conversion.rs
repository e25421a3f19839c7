//! Implicit conversions: whether there is one, what it costs an overload, and what it loses.

use stagelight_platform::{Restrictions, Role};
use stagelight_syntax::ast::{AggregateKind, ExprKind};

use crate::form::Form;
use crate::{Answer, DeclRef, Length, Loss, Program, Scalar, Type, Want};

const TO_SUPERTYPE: u32 = 30;
const FROM_ENUM: u32 = 100;
const SPLAT: u32 = 200;
const RESHAPING: u32 = 300;
const TRUNCATION: u32 = 400;
const TRUNCATION_TO_SCALAR: u32 = 900;

/// An argument as overload resolution sees it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Argument {
    pub ty: Type,
    /// A literal with no suffix, which takes the type that is asked of it.
    pub is_literal: bool,
}

impl Argument {
    pub fn of(ty: Type) -> Self {
        Self { ty, is_literal: false }
    }
}

impl Program {
    /// Whether a value of one type may stand where the other is wanted.
    pub fn is_convertible(&self, from: &Type, to: &Type) -> Answer {
        self.converts(&Argument::of(from.clone()), to)
    }

    pub(crate) fn converts(&self, argument: &Argument, to: &Type) -> Answer {
        let from = &argument.ty;
        if self.refuses_as_tuple(from, to)
            || self.refuses_as_pointer(from, to)
            || from.has_role(Role::AtomicValue) && to.scalar().is_some()
            || from.scalar().is_some() && *to == Type::String
            || self.are_other_instances(from, to)
            || self.refuses_by_form(from, to)
            || (self.is_interface(to)
                || to.has_role(Role::Interface) && self.form(from) == Some(Form::Struct))
                && self.conforms(from, to) == Answer::No
                && self.dereferenced(from).is_none()
        {
            Answer::No
        } else if from.is_open() || to.is_open() {
            Answer::Unknown
        } else if from != to && from.has_role(Role::Optional) && to.has_role(Role::Optional) {
            self.converts_optional(from, to)
        } else if from.has_role(Role::ExtensionNumber) || to.has_role(Role::ExtensionNumber) {
            converts_extension_number(from, to)
        } else if self.conversion_cost(argument, to).is_some() {
            Answer::Yes
        } else if from.has_role(Role::Optional) || to.has_role(Role::Optional) {
            self.converts_optional(from, to)
        } else if self.is_known_as_source(from)
            && self.is_known_as_target(to)
            && !self.may_match_by_layout(from, to)
        {
            Answer::No
        } else {
            Answer::Unknown
        }
    }

    /// Of one of HLSL's built-in templates, such as `RayQuery<0>` and `RayQuery<1>`.
    fn are_other_instances(&self, from: &Type, to: &Type) -> bool {
        let (Type::Builtin(one, given), Type::Builtin(other, wanted)) = (from, to) else {
            return false;
        };
        let differ = |(given, wanted): (&Type, &Type)| {
            given != wanted && given.is_settled() && wanted.is_settled()
        };
        one == other
            && self.restrictions() == Restrictions::Dxc
            && given.iter().zip(wanted.iter()).take(1).any(differ)
            && !from.is_resource()
    }

    /// Tuples convert element by element, and to nothing else.
    fn refuses_as_tuple(&self, from: &Type, to: &Type) -> bool {
        let elements = |ty: &Type| match ty {
            Type::Builtin(row, all) if row.has_role(Role::Tuple) && all.len() > 1 => {
                Some(all.clone()).filter(|all| all.iter().all(Type::is_settled))
            }
            _ => None,
        };
        match (elements(from), elements(to)) {
            (Some(given), Some(wanted)) => {
                let mut pairs = given.iter().zip(wanted.iter());
                given.len() != wanted.len()
                    || pairs.any(|(from, to)| self.is_convertible(from, to) == Answer::No)
            }
            (Some(_), None) => to.scalar().is_some(),
            (None, Some(_)) => from.scalar().is_some(),
            (None, None) => false,
        }
    }

    /// A pointer is tested as a condition, and loses its type to `void*`. All else takes a cast.
    fn refuses_as_pointer(&self, from: &Type, to: &Type) -> bool {
        match (from, to) {
            (Type::Pointer(from), Type::Pointer(to)) => {
                let is_base =
                    || !self.is_interface(to) && self.supertypes(from).iter().any(|it| it == &**to);
                (self.is_plain(from) || **from == Type::Void)
                    && self.is_plain(to)
                    && (**from == Type::Void
                        || from.declaration() != to.declaration()
                        || from.scalar().is_some() && from != to)
                    && !is_base()
            }
            (Type::Pointer(_), to) => to.scalar().is_some_and(|it| it != Scalar::Bool),
            (from, Type::Pointer(_)) => from.scalar().is_some(),
            _ => false,
        }
    }

    /// A value goes into an `Optional`, and does not come out by itself.
    fn converts_optional(&self, from: &Type, to: &Type) -> Answer {
        let content = |ty: &Type| ty.held().filter(|_| ty.has_role(Role::Optional)).cloned();
        match content(to) {
            Some(wanted)
                if self.is_convertible(&content(from).unwrap_or(from.clone()), &wanted)
                    == Answer::No =>
            {
                Answer::No
            }
            None if self.is_known_as_target(to)
                && !self.is_interface(to)
                && !self.has_implicit_constructor(to) =>
            {
                Answer::No
            }
            _ => Answer::Unknown,
        }
    }

    /// Before 2021, HLSL takes a struct for any other of the same scalars, and it still does where
    /// one has no name. It also regroups an array.
    fn may_match_by_layout(&self, from: &Type, to: &Type) -> bool {
        if let (Type::Array(given, _), Type::Array(wanted, _)) = (from, to) {
            return self.dialect().typing.truncates_vectors
                && self.flat_count(given) != self.flat_count(wanted)
                && self.flat_count(from).is_some_and(|it| Some(it) >= self.flat_count(to));
        }
        let (Some(one), Some(other)) = (from.declaration(), to.declaration()) else { return false };
        let is_unnamed = self.name(one).is_empty() || self.name(other).is_empty();
        self.dialect().typing.truncates_vectors
            && (is_unnamed || !self.short_circuits())
            && self.flat_count(from) == self.flat_count(to)
    }

    /// Whether every conversion from the type is known.
    pub(crate) fn is_known_as_source(&self, ty: &Type) -> bool {
        match ty.innermost() {
            Type::Void | Type::String | Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => {
                true
            }
            Type::Builtin(row, _) if row.has_role(Role::ExtensionNumber) => false,
            inner @ Type::Builtin(..)
                if matches!(self.form(inner), Some(Form::Pair | Form::Object)) =>
            {
                true
            }
            inner @ Type::Builtin(row, _) => {
                let shows_known = || self.dereferenced(inner).is_none_or(|it| self.is_plain(&it));
                (ty.is_resource()
                    || row.has_role(Role::Ray)
                    || self.restrictions() == Restrictions::Dxc
                        && (ty.is_object() || row.has_role(Role::BufferPointer))
                    || !self.dialect().typing.narrows_scalars)
                    && shows_known()
            }
            inner => {
                (self.is_plain(inner) || self.form(inner) == Some(Form::Struct))
                    && self.lacks_member(inner, "operator")
            }
        }
    }

    /// Whether every conversion to the type is known.
    pub(crate) fn is_known_as_target(&self, ty: &Type) -> bool {
        let ty = ty.innermost();
        match ty {
            Type::String => false,
            Type::Declared(_) if self.is_interface(ty) => true,
            Type::Declared(_) => self.is_plain(ty) && !self.has_implicit_constructor(ty),
            _ => self.is_known_as_source(ty),
        }
    }

    /// A number, or a declared type of which all is known: its definition, its bases and its
    /// arguments.
    pub(crate) fn is_plain(&self, ty: &Type) -> bool {
        let Type::Declared(instance) = ty else { return ty.scalar().is_some() };
        let is_settled = |&generic| {
            instance.bindings.get(instance.decl.beside(generic)).is_some_and(Type::is_settled)
        };
        self.decl(instance.decl).generics.iter().all(is_settled) && self.is_defined(ty)
    }

    /// A declared type whose definition and bases are known.
    pub(crate) fn is_defined(&self, ty: &Type) -> bool {
        ty.declaration().is_some_and(|at| {
            let decl = self.decl(at);
            decl.as_aggregate().is_some_and(|it| it.braces.is_some())
                && !decl.has_modifier("extern")
                && self.signature(at.item).errors.is_empty()
                && self.supertypes(ty).iter().all(|it| !it.is_open())
        })
    }

    /// A number or a struct, and so certainly no array or resource.
    pub fn is_plain_data(&self, ty: &Type) -> bool {
        ty.scalar().is_some() || self.aggregate_kind(ty) == Some(AggregateKind::Struct)
    }

    pub(crate) fn lacks_member(&self, ty: &Type, name: &str) -> bool {
        self.member(ty, name, Want::Anything).is_empty()
    }

    /// How far `argument` is from the type `to`, or `None` if it is not known to convert.
    pub(crate) fn conversion_cost(&self, argument: &Argument, to: &Type) -> Option<u32> {
        let from = &argument.ty;
        if from == to || from.is_open() {
            return Some(0);
        }
        if to.is_open() {
            return Some(1);
        }
        if let (Some(from_scalar), Some(to_scalar)) = (from.scalar(), to.scalar()) {
            return Some(
                self.shape_cost(from, to)?
                    + self.scalar_cost(from_scalar, to_scalar, argument.is_literal)?,
            );
        }
        let inner = |from: &Type, to| self.conversion_cost(&Argument::of(from.clone()), to);
        match (from, to) {
            (Type::Array(from, given), Type::Array(to, wanted)) => {
                let differ = matches!((given, wanted), (Length::Known(a), Length::Known(b)) if a != b)
                    || matches!((given, wanted), (Length::Unsized, Length::Known(_)))
                        && self.restrictions() == Restrictions::Slangc;
                let is_renumbered = from != to && from.scalar().and(to.scalar()).is_some();
                Some(inner(from, to).filter(|_| !differ && !is_renumbered)? + 1)
            }
            (Type::Pointer(from), Type::Pointer(to)) => Some(inner(from, to)? + 1),
            (Type::Builtin(from_row, given), Type::Builtin(to_row, wanted))
                if from_row == to_row =>
            {
                let differs = |(given, wanted): &(&Type, &Type)| {
                    given != wanted && given.is_settled() && wanted.is_settled()
                };
                let differences = given.iter().zip(wanted.iter()).filter(differs).count() as u32;
                let is_refused = differences > 0 && self.dialect().typing.resources_match_exactly;
                (!is_refused || !to.is_resource()).then_some(differences * TRUNCATION)
            }
            (Type::Builtin(from, _), Type::Builtin(to, _))
                if from.has_role(Role::AnySampler)
                    && to.has_role(Role::AnySampler)
                    && !self.short_circuits() =>
            {
                Some(TO_SUPERTYPE)
            }
            (Type::Declared(given), Type::Declared(wanted)) if given.decl == wanted.decl => {
                (!self.is_plain(from) || !self.is_plain(to) || !self.differ_in_arguments(from, to))
                    .then_some(2)
            }
            (_, Type::Declared(_))
                if self.supertypes(from).iter().any(|base| self.implies(base, to)) =>
            {
                Some(TO_SUPERTYPE)
            }
            (_, Type::Builtin(row, _)) if self.builtin_owners(from).contains(row) => {
                Some(TO_SUPERTYPE)
            }
            _ if self.dialect().typing.truncates_vectors
                && self.aggregate_kind(from) == Some(AggregateKind::Enum { is_scoped: true }) =>
            {
                None
            }
            _ if self.is_enum(from) => Some(FROM_ENUM + inner(&Type::INT, to)?),
            (Type::Builtin(..), _) => Some(
                TO_SUPERTYPE + inner(&self.dereferenced(from).filter(|inner| inner != from)?, to)?,
            ),
            _ => None,
        }
    }

    /// Of two instances of one generic type. Bindings may also hold what other scopes have bound.
    pub(crate) fn differ_in_arguments(&self, one: &Type, other: &Type) -> bool {
        let (Type::Declared(one), Type::Declared(other)) = (one, other) else { return false };
        let of =
            |holder: DeclRef| self.decl(holder).generics.iter().map(move |&it| holder.beside(it));
        self.ancestors(one.decl).flat_map(of).any(|generic| {
            match (one.bindings.get(generic), other.bindings.get(generic)) {
                (Some(a @ Type::Declared(_)), Some(b @ Type::Declared(_))) => {
                    a.declaration() != b.declaration()
                        || self.is_plain(a) && self.is_plain(b) && self.differ_in_arguments(a, b)
                }
                (a, b) if self.parent(generic) == Some(one.decl) => a != b,
                (Some(a), Some(b)) => a != b && a.is_settled() && b.is_settled(),
                _ => false,
            }
        })
    }

    pub fn is_enum(&self, ty: &Type) -> bool {
        matches!(self.aggregate_kind(ty), Some(AggregateKind::Enum { .. }))
    }

    /// Between scalars, vectors and matrices.
    pub(crate) fn shape_cost(&self, from: &Type, to: &Type) -> Option<u32> {
        if from.with_scalar(Scalar::F32) == to.with_scalar(Scalar::F32) {
            return Some(0);
        }
        let typing = &self.dialect().typing;
        let (given, wanted) = (from.components()?, to.components()?);
        let is_line = |ty: &Type| {
            matches!(ty, Type::Vector(..) | Type::Matrix(_, 1, _) | Type::Matrix(_, _, 1))
        };
        match (from, to) {
            _ if !typing.splats_scalars => None,
            _ if given == 1 => Some(if wanted == 1 { 1 } else { SPLAT }),
            _ if !typing.truncates_vectors => None,
            _ if wanted == 1 => Some(TRUNCATION_TO_SCALAR),
            (Type::Matrix(_, rows, columns), Type::Matrix(_, to_rows, to_columns)) => {
                (rows >= to_rows && columns >= to_columns).then_some(TRUNCATION)
            }
            _ if given == wanted => Some(RESHAPING),
            _ => (given > wanted && is_line(from) && is_line(to)).then_some(TRUNCATION),
        }
    }

    pub(crate) fn scalar_cost(&self, from: Scalar, to: Scalar, is_literal: bool) -> Option<u32> {
        let steps = (to as u32).abs_diff(from as u32);
        let widens = to > from && from != Scalar::Bool && to.bits() >= from.bits();
        Some(match (from.is_float(), to.is_float()) {
            _ if from == to => 0,
            _ if !widens && !self.dialect().typing.narrows_scalars => return None,
            _ if from == Scalar::Bool || to == Scalar::Bool => 70 + steps,
            // GLSL's overloads for 64-bit integers are there only with an extension.
            (false, false) if to.bits() == 64 && !self.may_have_long_integers() => 60 + steps,
            (false, false) | (true, true) if is_literal => 2 + steps,
            (false, false) | (true, true) if to.bits() >= from.bits() => 10 + steps,
            (false, true) => 40 + u32::from(to != Scalar::F32),
            _ => 80 + steps,
        })
    }

    fn may_have_long_integers(&self) -> bool {
        let extensions = [
            "GL_ARB_gpu_shader_int64",
            "GL_EXT_shader_explicit_arithmetic_types",
            "GL_EXT_shader_explicit_arithmetic_types_int64",
            "GL_NV_gpu_shader5",
        ];
        self.dialect().typing.narrows_scalars || extensions.iter().any(|it| self.may_enable(it))
    }

    /// What the compiler warns of in a conversion that it makes.
    pub(crate) fn loss(&self, argument: &Argument, to: &Type) -> Option<Loss> {
        let (from, wanted) = (argument.ty.scalar()?, to.scalar()?);
        if argument.ty.components() > to.components() {
            return Some(Loss::Truncation);
        }
        let narrows = match (from.is_float(), wanted.is_float()) {
            _ if from == wanted => false,
            _ if wanted == Scalar::Bool => true,
            (true, false) => true,
            (false, true) if from == Scalar::Bool => true,
            _ if argument.is_literal => false,
            (false, true) => wanted == Scalar::F16,
            _ => from != Scalar::Bool && wanted.bits() < from.bits(),
        };
        (narrows && self.dialect().typing.warns_of_narrowing).then_some(Loss::Narrowing)
    }
}

/// A small float widens, and nothing narrows to one. A cooperative type converts to no other.
fn converts_extension_number(from: &Type, to: &Type) -> Answer {
    let is_refused = match (from, to) {
        (Type::Builtin(given, ones), Type::Builtin(wanted, others)) if given == wanted => {
            let mut pairs = ones.iter().zip(others.iter());
            pairs.any(|(one, other)| one != other && one.is_settled() && other.is_settled())
        }
        _ => from.scalar().is_some() || from.has_role(Role::Cooperative) && to.scalar().is_some(),
    };
    if is_refused { Answer::No } else { Answer::Unknown }
}

/// Whether it is a number with no suffix.
pub(crate) fn is_bare_literal(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Integer { suffix, .. } | ExprKind::Float { suffix, .. } if suffix.is_empty())
}

/// The type that two operands are brought to.
pub(crate) fn common_type(left: &Argument, right: &Argument) -> Type {
    let (Some(a), Some(b)) = (left.ty.scalar(), right.ty.scalar()) else {
        return if left.ty == right.ty { left.ty.clone() } else { Type::Unknown };
    };
    let yields = |literal: &Argument, own: Scalar, other: Scalar| {
        literal.is_literal && other != Scalar::Bool && (other.is_float() || !own.is_float())
    };
    let scalar = match (yields(left, a, b), yields(right, b, a)) {
        (true, false) => b,
        (false, true) => a,
        _ => a.max(b),
    };
    let wider_than_scalar =
        [&left.ty, &right.ty].into_iter().filter(|ty| ty.components() > Some(1));
    wider_than_scalar.min_by_key(|ty| ty.components()).unwrap_or(&left.ty).with_scalar(scalar)
}
