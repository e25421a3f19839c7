//! What the catalogue says of where a word may stand, beside which others, and with which value.

use stagelight_analysis::names::closest;
use stagelight_model::Answer;
use stagelight_platform::catalogue::Parameter;
use stagelight_platform::{Capabilities, Row};
use stagelight_syntax::ast::{AggregateKind, Attribute, DeclKind, StmtKind};

use super::declared;
use crate::prelude::*;
use crate::wording::{did_you_mean, quoted};

const MOST_LISTED_WORDS: usize = 20;

/// As the `in` of a row names it.
pub fn place_of(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, parent) = (program.decl(at), program.parent(at));
    let holder = parent.and_then(|it| Some(program.decl(it).as_aggregate()?.kind));
    Some(match (&decl.kind, holder) {
        (DeclKind::Function(_), _) => "function",
        (DeclKind::Aggregate(it), _) if program.restrictions() == Restrictions::Slangc => {
            match it.kind {
                AggregateKind::Struct => "struct",
                AggregateKind::Interface => "interface",
                AggregateKind::Enum { .. } => "enum",
                _ => return None,
            }
        }
        (DeclKind::Variable(_), Some(AggregateKind::Struct)) if !decl.has_modifier("static") => {
            "field"
        }
        (DeclKind::Variable(_), Some(AggregateKind::Block { .. }))
            if program.restrictions() == Restrictions::Dxc =>
        {
            "global"
        }
        (DeclKind::Variable(_), None) if parent.is_none() => "global",
        (DeclKind::Variable(_), None) if program.parameters(parent?).any(|it| it == at) => {
            "parameter"
        }
        (DeclKind::Variable(_), None) if !decl.has_modifier("static") => "local",
        _ => return None,
    })
}

/// How to say where the row belongs, if that is not at `place`.
pub fn misplacement(row: &Row, place: &str) -> Option<String> {
    let places = || row.conditions.words("in");
    let is_misplaced = places().next().is_some() && places().all(|it| it != place);
    is_misplaced.then(|| {
        format!("cannot stand on this {place}; it belongs on a {}", prose::one_of(places()))
    })
}

pub fn check_declaration(context: &mut Context, at: DeclRef) {
    let attributes = &context.program.decl(at).attributes;
    if !attributes.is_empty() {
        check(context, at, attributes, place_of(context.program, at));
    }
}

pub fn check_statements(context: &mut Context, body: &Body) {
    let (program, function) = (context.program, body.owner.decl);
    for statement in program
        .item(body.item())
        .statements_of(function.decl)
        .filter(|it| !it.attributes.is_empty())
    {
        let place = match statement.kind {
            StmtKind::Declare(_) => None,
            _ if program.restrictions() != Restrictions::Slangc => Some("statement"),
            StmtKind::Loop { .. } => Some("loop"),
            StmtKind::If { .. } => Some("branch"),
            StmtKind::Switch { .. } => Some("switch"),
            StmtKind::Return(_) | StmtKind::Expr(_) => Some("statement"),
            _ => None,
        };
        check(context, function, &statement.attributes, place);
    }
}

fn check(context: &mut Context, owner: DeclRef, attributes: &[Attribute], place: Option<&str>) {
    let program = context.program;
    if !matches!(program.restrictions(), Restrictions::Slangc | Restrictions::Dxc)
        || !program.item(owner.item).errors.is_empty()
    {
        return;
    }
    for attribute in attributes {
        let name = &attribute.name.text;
        let Some(row) = program.catalogue.find(RowKind::Attribute, name) else {
            declared::check(context, owner, attribute, place);
            continue;
        };
        let fault = place
            .and_then(|place| misplacement(row, place))
            .or_else(|| conflict(program, owner, row, attribute, attributes))
            .or_else(|| wrong_literal(program, owner, row, attribute))
            .or_else(|| wrong_value(program, owner, row, attribute).map(String::from))
            .or_else(|| wrong_word(program, owner, row, attribute));
        if let Some(predicate) = fault {
            // DXC passes over Vulkan's attributes when it compiles for Direct3D.
            let is_of_vulkan =
                name.starts_with("vk::") && program.restrictions() == Restrictions::Dxc;
            let targets = if is_of_vulkan { Api::Vulkan.targets() } else { EnumSet::all() };
            let details =
                context.report(owner.site(attribute.span), format!("`[{name}]` {predicate}"));
            let twins =
                attributes.iter().filter(|it| it.name.text == *name && it.span != attribute.span);
            twins
                .fold(details.on(targets), |details, it| {
                    details.related(owner.site(it.span), "the other is here")
                })
                .related(owner, "it stands on this");
        }
    }
}

