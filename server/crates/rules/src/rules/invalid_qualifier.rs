mod glsl;
mod redeclarations;
mod registers;

use stagelight_syntax::ast::Name;

use super::invalid_attribute::placement::{misplacement, place_of};
use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "invalid-qualifier",
    severity: Severity::Error,
    summary: "A qualifier, modifier or register does not suit its declaration, or one that it needs is missing.",
    page: "\
In GLSL this covers how things are stored and interpolated, and what a stage's inputs and outputs may hold. In Slang and HLSL it covers
words that exclude each other, and a `register` of the wrong class.

```glsl
layout(binding = 0) sampler2D albedo;   // it must be a `uniform`
```",
    checks: &[Check::Decl(glsl::check), Check::Decl(check_words), Check::Decl(registers::check), Check::Decl(redeclarations::check), Check::Decl(check_places)],
};

/// No declaration has two words of one of these. Slang minds only the first five.
const EXCLUSIVE: [&[&str]; 15] = [
    &["out", "inout", "__ref", "__constref"],
    &["public", "private", "internal"],
    &["snorm", "unorm"],
    &["static", "uniform"],
    &["nointerpolation", "linear"],
    &["row_major", "column_major"],
    &["static", "extern"],
    &["uniform", "out"],
    &["nointerpolation", "centroid"],
    &["nointerpolation", "sample"],
    &["nointerpolation", "center"],
    &["extern", "groupshared"],
    &["vertices", "indices", "primitives", "payload"],
    &["nointerpolation", "noperspective"],
    &["point", "line", "lineadj", "triangle", "triangleadj"],
];

fn are_in_one(sets: &[&[&str]], one: &str, other: &str) -> bool {
    sets.iter().any(|set| set.contains(&one) && set.contains(&other))
}

fn check_places(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    if decl.modifiers.is_empty()
        || !matches!(program.restrictions(), Restrictions::Slangc | Restrictions::Dxc)
    {
        return;
    }
    let is_judged = |place: &&str| {
        // The words before `struct S {…} s;` are the variable's.
        let (item, is_type) =
            (program.item(at.item), matches!(*place, "struct" | "interface" | "enum"));
        let has_variable = || {
            item.exprs.iter().any(|it| matches!(it.kind, ExprKind::Defined(ty) if ty == at.decl))
        };
        item.errors.is_empty() && !(is_type && has_variable())
    };
    let Some(place) = place_of(program, at).filter(is_judged) else { return };
    for word in &decl.modifiers {
        if let Some(predicate) = program
            .catalogue
            .find(RowKind::Qualifier, &word.text)
            .filter(|_| word.text != "volatile" || !program.catalogue.is_extended())
            .and_then(|row| misplacement(row, place))
        {
            context.report(at.site(word.span), format!("`{}` {predicate}", word.text));
        }
    }
}

fn check_words(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    if decl.modifiers.len() < 2 || !program.dialect().typing.globals_are_uniform {
        return;
    }
    for (index, Name { text: word, span }) in decl.modifiers.iter().enumerate() {
        let excludes = |other: &&Name| match program.restrictions() {
            Restrictions::Slangc if other.text == *word => !word.starts_with('_'),
            Restrictions::Slangc => are_in_one(&EXCLUSIVE[..5], word, &other.text),
            Restrictions::Dxc if other.text == *word => {
                matches!(word.as_str(), "in" | "out" | "inout")
            }
            Restrictions::Dxc => are_in_one(&EXCLUSIVE, word, &other.text),
            _ => false,
        };
        if let Some(other) = decl.modifiers[..index].iter().find(excludes) {
            let message = match other.text == *word {
                true => format!("`{word}` is written twice"),
                false => format!("`{word}` cannot stand with `{}`", other.text),
            };
            context.report(at.site(*span), message);
        }
    }
}

#[cfg(test)]
mod tests;
