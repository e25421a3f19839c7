struct Vertex
{
    float3   position : POSITION;   // In world space,
                                    // in metres.
    float2   uv       : TEXCOORD0;  // From the top left.

    // After a blank line.
    float4x4 skin     : SKIN;
};

static const float2 corners[4] =
{
    float2(-1,-1), float2( 1,-1),
    float2(-1, 1), float2( 1, 1),
};

static const int order[] = {
     0,  8,  2,
    12,  4, 14,
};

void fill()
{
    a[ 9] = float2( x,-y);
    a[10] = float2(-x, y);

    level  = 1;
    total += level;
    if (near)       fade = 0;
    else if (far)   fade = 1;
}
