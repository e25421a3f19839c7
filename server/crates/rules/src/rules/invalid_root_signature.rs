use stagelight_analysis::bindings::{Binding, Kind, used_and_written};
use stagelight_analysis::names::closest;
use stagelight_syntax::root_signature::{self, Fault, Range};

use crate::prelude::*;
use crate::wording::did_you_mean;

pub static RULE: Rule = Rule {
    code: "invalid-root-signature",
    severity: Severity::Error,
    summary: "A root signature does not parse, binds a register twice, or leaves out a resource that its shader uses.",
    page: "\
It is read from `[RootSignature(…)]` and from a subobject, for Direct3D. A resource counts if it has a `register` and the entry point reaches
it. One that is left out is a warning, since the optimiser may drop its use.

```hlsl
Texture2D albedo : register(t1);
[RootSignature(\"DescriptorTable(SRV(t0))\")]   // does not bind t1
float4 main() : SV_Target { return albedo.Load(0); }
```",
    checks: &[Check::Entry(check_entry), Check::Decl(check_subobject)],
};

/// More are not compared; a signature has room for 64 parameters.
const MOST_RANGES: usize = 1_024;

fn check_entry(context: &mut Context, entry: &EntryPoint) {
    let (program, function) = (context.program, entry.function);
    let Some(attribute) = program.decl(function).attribute("RootSignature") else { return };
    let site = function.site(attribute.span);
    let text = program.attribute_text(function, attribute);
    let Some(ranges) = text.and_then(|text| read(context, text, site)) else { return };
    for binding in used_and_written(program, entry, Api::Direct3D) {
        if let Some(predicate) = of_binding(&binding, &ranges, entry.stage) {
            let details = context.report(binding.decl, format!("`{}` {predicate}", binding.name));
            let details = details.in_entry(entry).on(targets(program)).severity(Severity::Warning);
            details.related(site, "the root signature is here");
        }
    }
}

fn check_subobject(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let Some(value) = program.decl(at).as_variable().and_then(|it| it.initializer) else { return };
    let item = program.item(at.item);
    if let ExprKind::List(values) = &item[value].kind
        && let &[only] = &values[..]
        && let ExprKind::String(text) = &item[only].kind
        && let Type::Builtin(row, _) = program.type_of(&at.into())
        && row.conditions.fact("takes") == Some("signature")
    {
        read(context, text, at.site(item[only].span));
    }
}

/// Reports what is wrong with the signature by itself.
fn read(context: &mut Context, text: &str, site: Site) -> Option<Vec<Range>> {
    let program = context.program;
    // Slang passes the text on.
    if program.restrictions() == Restrictions::Slangc {
        return None;
    }
    let message = match root_signature::parse(text) {
        Ok(ranges) => match overlap(&ranges) {
            Some(register) => format!("{register} is bound twice"),
            None => return Some(ranges),
        },
        Err(fault) => describe(&fault)?,
    };
    context.report(site, format!("in this root signature, {message}")).on(targets(program));
    None
}

/// With none named, a root signature shows that the shader is for Direct3D.
fn targets(program: &Program) -> EnumSet<Target> {
    if program.chosen_targets().is_empty() { EnumSet::all() } else { Api::Direct3D.targets() }
}

/// `None` for what may be the build's macro, which `#` has turned into text.
fn describe(Fault { message, word, known }: &Fault) -> Option<String> {
    let meant = closest(word, known.iter().map(String::as_str));
    let may_be_macro = word.as_bytes().windows(2).any(|it| it.iter().all(u8::is_ascii_uppercase));
    let is_clause = ["CBV", "SRV", "UAV"].contains(&word.as_str());
    (meant.is_some() || is_clause || !may_be_macro)
        .then(|| format!("{message}{}", did_you_mean(meant)))
}

fn overlap(ranges: &[Range]) -> Option<String> {
    ranges.iter().take(MOST_RANGES).enumerate().find_map(|(index, own)| {
        let other = ranges[..index].iter().find(|it| {
            (it.class, it.space) == (own.class, own.space)
                && it.first <= own.last
                && own.first <= it.last
                && (it.visibility.is_none()
                    || own.visibility.is_none()
                    || it.visibility == own.visibility)
        })?;
        Some(format!("`{}{}` of space {}", own.class, own.first.max(other.first), own.space))
    })
}

fn of_binding(binding: &Binding, ranges: &[Range], stage: Stage) -> Option<String> {
    let slot = binding.slot?;
    let range = ranges.iter().find(|it| {
        (Some(it.class), it.space) == (slot.class, slot.space)
            && (it.first..=it.last).contains(&slot.index)
            && it.visibility.as_ref().is_none_or(|it| Some(it.as_str()) == visibility_of(stage))
    });
    let is_buffer = matches!(
        binding.kind,
        Kind::UniformBuffer | Kind::StorageBuffer | Kind::AccelerationStructure
    );
    Some(match range {
        None => format!(
            "has {}, which the root signature does not bind for this stage",
            slot.on(Api::Direct3D)
        ),
        Some(it)
            if binding.count.is_some_and(|count| count > 0 && it.last - slot.index < count - 1) =>
        {
            "is longer than its range in the root signature".into()
        }
        Some(it) if it.is_address && !is_buffer => {
            "needs a `DescriptorTable`; a root descriptor is only a raw or structured buffer".into()
        }
        Some(_) => return None,
    })
}

fn visibility_of(stage: Stage) -> Option<&'static str> {
    Some(match stage {
        Stage::Vertex => "VERTEX",
        Stage::Hull => "HULL",
        Stage::Domain => "DOMAIN",
        Stage::Geometry => "GEOMETRY",
        Stage::Fragment => "PIXEL",
        Stage::Amplification => "AMPLIFICATION",
        Stage::Mesh => "MESH",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_word_is_a_typo_or_the_builds_macro() {
        check(
            r#"//- a.hlsl
            #define TEXT(x) #x
            [RootSignature("DescriptorTable(SRV(t0, numDescriptors = " TEXT(MAP_COUNT) "))")]
            [numthreads(1, 1, 1)] void open() {}
            [RootSignature("CBV(b0, visibility = SHADER_VISIBILTY_ALL)")] //~ error[invalid-root-signature] did you mean `SHADER_VISIBILITY_ALL`?
            [numthreads(1, 1, 1)] void wrong() {}"#,
        );
    }

    #[test]
    fn each_resource_in_use_is_bound_whole_and_for_its_stage() {
        check(
            r#"//- a.hlsl target=sm6.6 stage=fragment
            Texture2D bound : register(t0), unused : register(t9);
            Texture2D absent : register(t1); //~ warning[invalid-root-signature] does not bind
            Texture2D hidden : register(t2); //~ warning[invalid-root-signature] for this stage
            Texture2D address : register(t3); //~ warning[invalid-root-signature] `DescriptorTable`
            Texture2D many[3] : register(t4); //~ warning[invalid-root-signature] longer
            [RootSignature("DescriptorTable(SRV(t0), SRV(t4, numDescriptors = 2)), SRV(t3), "
                "DescriptorTable(SRV(t2), visibility = SHADER_VISIBILITY_VERTEX)")]
            float4 main() : SV_Target {
                return bound.Load(0) + absent.Load(0) + hidden.Load(0) + address.Load(0) + many[0].Load(0);
            }"#,
        );
    }
}
