use stagelight_analysis::availability::{Reason, Refusal};
use stagelight_analysis::glsl::stages::{self, ReadOnly};
use stagelight_analysis::shader_types::{Misuse, may_write_varyings, writer_of_varying};
use stagelight_model::{Access, Failure, FailureKind, Immutable};
use stagelight_platform::Generation;

use crate::fixes::{character, editable};
use crate::prelude::*;
use crate::wording::refusals::{self, Explanation};
use crate::wording::shader_types;
use crate::wording::typing::{self, shown, subject};

pub static RULE: Rule = Rule {
    code: "read-only",
    severity: Severity::Error,
    summary: "Something that can only be read is written.",
    page: "\
A constant, a `let`, a result and a swizzle that repeats a component are no places, so they cannot be assigned or passed as `out`. A Slang
method changes its value only if it is `[mutating]`. In GLSL, no stage may write an input, a uniform, a shader record, or a buffer or image that is declared
`readonly`. A write through a `readonly` buffer reference compiles, so it is a warning. In Slang and HLSL, only
a texture or buffer whose type starts with `RW` or the like can be written. In a Godot shader, most built-ins
can be written in one function at most, and a varying in either `vertex()` or `fragment()`.

```glsl
layout(binding = 0, rgba8) readonly uniform image2D canvas;
void main() { imageStore(canvas, ivec2(0), vec4(1)); }   // drop `readonly`
```

A comment or a severity for `unavailable-in-stage` holds for this rule too, unless it has a severity of its own.",
    checks: &[Check::Body(|context, body| typing::in_body(context, body, report_place)), Check::Body(check_variables), Check::Body(check_resources), Check::Body(check_processor), Check::Body(check_varyings), Check::Body(|context, body| refusals::in_body(context, body, explain))],
};

fn explain(_: &Program, refusal: &Refusal) -> Option<Explanation> {
    (refusal.reason == Reason::Input).then(|| ("cannot be written; it is an input".into(), vec![]))
}

/// All but what the checks below word better.
fn report_place(context: &mut Context, body: &Body, failure: &Failure) {
    let FailureKind::NotWritable(place, reason) = &failure.kind else { return };
    let program = context.program;
    let (why, source, fix) = match *reason {
        Immutable::Constant(at) => {
            ("it is a constant".into(), Some(at), make_variable(program, at))
        }
        // FXC can be told to let a shader change its copy of a uniform.
        Immutable::Storage(at)
            if !program.dialect().front_end.checks_storage_qualifiers
                && program.restrictions() != Restrictions::Unlisted =>
        {
            ("it is a uniform".into(), Some(at), None)
        }
        Immutable::Resource(ref ty) if program.dereferenced(ty).is_some() => {
            (format!("it is in a {}", shown(program, ty)), None, None)
        }
        Immutable::Pointee(at) => ("its pointer only reads".into(), Some(at), None),
        Immutable::RepeatedComponent => ("it names a component twice".into(), None, None),
        Immutable::Value => ("it is a value, not a variable".into(), None, None),
        Immutable::This(method) => {
            let why = format!("`{}` is not `[mutating]`", program.name(method));
            (why, Some(method), make_mutating(program, method))
        }
        Immutable::Captured(at) => ("a lambda has only a copy of it".into(), Some(at), None),
        Immutable::NoSetter(property) => ("it has no `set`".into(), Some(property), None),
        Immutable::Converted(ref to) => {
            let (from, to) = (shown(program, body.type_of(*place)), shown(program, to));
            (format!("it is a {from}, and the parameter a {to}"), None, None)
        }
        Immutable::Storage(_) | Immutable::Resource(_) | Immutable::Builtin => return,
    };
    let subject = match program.item(body.item())[*place].kind {
        ExprKind::Name(_)
            if body.referent(*place).is_some_and(|it| program.decl(it).as_function().is_some()) =>
        {
            "`this`".into()
        }
        _ => subject(program, body, *place),
    };
    let details = context
        .report(body.site(failure.span), format!("{subject} cannot be written; {why}"))
        .fixes(fix);
    if let Some(source) = source {
        details.related(source, "declared here");
    } else if let Some(sign) = sign_after(program, body, failure.span) {
        details.related(sign, "written here");
    }
}

fn sign_after(program: &Program, body: &Body, place: Span) -> Option<Site> {
    let rest = program.item(body.item()).text.get(place.end as usize..)?;
    let start = place.end + (rest.len() - rest.trim_start().len()) as u32;
    rest.trim_start().starts_with('=').then(|| body.site(Span::new(start, start + 1)))
}

fn make_variable(program: &Program, at: DeclRef) -> Option<Fix> {
    let decl = program.decl(at);
    let word = decl.modifier("const").or(decl.modifier("let")).filter(|_| decl.is_local)?;
    let place = editable(program, at.site(word.span))?;
    Some(match place.text() {
        "let" => Fix::needing_review("Declare it with `var`", [Edit::replace(place, "var")]),
        _ => {
            let rest = &place.file.text()[place.span.end as usize..];
            let end = place.span.end + (rest.len() - rest.trim_start().len()) as u32;
            let place = Location::new(&place.file, Span::new(place.span.start, end));
            Fix::needing_review("Remove `const`", [Edit::replace(place, "")])
        }
    })
}

