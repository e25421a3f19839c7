#include "common.hlsli"

cbuffer Camera : register(b0, space1)
{
    row_major float4x4 view : packoffset(c0);
};

RWTexture2D<unorm float4> target : register(u0);
static const float weights[] = {
    0.25, 0.5,
    0.25,
};

uniform float Strength <
    ui_type = "slider";
    ui_max = 1.0;
> = 0.5;

template<typename T>
T twice(T x)
{
    return x + x;
}

struct Sum
{
    float value;
    Sum operator+(Sum other) { return other; }
};

[numthreads(8, 8, 1)]
void main(
    uint3 id : SV_DispatchThreadID,
#if GROUPED
    uint index : SV_GroupIndex,
#endif
    uint3 group : SV_GroupID
)
{
    float level = (float)-id.x * 1e-3 + 1.#INF;
    level = level > 1
        ? level - 1
        : -level;
    [unroll]
    for (int i = 0; i < 4 && i > -1; ++i)
        [branch]
        if (i & 1)
            level += weights[i] *
                2;
        else if (i == 2)
            level--;
        else
            continue;

    switch (id.y)
    {
    case 0:
    case Kind::Thin:
        level = 0;
        break;
    // The rest.
    default:
    {
        level = ~id.z >> 2;
        // Nothing more.
    }
    }

    do
        level /= 2;
    while (level > 1);
#ifdef SOFT
    if (level > 0.5) {
#else
    if (level > 0) {
#endif
        UNROLL
        while (!done(level))
            ;
    }
#if 0
    if (never) {
#endif
    target[id.xy] = level;
}
