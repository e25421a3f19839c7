//! What a stage may write, and where it may synchronise.

use stagelight_model::{Body, DeclRef, Program, Severity, Use, Write};
use stagelight_platform::{Language, Stage};
use stagelight_syntax::ast::StmtKind;

use super::is_block;
use crate::finding::Context;
use crate::rules::unavailable_in_stage::RULE;

pub(crate) fn check(context: &mut Context) {
    let program = context.program;
    if program.language != Language::Glsl {
        return;
    }
    for body in program.bodies_where(|program, body| forbidden_writes(program, body).next().is_some()) {
        for (write, reason) in forbidden_writes(program, body) {
            let message = format!("`{}` cannot be written; {reason}", program.name(write.variable));
            let site = body.site(program.item(body.item())[write.expr].span);
            // glslang does not check a write through a reference, though the driver is told that there is none.
            let is_checked =
                program.ancestors(write.variable).all(|it| program.decl(it).layout_entry("buffer_reference").is_none());
            let details =
                context.report(&RULE, site, message).related(program.name_site(write.variable), "declared here");
            details.severity(if is_checked { Severity::Error } else { Severity::Warning });
        }
    }
    for body in program.bodies_where(|program, body| misplaced_calls(program, body).next().is_some()) {
        for (used, fault) in misplaced_calls(program, body) {
            let stage = program.stage.map(|stage| format!(" of {}", stage.a_shader())).unwrap_or_default();
            let message =
                format!("`{}` cannot be called {fault}; it must stand directly in `main`{stage}", used.row.path);
            context.report(&RULE, body.site(used.span), message);
        }
    }
}

fn forbidden_writes<'a>(program: &Program, body: &'a Body) -> impl Iterator<Item = (&'a Write, &'static str)> {
    body.writes.iter().filter_map(|write| Some((write, why_read_only(program, write.variable)?)))
}

fn misplaced_calls<'a>(program: &Program, body: &'a Body) -> impl Iterator<Item = (&'a Use, &'static str)> {
    let strict = body.uses.iter().filter(|used| is_placed_strictly(used, program.stage));
    strict.filter_map(move |used| Some((used, misplacement(program, body, used)?)))
}

fn why_read_only(program: &Program, variable: DeclRef) -> Option<&'static str> {
    let decl = program.decl(variable);
    let block = program.parent(variable).map(|parent| program.decl(parent)).filter(|parent| is_block(parent));
    let is_global = program.is_global_variable(variable);
    if decl.name.text.starts_with("gl_") || !is_global && block.is_none() {
        return None;
    }
    // A member of a named block is reported at the block's instance, unless the qualifier is its own.
    let has = |word| decl.has_modifier(word) || is_global && block.is_some_and(|block| block.has_modifier(word));
    let is_reference = program
        .type_of(&variable.into())
        .innermost()
        .declaration()
        .is_some_and(|it| !is_block(program.decl(it)) || it.item != variable.item);
    match program.stage {
        _ if has("in") || has("attribute") => Some("it is an input"),
        _ if has("uniform") => Some("it is a uniform"),
        _ if has("readonly") && !is_reference => Some("it is `readonly`"),
        Some(Stage::Fragment) if has("varying") && !has("out") => Some("it is an input"),
        Some(Stage::AnyHit | Stage::ClosestHit) if has("hitAttributeEXT") || has("hitAttributeNV") => {
            Some("only an intersection shader sets hit attributes")
        }
        Some(Stage::Mesh) if has("taskPayloadSharedEXT") => Some("only a task shader sets the payload"),
        _ => None,
    }
}

fn is_placed_strictly(used: &Use, stage: Option<Stage>) -> bool {
    used.row.has_role("interlock") || used.row.path == "barrier" && stage == Some(Stage::Hull)
}

fn misplacement(program: &Program, body: &Body, used: &Use) -> Option<&'static str> {
    let entry = program.settings.entry.as_deref().unwrap_or("main");
    if ![entry, "main"].contains(&program.name(body.owner.decl)) {
        return Some("from another function");
    }
    program.item(body.item()).stmts.iter().find_map(|statement| match statement.kind {
        StmtKind::If { .. } | StmtKind::Loop { .. } | StmtKind::Switch { .. } if statement.span.contains(used.span) => {
            Some("inside a branch or loop")
        }
        StmtKind::Return(_) if statement.span.end <= used.span.start => Some("after a `return`"),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_write_through_a_readonly_reference_compiles() {
        check(
            "//- a.comp target=vulkan1.3
            #version 460
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Weights { readonly float first; };
            layout(push_constant) uniform Pushed { Weights weights; };
            void main() { weights.first = 1.0; } //~ warning[unavailable-in-stage] `readonly`",
        );
    }

    #[test]
    fn inputs_and_uniforms_are_read_only() {
        check(
            "//- a.frag target=vulkan1.3
            #version 460
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Cell { float value; };
            layout(location = 0) in vec2 uv;
            layout(binding = 0) uniform Camera { float zoom; Cell cell; };
            layout(binding = 1) readonly buffer Lights { float power[]; } lights;
            void twice(inout float x, in float y) { x *= 2.0; y = 0.0; }
            void main() {
                uv.x = 0.0; //~ error[unavailable-in-stage] it is an input
                twice(zoom, zoom); //~ error[unavailable-in-stage] it is a uniform
                lights.power[0]++; //~ error[unavailable-in-stage] `readonly`
                cell.value = 1.0;
            }",
        );
    }

    #[test]
    fn a_hull_shaders_barrier_stands_directly_in_main() {
        check(
            "//- a.tesc
            #version 460
            layout(vertices = 3) out;
            void wait() { barrier(); } //~ error[unavailable-in-stage] from another function
            void main() {
                barrier();
                if (gl_InvocationID == 0) barrier(); //~ error[unavailable-in-stage] inside a branch
                if (gl_InvocationID == 1) return;
                barrier(); //~ error[unavailable-in-stage] after a `return`
            }",
        );
    }
}
