"""Shaders of any size, for the benchmarks."""

LINES_PER_FUNCTION = 10
HEADER = """\
struct Light { float3 direction; float3 color; };
StructuredBuffer<Light> lights;
Texture2D<float4> albedo;
SamplerState wrap;
"""
ENTRY = """\
[shader("fragment")]
float4 main(float2 uv : TEXCOORD0) : SV_Target
{
    return float4(shade0(uv, float3(0, 1, 0)), 1);
}
"""
RAY_ENTRY = """\
RaytracingAccelerationStructure scene;
struct Payload { float3 color; };
[shader("closesthit")]
void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
{
    RayDesc ray = { WorldRayOrigin(), 0.01, shade0(hit.barycentrics, WorldRayDirection()), 100 };
    TraceRay(scene, RAY_FLAG_NONE, 0xff, 0, 0, 0, ray, payload);
}
"""
GLSL_PRELUDE = """\
#version 450
struct Light { vec3 direction; vec3 color; };
layout(binding = 0) buffer Lights { Light lights[]; };
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;
"""
GLSL_ENTRY = """\
void main()
{
    result = vec4(shade0(place, vec3(0, 1, 0)), 1);
}
"""
GLSL_SPELLINGS = {"float2": "vec2", "float3": "vec3", "lerp": "mix", "saturate": "abs", "albedo.Sample(wrap,": "texture(albedo,"}


def shader(functions: int, header: str = HEADER, entry: str = ENTRY) -> str:
    """Functions that call each other as a tree, so that the entry point reaches them all."""
    def function(index: int) -> str:
        children = [f"shade{child}(uv * 2, normal)" for child in (2 * index + 1, 2 * index + 2) if child < functions]
        return f"""\
float3 shade{index}(float2 uv, float3 normal)
{{
    Light light = lights[{index}];
    float facing = saturate(dot(normal, light.direction));
    float3 color = albedo.Sample(wrap, uv).rgb * light.color;
    for (int bounce = 0; bounce < 2; bounce++)
        color = lerp(color, color * facing, 0.5);
    return {" + ".join(["color", *children])};
}}

"""
    return header + "".join(map(function, reversed(range(functions)))) + entry


def glsl_shader(functions: int) -> str:
    text = shader(functions, GLSL_PRELUDE, GLSL_ENTRY)
    for spelling, in_glsl in GLSL_SPELLINGS.items():
        text = text.replace(spelling, in_glsl)
    return text


def ray_shader(functions: int) -> str:
    return shader(functions, entry=RAY_ENTRY).replace("Sample(wrap, uv)", "SampleLevel(wrap, uv, 0)")


def namespaced_shader(functions: int) -> str:
    return shader(functions, HEADER + "namespace all {\n", "}\nusing namespace all;\n" + ENTRY)


SHADERS = {
    "shader.slang": shader,
    "shader.hlsl": shader,
    "shader.frag": glsl_shader,
    "rays.slang": ray_shader,
    "namespace.slang": namespaced_shader,
}
# Each has a start, a declaration, an end and a use. The second and the last are repeated, with their number for `@`.
SHAPES = {
    "locals": ("", "", "", "float local@ = x;\nx += local@;"),
    "dead branches": ("static const bool never = false;", "", "", "if (never)\nx += @;"),
    "constant buffer": ("cbuffer Constants {", "float field@;", "};", "x += field@;"),
    "methods": ("struct Tools {", "static float method@(float y) { return y; }", "};", "x += Tools::method@(x);"),
    "enum": ("enum class Cases {", "case@,", "};", "x += int(Cases::case@);"),
    "reopened namespace": ("", "namespace tools { float tool@(float y) { return y; } }", "", "x += tools::tool@(x);"),
    "extensions": ("struct Tools {};", "extension Tools { static float method@(float y) { return y; } }", "", "x += Tools::method@(x);"),
    "macros": ("", "#define SCALE_@(y) (y * 2)", "", "x += SCALE_@(x);"),
}


def shaped_shader(shape: str, lines: int) -> str:
    start, declaration, end, use = SHAPES[shape]

    def repeated(text: str) -> list[str]:
        return [text.replace("@", str(index)) for index in range(lines // 2) if text]

    entry = "RWStructuredBuffer<float> values;\n[numthreads(1, 1, 1)] void main() {\nfloat x = values[0];"
    return "\n".join([start, *repeated(declaration), end, entry, *repeated(use), "values[0] = x;\n}\n"])
