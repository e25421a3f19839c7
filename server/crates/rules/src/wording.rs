//! Words that several rules share.

pub mod divergence;
pub mod mismatch;
pub mod ray_arguments;
pub mod refusals;
pub mod shader_types;
pub mod signature;
pub mod typing;

use stagelight_analysis::availability::Culprit;
use stagelight_analysis::capabilities::{Demand, Inference};
use stagelight_platform::Row;

use crate::prelude::*;

/// As the subject of a message.
pub fn describe(program: &Program, culprit: &Culprit) -> String {
    match *culprit {
        Culprit::Builtin(row) => describe_row(row),
        Culprit::Overload(row) => format!("this overload of {}", describe_row(row)),
        Culprit::Declared(decl) => match program.name(decl) {
            "__init" => "this constructor".into(),
            "__subscript" => "this subscript".into(),
            name => format!("`{name}`"),
        },
        Culprit::Switch => "this switch".into(),
        Culprit::Stage(stage) => stage.a_shader(),
        Culprit::Qualifier(ref name) => format!("`{name}`"),
        Culprit::FormatlessImage => "a readable image with no format".into(),
        Culprit::Literal { bits } => format!("a {bits}-bit literal"),
        Culprit::NarrowArithmetic => "this type outside a buffer".into(),
        Culprit::ReferenceArithmetic => "arithmetic on a buffer reference".into(),
        Culprit::RuntimeArray => "a variable index into an unsized array of resources".into(),
        Culprit::FromExtension { used, extension } => {
            format!("`{}`, from `{}`,", used.name(), extension.path)
        }
    }
}

fn describe_row(row: &Row) -> String {
    match row.kind {
        RowKind::Attribute => format!("`[{}]`", row.path),
        RowKind::Layout => format!("`layout({})`", row.path),
        _ if row.name() == "operator[]" => "this subscript".into(),
        _ => format!("`{}`", row.name()),
    }
}

pub fn describe_demand(program: &Program, demand: &Demand) -> String {
    describe(program, &Culprit::of_cause(demand.cause, |_| true))
}

/// "; it needs vulkan1.2 or later, or sm6.6 or later, or Metal", for a use that fails on `failing`.
pub fn describe_least(legal: EnumSet<Target>, failing: Target) -> String {
    if !legal.is_empty() && legal.is_subset(Target::FXC) && !Target::FXC.contains(failing) {
        return "; only FXC has it".into();
    }
    let unmentioned = Target::OPT_IN
        - if Target::OPT_IN.contains(failing) { failing.api().targets() } else { EnumSet::empty() };
    let legal = legal - unmentioned;
    // Where a later version would do, the APIs that always have it are beside the point.
    let is_about_version = !legal.is_disjoint(failing.api().targets());
    let mut names = Vec::new();
    for api in EnumSet::<Api>::all() {
        let own = legal & api.targets();
        let Some(first) = own.iter().next() else { continue };
        if own == api.targets() - unmentioned {
            names.extend((!is_about_version).then(|| api.to_string()));
        } else if own == first.and_later() && api != Api::OpenGl {
            names.push(format!("{first} or later"));
        } else {
            names.push(Target::describe(own));
        }
    }
    if names.is_empty() { String::new() } else { format!("; it needs {}", names.join(", or ")) }
}

pub fn did_you_mean(suggestion: Option<&str>) -> String {
    suggestion.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

pub fn quoted(name: impl std::fmt::Display) -> String {
    format!("`{name}`")
}

pub fn point_at_require<'a>(
    details: Details<'a>,
    inference: Inference,
    decl: DeclRef,
) -> Details<'a> {
    let message =
        format!("the capabilities of `{}` are declared here", inference.program.name(decl));
    let sites = inference.declarations.sites(decl);
    sites
        .fold(details, |details, site| details.related(site, &message))
        .related(decl, "they hold for this")
}
