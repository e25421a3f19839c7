//! The forms of single directives that a compiler refuses, and the preprocessor passes.

use stagelight_analysis::glsl::declared::is_es;
use stagelight_source::{Lexeme, lexemes};

use crate::prelude::*;

/// GLSL's drivers forgive most of this, and applications rewrite its directives, so there it waits for a target.
pub fn check(context: &mut Context) {
    let program = context.program;
    let is_slang = program.restrictions() == Restrictions::Slangc;
    let is_glsl = program.restrictions() == Restrictions::Glslang
        && program.glsl_version().is_some()
        && program.settings().is_described();
    if !is_slang && !is_glsl || program.part().spans.is_some() {
        return;
    }
    let Some(file) = program.unit().files().into_iter().find(|it| it.path() == program.path())
    else {
        return;
    };
    let inactive = program.unit().pieces.iter().flat_map(|piece| &piece.inactive);
    let inactive: Vec<_> = inactive.filter(|it| it.file.path() == file.path()).collect();
    if !file.text().contains('#') {
        return;
    }
    let tokens = lexemes(file.text());
    let mut has_version = false;
    for line in tokens.chunk_by(|_, next| !next.starts_line) {
        let [hash, name, operands @ ..] = line else { continue };
        let place = Span::from(hash.start..line[line.len() - 1].end());
        if hash.text != "#" || inactive.iter().any(|it| it.span.contains(place)) {
            continue;
        }
        let message = match name.text {
            directive if is_slang => super::slang::of_directive(directive, operands),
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
        ("if" | "elif", _)
            if words.contains(&",")
                && !words.iter().any(|it| it.starts_with(char::is_alphabetic)) =>
        {
            "GLSL's preprocessor has no `,`"
        }
        ("line", []) => "`#line` needs a number",
        ("line", [number, ..]) if number.contains('.') => "`#line` needs a whole number",
        ("include", []) => "`#include` needs a file",
        (word, _) if word.starts_with(|it: char| it.is_ascii_digit()) => {
            "a directive starts with its name"
        }
        ("line", [.., name])
            if name.starts_with('"')
                && !program.may_enable("GL_GOOGLE_cpp_style_line_directive")
                && !program.may_enable("GL_ARB_shading_language_include") =>
        {
            "a file's name needs `GL_GOOGLE_cpp_style_line_directive`"
        }
        ("line", [_, _, _]) if words.iter().all(|it| it.parse::<u32>().is_ok()) => {
            "nothing more may follow on this directive's line"
        }
        ("version", [number, _])
            if number.parse::<u32>().is_ok_and(|it| (110..150).contains(&it)) =>
        {
            "a profile needs version 150"
        }
        ("pragma", ["STDGL", "invariant"] | ["STDGL", "invariant", "("]) => {
            "this pragma is cut short"
        }
        ("pragma", ["STDGL"]) if program.has_target_in(Api::Vulkan.targets()) => {
            "this pragma is cut short"
        }
        ("pragma", [name, _, ..]) if name.starts_with("use_") => {
            "nothing more may follow on this directive's line"
        }
        ("warning", _) if program.has_target_in(Api::Vulkan.targets()) => "GLSL has no `#warning`",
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

    let quotes_other = |pair: &[Lexeme]| pair[0].text == "#" && !parameters.contains(&pair[1].text);
    Some(if name.text.starts_with("__") && is_reserved(program, name.text) {
        "this macro is the compiler's own"
    } else if head.iter().any(|it| it.text == "...") {
        "GLSL's macros take a fixed number of arguments"
    } else if body.windows(2).any(|it| it[0].text == "##" && it[1].text == "#") {
        "`#` cannot follow `##`"
    } else if body.iter().any(|it| it.text == "##")
        && program.glsl_version().is_some_and(|it| it.number < 130)
    {
        "this version has no `##`"
    } else if body.last().is_some_and(|it| it.text == "##") {
        "`##` needs a token after it"
    } else if has_parameters && body.windows(2).any(quotes_other) {
        "`#` must stand before a parameter"
    } else {
        return None;
    })
}

fn is_reserved(program: &Program, name: &str) -> bool {
    name == "defined"
        || name.starts_with("GL_") && !program.may_enable("GL_EXT_spirv_intrinsics")
        || is_es(program) && matches!(name, "__LINE__" | "__FILE__" | "__VERSION__")
}
