//! Definitions of macros that a compiler refuses, even where nothing expands them.

use stagelight_source::{Macro, lexemes};

use crate::prelude::*;

pub fn check(context: &mut Context) {
    let program = context.program;
    let own = program.unit().root.pieces.last().into_iter().flat_map(|piece| &piece.macros);
    for definition in
        own.filter(|it| !it.is_predefined && it.location.file.path() == program.path())
    {
        if let Some(predicate) = fault(program.restrictions(), definition) {
            context
                .report(definition.location.clone(), format!("`{}` {predicate}", definition.name));
        }
    }
}

fn fault(restrictions: Restrictions, definition: &Macro) -> Option<&'static str> {
    let (parameters, body) =
        (definition.parameters.as_deref().unwrap_or_default(), &definition.body);
    if restrictions == Restrictions::Unlisted {
        return None;
    } else if parameters.iter().enumerate().any(|(index, it)| parameters[..index].contains(it)) {
        return Some("has two parameters of one name");
    } else if restrictions == Restrictions::Dxc && definition.name == "defined" {
        return Some("is a reserved name for a macro");
    } else if restrictions == Restrictions::Glslang || !body.contains('#') {
        return None;
    } else if body.starts_with("##") || body.ends_with("##") {
        return Some("needs something on both sides of `##`");
    }
    let spaced = body.replace("##", " ");
    let words = lexemes(&spaced);
    let is_parameter = |word: &str| word == "__VA_ARGS__" || parameters.iter().any(|it| it == word);
    let mut quoted =
        words.iter().enumerate().filter(|it| it.1.text == "#").map(|it| words.get(it.0 + 1));
    (definition.parameters.is_some() && quoted.any(|it| it.is_none_or(|it| !is_parameter(it.text))))
        .then_some("needs a parameter after `#`")
}
