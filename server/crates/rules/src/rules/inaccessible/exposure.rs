//! Nothing is more visible than its holder, or than the types that it names.

use stagelight_syntax::ast::{AggregateKind, DeclKind};

use crate::prelude::*;

pub fn check(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    if !decl.has_modifier("public")
        || decl.is_local
        || program.restrictions() != Restrictions::Slangc
    {
        return;
    }
    let holder = program.parent(at).filter(|&it| {
        let kind = program.decl(it).as_aggregate().map(|it| it.kind);
        decl.as_aggregate().is_none()
            && matches!(kind, Some(AggregateKind::Struct | AggregateKind::Interface))
    });
    let mut pending = program.parameter_types(&at.into());
    if matches!(
        decl.kind,
        DeclKind::Function(_)
            | DeclKind::Variable(_)
            | DeclKind::Alias { .. }
            | DeclKind::Property { .. }
    ) {
        pending.push(program.type_of(&at.into()));
    }
    let mut types = Vec::new();
    while let Some(ty) = pending.pop() {
        match ty.innermost() {
            Type::Declared(instance) => {
                types.push(instance.decl);
                pending.extend(instance.bindings.iter().map(|it| it.1.clone()));
            }
            Type::Builtin(_, arguments) => pending.extend_from_slice(arguments),
            _ => {}
        }
    }
    let Some(hidden) = holder.into_iter().chain(types).find(|&it| is_internal(program, it)) else {
        return;
    };
    let message =
        format!("`{}` is `public`, and `{}` is not", decl.name.text, program.name(hidden));
    context.report(at, message).related(hidden, "declared here");
}

/// A type in another takes a default that differs by version.
fn is_internal(program: &Program, ty: DeclRef) -> bool {
    let is_block = program
        .decl(ty)
        .as_aggregate()
        .is_some_and(|it| matches!(it.kind, AggregateKind::Block { .. }));
    let is_at_top = program.parent(ty).is_none_or(|it| program.namespace_path(it).is_some());
    !is_block && (is_at_top && !program.is_public(ty) || program.decl(ty).has_modifier("private"))
}
