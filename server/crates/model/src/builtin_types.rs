//! Gives the catalogue's type patterns their meaning.

use std::sync::Arc;

use stagelight_platform::catalogue::TypePattern;
use stagelight_platform::{Role, Row, RowKind};
use stagelight_syntax::ast::Decl;

use crate::{Length, Program, Scalar, Type};

/// What the names of a pattern stand for, besides the catalogue's types.
#[derive(Clone, Default)]
pub(crate) struct PatternNames {
    pub bound: Vec<(&'static str, Type)>,
    lets: Vec<&'static (&'static str, TypePattern)>,
}

impl PatternNames {
    pub fn get(&self, name: &str) -> Option<&Type> {
        self.bound.iter().rev().find(|(bound, _)| *bound == name).map(|(_, ty)| ty)
    }
}

impl Program {
    /// The type of a built-in variable, constant or field.
    pub fn type_of_row(&self, row: &'static Row, receiver: &Type) -> Type {
        row.is.as_ref().map_or(Type::Unknown, |pattern| {
            self.resolve_pattern(pattern, &self.names_of(receiver))
        })
    }

    /// Whether one of the declaration's attributes or layout entries has the role.
    pub fn has_attribute(&self, decl: &Decl, role: Role) -> bool {
        let has_role = |name: &str| self.catalogue.named(name).any(|row| row.has_role(role));
        let mut names = decl.attributes.iter().chain(&decl.layout).map(|entry| &entry.name.text);
        names.any(|name| has_role(name) || has_role(&name.to_ascii_lowercase()))
    }

    /// The row and type of `float3` or `half4x4`, which the catalogue lists by their scalar alone.
    pub fn shaped_type(&self, name: &str) -> Option<(&'static Row, Type)> {
        let count = |digit: u8| matches!(digit, b'1'..=b'4').then(|| digit - b'0');
        let (stem, shape) = match *name.as_bytes() {
            _ if !self.dialect().typing.shapes_are_suffixes => return None,
            [ref stem @ .., outer @ b'1'..=b'4', b'x', inner] => {
                (stem, Type::Matrix(Scalar::F32, count(outer)?, count(inner)?))
            }
            [ref stem @ .., length] => (stem, Type::Vector(Scalar::F32, count(length)?)),
            [] => return None,
        };
        let row = self.catalogue.find(RowKind::Type, &name[..stem.len()])?;
        let Type::Scalar(scalar) = self.builtin_type(row, &[]) else { return None };
        Some((row, shape.with_scalar(scalar)))
    }

    /// The type that a row names, with its defaults for the arguments not given.
    pub fn builtin_type(&self, row: &'static Row, given: &[Type]) -> Type {
        if let Some(scalar) = Scalar::of_row(row, self.dialect().typing.has_16bit_types) {
            return Type::Scalar(scalar);
        }
        let mut names = PatternNames::default();
        for (index, generic) in row.generics.iter().enumerate() {
            let default =
                || generic.default.as_ref().map(|pattern| self.resolve_pattern(pattern, &names));
            let argument = given.get(index).cloned().or_else(default).unwrap_or_default();
            names.bound.push((generic.name, argument));
        }
        if let Some(pattern) = &row.is {
            return self.resolve_pattern(pattern, &names);
        }
        let extra = given.iter().skip(row.generics.len()).cloned();
        let arguments: Arc<[Type]> =
            names.bound.into_iter().map(|(_, ty)| ty).chain(extra).collect();
        shaped(row.path, &arguments).unwrap_or(Type::Builtin(row, arguments))
    }

    /// The type whose members `ty` shows as its own, as a `ConstantBuffer<T>` does.
    pub fn dereferenced(&self, ty: &Type) -> Option<Type> {
        match ty {
            Type::Pointer(target) => Some((**target).clone()),
            Type::Builtin(..) => {
                let pattern =
                    self.builtin_owners(ty).into_iter().find_map(|owner| owner.derefs.as_ref())?;
                Some(self.resolve_pattern(pattern, &self.names_of(ty)))
            }
            _ => None,
        }
    }

    /// The names that the members of `receiver` may use.
    pub(crate) fn names_of(&self, receiver: &Type) -> PatternNames {
        let owners = self.builtin_owners(receiver);
        let arguments =
            shape_arguments(receiver).map(|(_, arguments)| arguments).unwrap_or_default();
        let generics =
            owners.iter().map(|owner| &owner.generics).find(|generics| !generics.is_empty());
        let bound = generics.into_iter().flatten().map(|generic| generic.name).zip(arguments);
        PatternNames {
            bound: bound.chain([("Self", receiver.clone())]).collect(),
            lets: owners.iter().flat_map(|owner| &owner.lets).collect(),
        }
    }

