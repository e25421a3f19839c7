//! From a name to its definition, its declarations and its type.

use rustc_hash::FxHashSet;
use stagelight_model::{Analysis, DeclRef, Instance, Program, Type};
use stagelight_source::{Location, Span};

use crate::cursor::mentions_at;
use crate::describe::type_of;
use crate::family::{family, implements, redeclares};
use crate::meaning::{Meaning, Mention, spelling};

pub fn definition(analysis: &Analysis, at: &Location) -> Vec<Location> {
    places(analysis, at, |program, instance| match &program.required(instance.decl)[..] {
        [] => vec![program.definition(instance).decl],
        exported => exported.iter().map(|it| it.decl).collect(),
    })
}

/// The prototypes of a function and the requirements that it meets, or with none of those, its
/// definition.
pub fn declaration(analysis: &Analysis, at: &Location) -> Vec<Location> {
    places(analysis, at, |program, &Instance { decl, .. }| {
        let is_prototype = |at: DeclRef| {
            program.decl(at).as_function().is_some_and(|function| function.body.is_none())
        };
        let announces = |&other: &DeclRef| {
            implements(program, decl, other)
                || (is_prototype(other) && redeclares(program, decl, other))
        };
        let found: Vec<_> = family(program, vec![decl]).into_iter().filter(announces).collect();
        if found.is_empty() { vec![decl] } else { found }
    })
}

pub fn type_definition(analysis: &Analysis, at: &Location) -> Vec<Location> {
    places(analysis, at, |program, instance| declared_types(&type_of(program, instance)))
}

pub(crate) fn name_location(program: &Program, decl: DeclRef) -> Location {
    spelling(program, program.name_site(decl))
}

fn places(
    analysis: &Analysis,
    at: &Location,
    follow: impl Fn(&Program, &Instance) -> Vec<DeclRef>,
) -> Vec<Location> {
    let Some((program, mentions)) = mentions_at(analysis, at) else { return Vec::new() };
    let places_of = |mention: Mention| match mention.meaning {
        Meaning::Declared(instance) => follow(program, &instance)
            .into_iter()
            .map(|decl| name_location(program, decl))
            .collect(),
        Meaning::Macro(definition) if !definition.is_predefined => {
            vec![definition.location.clone()]
        }
        Meaning::MacroParameter(location) => vec![location],
        Meaning::File(file) => vec![Location::new(&file, Span::default())],
        _ => Vec::new(),
    };
    distinct(mentions.into_iter().flat_map(places_of).collect())
}

/// The program's own types in `ty`: the `Light` of `StructuredBuffer<Light>[4]`.
pub(crate) fn declared_types(ty: &Type) -> Vec<DeclRef> {
    match ty {
        Type::Declared(instance) | Type::Associated(instance) => vec![instance.decl],
        Type::Generic(decl) => vec![*decl],
        Type::Array(inner, _) | Type::Pointer(inner) => declared_types(inner),
        Type::Builtin(_, arguments) => arguments.iter().flat_map(declared_types).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn distinct(mut locations: Vec<Location>) -> Vec<Location> {
    let mut seen = FxHashSet::default();
    locations.retain(|location| seen.insert((location.file.path().to_owned(), location.span)));
    locations
}
