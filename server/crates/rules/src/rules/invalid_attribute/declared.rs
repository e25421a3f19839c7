//! Slang's attributes that a struct declares, as `TuneAttribute` does `[Tune(…)]`.

use stagelight_model::Want;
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
    let home = match header.slice(usage.span).rsplit(['.', ':']).next()?.trim_end_matches(')') {
        "Struct" => Some("struct"),
        "Function" => Some("function"),
        _ => None,
    };
    let is_alone = program.decl(declaration).attributes.len() == 1;
    if let Some((home, _)) = home.zip(place).filter(|(home, place)| home != place && is_alone) {
        return Some(format!("belongs on a {home}"));
    }
    let (fields, item) =
        (program.fields(&program.type_of(&declaration.into())), program.item(owner.item));
    if attribute.arguments.len() > fields.len() {
        return Some(format!("has more arguments than its struct's {} fields", fields.len()));
    }
    let is_text = |&argument: &ExprId| matches!(item[argument].kind, ExprKind::String(_));
    let mut pairs = fields.iter().zip(&attribute.arguments);
    let ((field, ty), _) =
        pairs.find(|((_, ty), argument)| ty.scalar().is_some() && is_text(argument))?;
    Some(format!("needs a {} for `{}`", shown(program, ty), program.name(*field)))
}
