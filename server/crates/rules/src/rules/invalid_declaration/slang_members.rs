//! What slangc asks of extensions, overrides, accessors and generic parameters.

use stagelight_model::{Answer, Want};
use stagelight_syntax::ast::{AggregateKind, DeclId, DeclKind, Function, FunctionKind};

use crate::prelude::*;

pub fn fault(program: &Program, at: DeclRef) -> Option<&'static str> {
    let decl = program.decl(at);
    match &decl.kind {
        DeclKind::Function(it) if it.kind == FunctionKind::Accessor => of_accessor(program, at, it),
        DeclKind::Function(it) => {
            of_function(program, at, it).or_else(|| of_override(program, at, it))
        }
        DeclKind::Property { ty: None, parameters, .. } if !parameters.is_empty() => {
            Some("needs its type, after `->`")
        }
        DeclKind::Property { .. } if program.type_of(&at.into()) == Type::Void => {
            Some("cannot be `void`")
        }
        DeclKind::Property { parameters, .. }
            if parameters.is_empty() && decl.has_modifier("static") =>
        {
            Some("is a property, and cannot be `static`")
        }
        DeclKind::Generic { .. } => of_generic(program, at),
        DeclKind::Aggregate(it) => of_aggregate(program, at, it.kind),
        DeclKind::Alias { .. } if decl.has_modifier("const") || decl.has_modifier("volatile") => {
            Some("is a type, and cannot be `const` or `volatile`")
        }
        DeclKind::EnumCase { value: Some(_) } if depends_on_itself(program, at) => {
            Some("cannot depend on itself")
        }
        &DeclKind::EnumCase { value: Some(value) } => {
            (program.is_constant(program.body(at)?, value) == Answer::No)
                .then_some("needs a constant as its value")
        }
        DeclKind::Alias { .. } => names_itself(program, at).then_some("stands for itself"),
        _ => None,
    }
}

fn holder_kind(program: &Program, at: DeclRef) -> Option<AggregateKind> {
    Some(program.decl(program.parent(at)?).as_aggregate()?.kind)
}

fn mentions(text: &str, name: &str) -> bool {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
}

fn of_accessor(program: &Program, at: DeclRef, accessor: &Function) -> Option<&'static str> {
    let types = [
        program.parameter_types(&at.into()).first().cloned().unwrap_or_default(),
        program.type_of(&program.parent(at)?.into()),
    ];
    let (property, has_body) = (program.parent(at)?, |it: DeclRef| {
        program.decl(it).as_function().is_some_and(|it| it.body.is_some())
    });
    let DeclKind::Property { accessors, .. } = &program.decl(property).kind else { return None };
    match (program.name(at), accessor.parameters.len()) {
        _ if holder_kind(program, property) == Some(AggregateKind::Interface)
            && !has_body(at)
            && accessors.iter().any(|&it: &DeclId| has_body(property.beside(it))) =>
        {
            Some("needs a body, as the accessor beside it has one")
        }
        ("set", 2..) => Some("takes one value"),
        ("set", 1)
            if types.iter().all(|it| program.is_plain_data(it) && it.is_settled())
                && types[0] != types[1] =>
        {
            Some("must take a value of the property's type")
        }
        ("get" | "ref", 1..) => Some("takes no parameters"),
        ("ref", _) if program.holds(&types[1], |it| program.is_interface(it)) => {
            Some("cannot refer to what holds an interface; write `get` and `set`")
        }
        _ => None,
    }
}

