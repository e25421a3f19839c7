//! What slangc asks of an argument for a `constexpr` parameter, or for one that is called.

use stagelight_model::{Answer, CallKind, Want};

use super::is_texture;
use stagelight_syntax::ast::{DeclKind, StmtKind};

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
                true => (is_varying_parameter(program, body, argument)
                    || is_uniform(program, body, argument))
                .then(|| "a constant".into()),
                false => of_callable(program, body, parameter, argument)
                    .or_else(|| of_memory(program, body, parameter, argument)),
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
        if used.row.has_role(Role::PerVertex)
            && let Some(&input) = used.arguments.first()
            && is_interpolated(program, body, input)
        {
            context.report(
                body.site(item[input].span),
                format!(
                    "`{}` needs an input that is `nointerpolation` or `pervertex`",
                    used.row.name()
                ),
            );
        } else if let Some(offset) = used.argument("offset")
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

/// Whether no variable or field on the way to the value says otherwise. slangc asks it only of a scalar.
fn is_interpolated(program: &Program, body: &Body, value: ExprId) -> bool {
    let item = program.item(body.item());
    let mut path = std::iter::successors(Some(value), |&it| match item[it].kind {
        ExprKind::Member { base, .. } | ExprKind::Index { base, .. } => Some(base),
        _ => None,
    });
    let is_flat = |at: DeclRef| {
        ["nointerpolation", "pervertex", "flat"].iter().any(|it| program.decl(at).has_modifier(it))
    };
    matches!(body.type_of(value), Type::Scalar(_))
        && path.all(|it| !body.type_of(it).is_open() && !body.referent(it).is_some_and(is_flat))
}

fn is_uniform(program: &Program, body: &Body, argument: ExprId) -> bool {
    body.referent(argument).is_some_and(|it| {
        let decl = program.decl(it);
        program.is_global_variable(it)
            && decl.attributes.is_empty()
            && decl.modifiers.iter().all(|it| it.text == "uniform")
    })
}

fn of_memory(
    program: &Program,
    body: &Body,
    parameter: DeclRef,
    argument: ExprId,
) -> Option<String> {
    let (given, taken) = (program.decl(body.referent(argument)?), program.decl(parameter));
    if taken.has_modifier("__ref")
        && let DeclKind::Property { accessors, .. } = &given.kind
    {
        let property = body.referent(argument)?;
        return accessors
            .iter()
            .all(|&it| program.name(property.beside(it)) != "ref")
            .then(|| "a place in memory, which this property is not".into());
    }
    let is_lost = |words: &&[&str]| {
        words.iter().any(|it| given.has_modifier(it))
            && !words.iter().any(|it| taken.has_modifier(it))
    };
    let lost = [&["globallycoherent", "coherent"][..], &["readonly"], &["writeonly"]]
        .into_iter()
        .find(is_lost)?;
    body.type_of(argument)
        .is_resource()
        .then(|| format!("to be `{}`, as this resource is", lost[0]))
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
    let Type::Builtin(row, types) = program.type_of(&parameter.into()) else {
        return of_function_type(program, body, parameter, lambda);
    };
    row.conditions.fact("requires").filter(|it| *it == "operator()")?;
    let Some(lambda) = lambda else { return Some("a function or a lambda".into()) };
    let wanted = types.get(1..).filter(|types| types.iter().all(Type::is_settled))?;
    let taken = program.parameter_types(&lambda.into());
    let is_refused =
        |(given, taken): (&Type, &Type)| program.is_convertible(given, taken) == Answer::No;
    let result = match item[argument].kind {
        ExprKind::Lambda(id) => match item
            .statements_of(id)
            .map(|it| &it.kind)
            .find(|it| !matches!(it, StmtKind::Block(_)))
        {
            Some(&StmtKind::Return(Some(value))) => body.type_of(value).clone(),
            _ => Type::Unknown,
        },
        _ => program.type_of(&lambda.into()),
    };
    if types[0] != Type::Void && is_refused((&result, &types[0])) {
        return Some(format!("a function that returns a `{}`", program.display(&types[0])));
    }
    (!program.takes(lambda, wanted.len()) || wanted.iter().zip(&taken).any(is_refused))
        .then(|| format!("a function that takes {}", listed(program, wanted)))
}

/// A `functype` is the address of a function, and so has no room for what a lambda captures.
fn of_function_type(
    program: &Program,
    body: &Body,
    parameter: DeclRef,
    function: Option<DeclRef>,
) -> Option<String> {
    let header = program.signature(parameter.item);
    let written = header
        .slice(header[program.decl(parameter).as_variable()?.ty?].span)
        .strip_prefix("functype")?;
    let Some(function) = function else { return Some("a function".into()) };
    let (inside, _) = written
        .trim()
        .strip_prefix('(')?
        .split_once(')')
        .filter(|it| !it.0.contains(['<', '(']) && !it.0.contains("each"))?;
    let count = inside.split(',').filter(|it| !it.trim().is_empty()).count();
    let (item, own) = (program.item(body.item()), program.decl(function));
    let is_captured = |at: DeclRef| {
        program.decl(at).is_local
            && program.decl(at).as_variable().is_some_and(|_| program.decl(at).modifiers.is_empty())
            && !own.span.contains(program.decl(at).span)
    };
    if own.is_local
        && body.exprs().any(|it| {
            own.span.contains(item[it].span) && body.referent(it).is_some_and(is_captured)
        })
    {
        return Some("a lambda that captures nothing".into());
    }
    (program.parameters(function).len() != count)
        .then(|| format!("a function with {count} parameters"))
}
