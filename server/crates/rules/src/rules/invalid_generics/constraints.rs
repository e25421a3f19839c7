//! How `where` clauses are written, and the use of what an optional one provides.

use stagelight_model::{Call, CallKind, Guard};
use stagelight_syntax::ast::{BinaryOperator, Constraint, DeclKind, Relation};

use super::packs::{is_pack, queried};
use crate::prelude::*;

pub fn check_declaration(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    let Some(body) = program
        .body(at)
        .filter(|_| !decl.constraints.is_empty() && program.item(at.item).errors.is_empty())
    else {
        return;
    };
    let is_in_interface =
        program.parent(at).is_some_and(|it| program.is_interface(&program.type_of(&it.into())));
    for constraint in &decl.constraints {
        let fault = match constraint.relation {
            _ if matches!(decl.kind, DeclKind::Qualifiers { .. }) && !is_in_interface => {
                Some("a `__constraint` belongs in an interface")
            }
            Relation::Holds => of_query(program, body, at, constraint),
            _ => of_types(program, body, at, constraint),
        };
        if let Some(message) = fault {
            context.report(at.site(constraint.span), message).related(at, "of this declaration");
        }
    }
}

fn of_types(
    program: &Program,
    body: &Body,
    at: DeclRef,
    constraint: &Constraint,
) -> Option<&'static str> {
    let (item, is_equality) = (program.item(at.item), constraint.relation == Relation::Equals);
    let is_concrete = |it: ExprId| {
        body.is_type(it) && program.is_plain_data(body.type_of(it)) && body.type_of(it).is_settled()
    };
    let is_interface = |&it: &ExprId| {
        program.is_interface(body.type_of(it)) && item.slice(item[it].span) != "This"
    };
    let is_count = |&it: &ExprId| queried(item, it).is_some_and(|it| it.0 == "countof");
    let first = *constraint.bounds.first()?;
    Some(
        if item.slice(item[constraint.subject].span) == "This"
            && matches!(program.decl(at).kind, DeclKind::Qualifiers { .. })
        {
            "`This` cannot be constrained; inherit the interface instead"
        } else if is_equality && constraint.bounds.iter().any(is_interface) {
            "a type cannot equal an interface; write `:`"
        } else if is_equality && constraint.bounds.iter().any(is_count) {
            "`countof(…)` must stand on the left"
        } else if is_concrete(constraint.subject) && (!is_equality || is_concrete(first)) {
            "this constrains none of the parameters"
        } else if !is_equality && is_concrete(first) {
            "a type can only be constrained by an interface"
        } else {
            return None;
        },
    )
}

fn of_query(
    program: &Program,
    body: &Body,
    at: DeclRef,
    constraint: &Constraint,
) -> Option<&'static str> {
    let item = program.item(at.item);
    let (query, operand) = queried(item, constraint.subject)?;
    let is_of_pack = matches!(query, "countof" | "nonempty");
    let operator = |&bound: &ExprId| {
        item.slice(Span::new(item[constraint.subject].span.end, item[bound].span.start)).trim()
    };
    let named = body.referent(operand);
    Some(if constraint.is_optional && (is_of_pack || query == "__hasDiffTypeInfo") {
        "this constraint cannot be `optional`"
    } else if is_of_pack && !named.is_some_and(|it| is_pack(program, it)) {
        "this constraint needs a pack parameter"
    } else if is_of_pack && program.parent(named?) != Some(at) {
        "this constraint needs a pack of the same declaration"
    } else if query == "countof" && constraint.bounds.first().map(operator) != Some("==") {
        "a pack's count can only be compared with `==`"
    } else {
        return None;
    })
}

pub fn check_optional(context: &mut Context, body: &Body) {
    let program = context.program;
    for around in program.ancestors(body.owner.decl) {
        let Some(header) =
            program.body(around).filter(|_| !program.decl(around).constraints.is_empty())
        else {
            continue;
        };
        for constraint in program
            .decl(around)
            .constraints
            .iter()
            .filter(|it| it.is_optional && it.relation == Relation::Conforms)
        {
            let subject = header.type_of(constraint.subject);
            let Some(interface) =
                constraint.bounds.first().and_then(|&it| header.type_of(it).declaration())
            else {
                continue;
            };
            let is_unchecked = |call: &&Call| {
                relies_on(program, body, call, subject, interface)
                    && !is_tested(program, body, call, subject)
            };
            for call in
                body.calls.iter().filter(|it| it.kind == CallKind::Direct).filter(is_unchecked)
            {
                let message = format!(
                    "this needs `if ({} is {})` around it",
                    program.display(subject),
                    program.name(interface)
                );
                context
                    .report(body.site(call.span), message)
                    .related(around.site(constraint.span), "the constraint is optional");
            }
        }
    }
}

/// Whether it calls the interface's method on the subject, or passes that to a parameter which must conform.
fn relies_on(
    program: &Program,
    body: &Body,
    call: &Call,
    subject: &Type,
    interface: DeclRef,
) -> bool {
    let (item, callee) = (program.item(body.item()), program.decl(call.callee.decl));
    let ExprKind::Call { callee: name, .. } = item[call.expr].kind else { return false };
    let is_receiver =
        matches!(item[name].kind, ExprKind::Member { base, .. } if body.type_of(base) == subject);
    let is_bound = |generic: DeclRef| {
        call.callee.bindings.get(generic) == Some(subject)
            && program.bases(&generic.into()).iter().any(|it| it.declaration() == Some(interface))
    };
    let other_sources = program
        .supertypes(subject)
        .iter()
        .skip(1)
        .filter(|it| it.declaration() != Some(interface))
        .count();
    other_sources == 0
        && (is_receiver && program.parent(call.callee.decl) == Some(interface)
            || callee.constraints.iter().all(|it| !it.is_optional)
                && callee.generics.iter().any(|&it| is_bound(call.callee.decl.beside(it))))
}

fn is_tested(program: &Program, body: &Body, call: &Call, subject: &Type) -> bool {
    let item = program.item(body.item());
    let tests = || {
        body.exprs().filter(|&it| matches!(item[it].kind, ExprKind::Binary { operator: BinaryOperator::Is | BinaryOperator::As, left, .. } if body.type_of(left) == subject))
    };
    body.guards_of(call.guard).any(|guard| matches!(*guard, Guard::When(condition, _) if tests().any(|it| item[condition].span.contains(item[it].span))))
}
