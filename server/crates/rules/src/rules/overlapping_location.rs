use std::ops::Range;

use stagelight_analysis::glsl::declared::{AUXILIARIES, Declared, INTERPOLATIONS, Position};
use stagelight_analysis::signature::{elements, rows};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "overlapping-location",
    severity: Severity::Error,
    summary: "Two variables take the same location, or two specialisation constants the same id.",
    page: "\
A matrix takes a location for each column, and an array for each element. Desktop OpenGL lets vertex inputs overlap.

```glsl
layout(location = 0) in mat4 model;
layout(location = 1) in vec3 position;   // `model` takes 0 to 3
```",
    checks: &[Check::Program(check_globals), Check::Entry(check_signature)],
};

struct Claim<'a> {
    at: DeclRef,
    /// Only claims in the same space meet.
    space: (&'a str, i64),
    locations: Range<i64>,
    components: Range<i64>,
    /// Those that share a location must have the same.
    kind: Option<Kind<'a>>,
}

#[derive(PartialEq)]
struct Kind<'a> {
    is_float: bool,
    bits: u32,
    interpolation: Vec<&'a str>,
}

/// More are not compared, as no device has them.
const MOST_CLAIMS: usize = 1_024;

fn check_globals(context: &mut Context) {
    let program = context.program;
    if !program.dialect().front_end.checks_whole_file {
        return;
    }
    let placed = program.decls_where(|program, at| {
        ["location", "constant_id"].iter().any(|it| program.decl(at).layout_entry(it).is_some())
    });
    let claims: Vec<_> =
        placed.take(MOST_CLAIMS).filter_map(|at| claim(&Declared::of(program, at)?)).collect();
    let may_alias = program.stage() == Some(Stage::Vertex)
        && program.glsl_version().is_none_or(|it| !it.is_es());
    report(context, &claims, |claim| match claim.space.0 {
        "in" if may_alias => Api::Vulkan.targets(),
        _ => EnumSet::all(),
    });
}

fn claim<'a>(it: &Declared<'a>) -> Option<Claim<'a>> {
    if let Some(id) = it.layout_value("constant_id") {
        return Some(Claim {
            at: it.at,
            space: ("id", 0),
            locations: id..id.saturating_add(1),
            components: 0..4,
            kind: None,
        });
    }
    let is_split = it.position == Position::Block
        && it
            .program
            .children(it.at)
            .any(|member| it.program.decl(member).layout_entry("location").is_some());
    let storage = ["rayPayload", "callableData"]
        .into_iter()
        .find(|kind| it.storage.starts_with(kind))
        .unwrap_or(it.storage);
    if is_split || storage.is_empty() || it.has_any(&["subroutine", "perviewNV"]) {
        return None;
    }
    let (first, component) =
        (it.layout_value("location")?, it.layout_value("component").unwrap_or(0));
    let width = match it.ty.innermost() {
        ty @ (Type::Scalar(scalar) | Type::Vector(scalar, _)) if it.is_varying() => {
            ty.components()? * scalar.bits().div_ceil(32)
        }
        _ => 4,
    };
    Some(Claim {
        at: it.at,
        space: (storage, it.layout_value("index").unwrap_or(0)),
        locations: first..first.saturating_add(it.locations()?.into()),
        components: component..component.saturating_add(width.into()),
        kind: it.ty.innermost().scalar().filter(|_| it.is_varying()).map(|scalar| Kind {
            is_float: scalar.is_float(),
            bits: scalar.bits(),
            interpolation: (INTERPOLATIONS.into_iter().chain(AUXILIARIES))
                .filter(|&word| word != "smooth" && it.has(word))
                .collect(),
        }),
    })
}

fn check_signature(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if !program.dialect().front_end.checks_semantics {
        return;
    }
    let number = |at: DeclRef, name| {
        let value = *program.decl(at).attribute(name)?.arguments.first()?;
        program.evaluate(program.body(at)?, value, &[])?.as_integer()
    };
    let (elements, mut points, mut claims) = (elements(program, entry), Vec::new(), Vec::new());
    for element in elements.iter().filter(|it| it.varying.function == entry.function) {
        let at = element.varying.leaf();
        let is_placed = element.value.is_none_or(|it| {
            it.name == "SV_Target"
                || entry.stage == Stage::Vertex
                    && it.name == "SV_Position"
                    && element.varying.direction == stagelight_platform::catalogue::Direction::In
        });
        let Some(first) = number(at, "vk::location").filter(|_| is_placed) else { continue };
        if !points.contains(&element.point) {
            points.push(element.point);
        }
        let point = points.iter().position(|it| *it == element.point).unwrap_or(0) as i64;
        let space = ("", number(at, "vk::index").unwrap_or(0).saturating_add(2 * point));
        claims.push(Claim {
            at,
            space,
            locations: first..first.saturating_add(rows(&element.varying.ty).into()),
            components: 0..4,
            kind: None,
        });
    }
    claims.truncate(MOST_CLAIMS);
    report(context, &claims, |_| Api::Vulkan.targets());
}

fn report(context: &mut Context, claims: &[Claim], refusing: impl Fn(&Claim) -> EnumSet<Target>) {
    let meet = |a: &Range<i64>, b: &Range<i64>| a.start < b.end && b.start < a.end;
    for (index, claim) in claims.iter().enumerate() {
        let overlaps = |other: &&Claim| {
            other.space == claim.space
                && other.at != claim.at
                && meet(&other.locations, &claim.locations)
                && (meet(&other.components, &claim.components) || other.kind != claim.kind)
        };
        let Some(earlier) = claims[..index].iter().find(overlaps) else { continue };
        let (program, number) =
            (context.program, claim.locations.start.max(earlier.locations.start));
        let noun = if claim.space.0 == "id" { "the id" } else { "location" };
        let message = format!(
            "`{}` takes {noun} {number}, which `{}` has",
            program.name(claim.at),
            program.name(earlier.at)
        );
        context.report(claim.at, message).on(refusing(claim)).related(earlier.at, "declared here");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn each_value_takes_its_whole_size() {
        check(
            "//- a.vert target=vulkan1.3
            #version 460
            layout(location = 0) in mat4 model; layout(location = 4) in vec2 uv;
            layout(location = 4, component = 2) in vec2 second; layout(location = 0) out vec3 normal;
            layout(location = 3) in vec3 position; //~ error[overlapping-location] takes location 3, which `model` has
            layout(constant_id = 0) const int TAPS = 4;
            layout(constant_id = 0) const int MODE = 0; //~ error[overlapping-location] the id 0",
        );
        check(
            "//- a.hlsl target=vulkan1.3 stage=vertex
            void main([[vk::location(0)]] float3 a : A, [[vk::location(0)]] float3 b : B) {} //~ error[overlapping-location]",
        );
    }
}
