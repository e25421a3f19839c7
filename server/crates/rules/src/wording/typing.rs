//! What the rules on types share: which failures count, and how values and types are named.

use stagelight_analysis::unresolved::is_near_syntax_error;
use stagelight_model::{Failure, Overload, Symbol};

use crate::prelude::*;

type Report = fn(&mut Context, &Body, &Failure);

/// The failures that the types alone decide. Code that does not parse gets none, since one slip
/// there changes the meaning of what follows. An unknown macro spoils only its own statement.
pub fn in_body(context: &mut Context, body: &Body, report: Report) {
    if body.failures.is_empty() {
        return;
    }
    let (item, earlier) = (context.program.item(body.item()), context.findings.len());
    let is_own = |it: &&Failure| it.name.is_empty() && !is_near_syntax_error(item, it.span);
    body.failures.iter().filter(is_own).for_each(|failure| report(context, body, failure));
    for finding in &mut context.findings[earlier..] {
        finding.needs_sound_item = !item.errors.is_empty();
    }
}

/// Those that another declaration of a name could mend, where nothing unseen can hold one.
pub fn by_name(context: &mut Context, unresolved: &Unresolved, report: Report) {
    for Mistake { body, failure, .. } in &unresolved.mistakes {
        if context.program.item(body.item()).errors.is_empty() {
            report(context, body, failure);
        }
    }
}

pub fn shown(program: &Program, ty: &Type) -> String {
    format!("`{}`", program.display(ty))
}

/// "(float3, int)".
pub fn listed<'a>(program: &Program, types: impl IntoIterator<Item = &'a Type>) -> String {
    let types: Vec<_> = types.into_iter().map(|ty| program.display(ty)).collect();
    format!("({})", types.join(", "))
}

pub fn name_of<'a>(program: &'a Program, symbol: &Symbol) -> &'a str {
    match symbol {
        Symbol::Declared(instance) => match program.name(instance.decl) {
            "__init" => program.parent(instance.decl).map_or("__init", |it| program.name(it)),
            "__subscript" => "operator[]",
            name => name,
        },
        Symbol::Builtin(row) => row.name(),
        Symbol::Swizzle => "",
    }
}

pub fn signature(program: &Program, overload: &Overload) -> String {
    format!("`{}{}`", name_of(program, &overload.symbol), listed(program, &overload.parameters))
}

/// An expression's text, where that is short enough to name it by.
pub fn subject(program: &Program, body: &Body, expr: ExprId) -> String {
    const LONGEST: usize = 40;
    let item = program.item(body.item());
    match item.slice(item[expr].span) {
        text if text.len() <= LONGEST && !text.contains(['\n', '`']) => format!("`{text}`"),
        _ => "this".into(),
    }
}
