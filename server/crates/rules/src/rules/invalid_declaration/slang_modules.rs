//! How the files of a Slang module name one another, and what another module may not inherit.

use stagelight_model::ImportTarget;
use stagelight_syntax::ast::{DeclKind, ModuleKind};

use crate::prelude::*;

pub fn check(context: &mut Context) {
    let program = context.program;
    let headers = program.decls_where(|program, at| {
        matches!(
            program.decl(at).kind,
            DeclKind::Module { kind: ModuleKind::Module | ModuleKind::Implementing, .. }
        )
    });
    let headers =
        Vec::from_iter(headers.map(|it| (program.locate(program.name_site(it)).file, it)));
    for import in &program.unit().imports {
        let (DeclKind::Module { kind, .. }, ImportTarget::File { file, .. }) =
            (&program.decl(import.decl).kind, &import.target)
        else {
            continue;
        };
        let header = |wanted| {
            let mut decls = headers.iter().filter(|it| it.0.path() == file.path()).map(|it| it.1);
            decls.find(|&it| matches!(program.decl(it).kind, DeclKind::Module { kind, .. } if kind == wanted))
        };
        let own = program.module_header(import.decl).declaration;
        let (other, predicate) = match kind {
            ModuleKind::Include
                if let Some(module) = header(ModuleKind::Module).filter(|&it| Some(it) != own) =>
            {
                (Some(module), "is a module of its own; write `import`")
            }
            ModuleKind::Include => match header(ModuleKind::Implementing) {
                None if header(ModuleKind::Module).is_none() && program.is_sound() => (
                    program.items_in(file.path()).flat_map(|it| program.decls_of(it)).next(),
                    "must start with `implementing`, to be part of this module",
                ),
                Some(line)
                    if own.is_some_and(|own| {
                        !is_same_module(program.name(line), program.name(own))
                    }) =>
                {
                    (Some(line), "implements another module")
                }
                _ => continue,
            },
            ModuleKind::Import if let Some(line) = header(ModuleKind::Implementing) => {
                (Some(line), "is only part of a module; import the module")
            }
            _ => continue,
        };
        let details =
            context.report(import.decl, format!("`{}` {predicate}", program.name(import.decl)));
        other.into_iter().fold(details, |details, it| details.related(it, "it starts here"));
    }
}

/// Either may be a path, and a file's `-` is a name's `_`.
fn is_same_module(one: &str, other: &str) -> bool {
    let stem = |name: &str| {
        name.trim_end_matches(".slang")
            .rsplit(['/', '.', '\\'])
            .next()
            .map(|it| it.replace('-', "_").to_lowercase())
    };
    stem(one) == stem(other)
}

/// Only an interface is open to other modules by default.
pub fn has_sealed_base(program: &Program, at: DeclRef) -> bool {
    program.bases(&at.into()).iter().any(|base| {
        base.declaration().is_some_and(|own| {
            let has = |name| program.decl(own).attribute(name).is_some();
            program.module_of(own) != program.module_of(at)
                && (has("sealed") || program.is_plain_data(base) && !has("open"))
        })
    })
}
