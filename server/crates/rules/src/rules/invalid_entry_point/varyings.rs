//! What DXC asks of the types and the interpolation of an entry point's inputs and outputs.

use stagelight_model::{Position, Scalar, Varying};
use stagelight_platform::catalogue::Direction;

use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.restrictions() != Restrictions::Dxc {
        return;
    }
    for varying in entry.interface(program) {
        let fault = match Stage::RAY_TRACING.contains(entry.stage) {
            true => of_ray_data(entry.stage, varying),
            false => of_type(program, entry.stage, varying)
                .or_else(|| of_interpolation(program, entry, varying)),
        };
        if let Some((predicate, targets)) = fault {
            let message = format!("`{}` {predicate}", program.name(varying.leaf()));
            context
                .report(varying.leaf(), message)
                .in_entry(entry)
                .on(targets)
                .related(varying.root(), "it passes through this")
                .related(varying.function, "of this function");
        }
    }
}

type Fault = (&'static str, EnumSet<Target>);

fn is_long(ty: &Type) -> bool {
    matches!(ty.innermost(), Type::Vector(_, 5..))
}

fn of_ray_data(stage: Stage, varying: &Varying) -> Option<Fault> {
    let is_payload = stage != Stage::Callable && varying.direction == Direction::InOut;
    (varying.ty.is_object() || is_long(&varying.ty) && !is_payload)
        .then(|| ("cannot pass between ray tracing shaders", Api::Direct3D.targets()))
}

fn of_type(program: &Program, stage: Stage, varying: &Varying) -> Option<Fault> {
    let ty = varying.ty.innermost();
    let is_bare_uniform = varying.position == Position::Uniform
        && varying.semantic.is_none()
        && varying.path.len() == 1
        && (ty.is_resource() || ty.scalar().is_some());
    Some(if stage == Stage::Node && ty.is_object() {
        return None;
    } else if ty.has_role(Role::Object) {
        ("is an object, which cannot pass between stages", EnumSet::all())
    } else if is_bare_uniform {
        let is_in_library = program.decl(varying.function).attribute("shader").is_some();
        (
            "is a uniform, which must be a global for DXC",
            if is_in_library { EnumSet::all() } else { Api::Vulkan.targets() },
        )
    } else if varying.position == Position::Payload || varying.semantic.is_none() {
        return None;
    } else if let Some(fault) = of_system_value(&varying.semantic.as_ref()?.name, ty) {
        (fault, Api::Vulkan.targets())
    } else if is_long(ty) {
        ("cannot be a vector of more than four components", EnumSet::all())
    } else if ty.scalar()?.bits() == 64 {
        ("has 64 bits, which Direct3D cannot pass between stages", Api::Direct3D.targets())
    } else {
        return None;
    })
}

/// Direct3D converts these.
fn of_system_value(semantic: &str, ty: &Type) -> Option<&'static str> {
    let (name, scalar) = (semantic.to_ascii_lowercase(), ty.scalar()?);
    Some(match name.trim_end_matches(char::is_numeric) {
        "sv_clipdistance" | "sv_culldistance" if !scalar.is_float() => {
            "is a distance, so it must be a float"
        }
        "sv_innercoverage" if scalar != Scalar::U32 => "must be a `uint`",
        "sv_barycentrics" if name.ends_with(|it| ('2'..='9').contains(&it)) => {
            "needs 0 or 1 as its index"
        }
        _ => return None,
    })
}

fn of_interpolation(program: &Program, entry: &EntryPoint, varying: &Varying) -> Option<Fault> {
    let has =
        |it: &Varying, word: &str| it.path.iter().any(|&at| program.decl(at).has_modifier(word));
    let is_smooth =
        ["linear", "centroid", "noperspective", "sample"].iter().any(|word| has(varying, word));
    let is_input = entry.stage == Stage::Fragment && varying.direction == Direction::In;
    let weighs = |it: &Varying| {
        it.semantic
            .as_ref()
            .is_some_and(|it| it.name.to_ascii_lowercase().starts_with("sv_barycentrics"))
    };
    let mut earlier = entry.interface(program).iter().take_while(|it| it.path != varying.path);
    let predicate = if is_smooth && varying.position == Position::MeshPrimitives {
        return Some((
            "belongs to a whole primitive, and cannot be interpolated",
            Api::Direct3D.targets(),
        ));
    } else if !is_input {
        return None;
    } else if is_smooth
        && varying.ty.innermost().scalar().is_some_and(Scalar::is_integer)
        && !has(varying, "nointerpolation")
    {
        "is an integer, and cannot be interpolated"
    } else if weighs(varying) && has(varying, "nointerpolation") {
        "must be interpolated"
    } else if weighs(varying)
        && earlier.any(|it| weighs(it) && has(it, "noperspective") == has(varying, "noperspective"))
    {
        "is a second set of weights, so just one of them must be `noperspective`"
    } else {
        return None;
    };
    Some((predicate, EnumSet::all()))
}
