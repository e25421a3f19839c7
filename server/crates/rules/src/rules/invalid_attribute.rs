mod declared;
pub mod placement;
mod unrolling;

use stagelight_syntax::ast::Attribute;

use crate::prelude::*;
use crate::wording::quoted;

pub static RULE: Rule = Rule {
    code: "invalid-attribute",
    severity: Severity::Error,
    summary: "An attribute belongs on another declaration or stage, or has a value that it cannot take.",
    page: "\
`domain`, `partitioning` and `outputtopology` each take one of a few words, and `patchconstantfunc` must name a
function. Direct3D limits a compute shader's group to 1,024 threads, at most 64 of them along z, and a mesh or
amplification shader's to 128.

```hlsl
[numthreads(64, 64, 1)]   // 4,096 threads
void main() {}
```",
    checks: &[Check::Entry(unrolling::check), Check::Entry(check), Check::Decl(placement::check_declaration), Check::Body(placement::check_statements)],
};

fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.dialect().back_end.interface_is_global {
        return;
    }
    for attribute in &program.decl(entry.function).attributes {
        let name = attribute.name.text.to_ascii_lowercase();
        check_stage(context, entry, attribute, &name);
        match name.as_str() {
            "numthreads" => check_group_size(context, entry, attribute),
            "patchconstantfunc" => check_patch_constant_function(context, entry, attribute),
            name => check_word(context, entry, attribute, name),
        }
    }
}

/// DXC refuses another stage's attribute when it writes DXIL.
fn check_stage(context: &mut Context, entry: &EntryPoint, attribute: &Attribute, name: &str) {
    let stages: EnumSet<Stage> = match name {
        "numthreads" if Stage::RAY_TRACING.contains(entry.stage) => return,
        "numthreads" => Stage::GROUPED,
        "clipplanes" => Stage::Vertex.into(),
        "nodedispatchgrid"
        | "nodemaxdispatchgrid"
        | "nodemaxrecursiondepth"
        | "nodeisprogramentry"
        | "nodeid" => Stage::Node.into(),
        "wavesize" => Stage::Compute | Stage::Node,
        "rootsignature" => !Stage::RAY_TRACING,
        "maxvertexcount" => Stage::Geometry.into(),
        "patchconstantfunc" | "outputcontrolpoints" | "partitioning" | "maxtessfactor" => {
            Stage::Hull.into()
        }
        "outputtopology" => Stage::Hull | Stage::Mesh,
        "domain" => Stage::Hull | Stage::Domain,
        "earlydepthstencil" => Stage::Fragment.into(),
        _ => return,
    };
    if context.program.dialect().front_end.checks_attributes && !stages.contains(entry.stage) {
        let (shader, legal) = (entry.stage.a_shader(), Stage::describe(stages));
        let message =
            format!("`[{}]` cannot stand on {shader}; it belongs to {legal}", attribute.name.text);
        let targets = if name == "wavesize" { EnumSet::all() } else { Api::Direct3D.targets() };
        context.report(entry.function.site(attribute.span), message).in_entry(entry).on(targets);
    }
}

fn check_word(context: &mut Context, entry: &EntryPoint, attribute: &Attribute, name: &str) {
    let words: &[&str] = match (name, entry.stage) {
        ("domain", Stage::Hull | Stage::Domain) => &["tri", "quad", "isoline"],
        ("partitioning", Stage::Hull) => &["integer", "pow2", "fractional_even", "fractional_odd"],
        ("outputtopology", Stage::Hull) => &["point", "line", "triangle_cw", "triangle_ccw"],
        ("outputtopology", Stage::Mesh) => &["point", "line", "triangle"],
        _ => return,
    };
    let program = context.program;
    let Some(word) = program.attribute_text(entry.function, attribute) else { return };
    let (site, is_strict) =
        (entry.function.site(attribute.span), program.dialect().front_end.checks_attributes);
    if !words.iter().any(|known| known.eq_ignore_ascii_case(word)) {
        let choices = prose::one_of(words.iter().map(quoted));
        let message = format!("in {}, `[{name}]` takes {choices}", entry.stage.a_shader());
        // Slang passes over some words that it does not know.
        let severity = if is_strict { Severity::Error } else { Severity::Warning };
        // For Direct3D, DXC lets a hull shader's words through in a mesh shader, and leaves the
        // topology undefined.
        let is_let_through =
            entry.stage == Stage::Mesh && matches!(word, "triangle_cw" | "triangle_ccw");
        let lenient = if is_let_through { Api::Direct3D.targets() } else { EnumSet::empty() };
        context.report(site, &message).in_entry(entry).severity(severity).on(!lenient);
        context.report(site, message).in_entry(entry).severity(Severity::Warning).on(lenient);
    } else if word == "pow2" && is_strict {
        let message = format!("there is no `pow2` partitioning on {TARGETS}");
        context.report(site, message).in_entry(entry).on(Api::Vulkan.targets());
    }
}

