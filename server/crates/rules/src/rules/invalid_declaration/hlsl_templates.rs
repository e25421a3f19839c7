//! What DXC asks of a template's declaration, and of its specialisations.

use stagelight_syntax::ast::{AggregateKind, DeclKind};

use crate::prelude::*;

pub fn fault(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, item) = (program.decl(at), program.item(at.item));
    if let DeclKind::Generic { .. } = decl.kind {
        return of_parameter(program, at);
    }
    let is_template = item.slice(decl.span).starts_with("template");
    let is_specialized = item.text[decl.name.span.end as usize..].trim_start().starts_with('<');
    let has_primary = || {
        program
            .globals_named(&decl.name.text)
            .any(|it| !program.decl(it).generics.is_empty() && it != at)
    };
    Some(match &decl.kind {
        _ if !is_template => return None,
        _ if !program.dialect().modules.is_hlsl_2021 => "is a template, which needs HLSL 2021",
        _ if decl.is_local => "is a template, and cannot be inside a function",
        DeclKind::Aggregate(it) if matches!(it.kind, AggregateKind::Enum { .. }) => {
            "is an enum, and cannot be a template"
        }
        DeclKind::Alias { .. } if item.slice(decl.span).contains("typedef") => {
            "is a `typedef`, and cannot be a template; write `using`"
        }
        DeclKind::Function(_) if is_specialized && !decl.generics.is_empty() => {
            "is a function, and cannot be specialised in part"
        }
        DeclKind::Function(_) if decl.attribute("shader").is_some() => {
            "is a template, and cannot be an entry point"
        }
        DeclKind::Aggregate(_) | DeclKind::Function(_)
            if is_specialized
                && decl.as_function().is_none_or(|it| it.qualifier.is_none())
                && !program.settings().is_fragment
                && program.parent(at).is_none()
                && program.is_sound()
                && !program.lacks_header()
                && !has_primary() =>
        {
            "specialises no template"
        }
        _ => return None,
    })
}

fn of_parameter(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, owner) = (program.decl(at), program.parent(at)?);
    let has_default =
        |it: DeclRef| matches!(program.decl(it).kind, DeclKind::Generic { default: Some(_), .. });
    let mut earlier =
        program.decl(owner).generics.iter().map(|&it| owner.beside(it)).take_while(|&it| it != at);
    let is_namesake =
        |it: DeclRef| !decl.name.text.is_empty() && program.name(it) == decl.name.text;
    let is_alone = || program.globals_named(program.name(owner)).count() == 1;
    let ty = if decl.is_value_parameter() { program.type_of(&at.into()) } else { Type::Unknown };
    Some(if decl.is_pack() {
        "is a pack, and HLSL has no variadic templates"
    } else if program.is_plain_data(&ty) && !matches!(ty, Type::Scalar(it) if !it.is_float()) {
        "must be an integer, a `bool` or an enum"
    } else if earlier.clone().any(is_namesake)
        || program
            .children(owner)
            .any(|it| it != at && program.decl(it).as_variable().is_some() && is_namesake(it))
    {
        "is declared again inside its template"
    } else if !has_default(at)
        && earlier.any(has_default)
        && program.decl(owner).as_aggregate().is_some()
        && is_alone()
    {
        "needs a default, as the parameter before it has one"
    } else {
        return None;
    })
}
