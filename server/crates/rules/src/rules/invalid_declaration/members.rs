//! Functions, types and generic parameters.

use stagelight_analysis::glsl::declared::{Declared, is_es};
use stagelight_model::Length;
use stagelight_syntax::ast::{AggregateKind, DeclKind, Function, FunctionKind};

use super::arrays::length_fault;
use crate::prelude::*;

pub fn fault(program: &Program, at: DeclRef) -> Option<&'static str> {
    let decl = program.decl(at);
    match &decl.kind {
        DeclKind::Function(function) if !program.dialect().modules.has_modules => {
            of_function(program, at, function)
        }
        _ if program.dialect().modules.has_modules => of_scope(program, at)
            .or_else(|| of_bases(program, at))
            .or_else(|| super::slang_types::fault(program, at))
            .or_else(|| super::slang_members::fault(program, at)),
        _ if program.restrictions() == Restrictions::Dxc => super::hlsl_members::fault(program, at),
        DeclKind::Aggregate(aggregate) if program.dialect().front_end.checks_whole_file => {
            let is_empty = aggregate.braces.is_some() && program.children(at).next().is_none();
            let is_nested =
                program.parent(at).is_some_and(|it| program.decl(it).as_aggregate().is_some());
            let has_conditionals = || program.locate(at.site(decl.span)).text().contains('#');
            match () {
                () if let Some(fault) =
                    Declared::of(program, at).and_then(|it| length_fault(&it)) =>
                {
                    Some(fault)
                }
                () if is_empty
                    && program.is_sound()
                    && program.settings().is_described()
                    && !has_conditionals() =>
                {
                    Some("needs a member")
                }
                () if is_nested
                    && !program.may_enable("GL_EXT_descriptor_heap")
                    && program.glsl_version().is_some_and(|it| it.number > 110) =>
                {
                    Some("cannot be defined inside a struct or a block")
                }
                () => None,
            }
        }
        _ => None,
    }
}

fn of_function(program: &Program, at: DeclRef, function: &Function) -> Option<&'static str> {
    let (decl, dialect) = (program.decl(at), program.dialect());
    let is_main =
        dialect.front_end.checks_whole_file && decl.name.text == "main" && function.body.is_some();
    let is_member = program.parent(at).is_some_and(|it| program.namespace_path(it).is_none());
    let returns = || program.type_of(&at.into());
    Some(match function.kind {
        _ if is_main
            && !function.parameters.is_empty()
            && !program.parameter_types(&at.into()).contains(&Type::Void) =>
        {
            "cannot take parameters"
        }
        _ if is_main && !matches!(returns(), Type::Void | Type::Unknown) => "cannot return a value",
        _ if decl.is_local
            && program.part().enclosure.is_none()
            && function.body.is_some()
            && program.parent(at).is_some_and(|it| program.decl(it).as_function().is_some()) =>
        {
            "cannot be defined inside a function"
        }
        _ if program.restrictions() == Restrictions::Glslang => {
            return in_glsl(program, at, function);
        }
        FunctionKind::Operator if decl.name.text == "operator" => {
            "cannot convert; HLSL has no such operators"
        }
        FunctionKind::Operator
            if program.restrictions() == Restrictions::Dxc && !dialect.modules.is_hlsl_2021 =>
        {
            "needs HLSL 2021"
        }
        FunctionKind::Operator if !is_member && function.qualifier.is_none() => {
            "must be a member of a struct"
        }
        FunctionKind::Operator
            if matches!(
                decl.name.text.trim_start_matches("operator"),
                "=" | "++"
                    | "--"
                    | "->"
                    | "+="
                    | "-="
                    | "*="
                    | "/="
                    | "%="
                    | "&="
                    | "|="
                    | "^="
                    | "<<="
                    | ">>="
            ) =>
        {
            "cannot be overloaded"
        }
        _ if program.restrictions() == Restrictions::Dxc => {
            return super::hlsl_members::of_function(program, at, function);
        }
        _ => return None,
    })
}

fn in_glsl(program: &Program, at: DeclRef, function: &Function) -> Option<&'static str> {
    let (decl, types) = (program.decl(at), program.parameter_types(&at.into()));
    let is_builtin = || {
        program.catalogue.named(&decl.name.text).any(|row| {
            row.kind == RowKind::Function
                && row.conditions.needs.is_none()
                && program.fit_of_builtin(row, &types) == Some(stagelight_model::Fit::Exact)
        })
    };
    Some(if program.parent(at).is_some_and(|it| program.decl(it).as_aggregate().is_some()) {
        "cannot be a member; GLSL has no methods"
    } else if decl.is_local && is_es(program) && program.part().enclosure.is_none() {
        "cannot be declared inside a function in GLSL ES"
    } else if function.body.is_some()
        && program.type_of(&at.into()).is_resource()
        && !program.has_bindless_handles()
    {
        "cannot return a resource"
    } else if matches!(program.type_of(&at.into()), Type::Array(_, Length::Unsized)) {
        "returns an array that needs a length"
    } else if is_es(program)
        && (is_builtin()
            && (program.glsl_version()?.number >= 300 || program.settings().is_described())
            || super::glsl::is_builtin_function(program, &decl.name.text))
    {
        "is built in, and cannot be declared again in GLSL ES"
    } else {
        return None;
    })
}

