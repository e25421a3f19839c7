mod buffers;
mod groups;
mod limits;
mod offsets;
mod places;

use stagelight_analysis::glsl::declared::{Declared, Position};
use stagelight_analysis::glsl::header::extensions;
use stagelight_analysis::names::closest;
use stagelight_model::Answer;
use stagelight_platform::Row;
use stagelight_syntax::ast::{Attribute, DeclKind};

use crate::fixes::change_to;
use crate::prelude::*;
use crate::wording::did_you_mean;

pub static RULE: Rule = Rule {
    code: "invalid-layout",
    severity: Severity::Error,
    summary: "An entry of a GLSL `layout(…)` is unknown, has a bad value, or does not suit its declaration.",
    page: "\
For Vulkan, a size is also held against glslang's own limit. What only a device limits is [`device-limit`](#device-limit).

```glsl
layout(location = 0) vec3 normal;   // needs `in` or `out`
```",
    checks: &[
        Check::Decl(check),
        Check::Decl(offsets::check),
        Check::Program(check_defaults),
        Check::Program(groups::check),
        Check::Program(buffers::check),
        Check::Decl(limits::check),
        Check::Body(limits::check_subscripts),
    ],
};

fn check(context: &mut Context, at: DeclRef) {
    let program = context.program;
    if program.decl(at).layout.is_empty() {
        return;
    }
    let Some(declared) = Declared::of(program, at) else { return };
    for entry in &declared.decl.layout {
        let Some(row) = row_of(program, entry) else {
            report_unknown(context, at, entry);
            continue;
        };
        let fault = value_fault(&declared, entry, row)
            .or_else(|| places::fault(&declared, row).map(String::from));
        if let Some(predicate) = fault {
            context.report(at.site(entry.span), format!("`{}` {predicate}", entry.name.text));
            return;
        }
    }
}

fn row_of(program: &Program, entry: &Attribute) -> Option<&'static Row> {
    let (catalogue, name) = (program.catalogue, &entry.name.text);
    let in_any_case = || {
        catalogue
            .rows()
            .find(|row| row.kind == RowKind::Layout && row.path.eq_ignore_ascii_case(name))
    };
    catalogue.find(RowKind::Layout, name).or_else(in_any_case)
}

fn report_unknown(context: &mut Context, at: DeclRef, entry: &Attribute) {
    let (program, name) = (context.program, &entry.name);
    // It may be a macro, or an extension's own.
    let may_be_known = !program.is_sound()
        || program.glsl_version().is_none()
        || program.settings().preprocessor.host.is_some()
        || !name.text.contains(char::is_lowercase)
        || extensions(program).any(|(_, row)| row.is_none());
    let layouts = program.catalogue.rows().filter(|row| row.kind == RowKind::Layout);
    let meant = closest(&name.text, layouts.map(|row| row.path));
    if !may_be_known
        && (meant.is_some()
            || !entry.arguments.is_empty()
            || !name.text.contains('_')
            || name.text.starts_with("blend_support"))
    {
        let message = format!("there is no layout `{}`{}", name.text, did_you_mean(meant));
        context.report(at.site(name.span), message).fixes(change_to(
            program,
            at.site(name.span),
            meant,
        ));
    }
}

/// A row `takes` its least and its greatest value, or `power-of-two`.
fn value_fault(declared: &Declared, entry: &Attribute, row: &'static Row) -> Option<String> {
    let (program, takes) = (declared.program, Vec::from_iter(row.conditions.words("takes")));
    let value = match (entry.arguments.first(), takes.is_empty()) {
        (None, true) => return None,
        (None, false) => return Some("needs a value".into()),
        (Some(_), true) => return Some("takes no value".into()),
        (Some(&value), false) => value,
    };
    let body = program.body(declared.at)?;
    let ty = body.type_of(value);
    if !ty.is_open() && !matches!(ty, Type::Scalar(scalar) if scalar.is_integer()) {
        return Some("needs an integer".into());
    } else if program.is_constant(body, value) == Answer::No && takes != ["any"] {
        return Some("needs a constant".into());
    }
    let (value, bound) =
        (declared.value_of(entry)?, |index: usize| takes.get(index)?.parse::<i64>().ok());
    match (bound(0), bound(1)) {
        _ if takes == ["power-of-two"] => (value < 0 || value.count_ones() != 1)
            .then(|| format!("must be a power of two, not {value}")),
        (Some(least), _) if value < least => Some(format!("must be at least {least}, not {value}")),
        (_, Some(most)) if value > most => Some(format!("must be at most {most}, not {value}")),
        _ => None,
    }
}

/// A stage's own layouts may be repeated, but not changed.
fn check_defaults(context: &mut Context) {
    let program = context.program;
    if !program.dialect().front_end.checks_whole_file {
        return;
    }
    let lines = program
        .decls_where(|program, at| matches!(program.decl(at).kind, DeclKind::Qualifiers { .. }));
    let mut settings: Vec<(&str, &str, &Attribute, Option<i64>, DeclRef)> = Vec::new();
    for declared in lines
        .filter_map(|at| Declared::of(program, at))
        .filter(|it| it.position == Position::Defaults)
    {
        for entry in &declared.decl.layout {
            let Some(row) =
                row_of(program, entry).filter(|row| row.conditions.fact("in").is_some())
            else {
                continue;
            };
            let (axis, value) =
                (row.conditions.fact("axis").unwrap_or(row.path), declared.value_of(entry));
            let earlier = settings.iter().find(|it| (it.0, it.1) == (declared.storage, axis));
            match earlier {
                Some(&(_, _, first, known, at))
                    if at != declared.at
                        && (!first.name.text.eq_ignore_ascii_case(&entry.name.text)
                            || known.zip(value).is_some_and(|(a, b)| a != b)) =>
                {
                    let message =
                        format!("`{}` changes what an earlier layout has set", entry.name.text);
                    context
                        .report(declared.at.site(entry.span), message)
                        .related(at.site(first.span), "set here");
                }
                _ => settings.insert(0, (declared.storage, axis, entry, value, declared.at)),
            }
        }
    }
}

#[cfg(test)]
mod tests;