fn of_function(program: &Program, at: DeclRef, function: &Function) -> Option<&'static str> {
    let has = |name| program.decl(at).attribute(name).is_some();
    let is_requirement = holder_kind(program, at) == Some(AggregateKind::Interface);
    let result = || program.type_of(&at.into());
    Some(
        if is_requirement && function.kind == FunctionKind::Constructor && function.body.is_some() {
            "is a requirement, and cannot have a body"
        } else if function.kind == FunctionKind::Constructor
            && function.parameters.is_empty()
            && function.body.is_some()
            && matches!(holder_kind(program, at), Some(AggregateKind::Extension { .. }))
            && result().declaration().is_some()
        {
            "takes no arguments, so it must be in its struct, and not in an extension"
        } else if is_requirement && program.decl(at).has_modifier("private") {
            "is a requirement, and cannot be `private`"
        } else if is_requirement
            && function.body.is_none()
            && (has("TreatAsDifferentiable") || has("PrimalSubstitute"))
        {
            "is a requirement, and cannot say how it is differentiated"
        } else if !is_requirement && has("MaybeDifferentiable") {
            "is no requirement, and cannot be `[MaybeDifferentiable]`"
        } else if has("nonmutating") {
            "is no accessor, and cannot be `[nonmutating]`"
        } else if has("constref")
            && has("Differentiable")
            && program
                .this_type(&at.into())
                .is_some_and(|it| program.is_differentiable(&it) == Answer::Yes)
            && !has("NoDiffThis")
        {
            "has a derivative of `this`, and cannot be `[constref]`"
        } else if has("CudaKernel")
            && has("Differentiable")
            && program.parameters(at).any(|it| program.has_derivative(&it.into()) == Answer::Yes)
        {
            "is a kernel, so only its tensors can have derivatives"
        } else if has("NoDiscard") && result() == Type::Void {
            "has no result to discard"
        } else if has("CudaKernel") && !matches!(result(), Type::Void | Type::Unknown) {
            "is a kernel, and cannot return a value"
        } else {
            return None;
        },
    )
}

fn of_override(program: &Program, at: DeclRef, function: &Function) -> Option<&'static str> {
    let (decl, holder) = (program.decl(at), program.parent(at)?);
    let kind = holder_kind(program, at)?;
    let is_marked = decl.has_modifier("override");
    if is_marked && kind == AggregateKind::Interface && function.body.is_none() {
        return Some("is a requirement, and cannot be an `override`");
    } else if !matches!(kind, AggregateKind::Struct | AggregateKind::Extension { .. })
        || function.kind != FunctionKind::Plain
        || !is_marked && program.decl(holder).as_aggregate()?.bases.is_empty()
    {
        return None;
    }
    let found = program.member(&program.type_of(&holder.into()), &decl.name.text, Want::Callable);
    let mut required = found
        .decls
        .iter()
        .filter(|it| holder_kind(program, it.decl) == Some(AggregateKind::Interface));
    if is_marked {
        let is_known = !found.is_partial
            && program
                .supertypes(&program.type_of(&holder.into()))
                .iter()
                .all(|it| it.declaration().is_some());
        let count = program.parameters(at).len();
        return (is_known
            && !required.any(|it| {
                program.has_pack(it.decl)
                    || program.parameters(it.decl).len() <= count
                        && program.takes(at, program.parameters(it.decl).len())
            }))
        .then_some("overrides nothing");
    }
    let has_default = |it: &stagelight_model::Instance| {
        program.decl(it.decl).as_function().is_some_and(|it| it.body.is_some())
            && program.are_spelled_alike(it, &at.into())
            && program.decl(it.decl).generics.is_empty()
            && decl.generics.is_empty()
    };
    required.any(has_default).then_some("replaces its interface's default, so it needs `override`")
}

fn of_generic(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (item, decl) = (program.item(at.item), program.decl(at));
    let DeclKind::Generic { bounds, value_type, default, is_pack } = &decl.kind else {
        return None;
    };
    let owner = program.decl(program.parent(at)?);
    let Some(index) = owner.generics.iter().position(|&it| it == at.decl) else {
        return Some("is a global parameter, and must be outside types and functions");
    };
    let (earlier, later) = (&owner.generics[..index], &owner.generics[index + 1..]);
    let is_named_early = |&it: &ExprId| {
        later.iter().any(|&other| mentions(item.slice(item[it].span), &item[other].name.text))
    };
    let ty = value_type.map(|_| program.type_of(&at.into())).unwrap_or_default();
    let extended = owner.as_aggregate().and_then(|it| {
        if let AggregateKind::Extension { target } = it.kind { Some(target) } else { None }
    });
    Some(if bounds.iter().chain(default).any(is_named_early) {
        "names a parameter that comes after it"
    } else if earlier.iter().any(|&it| item[it].name.text == decl.name.text) {
        "is a parameter twice"
    } else if value_type.is_none() && item.slice(decl.span).starts_with("let ") {
        "needs its type, as in `let N : int`"
    } else if !is_pack && earlier.iter().any(|&it| item[it].is_pack()) {
        "cannot follow a pack"
    } else if default.is_some_and(|it| item.slice(item[it].span) == decl.name.text) {
        "cannot be its own default"
    } else if value_type.is_none()
        && default.is_some_and(|it| matches!(item[it].kind, ExprKind::Integer { .. }))
    {
        "takes a type, and has a value as its default"
    } else if ty.scalar().is_some_and(|it| it.is_float())
        || ty.is_resource()
        || matches!(
            ty,
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) | Type::Pointer(_) | Type::String
        )
        || matches!(ty, Type::Generic(_)) && program.supertypes(&ty).len() == 1
        || program.aggregate_kind(&ty) == Some(AggregateKind::Struct)
        || program.is_interface(&ty)
        || ty.has_role(Role::Interface)
    {
        "must be an integer, a `bool` or an enum"
    } else if extended.is_some_and(|it| item.slice(item[it].span) == decl.name.text)
        && bounds.is_empty()
        && owner.constraints.is_empty()
    {
        "needs a constraint to be extended"
    } else if value_type.is_some()
        && default.is_some_and(|it| program.body(at).is_some_and(|body| body.is_type(it)))
    {
        "takes a value, and has a type as its default"
    } else if extended.is_some() && default.is_some() {
        "is inferred from what is extended, and cannot have a default"
    } else if extended.is_some_and(|it| !mentions(item.slice(item[it].span), &decl.name.text))
        && owner.constraints.is_empty()
        && owner
            .generics
            .iter()
            .all(|&it| it == at.decl || !mentions(item.slice(item[it].span), &decl.name.text))
    {
        "is no part of what is extended"
    } else {
        return None;
    })
}