/// Slang's grammar takes any declaration anywhere.
fn of_scope(program: &Program, at: DeclRef) -> Option<&'static str> {
    use AggregateKind::*;
    let decl = program.decl(at);
    let holder = program.parent(at).map(|it| program.decl(it).as_aggregate().map(|it| it.kind));
    let is_at_top = matches!(holder, None | Some(Some(Namespace)));
    let is_in_function = holder == Some(None);
    let is_in_interface = holder == Some(Some(Interface));
    Some(match &decl.kind {
        DeclKind::Function(it) if it.kind == FunctionKind::Constructor && is_at_top => {
            "must be in a type"
        }
        DeclKind::Property { parameters, .. } if !parameters.is_empty() && is_at_top => {
            "must be in a type"
        }
        DeclKind::Function(it)
            if it.kind == FunctionKind::Plain
                && is_in_function
                && program.part().enclosure.is_none() =>
        {
            "cannot be defined inside a function; use a lambda"
        }
        DeclKind::Module { .. } if !is_at_top => "must be outside types and functions",
        DeclKind::Using { .. } if !is_at_top && !is_in_function => "cannot be in a type",
        DeclKind::Alias { .. } if is_in_interface => {
            "cannot be declared in an interface; use an `associatedtype`"
        }
        DeclKind::AssociatedType { .. } if !is_in_interface => "must be in an interface",
        DeclKind::Aggregate(it)
            if matches!(it.kind, Extension { .. } | Namespace) && !is_at_top =>
        {
            "must be outside types and functions"
        }
        DeclKind::Aggregate(it)
            if it.kind == Interface && !is_at_top && holder != Some(Some(Struct)) =>
        {
            "cannot be declared here"
        }
        DeclKind::Aggregate(it) if matches!(it.kind, Struct | Enum { .. }) && is_in_interface => {
            "cannot be declared in an interface; use an `associatedtype`"
        }
        _ if decl.has_modifier("override") && is_at_top => {
            "is no member of a type, and overrides nothing"
        }
        _ if decl.has_modifier("private") && is_at_top => {
            "is no member of a type, and cannot be `private`"
        }
        _ => return None,
    })
}

fn of_bases(program: &Program, at: DeclRef) -> Option<&'static str> {
    let is_parameter = |ty: &Type| matches!(*ty, Type::Generic(it) if matches!(program.decl(it).kind, DeclKind::Generic { .. }));
    let is_concrete = |ty: &Type| {
        ty.scalar().is_some()
            || ty.is_resource()
            || matches!(ty, Type::Array(..) | Type::Pointer(_))
            || is_parameter(ty)
            || ty.has_role(Role::Optional)
            || ty.has_role(Role::DifferentialPair)
            || matches!(
                program.aggregate_kind(ty),
                Some(AggregateKind::Struct | AggregateKind::Enum { .. })
            )
    };
    let decl = program.decl(at);
    let written = match &decl.kind {
        DeclKind::Aggregate(it) if it.braces.is_some() => it.bases.len(),
        DeclKind::Generic { bounds, .. } | DeclKind::AssociatedType { bounds } => bounds.len(),
        _ => 0,
    };
    let bases = (written > 0).then(|| program.bases(&at.into()))?;
    let bases = &bases[..written.min(bases.len())];
    Some(match decl.as_aggregate().map(|it| it.kind) {
        None if bases.iter().any(is_concrete) => "can only be constrained by an interface",
        Some(AggregateKind::Interface | AggregateKind::Extension { .. })
            if bases.iter().any(is_concrete) =>
        {
            "can only have interfaces as its bases"
        }
        Some(AggregateKind::Struct)
            if bases.iter().any(|it| {
                is_concrete(it) && it.declaration().is_none()
                    || program.is_enum(it)
                    || program.is_class(it) && !decl.has_modifier("class")
            }) =>
        {
            "can only have a struct or interfaces as its bases"
        }
        Some(AggregateKind::Struct) if bases.iter().skip(1).any(is_concrete) => {
            "must name the struct that it inherits first"
        }
        Some(AggregateKind::Enum { .. })
            if bases.iter().any(|it| {
                is_concrete(it)
                    && !is_parameter(it)
                    && !matches!(it, Type::Scalar(scalar) if !scalar.is_float())
            }) =>
        {
            "must be based on an integer"
        }
        _ => return None,
    })
}
