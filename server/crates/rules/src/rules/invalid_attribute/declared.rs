//! Slang's attributes that a struct declares, as `TuneAttribute` does `[Tune(…)]`.

use stagelight_model::{Answer, Want};
use stagelight_syntax::ast::Attribute;

use crate::prelude::*;
use crate::wording::typing::shown;

pub fn check(context: &mut Context, owner: DeclRef, attribute: &Attribute, place: Option<&str>) {
    let (program, name) = (context.program, &attribute.name.text);
    let found = program.lookup(&owner.into(), &format!("{name}Attribute"), Want::Type);
    let [declaration] = &found.decls[..] else { return };
    if let Some(predicate) = fault(program, owner, attribute, place, declaration.decl) {
        context
            .report(owner.site(attribute.span), format!("`[{name}]` {predicate}"))
            .related(declaration.decl, "declared here");
    }
}

fn fault(
    program: &Program,
    owner: DeclRef,
    attribute: &Attribute,
    place: Option<&str>,
    declaration: DeclRef,
) -> Option<String> {
    let usage = program.decl(declaration).attribute("__AttributeUsage")?;
    let header = program.signature(declaration.item);
    let homes: &[_] =
        match header.slice(usage.span).rsplit(['.', ':']).next()?.trim_end_matches(')') {
            "Struct" => &["struct"],
            "Function" => &["function"],
            "Param" => &["parameter"],
            "Var" => &["global", "field", "local", "parameter"],
            _ => &[],
        };
    let is_alone = program.decl(declaration).attributes.len() == 1;
    if is_alone && !homes.is_empty() && place.is_some_and(|it| !homes.contains(&it)) {
        return Some(format!("belongs on a {}", prose::one_of(homes)));
    }
    let (fields, item) =
        (program.fields(&program.type_of(&declaration.into())), program.item(owner.item));
    if attribute.arguments.len() > fields.len() {
        return Some(format!("has more arguments than its struct's {} fields", fields.len()));
    }
    let is_required = |it: &&(DeclRef, Type)| {
        program.decl(it.0).as_variable().is_some_and(|it| it.initializer.is_none())
    };
    if let Some((field, _)) = fields.iter().skip(attribute.arguments.len()).find(is_required) {
        return Some(format!("needs a value for `{}`", program.name(*field)));
    }
    let body = program.body(owner)?;
    fields.iter().zip(&attribute.arguments).find_map(|((field, ty), &value)| {
        let (name, is_text) =
            (program.name(*field), matches!(item[value].kind, ExprKind::String(_)));
        if program.is_constant(body, value) == Answer::No {
            return Some(format!("needs a constant for `{name}`"));
        }
        let is_refused = if is_text {
            ty.scalar().is_some()
        } else {
            *ty == Type::String && body.type_of(value).scalar().is_some()
        };
        is_refused.then(|| format!("needs a {} for `{name}`", shown(program, ty)))
    })
}
