//! DXC's attributes on the inputs and outputs of a shader for Vulkan.

use stagelight_model::{Scalar, Varying};
use stagelight_platform::catalogue::Direction;

use super::number;
use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.restrictions() != Restrictions::Dxc {
        return;
    }
    for varying in
        entry.interface(program).iter().filter(|it| !program.decl(it.leaf()).attributes.is_empty())
    {
        let at = varying.leaf();
        if let Some(predicate) =
            of_builtin(program, entry.stage, varying).or_else(|| of_index(program, entry.stage, at))
        {
            let start = at.site(program.decl(at).attributes[0].span);
            context
                .report(at, format!("`{}` {predicate}", program.name(at)))
                .in_entry(entry)
                .on(Api::Vulkan.targets())
                .related(start, "set here");
        }
    }
}

/// DXC numbers all of a side by itself, or none of it.
pub fn check_locations(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.restrictions() != Restrictions::Dxc
        || !matches!(entry.stage, Stage::Vertex | Stage::Fragment)
    {
        return;
    }
    let has =
        |it: &Varying, name| it.path.iter().any(|&at| program.decl(at).attribute(name).is_some());
    let takes_location = |it: &&Varying| {
        let name = it.semantic.as_ref().map(|it| it.name.to_ascii_lowercase());
        name.is_some_and(|it| !it.starts_with("sv_") || it.starts_with("sv_target"))
            && !has(it, "vk::builtin")
            && it
                .path
                .iter()
                .flat_map(|&at| &program.decl(at).attributes)
                .all(|it| !it.name.text.starts_with("vk::ext"))
    };
    for side in [Direction::In, Direction::Out] {
        let all = entry.interface(program).iter().filter(|it| it.direction == side);
        let (placed, others): (Vec<_>, Vec<_>) =
            all.filter(takes_location).partition(|it| has(it, "vk::location"));
        if let (Some(placed), Some(other)) = (placed.first(), others.first()) {
            let message =
                format!("`{}` needs a `vk::location` on {TARGETS}", program.name(other.leaf()));
            let details =
                context.report(other.leaf(), message).in_entry(entry).on(Api::Vulkan.targets());
            details.related(placed.leaf(), "since this has one");
        }
    }
}

fn of_builtin(program: &Program, stage: Stage, varying: &Varying) -> Option<&'static str> {
    use Stage::*;
    let at = varying.leaf();
    let name = program.attribute_text(at, program.decl(at).attribute("vk::builtin")?)?;
    let (is_input, integers) = (varying.direction == Direction::In, [Scalar::I32, Scalar::U32]);
    let (scalars, is_available): (&[Scalar], bool) = match name {
        "HelperInvocation" => (&[Scalar::Bool], is_input && stage == Fragment),
        "PointSize" => (&[Scalar::F32], !is_input || stage != Vertex),
        "BaseVertex" | "BaseInstance" => (&integers, is_input && stage == Vertex),
        "DrawIndex" => (&integers, is_input && matches!(stage, Vertex | Mesh | Amplification)),
        "DeviceIndex" => (&integers, is_input),
        _ => return None,
    };
    if varying.ty.is_settled() && !scalars.iter().any(|&it| varying.ty == Type::Scalar(it)) {
        Some("has another type than its built-in has")
    } else {
        (!is_available).then_some("is a built-in that this side of this stage does not have")
    }
}

fn of_index(program: &Program, stage: Stage, at: DeclRef) -> Option<&'static str> {
    let index = number(program, at, "vk::index", 0)?;
    Some(if stage != Stage::Fragment {
        "is no output of a fragment shader, so it takes no `vk::index`"
    } else if number(program, at, "vk::location", 0) != Some(0) {
        "has a `vk::index`, so it needs `vk::location(0)`"
    } else if !(0..=1).contains(&index) {
        "needs 0 or 1 as its `vk::index`"
    } else {
        return None;
    })
}
