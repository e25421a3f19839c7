use stagelight_analysis::globals::Global;
use stagelight_analysis::glsl::declared::is_es;
use stagelight_analysis::glsl::header::names_extension;
use stagelight_analysis::rays::storage::is_shader_record;
use stagelight_syntax::ast::DeclKind;

use crate::fixes::editable;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "missing-layout",
    severity: Severity::Error,
    summary: "A GLSL stage or variable lacks a `layout(…)` that it must have.",
    page: "\
Tessellation, geometry and mesh shaders declare their primitives. On OpenGL another shader object of the same program
may do so, which makes this a warning there. For Vulkan each input and output has a `location`, and each resource a
`binding`; turn the rule off if your build has the compiler assign them.

```glsl
layout(triangles) in;
layout(triangle_strip) out;   // and max_vertices
```",
    checks: &[Check::Entry(check_stage), Check::Decl(check_variable), Check::Entry(check_targets)],
};

/// The layouts of which one is needed, and the side that it stands on. The first is what the fix
/// declares.
type Choice = (&'static [&'static str], &'static str);

fn needed_by(stage: Stage) -> &'static [Choice] {
    match stage {
        Stage::Hull => &[(&["vertices = 3"], "out")],
        Stage::Domain => &[(&["triangles", "quads", "isolines"], "in")],
        Stage::Geometry => &[
            (&["triangles", "points", "lines", "lines_adjacency", "triangles_adjacency"], "in"),
            (&["triangle_strip", "points", "line_strip"], "out"),
            (&["max_vertices = 3"], "out"),
        ],
        Stage::Mesh => &[
            (&["triangles", "points", "lines"], "out"),
            (&["max_vertices = 3"], "out"),
            (&["max_primitives = 1"], "out"),
        ],
        _ => &[],
    }
}

const DERIVATIVE_GROUP: Choice =
    (&["derivative_group_quadsKHR", "derivative_group_linearKHR"], "in");

fn check_stage(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.glsl_version().is_none() {
        return;
    }
    let has_derivatives =
        Stage::GROUPED.contains(entry.stage) && names_extension(program, Role::NeedsLayout);
    let derivatives = has_derivatives.then_some(&DERIVATIVE_GROUP);
    for &(layouts, side) in needed_by(entry.stage).iter().chain(derivatives) {
        let names = || layouts.iter().filter_map(|layout| layout.split(' ').next());
        let is_given = |at: DeclRef| {
            let decl = program.decl(at);
            decl.has_modifier(side) && names().any(|it| decl.layout_entry(it).is_some())
        };
        let mut lines = program.decls_where(|program, at| {
            matches!(program.decl(at).kind, DeclKind::Qualifiers { .. })
        });
        if lines.any(is_given)
            || !program.is_sound()
            || names_extension(program, Role::ImpliesPrimitives)
        {
            continue;
        }
        let line = format!("layout({}) {side};", layouts[0]);
        let message = format!("{} needs a line such as `{line}`", entry.stage.a_shader());
        let main = editable(program, entry.function.site(program.decl(entry.function).span));
        let fix = main.map(|main| {
            Fix::needing_review(format!("Add `{line}`"), [Edit::insert_line_before(&main, &line)])
        });
        for (api, severity) in [(Api::Vulkan, Severity::Error), (Api::OpenGl, Severity::Warning)] {
            let details = context.report(entry.function, &message);
            details.on(api.targets()).severity(severity).in_entry(entry).fixes(fix.clone());
        }
    }
}

fn check_variable(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let Some(global) = Global::of(program, at) else { return };
    let Some(layout) = missing_layout(program, &global) else { return };
    if program.glsl_version().is_some()
        && program.is_sound()
        && !names_extension(program, Role::PlacesVariables)
    {
        let message =
            format!("`{}` needs `layout({layout} = …)` on {TARGETS}", global.decl.name.text);
        context.report(at, message).on(Api::Vulkan.targets());
    }
}

/// GLSL ES gives a location only to an output that is alone.
fn check_targets(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if entry.stage != Stage::Fragment
        || !is_es(program)
        || program.may_enable("GL_EXT_blend_func_extended")
    {
        return;
    }
    let outputs = program.decls_where(|program, at| program.decl(at).has_modifier("out"));
    let outputs = Vec::from_iter(outputs.filter(|&at| Global::of(program, at).is_some()));
    let unplaced = outputs.iter().find(|&&it| program.decl(it).layout_entry("location").is_none());
    let Some(&at) = unplaced else { return };
    if let Some(&other) = outputs.iter().find(|&&it| program.name(it) != program.name(at)) {
        let message = format!("`{}` needs `layout(location = …)`", program.name(at));
        let details = context.report(at, message).on(Api::OpenGl.targets());
        details.related(other, "since this is an output too").needs_one_branch();
    }
}

fn missing_layout(program: &Program, global: &Global) -> Option<&'static str> {
    let has = |name| global.decl.layout_entry(name).is_some();
    if ["in", "out", "attribute", "varying"].iter().any(|it| global.has(it)) {
        let is_placed_inside = global
            .members(program)
            .any(|member| program.decl(member).layout_entry("location").is_some());
        return (!has("location") && !is_placed_inside).then_some("location");
    }
    let is_resource = global.is_block() && (global.has("uniform") || global.has("buffer"))
        || global.has("uniform") && global.is_opaque();
    let needs_none =
        has("buffer_reference") || has("push_constant") || is_shader_record(program, global.at);
    (is_resource && !has("binding") && !needs_none).then_some("binding")
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, fixed_by};

    const GEOMETRY: &str = "#version 460\nlayout(points) in;\nlayout(points) out;\nvoid main() {}";

    #[test]
    fn a_stage_declares_its_primitives() {
        check(&format!(
            "//- a.geom target=vulkan1.3\n{GEOMETRY} //~ error[missing-layout] max_vertices"
        ));
        check(&format!("//- a.geom\n{GEOMETRY} //~ warning[missing-layout]"));
        assert!(
            fixed_by(&format!("//- a.geom\n{GEOMETRY}"), "Add")
                .contains("layout(max_vertices = 3) out;\nvoid main")
        );
    }

    #[test]
    fn vulkan_places_every_variable() {
        check(
            "//- a.vert target=vulkan1.3,opengl
            #version 460
            in vec2 uv; //~ error[missing-layout] location
            uniform sampler2D height; //~ error[missing-layout] binding
            uniform Camera { mat4 view; } camera; //~ error[missing-layout] binding
            out Inside { layout(location = 0) vec2 st; };
            out gl_PerVertex { vec4 gl_Position; };",
        );
    }
}
