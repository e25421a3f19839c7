//! Sizes that glslang holds against its own table of limits, whatever the device has.

use stagelight_analysis::glsl::declared::Declared;
use stagelight_model::{Answer, Length};

use crate::prelude::*;

const DISTANCES: [&str; 2] = ["gl_ClipDistance", "gl_CullDistance"];
const MOST_DISTANCES: i64 = 8;

fn most(layout: &str, stage: Option<Stage>) -> Option<i64> {
    Some(match layout {
        "local_size_x" | "local_size_y" | "local_size_z" if stage? != Stage::Compute => 128,
        "local_size_x" | "local_size_y" => 1024,
        "local_size_z" => 64,
        "max_vertices" | "max_primitives" if stage? == Stage::Geometry => 256,
        "vertices" | "invocations" => 32,
        "xfb_buffer" | "stream" => 3,
        "xfb_stride" => 256,
        _ => return None,
    })
}

/// An OpenGL driver has limits of its own, so these hold only where glslang compiles.
fn applies(program: &Program) -> bool {
    program.restrictions() == Restrictions::Glslang && program.settings().is_described()
}

pub fn check(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let decl = program.decl(at);
    let is_distance = DISTANCES.contains(&decl.name.text.as_str());
    if !applies(program) || decl.layout.is_empty() && !is_distance {
        return;
    }
    let Some(it) = Declared::of(program, at) else { return };
    for entry in &decl.layout {
        if let Some(most) = most(&entry.name.text, program.stage())
            && it.value_of(entry).is_some_and(|value| value > most)
        {
            let message = format!("`{}` can be at most {most} on {TARGETS}", entry.name.text);
            context.report(at.site(entry.span), message).on(Api::Vulkan.targets());
        }
    }
    if matches!(it.ty, Type::Array(_, Length::Known(length)) if is_distance && i64::from(length) > MOST_DISTANCES)
    {
        context.report(at, format!("there are at most {MOST_DISTANCES} distances"));
    }
}

pub fn check_subscripts(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if !applies(program) || !body.uses.iter().any(|it| DISTANCES.contains(&it.row.name())) {
        return;
    }
    for expr in body.exprs() {
        let ExprKind::Index { base, ref indices } = item[expr].kind else { continue };
        let (ExprKind::Name(name), &[index]) = (&item[base].kind, &indices[..]) else { continue };
        if !DISTANCES.contains(&name.as_str()) || program.globals_named(name).next().is_some() {
            continue;
        }
        let message = match program.evaluate(body, index, &[]).and_then(|it| it.as_integer()) {
            Some(MOST_DISTANCES..) => format!("there are at most {MOST_DISTANCES} distances"),
            None if program.is_constant(body, index) == Answer::No
                && !is_in_block(program, name) =>
            {
                format!("declare `{name}` again with a length, to use a subscript that varies")
            }
            _ => continue,
        };
        context.report(body.site(item[expr].span), message);
    }
}

fn is_in_block(program: &Program, name: &str) -> bool {
    let builtins = program.decls_where(|program, at| program.name(at).starts_with("gl_"));
    builtins.into_iter().any(|it| program.name(it) == name)
}