fn check_patch_constant_function(context: &mut Context, entry: &EntryPoint, attribute: &Attribute) {
    let program = context.program;
    let Some(name) = program.attribute_text(entry.function, attribute) else { return };
    if entry.stage == Stage::Hull
        && entry.patch_constant_function.is_none()
        && program.is_sound()
        && !program
            .decls()
            .any(|it| program.name(it) == name && program.decl(it).as_function().is_some())
    {
        let message = format!("no function is named `{name}`");
        context.report(entry.function.site(attribute.span), message).in_entry(entry);
    }
}

fn check_group_size(context: &mut Context, entry: &EntryPoint, attribute: &Attribute) {
    let (most, most_along_z) = match entry.stage {
        Stage::Compute => (1024, 64),
        Stage::Mesh | Stage::Amplification => (128, 128),
        _ => return,
    };
    let Some([x, y, z]) = group_size(context.program, entry, attribute) else { return };
    let threads = x.saturating_mul(y).saturating_mul(z);
    if threads <= most && z <= most_along_z && (threads > 768 || z > 1) {
        let message = format!("a group has at most 768 threads, and one along z, on {TARGETS}");
        let details = context.report(entry.function.site(attribute.span), message);
        details.in_entry(entry).on(Target::Sm40 | Target::Sm41);
    }
    let message = if threads > most {
        let shader = entry.stage.a_shader();
        format!("{shader} has at most {most} threads in a group on {TARGETS}, not {threads}")
    } else if z > most_along_z {
        format!("a group has at most {most_along_z} threads along z on {TARGETS}, not {z}")
    } else {
        return;
    };
    context
        .report(entry.function.site(attribute.span), message)
        .in_entry(entry)
        .on(Api::Direct3D.targets());
}

fn group_size(program: &Program, entry: &EntryPoint, attribute: &Attribute) -> Option<[i64; 3]> {
    let body = program.body(entry.function)?;
    let sizes =
        attribute.arguments.iter().map(|&size| program.evaluate(body, size, &[])?.as_integer());
    sizes.collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn only_direct3d_fixes_the_size_of_a_group() {
        let shader = "static const uint SIDE = 64; [numthreads(SIDE, SIDE, 1)] void main() {}";
        check(&format!("//- a.hlsl target=vulkan1.3\n{shader} //~ warning[device-limit]"));
        check(&format!("//- a.hlsl target=sm6.6\n{shader} //~ error[invalid-attribute] not 4096"));
    }

    #[test]
    fn an_attribute_keeps_to_its_stage() {
        check(
            "//- a.hlsl target=sm6.0 stage=vertex
            [earlydepthstencil] //~ error[invalid-attribute] belongs to fragment shaders
            float4 main() : SV_Position { return 0; }",
        );
    }

    #[test]
    fn a_mesh_shader_with_a_hull_shaders_topology_compiles_for_direct3d() {
        let shader = "[numthreads(1, 1, 1)] [outputtopology(\"triangle_cw\")] void main() {}";
        check(&format!(
            "//- a.hlsl target=sm6.6\n{shader} //~ warning[invalid-attribute] `triangle`"
        ));
        check(&format!("//- a.hlsl\n{shader} //~ warning[invalid-attribute] `triangle`"));
        check(&format!(
            "//- a.hlsl target=vulkan1.3\n{shader} //~ error[invalid-attribute] `triangle`"
        ));
    }

    #[test]
    fn words_and_names_are_looked_up() {
        check(
            "//- a.hlsl target=sm6.0 stage=hull
            [domain(\"triangle\")] //~ error[invalid-attribute] `tri`, `quad` or `isoline`
            [patchconstantfunc(\"factors\")] //~ error[invalid-attribute] `factors`
            [partitioning(\"integer\")] [outputtopology(\"line\")] [outputcontrolpoints(2)]
            float4 main() : SV_Position { return 0; }",
        );
    }
}
