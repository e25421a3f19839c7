module fog;
import lights.point;

namespace Weather
{
public interface IMedium<T> : IDifferentiable
    where T : __BuiltinFloatingPointType
{
    associatedtype Phase : IPhase;
    property density: T { get; set; }
    [mutating] void scatter(inout vector<T, 3> ray);
}
}

public struct Fog<let N : int, T = float> : IMedium<T>
{
    public Array<vector<T, 3>, N> layers;
    uint flags : 3;

    public property float depth
    {
        get { return layers[0].z; }
        [nonmutating]
        set
        {
            store(newValue);
        }
    }

    __init(float* source, Ptr<int> count) { *source = -(*count); }
    __subscript(int index) -> T { get; }
    static func mix(a: T, b: T) -> T { return a > b ? a : b; }
};

enum Kind : uint
{
    Thin = 1 << 0,
    // The usual one.
    Thick = 1 << 1,
}

float lanes(float x)
{
    __target_switch
    {
    case spirv:
        return spirv_asm {
            %half:$$float = OpFMul $x $(0.5);
            result:$$float = OpFNegate %half
        };
    default:
        return -x;
    }
}

[shader("fragment")]
[require(spirv)] [ForceInline]
float4 shade(float2 uv : TEXCOORD0, [[vk::location(1)]] uint id : ID) : SV_Target
{
    let twice = (float y) => y * 2;
    let sum = (float a, float b) =>
    {
        return a + b;
    };
    apply((int i) => {
        total += i;
    });
    Pick<id == 1 && flag> picked = make<N + 1>(uv);
    if (let medium = find(id) as Fog)
        return no_diff medium.tint();
    outer:
    for (;;)
    {
        break outer;
    }
    return twice(uv.x);
}