fn of_aggregate(program: &Program, at: DeclRef, kind: AggregateKind) -> Option<&'static str> {
    let ty = program.type_of(&at.into());
    let inherits_itself = || {
        program
            .bases(&at.into())
            .iter()
            .any(|base| program.supertypes(base).iter().any(|it| it.declaration() == Some(at)))
    };
    match kind {
        AggregateKind::Extension { .. } if program.is_interface(&ty) => {
            Some("cannot extend an interface; write `extension<T : I> T`")
        }
        AggregateKind::Extension { target }
            if matches!(
                program.item(at.item)[target].kind,
                ExprKind::Binary { .. } | ExprKind::Opaque(_)
            ) =>
        {
            Some("can extend only a type that has a name")
        }
        AggregateKind::Struct
            if program.decl(at).has_modifier("export")
                && program.decl(at).as_aggregate()?.braces.is_some()
                && program.fields(&ty).iter().any(|it| {
                    it.1.declaration().is_some_and(|it| program.decl(it).has_modifier("extern"))
                }) =>
        {
            Some("holds an `extern` type, and cannot be exported")
        }
        AggregateKind::Struct if inherits_itself() => Some("inherits itself"),
        AggregateKind::Enum { is_scoped: true }
            if program.decl(at).attribute("UnscopedEnum").is_some() =>
        {
            Some("cannot be both a `class` and unscoped")
        }
        _ => None,
    }
}

pub fn depends_on_itself(program: &Program, constant: DeclRef) -> bool {
    const MOST_VISITED: usize = 32;
    let is_constant = |&it: &DeclRef| {
        program.decl(it).has_modifier("const")
            || matches!(program.decl(it).kind, DeclKind::EnumCase { .. })
    };
    let mut pending = vec![constant];
    for _ in 0..MOST_VISITED {
        let Some(body) = pending.pop().and_then(|it| program.body(it)) else { break };
        if body.refers_to(constant) {
            return true;
        }
        pending.extend(body.exprs().filter_map(|it| body.referent(it)).filter(is_constant));
    }
    false
}

/// Follows aliases to the name that they start with.
fn names_itself(program: &Program, alias: DeclRef) -> bool {
    const LONGEST_CHAIN: usize = 8;
    let next = |&at: &DeclRef| {
        let DeclKind::Alias { target: Some(target), .. } = program.decl(at).kind else {
            return None;
        };
        let item = program.signature(at.item);
        let named = match item[target].kind {
            ExprKind::Generic { base, .. } | ExprKind::Index { base, .. } => base,
            _ => target,
        };
        let ExprKind::Name(name) = &item[named].kind else { return None };
        let found = program.lookup(&at.into(), name, Want::Type);
        // One in a type may give a name to its namesake outside.
        found.decls.first().map(|it| it.decl).filter(|&it| it != at || program.parent(at).is_none())
    };
    std::iter::successors(next(&alias), next).take(LONGEST_CHAIN).any(|it| it == alias)
}
