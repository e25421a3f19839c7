//! What HLSL or C++ allows, and slangc does not.

use stagelight_source::Lexeme;
use stagelight_syntax::ast::{AggregateKind, DeclKind, FunctionKind, StmtKind};

use crate::prelude::*;

pub fn check_declaration(context: &mut Context, at: DeclRef) {
    let program = context.program;
    if program.restrictions() == Restrictions::Slangc
        && program.item(at.item).errors.is_empty()
        && let Some(message) = of_declaration(program, at)
    {
        context.report(at.site(program.decl(at).name.span), message);
    }
}

fn of_declaration(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, item) = (program.decl(at), program.item(at.item));
    let is_for_values = |word: &str| {
        matches!(
            word,
            "in" | "out"
                | "inout"
                | "uniform"
                | "groupshared"
                | "constexpr"
                | "__constref"
                | "__ref"
                | "nointerpolation"
        )
    };
    let has_values_word = decl.modifiers.iter().any(|it| is_for_values(&it.text));
    Some(match &decl.kind {
        DeclKind::Function(it)
            if it.kind != FunctionKind::Accessor
                && item.text[it.parameters_span.end as usize..]
                    .trim_start()
                    .starts_with("const") =>
        {
            "a method is constant unless it is `[mutating]`; drop the `const`"
        }
        DeclKind::Function(_) if decl.name.text == "operator[]" => {
            "a subscript is declared with `__subscript`"
        }
        DeclKind::Function(it)
            if it.kind == FunctionKind::Operator && decl.name.text == "operator" =>
        {
            "Slang has no such conversion; give the other type a constructor"
        }
        DeclKind::Variable(_) if !decl.generics.is_empty() && !decl.has_modifier("static") => {
            "a variable cannot be generic"
        }
        DeclKind::Aggregate(it)
            if it.kind == AggregateKind::Namespace && !decl.generics.is_empty() =>
        {
            "a namespace cannot be generic"
        }
        DeclKind::Technique { .. } => "Slang has no techniques",
        DeclKind::Function(it)
            if it.kind == FunctionKind::Constructor
                && it.returns.is_some_and(|it| item[it].span.start > decl.name.span.start) =>
        {
            "a constructor names no result"
        }
        DeclKind::Aggregate(it)
            if it.kind == AggregateKind::Namespace && decl.name.text.is_empty() =>
        {
            "a namespace needs a name"
        }
        DeclKind::Aggregate(it) if it.kind == AggregateKind::Namespace && has_values_word => {
            "a namespace takes no modifier of a variable"
        }
        DeclKind::Alias { .. } | DeclKind::Generic { value_type: None, .. } if has_values_word => {
            "a type takes no modifier of a variable"
        }
        DeclKind::Alias { target: Some(target), .. }
            if item.slice(item[*target].span).starts_with("const ") =>
        {
            "a type cannot be `const`"
        }
        DeclKind::Module { .. }
            if has_values_word || decl.has_modifier("static") || decl.has_modifier("export") =>
        {
            "this takes no such modifier"
        }
        DeclKind::Module { .. } if decl.is_local => "this must be outside types and functions",
        _ => return None,
    })
}

pub fn check_body(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Slangc || !item.errors.is_empty() {
        return;
    }
    for statement in item.statements_of(body.owner.decl.decl) {
        if let StmtKind::Declare(decls) = &statement.kind
            && let [_, second, ..] = decls[..]
            && ["let ", "var "].iter().any(|it| item.slice(statement.span).starts_with(it))
        {
            context
                .report(body.site(item[second].name.span), "`let` and `var` declare one name each");
        }
    }
    for expr in body.exprs() {
        if let ExprKind::Cast { ty, .. } = item[expr].kind
            && item.prefixed(ty).is_some_and(|it| matches!(it.0, "const" | "volatile"))
        {
            context.report(body.site(item[ty].span), "a cast cannot be `const` or `volatile`");
        }
        if let ExprKind::Generic { arguments, .. } = &item[expr].kind
            && let Some(&argument) =
                arguments.iter().find(|&&it| item.prefixed(it).is_some_and(|it| it.0 == "const"))
        {
            context.report(body.site(item[argument].span), "a generic argument cannot be `const`");
        }
    }
}

pub fn of_directive(directive: &str, operands: &[Lexeme]) -> Option<&'static str> {
    let words = Vec::from_iter(operands.iter().map(|it| it.text));
    let is_number = |word: &str| word.starts_with(|it: char| it.is_ascii_digit());
    // A macro may stand for an operand, and newer compilers know later years.
    let is_open = |word: &str| !is_number(word) && !word.contains(char::is_lowercase);
    let is_version = |word: &str| {
        is_open(word)
            || word.parse::<u32>().map_or(
                matches!(word, "legacy" | "default" | "latest" | "next") || word.starts_with("202"),
                |year| year == 2018 || year >= 2025,
            )
    };
    Some(match (directive, &words[..]) {
        ("language" | "lang", [language, version, ..])
            if language.eq_ignore_ascii_case("slang") && is_version(version) =>
        {
            return None;
        }
        ("language" | "lang", [version, ..]) if is_version(version) => return None,
        ("language" | "lang", _) => "this takes a version of Slang, as in `#language slang 2026`",
        ("version", words) if words.first().is_none_or(|it| !is_number(it) && !is_open(it)) => {
            "`#version` needs a number"
        }
        ("line", [first, ..]) if !is_number(first) && !is_open(first) && *first != "default" => {
            "`#line` needs a number"
        }
        ("line", [_, name, ..]) if name.contains(char::is_lowercase) && !name.starts_with('"') => {
            "`#line` takes a file's name in quotes"
        }
        ("ifdef" | "ifndef" | "undef", [_, _, ..]) => {
            "nothing more may follow on this directive's line"
        }
        ("version", [number, ..])
            if number
                .parse()
                .is_ok_and(|it: u32| !it.is_multiple_of(10) || !(100..=460).contains(&it)) =>
        {
            "GLSL has no such version"
        }
        ("pragma", ["warning", "(", inside @ ..])
            if inside.last() != Some(&")")
                || inside.len() > 2 && inside[0] != "push" && !inside.contains(&":") =>
        {
            "this pragma takes `(push)`, `(pop)` or `(disable : 30081)`"
        }
        ("pragma", []) => "`#pragma` needs a name",
        ("include", []) => "`#include` needs a file",
        _ => return None,
    })
}
