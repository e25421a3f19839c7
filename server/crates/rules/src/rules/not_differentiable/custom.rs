//! Derivatives that are written by hand: of a function, and of a struct.

use stagelight_analysis::derivatives::carries;
use stagelight_model::{Answer, Mode, Want};
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{AggregateKind, Attribute, DeclKind};

use super::usage::named_function;
use crate::prelude::*;
use crate::wording::typing::shown;

pub fn check(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    if program.restrictions() != Restrictions::Slangc
        || decl.is_local
        || !program.item(at.item).errors.is_empty()
    {
        return;
    }
    for attribute in &decl.attributes {
        if let Some(message) = of_attribute(program, at, attribute) {
            context.report(at.site(attribute.span), message).related(at, "it stands on this");
        }
    }
    if let Some((blamed, message)) = of_differential(program, at) {
        let details =
            context.report(blamed, message).related(at, "the derivative's type is set here");
        program
            .parent(at)
            .into_iter()
            .fold(details, |details, holder| details.related(holder, "of this type"));
    }
}

fn of_attribute(program: &Program, owner: DeclRef, attribute: &Attribute) -> Option<String> {
    let written = &*attribute.name.text;
    let (kind, is_reversed) = written.strip_suffix("Of").map_or((written, false), |it| (it, true));
    let mode = match kind {
        "ForwardDerivative" => Some(Mode::Forward),
        "BackwardDerivative" => Some(Mode::Backward),
        "PrimalSubstitute" => None,
        "DerivativeMember" => return of_member(program, owner, attribute),
        _ => return None,
    };
    let (body, &argument) = (program.body(owner)?, attribute.arguments.first()?);
    if program.is_plain_data(body.type_of(argument)) {
        return Some(format!("`[{written}]` needs a function"));
    }
    let other = named_function(program, body, argument)?;
    let (function, stand_in) = if is_reversed { (other, owner) } else { (owner, other) };
    let is_requirement = |at| {
        program.parent(at).is_some_and(|it| program.is_interface(&program.type_of(&it.into())))
    };
    if is_requirement(other) && !is_requirement(owner) {
        return Some(format!(
            "`{}` is a requirement, so name what implements it",
            program.name(other)
        ));
    } else if is_reversed && program.decl(function).attribute(kind).is_some() {
        return Some(format!("`{}` has a `[{kind}]` already", program.name(function)));
    }
    match mode {
        Some(mode) => of_signature(program, function, stand_in, mode),
        None => of_substitute(program, function, stand_in, is_reversed),
    }
}

fn of_member(program: &Program, field: DeclRef, attribute: &Attribute) -> Option<String> {
    let holder = program.type_of(&program.parent(field)?.into());
    let named = program.body(field)?.referent(*attribute.arguments.first()?)?;
    if program.is_differentiable(&holder) == Answer::No && program.is_sound() {
        return Some(format!("{} must be `IDifferentiable` for this", shown(program, &holder)));
    }
    let differential = program.differential_of(&holder);
    (program.parent(named)? != differential.declaration()?
        && program
            .supertypes(&differential)
            .iter()
            .all(|it| it.declaration() != program.parent(named)))
    .then(|| format!("this must name a field of {}", shown(program, &differential)))
}

fn is_static(program: &Program, function: DeclRef) -> bool {
    program.decl(function).has_modifier("static")
        || program.parent(function).is_none_or(|it| program.namespace_path(it).is_some())
}

fn of_substitute(
    program: &Program,
    function: DeclRef,
    substitute: DeclRef,
    is_reversed: bool,
) -> Option<String> {
    let is_bare = is_reversed && program.decl(substitute).attributes.len() == 1;
    if is_bare && program.decl(function).attribute("Differentiable").is_some() {
        return Some(format!(
            "this must be `[Differentiable]`, as `{}` is",
            program.name(function)
        ));
    }
    let wanted = program.parameter_types(&function.into());
    (is_static(program, function) == is_static(program, substitute))
        .then(|| of_parameters(program, substitute, &wanted))?
}

fn of_parameters(program: &Program, function: DeclRef, wanted: &[Type]) -> Option<String> {
    let name = program.name(function);
    if !program.takes(function, wanted.len()) {
        return Some(format!("`{name}` must take {} parameters", wanted.len()));
    }
    let mut pairs = program.parameters(function).zip(wanted);
    let (parameter, ty) = pairs.find(|(own, ty)| {
        program.is_convertible(ty, &program.type_of(&(*own).into())) == Answer::No
    })?;
    Some(format!("`{}` of `{name}` must be a {}", program.name(parameter), shown(program, ty)))
}

