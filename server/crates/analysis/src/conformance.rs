//! Whether a Slang type has what the interfaces that it names require.

use stagelight_model::{Answer, DeclRef, Instance, Program, Type, Want};
use stagelight_platform::catalogue::Direction;
use stagelight_platform::catalogue::{Parameter, Row};
use stagelight_syntax::ast::{AggregateKind, DeclId, DeclKind, FunctionKind, Relation};

use crate::derivatives::{carries, is_given_by_hand, may_have_derivative};

pub struct Unmet {
    pub requirement: Instance,
    /// A member of its name, and how that falls short.
    pub nearest: Option<(DeclRef, Shortfall)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    ParameterCount,
    /// Of the parameter at this index.
    ParameterType(usize),
    Direction(usize),
    Result,
    NotStatic,
    Mutating,
    NotDifferentiable,
    /// The requirement takes generic arguments, and the member none or narrower ones.
    Generics,
    NoSetter,
    NotConstant,
    NotAType,
    NotAProperty,
    Throws,
    /// A type does not meet the associated type's constraint at this index.
    Bound(usize),
}

/// `at` is a struct or an extension.
pub fn unmet_requirements(program: &Program, at: DeclRef) -> Vec<Unmet> {
    let Some(aggregate) =
        program.decl(at).as_aggregate().filter(|it| !it.bases.is_empty() && it.braces.is_some())
    else {
        return Vec::new();
    };
    let ty = program.type_of(&at.into());
    let is_judged = aggregate.kind != AggregateKind::Interface
        && program.dialect().modules.has_modules
        && (program.is_plain_data(&ty)
            || program.is_enum(&ty)
            || matches!(aggregate.kind, AggregateKind::Extension { .. })
                && (ty.is_resource() || matches!(ty, Type::Array(..))))
        && program.supertypes(&ty).iter().all(|it| !it.is_open());
    let bases = if is_judged { program.bases(&at.into()).to_vec() } else { Vec::new() };
    let (mut seen, mut unmet) = (Vec::new(), Vec::new());
    for base in bases.iter().filter(|it| program.is_interface(it)) {
        for inherited in program.supertypes(base).iter() {
            let Type::Declared(interface) = inherited else { continue };
            if seen.contains(&interface.decl)
                || !program.is_interface(inherited)
                || program.has_pack(interface.decl)
            {
                continue;
            }
            seen.push(interface.decl);
            let requirements = program.children(interface.decl).map(|it| interface.beside(it));
            unmet.extend(requirements.filter_map(|it| judge(program, &ty, it)));
        }
    }
    unmet
}

