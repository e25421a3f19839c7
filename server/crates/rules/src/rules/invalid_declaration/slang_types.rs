//! What slangc asks of types: their bases, and what their interfaces forbid.

use stagelight_model::{Answer, Length};
use stagelight_syntax::ast::{AggregateKind, DeclKind};

use crate::prelude::*;

const MOST_ANY_VALUE_BYTES: i64 = 1 << 15;

pub fn fault(program: &Program, at: DeclRef) -> Option<&'static str> {
    let decl = program.decl(at);
    let is_com = |at: DeclRef| program.decl(at).attribute("COM").is_some();
    let is_modern = program.module_header(at).language >= Some(2026);
    if let Some(fault) = of_dynamic(program, at).filter(|_| is_modern) {
        return Some(fault);
    }
    let kind = match decl.kind {
        DeclKind::AssociatedType { .. } if is_com(program.parent(at)?) => {
            return Some("cannot be in a `[COM]` interface");
        }
        DeclKind::Using { target } => {
            let body = program.body(at)?;
            return body
                .referent(target)
                .filter(|&it| program.namespace_path(it).is_none())
                .map(|_| "needs a namespace");
        }
        _ => decl.as_aggregate()?.kind,
    };
    let (bases, is_class) = (program.bases(&at.into()), decl.has_modifier("class"));
    let has_base =
        |name| bases.iter().any(|it| matches!(it, Type::Builtin(row, _) if row.path == name));
    let size = || {
        program
            .evaluate(program.body(at)?, *decl.attribute("anyValueSize")?.arguments.first()?, &[])?
            .as_integer()
    };
    Some(match kind {
        AggregateKind::Namespace if matches!(decl.visibility(), Some("internal" | "private")) => {
            "is a namespace, which is always public"
        }
        AggregateKind::Enum { is_scoped: true } if decl.name.text.is_empty() => {
            "`enum class` needs a name"
        }
        AggregateKind::Interface if size().is_some_and(|it| it > MOST_ANY_VALUE_BYTES) => {
            "sets more bytes aside than a value may have"
        }
        AggregateKind::Interface
            if !is_com(at) && bases.iter().filter_map(Type::declaration).any(is_com) =>
        {
            "inherits a `[COM]` interface, so it must be one too"
        }
        AggregateKind::Struct
            if !is_class && bases.iter().filter_map(Type::declaration).any(is_com) =>
        {
            "must be a `class` to implement a `[COM]` interface"
        }
        AggregateKind::Struct
            if is_class
                && bases.iter().any(|it| program.is_plain_data(it) && !program.is_class(it)) =>
        {
            "is a class, and cannot inherit a struct"
        }
        AggregateKind::Struct
            if let (None, [actual, promised @ ..]) = (decl.as_aggregate()?.braces, &bases[..])
                && program.is_plain_data(actual)
                && program.is_sound()
                && promised.iter().any(|it| program.conforms(actual, it) == Answer::No) =>
        {
            "stands for a type that does not conform to its interface"
        }
        AggregateKind::Struct
            if is_modern
                && !is_class
                && decl.as_aggregate()?.braces.is_some()
                && bases.iter().any(|it| program.is_plain_data(it)) =>
        {
            "cannot inherit a struct in Slang 2026; hold it in a field"
        }
        AggregateKind::Enum { .. }
            if bases
                .iter()
                .take(decl.as_aggregate()?.bases.len())
                .skip(1)
                .any(|it| it.scalar().is_some()) =>
        {
            "must name its one integer type first"
        }
        AggregateKind::Struct if bases.iter().any(|it| it.has_role(Role::Sealed)) => {
            "names a base that is sealed"
        }
        AggregateKind::Struct | AggregateKind::Interface
            if decl.as_aggregate()?.braces.is_some()
                && super::slang_modules::has_sealed_base(program, at) =>
        {
            "names a base that its own module has not marked `[open]`"
        }
        AggregateKind::Struct
            if has_base("IDifferentiable") && has_base("IDifferentiablePtrType") =>
        {
            "cannot be differentiated both as a value and as a pointer"
        }
        AggregateKind::Struct
            if decl.attribute("__AttributeUsage").is_some() && !decl.generics.is_empty() =>
        {
            "is an attribute, and cannot be generic"
        }
        _ => return None,
    })
}

/// What a `dyn` interface and its requirements cannot be from Slang 2026.
fn of_dynamic(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, is_dynamic) = (program.decl(at), |it| program.decl(it).has_modifier("dyn"));
    if decl.as_aggregate().is_some() && is_dynamic(at) {
        let bases = program.bases(&at.into());
        return match bases.iter().filter_map(Type::declaration).all(is_dynamic) {
            false => Some("is `dyn`, so its bases must be too"),
            true => (!decl.generics.is_empty()).then_some("is `dyn`, and cannot be generic"),
        };
    }
    if let Some(aggregate) =
        decl.as_aggregate().filter(|it| it.kind != AggregateKind::Interface && !it.bases.is_empty())
    {
        let is_plain = aggregate.kind == AggregateKind::Struct && decl.generics.is_empty();
        return (!is_plain
            && program.bases(&at.into()).iter().filter_map(Type::declaration).any(is_dynamic))
        .then_some("cannot conform to a `dyn` interface; only a struct that is not generic can");
    }
    let is_refused = match decl.kind {
        DeclKind::AssociatedType { .. } => true,
        DeclKind::Function(_) => {
            !decl.generics.is_empty()
                || ["mutating", "Differentiable"].iter().any(|it| decl.attribute(it).is_some())
        }
        _ => false,
    };
    (is_refused && is_dynamic(program.parent(at)?))
        .then_some("cannot be required by a `dyn` interface, which has only plain methods")
}

pub fn is_non_copyable(program: &Program, ty: &Type) -> bool {
    ty.declaration().is_some_and(|it| program.decl(it).attribute("__NonCopyableType").is_some())
}

/// Of a field of that type.
pub fn field_fault(program: &Program, holder: DeclRef, ty: &Type) -> Option<&'static str> {
    let is_dynamic = || {
        program
            .bases(&holder.into())
            .iter()
            .filter_map(Type::declaration)
            .any(|it| program.decl(it).has_modifier("dyn"))
    };
    let is_unpackable = ty.is_resource()
        || matches!(ty, Type::Array(_, Length::Unsized))
        || is_non_copyable(program, ty);
    Some(if ty.has_role(Role::Reference) {
        "is a reference, which only a parameter or a result can be"
    } else if is_unpackable && is_dynamic() {
        "is no plain data, so its struct cannot conform to a `dyn` interface"
    } else if holds_again(program, holder, ty) {
        "would hold its own struct"
    } else {
        return None;
    })
}

/// In an `Optional`, or with ever larger arguments.
fn holds_again(program: &Program, holder: DeclRef, field: &Type) -> bool {
    let is_own = |ty: &Type| {
        ty.innermost().declaration() == Some(holder) && !program.is_class(ty.innermost())
    };
    let grows = |ty: &Type| matches!(ty, Type::Declared(it) if it.bindings.iter().any(|(_, argument)| argument.declaration().is_some()));
    match field.held() {
        Some(held) => field.has_role(Role::Optional) && is_own(held),
        None => is_own(field) && (program.has_pack(holder) || grows(field)),
    }
}
