//! The forms of single directives that GLSL or Slang refuses, and the preprocessor passes.

use stagelight_analysis::glsl::declared::is_es;
use stagelight_source::{Lexeme, lexemes};

use crate::prelude::*;

/// Drivers forgive most of this, and applications rewrite directives, so it waits for a target.
pub fn check(context: &mut Context) {
    let program = context.program;
    if program.restrictions() != Restrictions::Glslang
        || program.glsl_version().is_none()
        || !program.settings().is_described()
        || program.part().spans.is_some()
    {
        return;
    }
    let Some(file) = program.unit().files().into_iter().find(|it| it.path() == program.path())
    else {
        return;
    };
    let inactive = program.unit().pieces.iter().flat_map(|piece| &piece.inactive);
    let inactive: Vec<_> = inactive.filter(|it| it.file.path() == file.path()).collect();
    let tokens = lexemes(file.text());
    let mut has_version = false;
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        let [hash, name, operands @ ..] = line else { continue };
        let place = Span::from(hash.start..line[line.len() - 1].end());
        if hash.text != "#" || inactive.iter().any(|it| it.span.contains(place)) {
            continue;
        }
        let message = match name.text {
            "version" if std::mem::replace(&mut has_version, true) => {
                Some("a shader has only one `#version`")
            }
            "define" => of_definition(program, operands),
            directive => of_operands(program, directive, operands),
        };
        if let Some(message) = message {
            context.report(Location::new(&file, place), message);
        }
    }
}

fn of_operands(program: &Program, directive: &str, operands: &[Lexeme]) -> Option<&'static str> {
    let words = Vec::from_iter(operands.iter().map(|it| it.text));
    Some(match (directive, &words[..]) {
        ("else" | "endif", [_, ..])
        | ("ifdef" | "ifndef" | "undef", [_, _, ..])
        | ("extension", [_, ":", _, _, ..]) => "nothing more may follow on this directive's line",
        ("undef", [name]) if is_reserved(program, name) => "this macro is the compiler's own",
        ("if" | "elif", _) if words.contains(&"?") => "GLSL's preprocessor has no `?:`",
        ("line", []) => "`#line` needs a number",
        ("pragma", ["optimize" | "debug", "(", _, ")"]) => return None,
        ("pragma", ["optimize" | "debug", ..]) => "this pragma takes `(on)` or `(off)`",
        _ => return None,
    })
}

fn of_definition(program: &Program, operands: &[Lexeme]) -> Option<&'static str> {
    let (name, rest) = operands.split_first()?;
    let has_parameters = rest.first().is_some_and(|it| it.text == "(" && it.start == name.end());
    let end = if has_parameters { rest.iter().position(|it| it.text == ")")? + 1 } else { 0 };
    let (head, body) = rest.split_at(end);
    let parameters = Vec::from_iter(head.iter().filter(|it| it.is_name).map(|it| it.text));
    let is_repeated = |(index, name)| parameters[..index].contains(name);
    let quotes_other = |pair: &[Lexeme]| pair[0].text == "#" && !parameters.contains(&pair[1].text);
    Some(if name.text.starts_with("__") && is_reserved(program, name.text) {
        "this macro is the compiler's own"
    } else if head.iter().any(|it| it.text == "...") {
        "GLSL's macros take a fixed number of arguments"
    } else if parameters.iter().take(64).enumerate().any(is_repeated) {
        "this macro has a parameter twice"
    } else if body.last().is_some_and(|it| it.text == "##") {
        "`##` needs a token after it"
    } else if has_parameters && body.windows(2).any(quotes_other) {
        "`#` must stand before a parameter"
    } else {
        return None;
    })
}

fn is_reserved(program: &Program, name: &str) -> bool {
    name.starts_with("GL_") && !program.may_enable("GL_EXT_spirv_intrinsics")
        || is_es(program) && matches!(name, "__LINE__" | "__FILE__" | "__VERSION__")
}