fn judge(program: &Program, ty: &Type, requirement: Instance) -> Option<Unmet> {
    let decl = program.decl(requirement.decl);
    let is_required = match &decl.kind {
        // Slang makes up one that has no argument, or converts a single one.
        DeclKind::Function(it) if it.kind == FunctionKind::Constructor => {
            let takes_struct = || {
                program
                    .parameter_types(&requirement)
                    .iter()
                    .any(|it| it.declaration().is_some() && it != ty && !program.is_interface(it))
            };
            ty.declaration().is_some()
                && (it.parameters.len() > 1
                    || takes_struct()
                        && !program
                            .member(ty, "__init", Want::Callable)
                            .decls
                            .iter()
                            .all(|it| program.parent(it.decl) != ty.declaration()))
                && program.supertypes(ty).iter().all(|it| it.declaration().is_some())
        }
        DeclKind::Function(it) => {
            it.body.is_none()
                && (it.kind == FunctionKind::Plain
                    || ty.declaration().is_some()
                        && !decl.has_modifier("static")
                        && program.globals_named(&decl.name.text).next().is_none())
        }
        DeclKind::Property { parameters, accessors, .. } => {
            let has_body = |&it| {
                program
                    .decl(requirement.decl.beside(it))
                    .as_function()
                    .is_some_and(|it| it.body.is_some())
            };
            (parameters.is_empty() || ty.declaration().is_some()) && !accessors.iter().any(has_body)
        }
        DeclKind::AssociatedType { .. } | DeclKind::Variable(_) => true,
        _ => false,
    };
    if !is_required
        || decl.name.text.is_empty()
        || decl.attributes.iter().any(|it| it.name.text.starts_with("__"))
    {
        return None;
    }
    let found = program.member(ty, &decl.name.text, Want::Anything);
    // A default implementation in an interface may serve as well.
    let is_provided = |it: &&Instance| {
        let is_in_interface = program.parent(it.decl).is_some_and(|it| {
            program.decl(it).as_aggregate().is_some_and(|it| it.kind == AggregateKind::Interface)
        });
        !is_in_interface || program.decl(it.decl).as_function().is_some_and(|it| it.body.is_some())
    };
    let is_generic = ty.declaration().is_some_and(|own| {
        program.decl(own).generics.iter().any(|&it| program.name(own.beside(it)) == decl.name.text)
    });
    if !found.rows.is_empty() || is_generic {
        return None;
    }
    // As the type sees it, with `This` bound.
    let seen = found.decls.iter().find(|it| it.decl == requirement.decl);
    let mut nearest = None;
    for member in found.decls.iter().filter(is_provided) {
        let shortfall = shortfall(program, member, seen.unwrap_or(&requirement))?;
        nearest = nearest.into_iter().chain([(member.decl, shortfall)]).max_by_key(|it| it.1);
    }
    Some(Unmet { requirement, nearest })
}

/// Slang makes up the method that is required if that can simply call the one that is there.
fn shortfall(program: &Program, member: &Instance, requirement: &Instance) -> Option<Shortfall> {
    let (own, required) = (program.decl(member.decl), program.decl(requirement.decl));
    if own.as_function().and(required.as_function()).is_none() {
        return shortfall_of_other(program, member, requirement);
    }
    let is_alike = own.generics.len() == required.generics.len() && !program.has_pack(member.decl);
    let requirement = &if is_alike {
        program.with_generics_of(requirement, member.decl)
    } else {
        requirement.clone()
    };
    // Parameters that only one of the two has are inferred, or free.
    let refuses = |from: &Type, to: &Type| match is_alike {
        true => program.refuses_inside(member, from, to),
        false => program.is_convertible(from, to) == Answer::No,
    };
    let (taken, given) = (program.parameter_types(member), program.parameter_types(requirement));
    if !program.takes(member.decl, given.len()) {
        return Some(Shortfall::ParameterCount);
    }
    let directions = program.parameters(member.decl).zip(program.parameters(requirement.decl));
    for (index, ((taken, given), (own, required))) in
        taken.iter().zip(&given).zip(directions).enumerate()
    {
        let (own, required) = (program.direction(own), program.direction(required));
        let are_numbers = taken.scalar().zip(given.scalar());
        let needs_conversion =
            taken != given && are_numbers.is_some_and(|(a, b)| !a.is_integer() || !b.is_integer());
        if refuses(given, taken) || own != Direction::In && needs_conversion {
            return Some(Shortfall::ParameterType(index));
        } else if own != required && required != Direction::InOut {
            return Some(Shortfall::Direction(index));
        }
    }
    let is_mutating = |at: DeclRef| program.decl(at).attribute("mutating").is_some();
    let (result, wanted) = (program.type_of(member), program.type_of(requirement));
    Some(match () {
        () if wanted != Type::Void && refuses(&result, &wanted) => Shortfall::Result,
        () if required.has_modifier("static") && !own.has_modifier("static") => {
            Shortfall::NotStatic
        }
        () if is_mutating(member.decl) && !is_mutating(requirement.decl) => Shortfall::Mutating,
        () if required.attribute("Differentiable").is_some()
            && carries(program, member.decl)
            && program.parameters(member.decl).any(|it| carries(program, it))
            && (!may_have_derivative(program, member.decl)
                || matches!(&own.attributes[..], [only] if only.name.text == "ForwardDifferentiable")
                    && !is_given_by_hand(program, member.decl)) =>
        {
            Shortfall::NotDifferentiable
        }
        () if required.generics.is_empty()
            && !own.generics.is_empty()
            && given.is_empty()
            && own.generics.iter().any(|&it| {
                matches!(
                    program.decl(member.decl.beside(it)).kind,
                    DeclKind::Generic { default: None, is_pack: false, .. }
                )
            }) =>
        {
            Shortfall::Generics
        }
        () if own.as_function()?.throws.is_some() && required.as_function()?.throws.is_none() => {
            Shortfall::Throws
        }
        () if is_less_generic(program, member.decl, requirement.decl) => Shortfall::Generics,
        () => return None,
    })
}

