use std::sync::LazyLock;

use enumset::{EnumSet, EnumSetType};
use rustc_hash::FxHashMap;

/// What a built-in does, whatever its language calls it. A row writes `CallShader` as
/// `role call-shader`. Keep the variants in alphabetical order.
#[derive(Debug, EnumSetType, Hash)]
pub enum Role {
    AccelerationStructure,
    /// Of an atomic value, as is `MinMax`.
    Add,
    /// It follows the `:` of a global, as `register` does.
    Annotation,
    /// FXC takes each such type for any other.
    AnySampler,
    /// A field that names a type, as `Texture2D.Handle` does.
    AssociatedType,
    Atomic,
    /// A type that wraps a value for atomic access.
    AtomicValue,
    Barrier,
    /// Its arguments are sets of flags.
    BarrierFlags,
    BufferPointer,
    ByteAddressBuffer,
    CallShader,
    CapsWhereCalled,
    CapsWhereConstructed,
    /// The compiler refuses a location that no variable has.
    ChecksLocation,
    CLayout,
    /// It discards where its argument is negative.
    Clips,
    /// A texture with its sampler.
    CombinedSampler,
    /// A variable that counts as a constant expression.
    Constant,
    ConstantBuffer,
    /// Before SPIR-V 1.5, its `id` must be a constant.
    ConstantLane,
    /// A type whose methods give values, and no places.
    ConstantResult,
    /// A matrix, vector or tensor whose first generic argument asks for capabilities.
    Cooperative,
    /// An atomic counter.
    Counter,
    CustomIndex,
    Depth,
    /// It compares the threads of a quad, as a sample with an implicit level does too.
    Derivative,
    DescriptorHandle,
    DescriptorHeap,
    DeviceScope,
    Differentiable,
    DifferentialPair,
    DispatchMesh,
    /// A type that converts to and from others only by a cast.
    Distinct,
    /// An extension that only OpenGL drivers know.
    DriverOnly,
    /// A texture lookup whose `offset` need not be constant.
    DynamicOffset,
    EarlyTests,
    EndsShader,
    Enum,
    /// It reads its first argument, an input, at another place of the pixel.
    Evaluates,
    /// A GLSL number that the model has no form for. Only what is put into one is judged.
    ExtensionNumber,
    /// A texture that records what is sampled, and so has a `u` register.
    Feedback,
    FirstSample,
    /// Its first generic argument is the width of its floats.
    FloatMatrix,
    /// An image's format.
    Format,
    GeometryIndex,
    GroupSize,
    /// It waits for all threads of the group.
    GroupSync,
    /// A buffer whose counter has a binding of its own on Vulkan.
    HasCounter,
    HitKind,
    ImageRead,
    ImageWrite,
    /// It samples at a level of detail that it takes from derivatives.
    ImplicitLevel,
    /// An interface that a type may have without saying so.
    Implied,
    /// An extension under which a stage need not declare its primitives.
    ImpliesPrimitives,
    /// What stands `instead` of it means something else.
    InexactInstead,
    InlineSpirv,
    InputAttachment,
    InputPatch,
    Interface,
    Interlock,
    InterlockOrder,
    /// Its first argument is an input, to be interpolated somewhere else.
    Interpolant,
    /// It runs a hit object's shader.
    Invoke,
    /// A type that only locals and parameters may have.
    Local,
    MeshIndices,
    MeshPrimitives,
    MeshVertices,
    /// A scalar that is stored in 32 bits unless 16-bit types are on.
    MinimumPrecision,
    MinMax,
    /// An attribute whose argument is a function.
    NamesFunction,
    /// One whose argument is a field.
    NamesMember,
    /// An effect's state whose value is a shader or a state object, which must be declared.
    NamesObject,
    /// One whose value is a texture. MonoGame declares that for whoever has not.
    NamesTexture,
    NeedsLayout,
    /// It needs shader model 6.10, which is no target yet.
    NextShaderModel,
    /// No derivative passes through it.
    NoDerivative,
    /// Its row says `in` which launch it can be taken.
    NodeInput,
    NodeOutput,
    NodeOutputArray,
    /// Its bare generic parameters take only scalars and vectors.
    NoMatrices,
    NonUniform,
    /// A type that no stage takes or gives.
    NotVarying,
    /// A type that is no resource, and still no data.
    Object,
    /// A method that its type has only where that holds integers.
    OnIntegers,
    Optional,
    OutputPatch,
    PackedBytes,
    ParameterBlock,
    /// It reads its first argument, an input, at one vertex.
    PerVertex,
    PipelineConfig,
    /// An extension that has other means than `location` and `binding`.
    PlacesVariables,
    PushConstant,
    /// It starts a ray query.
    Query,
    Ray,
    RayFlags,
    /// What a shader can ask of the current ray or hit.
    RayState,
    /// A resource whose elements and fields cannot be written.
    ReadOnly,
    /// It makes a hit object without tracing.
    Record,
    /// Its generic argument is a work graph's record.
    Records,
    /// A variable that a shader may declare again.
    Redeclarable,
    /// A type that only parameters and results may have.
    Reference,
    /// Constructing it replicates a scalar.
    Replicated,
    ReportHit,
    Sample,
    SampleCompare,
    /// A sampler too.
    SampledImage,
    /// One with no texture.
    Sampler,
    SampleTexel,
    ScalarLayout,
    /// What it points to has the scalar layout.
    ScalarPointee,
    /// A barrier whose first argument says who waits.
    ScopedSync,
    /// No type may name it as a base.
    Sealed,

    /// It says how many vertices and primitives a mesh shader writes.
    SetsCounts,
    ShaderRecord,
    ShaderConfig,
    /// Its first argument must lie in memory that threads share.
    SharedTarget,
    SizeOf,
    SpecializationConstant,
    Std140Layout,
    Std430Layout,
    /// It moves a buffer's hidden counter.
    StepsCounter,
    StorageBuffer,
    StorageImage,
    StorageTexelBuffer,
    /// A method that writes to its resource.
    Store,
    Stream,
    StreamIndex,
    /// An extension whose `#extension` line is refused where its `needs` do not hold.
    Strict,
    /// Its last argument must be a struct.
    StructArgument,
    StructuredBuffer,
    /// A number of less than a byte, which no block can hold.
    SubByte,
    /// Part of a ray tracing pipeline. Its row `takes` a word for each value of its list.
    Subobject,
    TextureBuffer,
    ThisType,
    Trace,
    /// It needs its record to be marked `[NodeTrackRWInputSharing]`.
    TracksSharing,
    TriangleAttributes,
    /// Its elements are known, but not what it converts to.
    Tuple,
    /// A type whose values cannot be copied.
    Unassignable,
    UniformTexelBuffer,
    /// It takes no signed integers.
    Unsigned,
    /// It waits for those of the wave.
    WaveSync,
    WriteOnly,
}

impl Role {
    pub(super) fn parse(word: &str) -> Result<Self, String> {
        static BY_NAME: LazyLock<FxHashMap<String, Role>> = LazyLock::new(|| {
            EnumSet::all().iter().map(|role| (format!("{role:?}").to_lowercase(), role)).collect()
        });
        BY_NAME.get(&word.replace('-', "")).copied().ok_or_else(|| format!("unknown role `{word}`"))
    }
}