fn conflict(
    program: &Program,
    owner: DeclRef,
    row: &Row,
    own: &Attribute,
    all: &[Attribute],
) -> Option<String> {
    let written = |it: &Attribute| {
        program.item(owner.item).slice(it.span).split_whitespace().collect::<String>()
    };
    let is_single = match program.restrictions() {
        Restrictions::Dxc => matches!(row.path, "shader" | "WaveSize"),
        _ => row.path == "numthreads",
    };
    let conflicts = |other: &&Attribute| {
        row.conditions.words("excludes").any(|it| it == other.name.text)
            || is_single
                && other.name.text == own.name.text
                && other.span < own.span
                && written(other) != written(own)
    };
    all.iter().find(conflicts).map(|other| format!("cannot stand with `[{}]`", written(other)))
}

fn wrong_literal(
    program: &Program,
    owner: DeclRef,
    row: &Row,
    attribute: &Attribute,
) -> Option<String> {
    let [signature] = &row.signatures[..] else { return None };
    let item = program.item(owner.item);
    let is_wrong = |(parameter, &argument): (&Parameter, &ExprId)| {
        parameter.ty.names() == ["string"] && !matches!(item[argument].kind, ExprKind::String(_))
    };
    let lacks_all = attribute.arguments.is_empty()
        && !signature.takes(0)
        && (program.restrictions() == Restrictions::Slangc
            || row.conditions.fact("takes").is_some());
    match signature.parameters.iter().zip(&attribute.arguments).any(is_wrong) {
        true => Some("takes a string in quotes".into()),
        false => lacks_all.then(|| "needs an argument".into()),
    }
}

fn wrong_value(
    program: &Program,
    owner: DeclRef,
    row: &Row,
    attribute: &Attribute,
) -> Option<&'static str> {
    let (body, &first) = (program.body(owner)?, attribute.arguments.first()?);
    let is_slang = program.restrictions() == Restrictions::Slangc;
    let Some(signature) = row.signatures.first() else {
        return (is_slang || row.conditions.fact("in").is_some()).then_some("takes no arguments");
    };
    let is_computed = |(parameter, &value): (&Parameter, &ExprId)| {
        matches!(parameter.ty.names()[..], ["int" | "uint"])
            && program.is_constant(body, value) == Answer::No
    };
    let takes_float = signature.parameters.first()?.ty.names() == ["float"];
    let number = || program.evaluate(body, first, &[])?.as_integer();
    if is_slang
        && row.path == "WaveSize"
        && number().is_some_and(|it| !matches!(it, 4 | 8 | 16 | 32 | 64 | 128))
    {
        return Some("takes a power of two from 4 to 128");
    }
    let is_guid =
        |text: &str| text.len() == 36 && text.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    Some(
        if signature.parameters.iter().zip(&attribute.arguments).any(is_computed)
            && row.path != "unroll"
        {
            "needs a constant"
        } else if takes_float && *body.type_of(first) == Type::String {
            "needs a number"
        } else if signature.parameters[0].name == "guid"
            && !is_guid(program.attribute_text(owner, attribute)?)
        {
            "needs a GUID"
        } else {
            return None;
        },
    )
}

fn wrong_word(
    program: &Program,
    owner: DeclRef,
    row: &Row,
    attribute: &Attribute,
) -> Option<String> {
    let (word, known) =
        (program.attribute_text(owner, attribute)?, || row.conditions.words("takes"));
    // Slang takes any capability that holds a stage, such as `ser_raygen`.
    let may_be_capability = row.name().eq_ignore_ascii_case("shader")
        && program.restrictions() == Restrictions::Slangc
        && Capabilities::named(word).is_some_and(Capabilities::limits_stages);
    let is_wrong = known().next().is_some()
        && !may_be_capability
        && !known().any(|it| it.eq_ignore_ascii_case(word));
    is_wrong.then(|| match known().nth(MOST_LISTED_WORDS) {
        Some(_) => format!("does not take `{word}`{}", did_you_mean(closest(word, known()))),
        None => format!("takes {}", prose::one_of(known().map(quoted))),
    })
}
