//! `each`, `expand`, and how many arguments a pack gets.

use stagelight_model::{Answer, Call, CallKind};
use stagelight_syntax::ast::{DeclKind, Item, Relation};

use crate::prelude::*;
use crate::wording::typing::shown;

pub fn is_pack(program: &Program, at: DeclRef) -> bool {
    program.decl(at).is_pack()
}

/// The word and the operand of a call such as `countof(T)`.
pub fn queried(item: &Item, expr: ExprId) -> Option<(&str, ExprId)> {
    let ExprKind::Call { callee, arguments } = &item[expr].kind else { return None };
    Some((item.slice(item[*callee].span), *arguments.first()?))
}

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Slangc || !item.errors.is_empty() {
        return;
    }
    for expr in body.exprs() {
        if let Some(message) = of_operator(program, body, expr) {
            context.report(body.site(item[expr].span), message);
        }
    }
    for call in body.calls.iter().filter(|it| it.kind == CallKind::Direct) {
        if let Some(message) = of_count(program, body, call) {
            context
                .report(body.site(call.span), message)
                .related(call.callee.decl, "declared here");
        }
    }
}

/// An `expand` covers all that follows it in its statement.
fn of_operator(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    let item = program.item(body.item());
    let ((word, operand), (before, after)) =
        (item.prefixed(expr)?, item.text.split_at(item[expr].span.start as usize));
    let holds = |text: Option<&str>, word| text.is_some_and(|it| it.contains(word));
    let is_lone = |at: DeclRef| match &program.decl(at).kind {
        DeclKind::Generic { is_pack, bounds, .. } => !is_pack && bounds.is_empty(),
        _ => false,
    };
    let is_single = || match *body.type_of(operand) {
        Type::Generic(at) => is_lone(at),
        ref ty => {
            ty.scalar().is_some() && body.is_type(operand)
                || body.referent(operand).is_some_and(is_lone)
        }
    };
    Some(match word {
        "each" if !holds(before.rsplit(';').next(), "expand") => {
            "`each` belongs inside an `expand`"
        }
        "each" if is_single() => "`each` needs a pack or a tuple",
        "expand" if !holds(after.split(';').next(), "each") => "`expand` needs an `each` inside it",
        _ => return None,
    })
}

/// Of a function with one pack, which its last parameters take.
fn of_count(program: &Program, body: &Body, call: &Call) -> Option<String> {
    let (function, item) = (call.callee.decl, program.item(body.item()));
    let (decl, header) = (program.decl(function), program.signature(function.item));
    let packs: Vec<_> = decl
        .generics
        .iter()
        .map(|&it| function.beside(it))
        .filter(|&it| is_pack(program, it))
        .collect();
    let [pack] = packs[..] else { return None };
    let takers = program
        .parameter_types(&function.into())
        .iter()
        .rev()
        .take_while(|&it| *it == Type::Generic(pack))
        .count();
    let is_single =
        |&it: &ExprId| program.is_plain_data(body.type_of(it)) && item.prefixed(it).is_none();
    let is_alone = program.globals_named(&decl.name.text).count() == 1;
    if takers == 0
        || !is_alone
        || !call.arguments.iter().all(is_single)
        || !matches!(item[call.expr].kind, ExprKind::Call { .. })
    {
        return None;
    }
    let given = (call.arguments.len() + takers).checked_sub(program.parameters(function).len())?;
    let (name, count) = (&decl.name.text, given / takers);
    if given % takers != 0 {
        return Some(format!(
            "`{name}` takes {takers} packs of one length, which {given} arguments cannot fill"
        ));
    }
    let bounds = program.bases(&pack.into());
    for &argument in &call.arguments[call.arguments.len() - given..] {
        let ty = body.type_of(argument);
        if let Some(bound) = bounds
            .iter()
            .find(|it| program.is_interface(it) && program.conforms(ty, it) == Answer::No)
        {
            return Some(format!(
                "{} does not conform to {}, as `{name}` requires",
                shown(program, ty),
                shown(program, bound)
            ));
        }
    }
    decl.constraints.iter().filter(|it| it.relation == Relation::Holds).find_map(|it| {
        match (queried(header, it.subject)?.0, it.bounds.first()) {
            ("nonempty", _) if count == 0 => {
                Some(format!("`{name}` needs at least one argument in its pack"))
            }
            ("countof", Some(&bound)) => {
                let wanted = program
                    .evaluate(program.instantiate(&call.callee)?.as_ref(), bound, &[])?
                    .as_integer()?;
                (wanted != count as i64)
                    .then(|| format!("`{name}` needs {wanted} arguments in its pack, not {count}"))
            }
            _ => None,
        }
    })
}