    pub(crate) fn resolve_pattern(&self, pattern: &TypePattern, names: &PatternNames) -> Type {
        let (name, arguments) = match pattern {
            TypePattern::Number(number) => return Type::Value(*number),
            TypePattern::Array(element, length) => {
                let length = length.as_ref().map_or(Length::Unsized, |length| {
                    length_of(&self.resolve_pattern(length, names))
                });
                return Type::array(self.resolve_pattern(element, names), length);
            }
            TypePattern::Named(name, arguments) => (*name, arguments),
        };
        if let Some(bound) = names.get(name) {
            return bound.clone();
        }
        if let Some(index) = names.lets.iter().position(|(bound, _)| *bound == name) {
            let mut others = names.clone();
            let (_, pattern) = others.lets.remove(index);
            return self.resolve_pattern(pattern, &others);
        }
        let arguments: Vec<_> =
            arguments.iter().map(|argument| self.resolve_pattern(argument, names)).collect();
        match (name, &arguments[..]) {
            ("void", _) => Type::Void,
            ("string", _) => Type::String,
            ("pointer", [target]) => Type::Pointer(Arc::new(target.clone())),
            ("like", [Type::Scalar(scalar), shape]) => shape.with_scalar(*scalar),
            ("differential", [primal]) => self.differential_of(primal),
            ("element", [Type::Array(element, _)]) => (**element).clone(),
            ("element", [whole]) => whole.scalar().map_or(Type::Unknown, Type::Scalar),
            // In GLSL a vector of one is neither a scalar nor one of its own vectors.
            ("vector", [_, Type::Value(1)]) if !self.dialect().typing.splats_scalars => {
                Type::Unknown
            }
            ("vector" | "matrix", _) => shaped(name, &arguments).unwrap_or_default(),
            _ => self.named_type(name, &arguments),
        }
    }

    pub fn named_type(&self, name: &str, arguments: &[Type]) -> Type {
        match self
            .catalogue
            .find(RowKind::Type, name)
            .or_else(|| self.catalogue.find(RowKind::Trait, name))
        {
            Some(row) => self.builtin_type(row, arguments),
            None => self.shaped_type(name).map(|(_, ty)| ty).unwrap_or_default(),
        }
    }
}

pub(crate) fn length_of(argument: &Type) -> Length {
    match *argument {
        Type::Value(length) => u32::try_from(length).map_or(Length::Unknown, Length::Known),
        _ => Length::Unknown,
    }
}

/// The catalogue's types that the model has forms of its own for.
fn shaped(name: &str, arguments: &[Type]) -> Option<Type> {
    let count = |count: i64| u8::try_from(count).ok().filter(|&count| count > 0);
    Some(match (name, arguments) {
        ("void", _) => Type::Void,
        ("string" | "String", _) => Type::String,
        ("vector", &[Type::Scalar(scalar), Type::Value(length)]) => {
            Type::Vector(scalar, count(length)?)
        }
        ("matrix", &[Type::Scalar(scalar), Type::Value(outer), Type::Value(inner), ..]) => {
            Type::Matrix(scalar, count(outer)?, count(inner)?)
        }
        ("Array", [element, length]) => Type::array(element.clone(), length_of(length)),
        _ => return None,
    })
}

/// A type as a name and generic arguments: the inverse of [`shaped`].
pub(crate) fn shape_arguments(ty: &Type) -> Option<(&'static str, Vec<Type>)> {
    let value = |count: u8| Type::Value(count.into());
    Some(match *ty {
        Type::Vector(scalar, length) => ("vector", vec![Type::Scalar(scalar), value(length)]),
        Type::Matrix(scalar, outer, inner) => {
            ("matrix", vec![Type::Scalar(scalar), value(outer), value(inner)])
        }
        Type::Array(ref element, Length::Known(length)) => {
            ("array", vec![(**element).clone(), Type::Value(length.into())])
        }
        Type::Array(ref element, _) => ("array", vec![(**element).clone(), Type::Unknown]),
        Type::Pointer(ref target) => ("pointer", vec![(**target).clone()]),
        Type::Builtin(row, ref arguments) => (row.path, arguments.to_vec()),
        _ => return None,
    })
}