fn is_less_generic(program: &Program, member: DeclRef, requirement: DeclRef) -> bool {
    let (own, required) = (program.decl(member), program.decl(requirement));
    let is_narrower = |(&own, &required): (&DeclId, &DeclId)| {
        let promised = program.supertypes(&Type::Generic(requirement.beside(required)));
        let bounds = program.bases(&member.beside(own).into());
        let is_promised = |bound: &Type| {
            promised[1..]
                .iter()
                .any(|it| it.declaration().is_none() || it.declaration() == bound.declaration())
        };
        bounds.iter().any(|it| program.is_interface(it) && !is_promised(it))
            && program
                .decl(requirement)
                .constraints
                .iter()
                .all(|it| it.relation == Relation::Conforms)
    };
    let takes_value = |at: DeclRef| program.decl(at).is_value_parameter();
    let is_other_kind = |(&own, &required): (&DeclId, &DeclId)| {
        takes_value(member.beside(own)) != takes_value(requirement.beside(required))
    };
    let differ = own.generics.len() != required.generics.len()
        || own.generics.iter().zip(&required.generics).any(is_other_kind);
    !required.generics.is_empty()
        && (own.generics.is_empty()
            || own.generics.len() > required.generics.len()
            || differ && program.parameters(member).len() == 0)
        || own.generics.iter().zip(&required.generics).any(is_narrower)
}

/// Of a property, a constant or an associated type.
fn shortfall_of_other(
    program: &Program,
    member: &Instance,
    requirement: &Instance,
) -> Option<Shortfall> {
    let can_be_set = |at: DeclRef| match &program.decl(at).kind {
        DeclKind::Property { accessors, .. } if !accessors.is_empty() => {
            Some(accessors.iter().any(|&it| program.name(at.beside(it)) != "get"))
        }
        DeclKind::Variable(_) => Some(!program.decl(at).has_modifier("const")),
        _ => None,
    };
    if let DeclKind::AssociatedType { .. } = program.decl(requirement.decl).kind {
        let (ty, bounds) = (program.type_of(member), program.bases(requirement));
        if !matches!(
            program.decl(member.decl).kind,
            DeclKind::Aggregate(_) | DeclKind::Alias { .. }
        ) {
            return Some(Shortfall::NotAType);
        }
        let is_unmet = |bound| program.lacks_inside(member, &ty, bound);
        return bounds.iter().position(is_unmet).map(Shortfall::Bound);
    }
    let (own, required) = (program.decl(member.decl), program.decl(requirement.decl));
    let (given, wanted) = (program.type_of(member), program.type_of(requirement));
    if required.as_variable().is_some() && required.has_modifier("static") {
        own.as_variable()?;
        return match own.has_modifier("static") && own.has_modifier("const") {
            false => Some(Shortfall::NotConstant),
            true => (given.scalar()? != wanted.scalar()?).then_some(Shortfall::Result),
        };
    } else if own.as_function().is_some() {
        return Some(Shortfall::NotAProperty);
    } else if program.is_convertible(&given, &wanted) == Answer::No {
        return Some(Shortfall::Result);
    }
    let indices =
        program.parameter_types(requirement).into_iter().zip(program.parameter_types(member));
    if let Some(index) = indices
        .into_iter()
        .position(|(given, taken)| program.is_convertible(&given, &taken) == Answer::No)
    {
        return Some(Shortfall::ParameterType(index));
    }
    (can_be_set(requirement.decl)? && !can_be_set(member.decl)?).then_some(Shortfall::NoSetter)
}

