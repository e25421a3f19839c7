use stagelight_analysis::glsl::declared::Since;
use stagelight_syntax::ast::{DeclKind, FunctionKind};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "reserved-word",
    severity: Severity::Error,
    summary: "A declaration is named by a word that its language keeps for itself.",
    page: "\
GLSL keeps more words with each `#version`. Some drivers let them through, and others do not.

```glsl
vec4 sample = texture(albedo, uv);   // a qualifier from version 400
```",
    checks: &[Check::Decl(check)],
};

const OF_HLSL: &str = "auto case catch char class const_cast default delete dynamic_cast enum explicit friend goto linear long \
    mutable new private protected public register reinterpret_cast short signed sizeof static_cast template this throw try \
    typename union unsigned using virtual";

/// Each group with the versions that first keep it.
const OF_GLSL: [(&str, Since); 7] = [
    (
        "asm cast class enum extern external fixed fvec2 fvec3 fvec4 goto half hvec2 hvec3 hvec4 inline input interface long \
        namespace noinline output public short sizeof static template this typedef union unsigned using",
        Since(0, 0, &[]),
    ),
    ("flat superp", Since(130, 0, &[])),
    ("active centroid common filter noperspective partition smooth", Since(130, 300, &[])),
    ("patch sample subroutine", Since(400, 300, &[])),
    ("precise", Since(400, 320, &[])),
    ("coherent readonly resource restrict volatile writeonly", Since(420, 300, &[])),
    ("buffer shared", Since(430, 310, &[])),
];

fn check(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    let is_listed = |words: &str| words.split(' ').any(|word| word == decl.name.text);
    let is_named = match &decl.kind {
        DeclKind::Variable(_) => true,
        DeclKind::Function(function) => function.kind == FunctionKind::Plain,
        _ => false,
    };
    let is_named = is_named || decl.as_aggregate().is_some() && is_builtin_type(program, at);
    if !is_named || !decl.name.text.starts_with(char::is_lowercase) || decl.name.text.len() < 3 {
        return;
    }
    // A host that raises the version renames what the newer one keeps.
    let is_rewritten =
        || program.settings().preprocessor.host.is_some_and(|it| it.least_version.is_some());
    let is_reserved = match program.restrictions() {
        Restrictions::Dxc => is_listed(OF_HLSL),
        Restrictions::Glslang if program.glsl_version().is_some() && !is_rewritten() => {
            OF_GLSL.iter().any(|(words, since)| is_listed(words) && !since.is_lacking(program))
        }
        _ => false,
    };
    if (is_reserved || is_builtin_type(program, at)) && program.item(at.item).errors.is_empty() {
        context.report(at, format!("`{}` is a reserved word; choose another name", decl.name.text));
    }
}

/// GLSL's types are keywords. HLSL's are declared at the top, where nothing can join them.
fn is_builtin_type(program: &Program, at: DeclRef) -> bool {
    let name = program.name(at);
    let row = || program.catalogue.find(RowKind::Type, name);
    match program.restrictions() {
        Restrictions::Dxc => {
            program.parent(at).is_none()
                && (program.shaped_type(name).is_some() || matches!(name, "vector" | "matrix"))
        }
        Restrictions::Glslang => {
            program.glsl_version().is_some()
                && row().is_some_and(|row| {
                    row.conditions.needs.is_none()
                        && program.builtin_type(row, &[]).scalar().is_some()
                })
        }
        _ => false,
    }
}
