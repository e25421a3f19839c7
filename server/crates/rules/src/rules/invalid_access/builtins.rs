//! GLSL's built-in variables, as the shader's own declarations of them narrow them.

use stagelight_analysis::glsl::declared::{Declared, Position};
use stagelight_model::Length;
use stagelight_syntax::ast::AggregateKind;

use crate::prelude::*;

const VERTEX_BLOCK: &str = "gl_PerVertex";

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Glslang
        || !item.errors.is_empty()
        || !item.text.contains("gl_")
        || !program.is_sound()
    {
        return;
    }
    let name_of = |it: ExprId| match &item[it].kind {
        ExprKind::Name(name) => Some(name.as_str()).filter(|it| it.starts_with("gl_")),
        _ => None,
    };
    for expr in body.exprs() {
        let fault = match item[expr].kind {
            ExprKind::Name(_) => name_of(expr).and_then(|name| left_out(program, body, "", name)),
            ExprKind::Member { base, ref name, .. }
                if let ExprKind::Index { base, .. } = item[base].kind =>
            {
                name_of(base).and_then(|instance| left_out(program, body, instance, &name.text))
            }
            ExprKind::Index { base, ref indices } if let [index] = indices[..] => {
                name_of(base).and_then(|name| past_length(program, body, name, index))
            }
            _ => None,
        };
        if let Some((message, declaration)) = fault {
            let details = context.report(body.site(item[expr].span), message);
            details.related(declaration, "declared again here").needs_one_branch();
        }
    }
}

fn redeclarations(program: &Program, name: &str) -> impl Iterator<Item = DeclRef> {
    let all = program.decls_where(|program, at| program.name(at).starts_with("gl_"));
    all.filter(move |&it| program.name(it) == name)
}

fn left_out(
    program: &Program,
    body: &Body,
    instance: &str,
    member: &str,
) -> Option<(String, DeclRef)> {
    program.catalogue.find(RowKind::Field, &format!("{VERTEX_BLOCK}.{member}"))?;
    let has_instance = |block: DeclRef| match program.decl(block).as_aggregate().map(|it| it.kind) {
        Some(AggregateKind::Block { instance: own }) => {
            own.map_or("", |it| program.name(block.beside(it))) == instance
        }
        _ => false,
    };
    let block = redeclarations(program, VERTEX_BLOCK)
        .find(|&it| has_instance(it) && program.is_below(body.item(), it.item))?;
    (program.stage() != Some(Stage::Fragment)
        && program.children(block).all(|it| program.name(it) != member)
        && redeclarations(program, member).all(|it| program.parent(it).is_some()))
    .then(|| (format!("this shader's `{VERTEX_BLOCK}` leaves out `{member}`"), block))
}

fn past_length(
    program: &Program,
    body: &Body,
    name: &str,
    index: ExprId,
) -> Option<(String, DeclRef)> {
    let own = Declared::of(program, redeclarations(program, name).last()?)?;
    let (Position::Global, &Type::Array(_, Length::Known(length))) = (own.position, &own.ty) else {
        return None;
    };
    let index = program.evaluate(body, index, &[])?.as_integer()?;
    (index >= length.into()).then(|| (super::past_bounds(program, &own.ty, index), own.at))
}