fn make_mutating(program: &Program, method: DeclRef) -> Option<Fix> {
    let start = character(program, method.item, program.decl(method).span.start)?;
    let start = Location::new(&start.file, Span::empty_at(start.span.start));
    Some(Fix::needing_review("Add `[mutating]`", [Edit::replace(start, "[mutating] ")]))
}

fn check_variables(context: &mut Context, body: &Body) {
    let program = context.program;
    for write in &body.writes {
        let reason = match stages::why_read_only(program, write.variable) {
            Some(ReadOnly::Input) => "an input",
            Some(ReadOnly::Uniform) => "a uniform",
            Some(ReadOnly::ShaderRecord) => "in a shader record",
            Some(ReadOnly::Qualified) => "`readonly`",
            _ => continue,
        };
        let message =
            format!("`{}` cannot be written; it is {reason}", program.name(write.variable));
        let details = context
            .report(site_of(program, body, write.expr), message)
            .related(write.variable, "declared here");
        // glslang does not check a write through a reference, though the driver is told that there
        // is none.
        if program.ancestors(write.variable).any(|it| stages::is_reference(program.decl(it))) {
            details.severity(Severity::Warning);
        }
    }
}

fn check_processor(context: &mut Context, body: &Body) {
    let program = context.program;
    for (used, misuse) in shader_types::misuses(program, body) {
        let Misuse::Write(legal) = misuse else { continue };
        let (name, own) = (used.row.path, program.name(body.owner.decl));
        let message = match &legal[..] {
            [] => format!("`{name}` cannot be written; it is an input"),
            _ => {
                let legal = shader_types::functions(&legal);
                format!("`{name}` cannot be written in `{own}()`, only in {legal}")
            }
        };
        context.report(body.site(used.span), message);
    }
}

fn check_varyings(context: &mut Context, body: &Body) {
    let (program, owner) = (context.program, body.owner.decl);
    // Early releases of Godot 3 had other rules.
    if program.dialect().modules.shader_types != Some(Generation::Current) {
        return;
    }
    for write in body.writes.iter().filter(|it| program.decl(it.variable).has_modifier("varying")) {
        let reason = match writer_of_varying(program, write.variable) {
            _ if !may_write_varyings(program, owner) => {
                "only `vertex()` and `fragment()` set varyings".to_owned()
            }
            Some(writer) if writer != owner => format!("`{}()` sets it", program.name(writer)),
            _ => continue,
        };
        let (name, own) = (program.name(write.variable), program.name(owner));
        let message = format!("`{name}` cannot be written in `{own}()`; {reason}");
        context
            .report(site_of(program, body, write.expr), message)
            .related(write.variable, "declared here");
    }
}

fn check_resources(context: &mut Context, body: &Body) {
    let program = context.program;

    for used in &body.uses {
        if let Some(image) = readonly_image(program, body, used) {
            let message = format!(
                "`{}` cannot write `{}`; it is `readonly`",
                used.row.path,
                program.name(image)
            );
            context.report(body.site(used.span), message).related(image, "declared here");
        } else if let Some(kin) = writable_kin(program, used) {
            let message =
                format!("a `{}` cannot be written; it would have to be an `{kin}`", &kin[2..]);
            let details = context.report(body.site(used.span), message);
            if let Some(resource) = subscripted(program, body, used) {
                details.related(resource, "declared here");
            }
        }
    }
}

fn subscripted(program: &Program, body: &Body, used: &Use) -> Option<DeclRef> {
    match program.item(body.item())[used.expr?].kind {
        ExprKind::Index { base, .. } => body.referent(base),
        _ => None,
    }
}

/// The image that a GLSL function writes, if it is `readonly`.
fn readonly_image(program: &Program, body: &Body, used: &Use) -> Option<DeclRef> {
    let mut image = *used.arguments.first().filter(|_| used.row.has_role(Role::ImageWrite))?;
    while let ExprKind::Index { base, .. } = program.item(body.item())[image].kind {
        image = base;
    }
    let is_checked = program.dialect().front_end.checks_storage_qualifiers;
    body.referent(image).filter(|&image| is_checked && program.decl(image).has_modifier("readonly"))
}

