//! The families of Slang's types, which decide much of a conversion or a conformance whatever
//! their generic arguments are.

use stagelight_platform::{Restrictions, Role};
use stagelight_syntax::ast::AggregateKind;

use crate::{Answer, Program, Scalar, Type, Want};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Number,
    Enum,
    Struct,
    Array,
    Pointer,
    Resource,
    Optional,
    Tuple,
    Pair,
    Object,
    Handle,
    Distinct,
}

impl Program {
    pub(crate) fn form(&self, ty: &Type) -> Option<Form> {
        Some(match ty {
            _ if self.restrictions() != Restrictions::Slangc => return None,
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) => Form::Number,
            Type::Array(..) => Form::Array,
            Type::Pointer(_) => Form::Pointer,
            Type::Declared(_) if !self.is_defined(ty) => return None,
            Type::Declared(_) if self.is_enum(ty) => Form::Enum,
            Type::Declared(_) if self.aggregate_kind(ty) == Some(AggregateKind::Struct) => {
                Form::Struct
            }
            Type::Builtin(row, _) if matches!(row.path, "vector" | "matrix") => Form::Number,
            _ if ty.is_resource() && self.dereferenced(ty).is_none() => Form::Resource,
            _ if ty.has_role(Role::Optional) => Form::Optional,
            _ if ty.has_role(Role::Tuple) => Form::Tuple,
            _ if ty.has_role(Role::DifferentialPair) => Form::Pair,
            _ if ty.has_role(Role::Object) => Form::Object,
            _ if ty.has_role(Role::Enum) && !ty.has_role(Role::Interface) => Form::Enum,
            _ if ty.has_role(Role::DescriptorHandle)
                && ty.held().is_some_and(Type::is_resource) =>
            {
                Form::Handle
            }
            _ if ty.has_role(Role::Distinct) => Form::Distinct,
            _ => return None,
        })
    }

    /// The word for it among those that an interface of the core module `takes`.
    pub(crate) fn form_word(&self, ty: &Type) -> Option<&'static str> {
        Some(match (self.form(ty)?, ty) {
            (_, Type::Scalar(Scalar::Bool)) => "bool",
            (_, Type::Vector(Scalar::Bool, _)) => "bools",
            (_, Type::Scalar(scalar)) if scalar.is_float() => "floating",
            (_, Type::Vector(scalar, _)) if scalar.is_float() => "floats",
            (_, Type::Scalar(_)) => "integer",
            (_, Type::Vector(..)) => "integers",
            (_, Type::Matrix(..)) => "matrix",
            (Form::Number | Form::Object | Form::Handle | Form::Distinct, _) => return None,
            (Form::Enum, _) => "enum",
            (Form::Struct, _) => "struct",
            (Form::Array, _) => "array",
            (Form::Pointer, _) => "pointer",
            (Form::Resource, _) => "resource",
            (Form::Optional, _) => "optional",
            (Form::Tuple, _) => "tuple",
            (Form::Pair, _) => "pair",
        })
    }

    /// Whether only a declared operator could take it. A tuple and an optional may still be compared.
    pub(crate) fn is_inert(&self, ty: &Type) -> bool {
        let is_arithmetic = |it: &Type| {
            self.implies(it, &self.named_type("IComparable", &[]))
                || self.implies(it, &self.named_type("ILogical", &[]))
        };
        match self.form(ty) {
            Some(Form::Struct) => {
                !self.supertypes(ty).iter().any(is_arithmetic) && self.lacks_member(ty, "operator")
            }
            Some(Form::Pair | Form::Object | Form::Optional | Form::Tuple) => true,
            _ => false,
        }
    }

    pub(crate) fn refuses_by_form(&self, from: &Type, to: &Type) -> bool {
        let (Some(given), Some(wanted)) = (self.form(from), self.form(to)) else { return false };
        let is_refused = match (given, wanted) {
            (Form::Struct, Form::Struct) => {
                self.supertypes(from).iter().all(|it| it.declaration() != to.declaration())
            }
            (Form::Pair, Form::Pair) => {
                // `diffPair(1)` makes a pair of floats.
                let is_exact = |pair: &Type| {
                    pair.is_settled()
                        && pair.held().is_some_and(|it| self.is_differentiable(it) == Answer::Yes)
                };
                from != to && is_exact(from) && is_exact(to)
            }
            (Form::Enum, Form::Number) => to.scalar().is_some_and(Scalar::is_float),
            (Form::Enum, Form::Enum) => {
                from.has_role(Role::Enum) != to.has_role(Role::Enum)
                    || from.has_role(Role::Enum) && from != to
            }
            (Form::Handle, Form::Handle) => from
                .held()
                .zip(to.held())
                .is_some_and(|(from, to)| self.is_convertible(from, to) == Answer::No),
            (Form::Handle, Form::Resource | Form::Struct | Form::Array) => {
                from.held().is_some_and(|it| self.is_convertible(it, to) == Answer::No)
            }
            (Form::Distinct, Form::Distinct) => differ_in_arguments(from, to),
            (Form::Pointer | Form::Optional, Form::Number) | (_, Form::Optional) => false,
            // A scalar fills a vector of anything.
            (_, Form::Number) if to.is_open() => false,
            _ => given != wanted,
        };
        is_refused && !self.has_implicit_constructor(to)
    }

    pub(crate) fn has_implicit_constructor(&self, ty: &Type) -> bool {
        self.member(ty, "__init", Want::Callable).decls.iter().any(|it| {
            let decl = self.decl(it.decl);
            decl.attribute("__implicit_conversion").is_some()
                || decl.has_modifier("__implicit_conversion")
        })
    }
}

fn differ_in_arguments(one: &Type, other: &Type) -> bool {
    let (Type::Builtin(one, given), Type::Builtin(other, wanted)) = (one, other) else {
        return false;
    };
    one == other
        && given.iter().zip(wanted.iter()).any(|(a, b)| a != b && a.is_settled() && b.is_settled())
}
