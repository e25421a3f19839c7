mod glsl;
mod redeclarations;

use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{AggregateKind, Decl, Name};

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
    checks: &[Check::Decl(glsl::check), Check::Decl(check_words), Check::Decl(check_register), Check::Decl(redeclarations::check), Check::Decl(check_places)],
};

/// No declaration has two words of one of these. Slang minds only the first six.
const EXCLUSIVE: [&[&str]; 10] = [
    &["out", "inout"],
    &["public", "private", "internal"],
    &["row_major", "column_major"],
    &["snorm", "unorm"],
    &["static", "uniform"],
    &["nointerpolation", "linear"],
    &["static", "extern"],
    &["nointerpolation", "centroid"],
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
        !matches!(*place, "struct" | "interface" | "enum")
            && program.item(at.item).errors.is_empty()
    };
    let Some(place) = place_of(program, at).filter(is_judged) else { return };
    for word in &decl.modifiers {
        if let Some(predicate) = program
            .catalogue
            .find(RowKind::Qualifier, &word.text)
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
            Restrictions::Slangc => are_in_one(&EXCLUSIVE[..6], word, &other.text),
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

fn check_register(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    let annotations = decl
        .as_variable()
        .map(|it| &it.annotations)
        .or(decl.as_aggregate().map(|it| &it.annotations));
    let registers = annotations.into_iter().flatten().filter(|it| it.name.text == "register");
    for register in registers.filter(|_| program.item(at.item).errors.is_empty()) {
        let item = program.item(at.item);
        let words = register.arguments.iter().map(|&it| item.slice(item[it].span));
        // A profile may come first, and a space last.
        let Some(slot) = words.rev().find(|it| !it.starts_with("space")) else { continue };
        let Some(class) = slot.chars().next().map(|it| it.to_ascii_lowercase()) else { continue };
        let is_slot =
            "bcistu".contains(class) && slot.chars().skip(1).take(1).all(|it| it.is_ascii_digit());
        let is_judged = match program.restrictions() {
            Restrictions::Slangc => register.arguments.len() == 1 && program.parent(at).is_none(),
            restrictions => restrictions == Restrictions::Dxc,
        };
        if is_judged && !"bcistu".contains(class) {
            context.report(at.site(register.span), format!("`{slot}` is no register or space"));
        } else if let Some(legal) =
            register_classes(program, at, decl).filter(|it| is_slot && !it.contains(class))
        {
            let message =
                format!("`{}` needs a `{}` register, not `{slot}`", decl.name.text, &legal[..1]);
            context.report(at.site(register.span), message);
        }
    }
}

/// The usual one first.
fn register_classes(program: &Program, at: DeclRef, decl: &Decl) -> Option<&'static str> {
    if let Some(AggregateKind::Block { .. }) = decl.as_aggregate().map(|it| it.kind) {
        return Some(if decl.has_modifier("tbuffer") { "t" } else { "b" });
    }
    let ty = program.type_of(&at.into());
    let Type::Builtin(row, _) = ty.innermost() else { return None };
    let is_writable = row.has_any_role(Role::StorageImage | Role::StorageTexelBuffer);
    // DXC still takes the registers of Direct3D 9 for textures.
    let for_texture = if program.dialect().modules.has_modules { "t" } else { "tsc" };
    Some(match () {
        () if program.direction(at) != Direction::In || row.has_role(Role::ParameterBlock) => {
            return None;
        }
        () if row.has_role(Role::ConstantBuffer) => "b",
        () if row.has_role(Role::ReadOnly) && row.has_role(Role::SampledImage) => for_texture,
        () if row.has_role(Role::ReadOnly) => for_texture,
        () if is_writable && !row.path.contains("Sampler")
            || row.has_role(Role::StructuredBuffer) =>
        {
            "u"
        }
        () => return None,
    })
}

#[cfg(test)]
mod tests;