fn of_signature(
    program: &Program,
    function: DeclRef,
    derivative: DeclRef,
    mode: Mode,
) -> Option<String> {
    let name = program.name(derivative);
    if is_static(program, function) && !is_static(program, derivative) {
        return Some(format!("`{name}` must be `static`, as the function is"));
    } else if is_static(program, function) != is_static(program, derivative) {
        let lacks_this = program.parameters(derivative).len() == program.parameters(function).len();
        return (mode == Mode::Forward && lacks_this && program.name(function) != "__init")
            .then(|| format!("`{name}` must take the method's `this` too"));
    } else if program.parent(function) == program.parent(derivative)
        && program.decl(function).generics.len() != program.decl(derivative).generics.len()
    {
        return Some(format!("`{name}` must have the function's generic parameters"));
    }
    let count = program.parameters(function).len();
    if mode == Mode::Forward && !program.takes(derivative, count) {
        return Some(format!("`{name}` must take {count} parameters, as the function does"));
    }
    let is_bare = |at: DeclRef| program.type_of(&at.into()).scalar().is_some();
    let is_input = |at| program.direction(at) == Direction::In;
    let inputs = program.parameters(function).zip(program.parameters(derivative));
    for (own, given) in inputs
        .take_while(|it| is_input(it.0))
        .filter(|_| program.parent(function) == program.parent(derivative))
    {
        if mode == Mode::Forward && !is_input(given) {
            return Some(format!(
                "`{}` of `{name}` must be an input, as the function's is",
                program.name(given)
            ));
        }
        if carries(program, own) && (is_bare(given) || mode == Mode::Backward && is_input(given)) {
            let wanted = if mode == Mode::Backward {
                "an `inout DifferentialPair`"
            } else {
                "a `DifferentialPair`"
            };
            return Some(format!(
                "`{}` of `{name}` must be {wanted} of its type",
                program.name(given)
            ));
        }
    }
    let signature = program.derivative(&function.into(), mode);
    let result = program.type_of(&derivative.into());
    let is_refused = match &signature {
        Some(it) if it.returns != Type::Void => {
            program.is_convertible(&result, &it.returns) == Answer::No
        }
        _ => carries(program, function) && is_bare(derivative),
    };
    if mode == Mode::Forward && is_refused {
        return Some(format!("`{name}` must return a `DifferentialPair` of the function's result"));
    }
    let wanted: Vec<_> = signature?.parameters.into_iter().map(|it| it.2).collect();
    of_parameters(program, derivative, &wanted)
}

/// Of a struct's `typealias Differential`.
fn of_differential(program: &Program, alias: DeclRef) -> Option<(DeclRef, String)> {
    let decl = program.decl(alias);
    if decl.name.text != "Differential"
        || !matches!(decl.kind, DeclKind::Alias { .. })
        || !program.is_sound()
    {
        return None;
    }
    let (holder, differential) =
        (program.type_of(&program.parent(alias)?.into()), program.type_of(&alias.into()));
    if program.aggregate_kind(&holder) != Some(AggregateKind::Struct)
        || program.is_differentiable(&holder) != Answer::Yes
    {
        return None;
    }
    let second = program.differential_of(&differential);
    if program.is_differentiable(&differential) == Answer::No {
        return Some((
            alias,
            format!("{} must be `IDifferentiable`", shown(program, &differential)),
        ));
    } else if second.is_settled() && differential.is_settled() && second != differential {
        return Some((
            alias,
            format!("{} must be its own `Differential`", shown(program, &differential)),
        ));
    } else if differential.declaration() == holder.declaration() || !differential.is_settled() {
        return None;
    }
    let is_unmatched = |&field: &DeclRef| {
        let decl = program.decl(field);
        program.parent(field) == program.parent(alias)
            && decl.attributes.is_empty()
            && program.has_derivative(&field.into()) == Answer::Yes
            && program.member(&differential, &decl.name.text, Want::Anything).is_empty()
    };
    let field = program.fields(&holder).into_iter().map(|it| it.0).find(is_unmatched)?;
    Some((field, format!("`{}` needs a `[DerivativeMember]`, or `no_diff`", program.name(field))))
}
