use stagelight_analysis::rays::flow::{self, PayloadFault, PayloadFaultKind};
use stagelight_analysis::rays::qualifiers::{CALLER, is_qualified, stages};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "payload-access",
    severity: Severity::Warning,
    summary: "A payload field is used against its access qualifiers.",
    page: "\
On Direct3D, a `[raypayload]` field reaches only the stages in its `read(…)`, and leaves only those in its `write(…)`.
The rule reports:

- a read of a field that did not reach this stage, or the caller after its trace;
- a write that does not leave this stage, and that the shader does not read back;
- a field that a stage writes but does not read, and that its shader never assigns: it becomes undefined;
- qualifiers that name no stage, a reader with no writer before it, or a writer with no reader after it.

```hlsl
struct [raypayload] Payload { float3 color : read(caller) : write(closesthit); };

[shader(\"miss\")]
void sky(inout Payload payload) { payload.color = 1; }   // lost: add miss to write(…)
```",
    checks: &[Check::Decl(check_qualifiers), Check::Entry(check_accesses)],
};

fn check_qualifiers(context: &mut Context, field: DeclRef) {
    let program = context.program;
    if !is_payload_field(program, field) {
        return;
    }
    let Some((stage, fault)) = declaration_fault(program, field) else { return };
    // For the caller and any-hit shaders, DXC is content with an empty list.
    let has_empty_list = || {
        program
            .decl(field)
            .as_variable()
            .is_some_and(|it| it.annotations.iter().any(|it| it.arguments.is_empty()))
    };
    let is_rejected = match program.dialect().front_end.checks_payload_qualifiers {
        true => !matches!(stage, CALLER | "anyhit") || !has_empty_list(),
        false => !is_stage(stage),
    };
    let severity = if is_rejected { Severity::Error } else { Severity::Warning };
    context.report(field, fault).severity(severity).on(Target::Sm66.and_later());
}

fn check_accesses(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let targets =
        if program.chosen_targets().is_empty() { EnumSet::all() } else { Target::Sm66.and_later() };
    if !Stage::RAY_TRACING.contains(entry.stage)
        || !program.has_target_in(targets)
        || program.decls_where(is_payload_field).next().is_none()
    {
        return;
    }
    let Some(flow) = flow::of_entry(program, entry) else { return };
    for fault in flow.payload_faults {
        let details = context.report(fault.site, describe(program, fault)).on(targets);
        details.related(fault.field, "its qualifiers are here");
    }
}

fn is_stage(name: &str) -> bool {
    matches!(name, CALLER | "anyhit" | "closesthit" | "miss")
}

fn is_payload_field(program: &Program, at: DeclRef) -> bool {
    let is_payload = |owner| program.decl(owner).attribute("raypayload").is_some();
    is_qualified(program, at)
        && !program.decl(at).is_local
        && program.parent(at).is_some_and(is_payload)
}

fn describe(program: &Program, PayloadFault { kind, field, stage, .. }: PayloadFault) -> String {
    let name = program.name(field);
    match kind {
        PayloadFaultKind::UndefinedRead => {
            format!("`{name}` is undefined here: its `read(…)` lacks `{stage}`")
        }
        PayloadFaultKind::LostWrite => {
            format!("this write to `{name}` is lost: its `write(…)` lacks `{stage}`")
        }
        PayloadFaultKind::Unwritten => format!(
            "this shader can end without assigning `{name}`, which then becomes undefined: \
             `{stage}` is in its `write(…)` but not its `read(…)`"
        ),
    }
}

/// The stage at fault, and a message.
fn declaration_fault(program: &Program, field: DeclRef) -> Option<(&str, String)> {
    let (name, listed) = (program.name(field), |access| stages(program, field, access));
    if let Some(unknown) = listed("read").chain(listed("write")).find(|stage| !is_stage(stage)) {
        return Some((
            unknown,
            format!(
                "`{unknown}` has no access to payloads; expected caller, anyhit, closesthit or miss"
            ),
        ));
    }
    // The caller comes first and last, and any-hit shaders come before the other two and each
    // other.
    let precedes = |writer, reader| matches!(writer, CALLER | "anyhit") || reader == CALLER;
    if let Some(reader) =
        listed("read").find(|&reader| !listed("write").any(|writer| precedes(writer, reader)))
    {
        return Some((
            reader,
            format!("`{reader}` reads `{name}`, but no stage before it writes it"),
        ));
    }
    let writer =
        listed("write").find(|&writer| !listed("read").any(|reader| precedes(writer, reader)))?;
    Some((writer, format!("`{writer}` writes `{name}`, but no stage after it reads it")))
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    const PAYLOAD: &str = "//- a.hlsl target=sm6.7
        RaytracingAccelerationStructure scene; RWBuffer<float> image;
        struct [raypayload] P {
            float seed : read(closesthit) : write(caller);
            float color : read(caller) : write(closesthit, miss);
        };
    ";

    #[test]
    fn the_caller_sends_and_receives_only_its_own_fields() {
        check(&format!(
            "{PAYLOAD} [shader(\"raygeneration\")] void main() {{
                RayDesc ray; P p = (P)0;
                p.seed = 1;
                p.color = p.seed; //~ warning[payload-access] write to `color` is lost: its `write(…)` lacks `caller`
                TraceRay(scene, 0, 0xff, 0, 1, 0, ray, p);
                image[0] = p.color;
                image[1] = p.seed; //~ warning[payload-access] `seed` is undefined here: its `read(…)` lacks `caller`
            }}"
        ));
    }

    #[test]
    fn a_stage_is_followed_into_its_helpers() {
        check(&format!(
            "{PAYLOAD} void shade(inout P p) {{ p.color = p.seed; }} //~ warning[payload-access] lacks `miss`
            [shader(\"closesthit\")] void hit(inout P p, BuiltInTriangleIntersectionAttributes a) {{
                p.seed *= 2;
                shade(p);
                p.seed = 0; //~ warning[payload-access] is lost
            }}
            [shader(\"miss\")] void sky(inout P p) {{ shade(p); }}
            [shader(\"miss\")] void empty(inout P p) {{}} //~ warning[payload-access] without assigning `color`"
        ));
    }

    #[test]
    fn the_lost_write_of_each_branch_is_found() {
        check(&format!(
            "{PAYLOAD} [shader(\"miss\")] void sky(inout P p) {{
                p.color = 0;
                if (image[0] > 0) p.seed = 1; //~ warning[payload-access] is lost
                else p.seed = 2; //~ warning[payload-access] is lost
            }}"
        ));
    }

    #[test]
    fn every_reader_needs_a_writer_before_it() {
        check(
            "//- a.hlsl target=sm6.7
            struct [raypayload] P {
                float a : read(miss) : write(closesthit); //~ error[payload-access] `miss` reads `a`
                float b : read(anyhit) : write(anyhit, miss); //~ error[payload-access] `miss` writes `b`
                float c : read() : write();
            };",
        );
    }
}
