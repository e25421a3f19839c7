//! What slangc asks of an argument for a `constexpr` parameter, or for one that is called.

use stagelight_model::{Answer, CallKind, Want};

use super::is_texture;
use crate::prelude::*;
use crate::rules::not_differentiable::usage::named_function;
use crate::wording::typing::listed;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Slangc || !item.errors.is_empty() {
        return;
    }
    for call in body.calls.iter().filter(|it| it.kind == CallKind::Direct) {
        for (parameter, &argument) in program.parameters(call.callee.decl).zip(&call.arguments) {
            let fault = match program.decl(parameter).has_modifier("constexpr") {
                true => is_varying_parameter(program, body, argument).then(|| "a constant".into()),
                false => of_callable(program, body, parameter, argument)
                    .or_else(|| of_coherence(program, body, parameter, argument)),
            };
            if let Some(wanted) = fault {
                let message = format!("`{}` needs {wanted}", program.name(parameter));
                context
                    .report(body.site(item[argument].span), message)
                    .related(parameter, "declared here");
            }
        }
    }
    for used in body.uses.iter().filter(|it| !it.row.has_role(Role::DynamicOffset)) {
        if let Some(offset) = used.argument("offset")
            && is_texture(body, used)
            && is_varying_parameter(program, body, offset)
        {
            let message = format!("`{}` needs a constant offset", used.row.name());
            context.report(body.site(item[offset].span), message);
        }
    }
}

/// Whether it is a parameter of the caller that is not `constexpr`.
fn is_varying_parameter(program: &Program, body: &Body, argument: ExprId) -> bool {
    let is_named = |&it: &DeclRef| body.referent(argument) == Some(it);
    let mut own = program.parameters(body.owner.decl);
    own.find(is_named).is_some_and(|it| !program.decl(it).has_modifier("constexpr"))
}

fn of_coherence(
    program: &Program,
    body: &Body,
    parameter: DeclRef,
    argument: ExprId,
) -> Option<String> {
    let is_coherent =
        |at| ["coherent", "globallycoherent"].iter().any(|it| program.decl(at).has_modifier(it));
    (body.type_of(argument).is_resource()
        && is_coherent(body.referent(argument)?)
        && !is_coherent(parameter))
    .then(|| "to be `globallycoherent`, as this resource is".into())
}

/// An `IFunc` has its result as its first generic argument, and its parameters after that.
fn of_callable(
    program: &Program,
    body: &Body,
    parameter: DeclRef,
    argument: ExprId,
) -> Option<String> {
    let item = program.item(body.item());
    let lambda = match item[argument].kind {
        ExprKind::Lambda(lambda) => Some(body.owner.decl.beside(lambda)),
        _ if program.is_plain_data(body.type_of(argument))
            && program.supertypes(body.type_of(argument)).iter().all(|it| !it.is_open())
            && program.member(body.type_of(argument), "operator()", Want::Callable).is_empty() =>
        {
            None
        }
        _ if let Some(function) = named_function(program, body, argument)
            .filter(|&it| program.decl(it).generics.is_empty() && program.parent(it).is_none()) =>
        {
            Some(function)
        }
        _ => return None,
    };
    let Type::Builtin(row, types) = program.type_of(&parameter.into()) else { return None };
    row.conditions.fact("requires").filter(|it| *it == "operator()")?;
    let Some(lambda) = lambda else { return Some("a function or a lambda".into()) };
    let wanted = types.get(1..).filter(|types| types.iter().all(Type::is_settled))?;
    let taken = program.parameter_types(&lambda.into());
    let is_refused = |(given, taken)| program.is_convertible(given, taken) == Answer::No;
    (!program.takes(lambda, wanted.len()) || wanted.iter().zip(&taken).any(is_refused))
        .then(|| format!("a function that takes {}", listed(program, wanted)))
}
