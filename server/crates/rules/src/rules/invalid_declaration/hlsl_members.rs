//! What DXC asks of types, templates and functions.

use stagelight_model::{Answer, Want};
use stagelight_syntax::ast::{AggregateKind, DeclKind, Function, FunctionKind};

use crate::prelude::*;

pub fn fault(program: &Program, at: DeclRef) -> Option<&'static str> {
    let decl = program.decl(at);
    let body = || program.body(at);
    if let Some(fault) = super::hlsl_templates::fault(program, at) {
        return Some(fault);
    }
    Some(match &decl.kind {
        DeclKind::Aggregate(it)
            if matches!(it.kind, AggregateKind::Enum { .. }) && it.braces.is_none() =>
        {
            "needs its cases; an `enum` cannot be declared ahead"
        }
        DeclKind::Alias { .. }
            if is_in_struct(program, at)
                && program.item(at.item).slice(decl.span).starts_with("typedef") =>
        {
            "cannot be a `typedef` in a struct; write `using`"
        }
        DeclKind::Alias { .. }
            if decl.has_modifier("static") || decl.has_modifier("groupshared") =>
        {
            "is a type, which has no storage"
        }
        DeclKind::Alias { .. }
            if [
                "uniform",
                "extern",
                "in",
                "out",
                "inout",
                "linear",
                "nointerpolation",
                "centroid",
            ]
            .iter()
            .any(|it| decl.has_modifier(it)) =>
        {
            "is a type, and has a word that only a variable takes"
        }
        DeclKind::Alias { .. } => {
            let ty = program.type_of(&at.into());
            let is_strings = *ty.innermost() == Type::String && ty != Type::String;
            let holds_number =
                ty.has_role(Role::Records) && ty.held().is_some_and(|it| it.scalar().is_some());
            return super::hlsl::of_words(program, at, &ty)
                .or(holds_number.then_some("must hold a struct"))
                .or(is_strings.then_some("cannot be an array of strings"));
        }
        &DeclKind::Using { target } => {
            let names_all = program.item(at.item).slice(decl.span).contains("namespace");
            let is_namespace = program.namespace_of(body()?.symbol(target)?).is_some();
            return (names_all && !is_namespace).then_some("needs a namespace");
        }
        DeclKind::Aggregate(it) if !it.bases.is_empty() => {
            let bases = program.bases(&at.into());
            let is_struct = |ty: &&Type| program.aggregate_kind(ty) == Some(AggregateKind::Struct);
            match it.kind {
                AggregateKind::Struct if bases.iter().filter(is_struct).count() > 1 => {
                    "can inherit only one struct"
                }
                AggregateKind::Struct
                    if bases.iter().any(|it| {
                        it.scalar().is_some() || it.is_object() || program.is_enum(it)
                    }) =>
                {
                    "can only inherit a struct or an interface"
                }
                AggregateKind::Struct if bases.iter().any(|it| is_incomplete(program, at, it)) => {
                    "inherits a struct that is not defined"
                }
                AggregateKind::Interface => "is an interface, and cannot inherit",
                AggregateKind::Enum { .. }
                    if program.is_plain_data(&bases[0])
                        && !matches!(bases[0], Type::Scalar(it) if !it.is_float()) =>
                {
                    "must be based on an integer"
                }
                _ => return None,
            }
        }
        &DeclKind::EnumCase { value: Some(value) }
            if program.is_constant(body()?, value) == Answer::No =>
        {
            "needs a constant as its value"
        }
        &DeclKind::EnumCase { value: Some(value) }
            if body()?.type_of(value).scalar()?.is_float() =>
        {
            "needs an integer as its value"
        }
        DeclKind::Assertion { arguments }
            if !program.evaluate(body()?, *arguments.first()?, &[])?.is_true()
                && program.ancestors(at).all(|it| program.decl(it).generics.is_empty()) =>
        {
            "assertion does not hold"
        }
        _ => return None,
    })
}

