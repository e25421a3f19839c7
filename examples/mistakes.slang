// Run: stagelight check examples/mistakes.slang
// The targets come from stagelight.toml, beside this file.

Texture2D<float4> albedo;
SamplerState wrap;
RWStructuredBuffer<float> sums;

struct Radiance
{
    float3 color;
};

float3 surfaceColor(float2 uv)
{
    return albedo.Sample(wrap, uv).rgb;
}

// A closest-hit shader has no derivatives, and Metal has no such stage.
[shader("closesthit")]
void surface(inout Radiance radiance, BuiltInTriangleIntersectionAttributes hit)
{
    radiance.color = surfaceColor(hit.barycentrics);
}

// A fragment shader has no vertex index.
[shader("fragment")]
float4 tint(float2 uv : TEXCOORD0, uint corner : SV_VertexID) : SV_Target
{
    return float4(surfaceColor(uv), corner);
}

// Nothing is wrong here.
[shader("compute")]
[numthreads(64, 1, 1)]
void accumulate(uint index : SV_DispatchThreadID)
{
    sums[index] = WaveActiveSum(sums[index]);
}
