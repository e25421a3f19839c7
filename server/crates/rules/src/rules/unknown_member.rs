use stagelight_model::Severity;

use crate::Rule;

pub(crate) static RULE: Rule = Rule {
    code: "unknown-member",
    severity: Severity::Error,
    summary: "A field or method that its type does not have.",
    page: "\
Reported only where the type and all of its bases and extensions are known.

```hlsl
struct Light { float3 color; };
float3 shade(Light light) { return light.colour; }   // did you mean `color`?
```",
    checks: &[],
};

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn looks_through_buffers_and_bases() {
        check(
            "//- a.hlsl
            struct Base { float range; }; struct Light : Base { float3 color; };
            ConstantBuffer<Light> light; Texture2D image;
            float3 f() { return light.range * light.colour; } //~ error[unknown-member] did you mean `color`?
            float4 g() { return image.Lod(0); } //~ error[unknown-member] did you mean `Load`?",
        );
    }

    #[test]
    fn a_template_parameter_may_have_any_member() {
        check("//- a.hlsl\ntemplate <typename T> float f(T x) { return x.anything; }");
    }
}