/// For a write through the subscript of a `Texture2D` or its like, the name of the type that allows
/// it.
fn writable_kin(program: &Program, used: &Use) -> Option<&'static str> {
    match used.receiver {
        Type::Builtin(row, _) if used.access != Access::Read && used.row.name() == "operator[]" => {
            Some(program.catalogue.find(RowKind::Type, &format!("RW{}", row.path))?.path)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use stagelight_model::Severity;
    use stagelight_model::fixture::Fixture;

    use crate::testing::{check, check_fixture, fixed_by};

    #[test]
    fn a_write_through_a_readonly_reference_compiles() {
        check(
            "//- a.comp target=vulkan1.3
            #version 460
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Weights { readonly float first; };
            layout(push_constant) uniform Pushed { Weights weights; };
            void main() { weights.first = 1.0; } //~ warning[read-only] `readonly`",
        );
    }

    #[test]
    fn constants_and_values_are_no_places() {
        for (file, vector) in [("a.hlsl", "float3"), ("a.slang", "float3"), ("a.frag", "vec3")] {
            check(&format!(
                "//- {file}
                struct S {{ {vector} v[2]; }};
                float get() {{ return 1.0; }} void set(out float x) {{ x = 1.0; }}
                void f(inout S free, const S fixed, float x) {{
                    free.v[0].yx = fixed.v[1].xx; set(x); x++;
                    fixed.v[0].x = x; //~ error[read-only] it is a constant
                    free.v[0].xx *= x; //~ error[read-only] twice
                    get()++; //~ error[read-only] it is a value
                    float y = x; y + 1.0 = x; //~ error[read-only] it is a value
                }}"
            ));
        }
    }

    #[test]
    fn a_global_that_is_not_static_is_a_uniform() {
        for file in ["a.hlsl target=sm6.0", "a.slang"] {
            check(&format!(
                "//- {file}
                float plain; static float own; groupshared float tile[4]; cbuffer Frame {{ float time; }};
                void f() {{
                    own = 1; tile[0] = 1;
                    plain = 1; //~ error[read-only] it is a uniform
                    time = 1; //~ error[read-only] it is a uniform
                }}"
            ));
        }
    }

    #[test]
    fn a_slang_method_says_that_it_changes_its_value() {
        let shader = "//- a.slang
            struct Sum {
                float total;
                __init() { total = 0; }
                [mutating] void clear() { total = 0; }
                void add(float x) { total += x; } //~ error[read-only] `add` is not `[mutating]`
            }
            class Shared { float total; void add(float x) { total += x; } }
            void f() { let sum = Sum(); sum.clear(); } //~ error[read-only] it is a constant";
        check(shader);
        assert!(
            fixed_by(shader, "[mutating]")
                .contains("[mutating] void add(float x) { total += x; } //")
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
                uv.x = 0.0; //~ error[read-only] it is an input
                twice(zoom, zoom); //~ error[read-only] it is a uniform
                lights.power[0]++; //~ error[read-only] `readonly`
                cell.value = 1.0;
            }",
        );
    }

    #[test]
    fn a_readonly_image_is_read_only_in_every_stage() {
        check(
            "//- a.comp
            #version 460
            layout(binding = 0, r32ui) readonly uniform uimage2D counts[2];
            layout(binding = 1, r32ui) uniform uimage2D sums;
            void main() {
                imageStore(sums, ivec2(0), imageLoad(counts[0], ivec2(0)));
                imageStore(counts[0], ivec2(0), uvec4(0)); //~ error[read-only] `counts`; it is `readonly`
                imageAtomicAdd(counts[1], ivec2(0), 1u); //~ error[read-only]
                gl_WorkGroupID.x = 0u; //~ error[read-only] it is an input
            }",
        );
    }

    #[test]
    fn only_a_writable_resource_takes_a_write() {
        for extension in ["hlsl", "slang"] {
            check(&format!(
                "//- a.{extension}
                struct Held {{ RWTexture2D<float> canvas; float weight; }};
                Texture2D<float> map; StructuredBuffer<Held> held;
                void f(uint2 at) {{
                    held[0].canvas[at] = map[at];
                    map[at] = 1; //~ error[read-only] `RWTexture2D`
                    held[0].weight += 1; //~ error[read-only] `RWStructuredBuffer`
                }}"
            ));
        }
    }

    #[test]
    fn a_shader_record_is_the_applications() {
        check(
            "//- a.rgen
            #version 460
            #extension GL_EXT_ray_tracing : require
            #extension GL_EXT_buffer_reference : require
            layout(buffer_reference) buffer Cell { float value; };
            layout(shaderRecordEXT) buffer Record { float scale; Cell cell; };
            void main() {
                cell.value = scale;
                scale = 1.0; //~ error[read-only] shader record
            }",
        );
    }

    #[test]
    fn what_was_stored_for_the_stage_rule_still_holds() {
        let shader = "//- a.frag\n#version 460\nvoid main() { gl_FragCoord.x = 0.0; }";
        check(&format!("{shader} // stagelight: ignore[unavailable-in-stage]"));
        let mut fixture = Fixture::new(&format!("{shader} //~ info[read-only]"));
        fixture.settings.severities.insert("unavailable-in-stage".into(), Some(Severity::Info));
        check_fixture(&fixture);
        fixture.settings.severities.extend([
            ("unavailable-in-stage".into(), None),
            ("read-only".into(), Some(Severity::Info)),
        ]);
        check_fixture(&fixture);
    }
}
