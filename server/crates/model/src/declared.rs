//! The types, bases and values of declarations.

use std::sync::Arc;

use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{AggregateKind, DeclKind};

use crate::outline::List;
use crate::query::Recursion;
use crate::{Constant, DeclRef, Instance, Program, Type, infer};

impl Program {
    /// The type of a variable, a function's result, or the type that a type declaration or
    /// extension stands for.
    pub fn type_of(&self, instance: &Instance) -> Type {
        match &self.decl(instance.decl).kind {
            DeclKind::Aggregate(aggregate) => match aggregate.kind {
                AggregateKind::Namespace => return Type::Unknown,
                AggregateKind::Extension { .. } => {}
                _ => return Type::Declared(instance.clone()),
            },
            DeclKind::EnumCase { .. } => {
                return self
                    .parent(instance.decl)
                    .map_or(Type::Unknown, |it| Type::Declared(instance.beside(it)));
            }
            DeclKind::AssociatedType { .. } if self.holder_of(instance).is_some() => {
                let interface = self.parent(instance.decl);
                let is_its_own = |it: &&(DeclRef, Type)| {
                    Some(it.0) == interface || self.parent(it.0) == interface
                };
                let bindings = instance.bindings.iter().filter(is_its_own).cloned().collect();
                let ty = Type::Associated(Instance { decl: instance.decl, bindings });
                return crate::generics::bounded(&ty);
            }
            DeclKind::Generic { value_type: None, .. } | DeclKind::AssociatedType { .. } => {
                return instance
                    .bindings
                    .get(instance.decl)
                    .cloned()
                    .unwrap_or(Type::Generic(instance.decl));
            }
            _ => {}
        }
        Type::clone(&self.bounded_query(Recursion::TYPES, infer::declared_type, instance.clone()))
    }

    /// The type whose associated type it is.
    pub fn holder_of<'a>(&self, associated: &'a Instance) -> Option<&'a Type> {
        associated.bindings.get(self.parent(associated.decl)?)
    }

    /// What a type inherits, what a generic parameter is bound by, or the type that an out-of-line
    /// method belongs to.
    pub fn bases(&self, instance: &Instance) -> Arc<Vec<Type>> {
        self.bounded_query(Recursion::TYPES, infer::bases, instance.clone())
    }

    /// The value of a constant or enum case.
    pub fn constant_of(&self, instance: &Instance) -> Option<Constant> {
        *self.bounded_query(Recursion::TYPES, infer::constant, instance.clone())
    }

    /// Of a function or subscript.
    pub fn parameters(&self, callable: DeclRef) -> impl ExactSizeIterator<Item = DeclRef> + Clone {
        let parameters = match &self.decl(callable).kind {
            DeclKind::Function(function) => &function.parameters[..],
            DeclKind::Property { parameters, .. } => parameters,
            _ => &[],
        };
        parameters.iter().map(move |&parameter| callable.beside(parameter))
    }

    pub fn direction(&self, parameter: DeclRef) -> Direction {
        let has = |word| self.decl(parameter).has_modifier(word);
        match has("out") {
            _ if has("inout") || has("__ref") || has("ref") => Direction::InOut,
            true if has("in") => Direction::InOut,
            true => Direction::Out,
            false => Direction::In,
        }
    }

    /// A variable outside any function and type, or a member of a block that has no instance.
    pub fn is_global_variable(&self, at: DeclRef) -> bool {
        let is_transparent = |around: DeclRef| {
            let kind = self.decl(around).as_aggregate().map(|aggregate| aggregate.kind);
            matches!(kind, Some(AggregateKind::Namespace | AggregateKind::Block { instance: None }))
        };
        self.decl(at).as_variable().is_some()
            && !self.decl(at).is_local
            && self.parent(at).is_none_or(is_transparent)
    }

    /// The definition that a prototype announces; any other function is its own.
    pub fn definition(&self, function: &Instance) -> Instance {
        let has_body =
            |at: DeclRef| self.decl(at).as_function().is_some_and(|it| it.body.is_some());
        if has_body(function.decl) {
            return function.clone();
        }
        let (name, owner) = (self.name(function.decl), self.parent(function.decl));
        let home = |at: DeclRef| self.parent(at).map(|parent| self.namespace_path(parent));
        let beside = self.globals_named(name).filter(|&other| home(other) == home(function.decl));
        let out_of_line = self.list(List::OutOfLine(name)).iter().copied().filter(|&other| {
            let qualifier = self.bases(&other.into()).first().and_then(Type::declaration);
            qualifier
                .map_or_else(|| home(function.decl).flatten().is_some(), |it| Some(it) == owner)
        });
        let defines = |&other: &DeclRef| {
            has_body(other) && self.has_same_parameters(&other.into(), &function.decl.into())
        };
        let defined = beside.chain(out_of_line).find(defines);
        function.beside(defined.unwrap_or(function.decl))
    }
}
