//! What GLSL's preprocessor refuses and C's allows.

use rustc_hash::FxHashMap;
use stagelight_analysis::unresolved::may_be_apart;
use stagelight_source::{ExtensionBehavior, lexemes};

use crate::prelude::*;

pub fn check(context: &mut Context) {
    let program = context.program;
    if program.restrictions() != Restrictions::Glslang || program.glsl_version().is_none() {
        return;
    }
    check_version(context);
    for line in program.unit().root.extensions.iter().filter(|it| it.name == "all") {
        if matches!(line.behavior, ExtensionBehavior::Enable | ExtensionBehavior::Require) {
            context.report(line.location.clone(), "`all` can only be `warn` or `disable`");
        }
    }
    let mut defined = FxHashMap::default();
    let own = program.unit().root.pieces.last().into_iter().flat_map(|piece| &piece.macros);
    for definition in
        own.filter(|it| !it.is_predefined && it.location.file.path() == program.path())
    {
        let (name, place) = (&definition.name, &definition.location);
        if name == "defined"
            || name.starts_with("GL_")
                && !program.may_enable("GL_EXT_spirv_intrinsics")
                && program.settings().is_described()
        {
            context.report(place.clone(), format!("`{name}` is a reserved name for a macro"));
        }
        let Some(earlier) = defined.insert(name, definition) else { continue };
        let between =
            place.file.text().get(earlier.location.span.end as usize..place.span.start as usize);
        if (&earlier.body, &earlier.parameters) != (&definition.body, &definition.parameters)
            && between.is_some_and(|it| !it.contains("undef") && !it.contains("include"))
            && !may_be_apart(program, place, &earlier.location)
            && program.settings().is_described()
        {
            let message = format!("`{name}` is defined already, as something else");
            context
                .report(place.clone(), message)
                .related(earlier.location.clone(), "defined here");
        }
    }
}

/// An application may well move the line up, or cut the file at it.
fn check_version(context: &mut Context) -> Option<()> {
    let program = context.program;
    let (version, line) =
        program.unit().root.version.as_ref().filter(|_| program.settings().is_described())?;
    let before = line.file.text().get(..line.span.start as usize)?;
    let is_whole = line.file.path() == program.path() && program.part().spans.is_none();
    if is_whole && !lexemes(before).is_empty() {
        context.report(line.clone(), "`#version` must come before all else but comments");
    } else if is_whole && version.is_es() && version.number >= 300 && before.contains('\n') {
        context.report(line.clone(), "in GLSL ES, `#version` must be on the first line");
    }
    Some(())
}