/// The members that a built-in interface among a struct's bases requires, and that it lacks.
pub fn unmet_builtin_requirements(program: &Program, at: DeclRef) -> Vec<&'static str> {
    let has_bases = program.decl(at).as_aggregate().is_some_and(|it| {
        matches!(it.kind, AggregateKind::Struct | AggregateKind::Extension { .. })
            && !it.bases.is_empty()
            && it.braces.is_some()
    });
    if !has_bases || !program.dialect().modules.has_modules {
        return Vec::new();
    }
    let ty = program.type_of(&at.into());
    if ty.declaration().is_none()
        || program.is_enum(&ty)
        || program.supertypes(&ty).iter().any(Type::is_open)
    {
        return Vec::new();
    }
    let mut names = Vec::new();
    for base in program.bases(&at.into()).iter() {
        let Type::Builtin(row, _) = base else { continue };
        for name in row.conditions.words("requires") {
            let found = program.member(&ty, name, Want::Anything);
            if !found.decls.iter().any(|it| may_implement(program, &ty, base, it, &found.rows))
                && !names.contains(&name)
            {
                names.push(name);
            }
        }
    }
    names
}

/// `rows` are those of the member's name. An `IFunc` has its result and its parameters as generic arguments.
fn may_implement(
    program: &Program,
    ty: &Type,
    base: &Type,
    member: &Instance,
    rows: &[&'static Row],
) -> bool {
    let wanted = match (base, rows) {
        _ if program.decl(member.decl).as_function().is_none() => return true,
        (Type::Builtin(_, types), _)
            if program.name(member.decl) == "operator()" && types.iter().all(Type::is_settled) =>
        {
            types.get(1..).unwrap_or_default().to_vec()
        }
        (_, [row, ..]) if let [signature] = &row.signatures[..] => {
            let is_own = |it: &Parameter| it.ty.names() == ["Self"];
            signature
                .parameters
                .iter()
                .map(|it| if is_own(it) { ty.clone() } else { Type::Unknown })
                .collect()
        }
        _ => return true,
    };
    let mut passed = wanted.iter().zip(program.parameter_types(member));
    program.takes(member.decl, wanted.len())
        && passed.all(|(given, taken)| program.is_convertible(given, &taken) != Answer::No)
}

/// The `__constraint`s of a type's interfaces that it breaks.
pub fn broken_constraints(program: &Program, at: DeclRef) -> Vec<DeclRef> {
    if program
        .decl(at)
        .as_aggregate()
        .is_none_or(|it| it.kind != AggregateKind::Struct || it.bases.is_empty())
    {
        return Vec::new();
    }
    let (ty, mut broken) = (program.type_of(&at.into()), Vec::new());
    for interface in program
        .supertypes(&ty)
        .iter()
        .filter(|it| program.is_interface(it))
        .filter_map(Type::declaration)
    {
        let is_associated =
            |&it: &DeclRef| matches!(program.decl(it).kind, DeclKind::AssociatedType { .. });
        let witness = |it: DeclRef| {
            let found = program.member(&ty, program.name(it), Want::Type);
            Some((it, program.type_of(found.decls.first()?)))
        };
        let clauses = program
            .children(interface)
            .filter(|&it| matches!(program.decl(it).kind, DeclKind::Qualifiers { .. }));
        for decl in clauses {
            let bindings =
                program.children(interface).filter(is_associated).filter_map(witness).collect();
            broken.extend(program.broken_clause(&Instance { decl, bindings }).map(|_| decl));
        }
    }
    broken
}
