#define BLEND(a,b)   \
        ((a)*0.5 +   \
     (b)*0.5)
#define NAME(x) #x

#ifdef WIDE
    #if LANES > 32
        static const uint lanes = 64;
    #else
        static const uint lanes = 32;
    #endif
    static const bool wide = true;
#endif

CBUFFER_START(Material)
    float4 tint;
    float gloss;
CBUFFER_END

namespace Indented
{
    class Counter
    {
    public:
        int count;
    };
}

/**
 * Aligned under the first argument.
 */
float4 shade(float3 normal,
             float3 light)
    : SV_Target
{
    printf(NAME(a+b/c));
    float level = dot(normal, light) +
                  dot(light, light)
                * 2;
    level = max(
            level, 0);
//    level = old(level);
    #pragma unroll
    for (int y = 0; y < 2; y++)
    for (int x = 0; x < 2; x++)
    {
        switch (x)
        {
            case 0: level = 1;
                    break;
            case 1:
                {
                    level = 2;
                }
                break;
                // Never more than two.
            case 2:
            {
                level = 3;
            }
            break;
        }
    }
#if FAST
    if (level > 1)
        return 1;
    else
#endif
    return level;
}