fn is_in_struct(program: &Program, at: DeclRef) -> bool {
    let holder = program.parent(at).and_then(|it| program.decl(it).as_aggregate());
    holder.is_some_and(|it| it.kind == AggregateKind::Struct)
}

fn is_incomplete(program: &Program, derived: DeclRef, base: &Type) -> bool {
    program.decl(derived).generics.is_empty()
        && (base.declaration() == Some(derived) || is_undefined(program, base))
}

pub fn is_undefined(program: &Program, ty: &Type) -> bool {
    ty.declaration().is_some_and(|at| {
        let decl = program.decl(at);
        decl.as_aggregate().is_some_and(|it| it.braces.is_none())
            && ty.is_settled()
            && program.globals_named(&decl.name.text).count() == 1
    })
}

pub fn of_function(program: &Program, at: DeclRef, function: &Function) -> Option<&'static str> {
    let (decl, result) = (program.decl(at), program.type_of(&at.into()));
    let is_operator = function.kind == FunctionKind::Operator;
    let takes_its_operands = match decl.name.text.as_str() {
        "operator()" => true,
        "operator!" | "operator~" => function.parameters.is_empty(),
        "operator+" | "operator-" | "operator*" | "operator&" => function.parameters.len() < 2,
        _ => function.parameters.len() == 1,
    };
    let has_default = || {
        program
            .parameters(at)
            .any(|it| program.decl(it).as_variable().is_some_and(|it| it.initializer.is_some()))
    };
    let holder =
        program.parent(at).and_then(|it| program.decl(it).as_aggregate()).map(|it| it.kind);
    let is_exported = decl.has_modifier("export");
    if let Some(fault) = super::hlsl_templates::fault(program, at) {
        return Some(fault);
    }
    Some(if is_operator && decl.has_modifier("static") {
        "is an operator, and cannot be `static`"
    } else if is_operator && !takes_its_operands {
        "has the wrong number of parameters; its first operand is `this`"
    } else if is_operator && decl.name.text != "operator()" && has_default() {
        "is an operator, so its parameter has no default"
    } else if is_exported && (decl.has_modifier("static") || holder == Some(AggregateKind::Struct))
    {
        "is `static` or a method, and cannot be exported"
    } else if decl.has_modifier("static") && holder == Some(AggregateKind::Interface) {
        "is in an interface, and cannot be `static`"
    } else if function.parameters.len() > 1
        && program.parameter_types(&at.into()).contains(&Type::Void)
    {
        "can have `void` only as its one parameter"
    } else if is_exported
        && program.parameters(at).any(|it| program.decl(it).has_modifier("groupshared"))
    {
        "takes shared memory, and cannot be exported"
    } else if result == Type::String {
        "cannot return a string"
    } else {
        return super::hlsl::of_words(program, at, &result)
            .or_else(|| of_definition(program, at, function.qualifier?));
    })
}

/// Of a method that is defined outside its struct.
fn of_definition(program: &Program, at: DeclRef, qualifier: ExprId) -> Option<&'static str> {
    let holder = program.body(at)?.type_of(qualifier);
    let is_plain = |it: DeclRef| program.decl(it).generics.is_empty();
    let found = program.member(holder, program.name(at), Want::Callable);
    let wanted = program.parameter_types(&at.into());
    if !program.is_plain_data(holder)
        || !is_plain(holder.declaration()?)
        || !found.decls.iter().map(|it| it.decl).chain([at]).all(is_plain)
        || !wanted.iter().all(Type::is_settled)
        || found.is_partial
        || !program.is_sound()
    {
        return None;
    }
    let mut declared = found.decls.iter().filter(|it| it.decl != at);
    let Some(own) = declared.find(|it| program.parameter_types(it) == wanted) else {
        return Some("matches no method that its struct declares");
    };
    if program.decl(own.decl).as_function()?.body.is_some()
        && program.are_spelled_alike(own, &at.into())
    {
        return Some("has a body in its struct already");
    }
    let results = [program.type_of(own), program.type_of(&at.into())];
    (results[0] != results[1] && results.iter().all(Type::is_settled))
        .then_some("has another result in its struct")
}
