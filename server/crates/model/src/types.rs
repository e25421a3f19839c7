use std::sync::Arc;

use stagelight_platform::{Role, Row};

use crate::DeclRef;

/// In the order that arithmetic promotes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// HLSL's `half` and `min16float` are stored as `float` unless 16-bit types are on, which is
    /// the only condition that a `scalar` line may have.
    pub(crate) fn of_row(row: &Row, has_16bit_types: bool) -> Option<Self> {
        let mut facts = row.conditions.facts.iter().filter(|fact| fact.key == "scalar");
        let scalar = facts.find(|fact| fact.condition.is_none() || has_16bit_types)?;
        Some(match scalar.value {
            "bool" => Self::Bool,
            "i8" => Self::I8,
            "u8" => Self::U8,
            "i16" => Self::I16,
            "u16" => Self::U16,
            "i32" => Self::I32,
            "u32" => Self::U32,
            "i64" => Self::I64,
            "u64" => Self::U64,
            "f16" => Self::F16,
            "f32" => Self::F32,
            _ => Self::F64,
        })
    }

    /// A `bool` takes 32 bits wherever it is stored.
    pub fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 | Self::F16 => 16,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    pub fn is_float(self) -> bool {
        self >= Self::F16
    }

    pub fn is_integer(self) -> bool {
        self != Self::Bool && !self.is_float()
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    #[default]
    Unknown,
    Void,
    String,
    Scalar(Scalar),
    Vector(Scalar, u8),
    /// A subscript picks one of the first count of vectors, each of the second count.
    Matrix(Scalar, u8, u8),
    Array(Arc<Type>, Length),
    Pointer(Arc<Type>),
    /// A struct, interface, enum or block.
    Declared(Instance),
    Builtin(&'static Row, Arc<[Type]>),
    /// A generic parameter or associated type that nothing has bound.
    Generic(DeclRef),
    /// An associated type of the type that its bindings give for its interface: `T.Part`.
    Associated(Instance),
    /// A generic argument that is a number.
    Value(i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Known(u32),
    /// Written, but not a constant that can be worked out.
    Unknown,
    /// Written as `[]`.
    Unsized,
}

impl Type {
    pub const BOOL: Self = Self::Scalar(Scalar::Bool);
    pub const INT: Self = Self::Scalar(Scalar::I32);
    pub const UINT: Self = Self::Scalar(Scalar::U32);
    pub const FLOAT: Self = Self::Scalar(Scalar::F32);

    pub fn array(element: Self, length: Length) -> Self {
        Self::Array(Arc::new(element), length)
    }

    /// The scalar of a scalar, vector or matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) | Self::Matrix(scalar, ..) => {
                Some(scalar)
            }
            _ => None,
        }
    }

    /// How many scalars a scalar, vector or matrix holds.
    pub fn components(&self) -> Option<u32> {
        match *self {
            Self::Scalar(_) => Some(1),
            Self::Vector(_, count) => Some(count.into()),
            Self::Matrix(_, outer, inner) => Some(u32::from(outer) * u32::from(inner)),
            _ => None,
        }
    }

    pub fn with_scalar(&self, scalar: Scalar) -> Self {
        match *self {
            Self::Scalar(_) => Self::Scalar(scalar),
            Self::Vector(_, count) => Self::Vector(scalar, count),
            Self::Matrix(_, outer, inner) => Self::Matrix(scalar, outer, inner),
            _ => Self::Unknown,
        }
    }

    /// What a subscript of an array, pointer, vector or matrix gives.
    pub fn element(&self) -> Option<Self> {
        match *self {
            Self::Array(ref element, _) | Self::Pointer(ref element) => Some((**element).clone()),
            Self::Vector(scalar, _) => Some(Self::Scalar(scalar)),
            Self::Matrix(scalar, _, inner) => Some(Self::Vector(scalar, inner)),
            _ => None,
        }
    }

    /// The parts of a `vector<T, 3>`.
    pub(crate) fn generic_vector(&self) -> Option<(&Self, u8)> {
        let Self::Builtin(row, arguments) = self else { return None };
        match (row.path, &arguments[..]) {
            ("vector", [element @ Self::Generic(_), Self::Value(count @ 1..=4)]) => {
                Some((element, *count as u8))
            }
            _ => None,
        }
    }

    /// The type inside any arrays.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// Whether nothing can be said of values of this type.
    pub fn is_open(&self) -> bool {
        match self {
            Self::Unknown | Self::Generic(_) | Self::Associated(_) => true,
            Self::Builtin(row, _) => {
                matches!(row.path, "vector" | "matrix") || row.has_role(Role::Tuple)
            }
            _ => false,
        }
    }

    /// Whether nothing in it, at any depth, is unknown or unbound.
    pub fn is_settled(&self) -> bool {
        match self {
            Self::Array(element, length) => *length != Length::Unknown && element.is_settled(),
            Self::Pointer(target) => target.is_settled(),
            Self::Declared(instance) => instance.bindings.iter().all(|(_, ty)| ty.is_settled()),
            Self::Builtin(_, arguments) => {
                !self.is_open() && arguments.iter().all(Self::is_settled)
            }
            _ => !self.is_open(),
        }
    }

    pub fn has_role(&self, role: Role) -> bool {
        matches!(self, Self::Builtin(row, _) if row.has_role(role))
    }

    /// The first generic argument of a built-in type.
    pub fn held(&self) -> Option<&Self> {
        if let Self::Builtin(_, arguments) = self { arguments.first() } else { None }
    }

    /// A texture, sampler, buffer or their like, or an array of them.
    pub fn is_resource(&self) -> bool {
        use Role::*;
        let roles = SampledImage
            | StorageImage
            | StorageBuffer
            | ConstantBuffer
            | UniformTexelBuffer
            | StorageTexelBuffer
            | InputAttachment
            | AccelerationStructure;
        matches!(self.innermost(), Self::Builtin(row, _) if row.has_any_role(roles))
    }

    /// A resource, or another built-in that is no data, such as a ray query or a stream.
    pub fn is_object(&self) -> bool {
        use Role::*;
        let roles = Object | InputPatch | OutputPatch | Stream | Records | NodeInput | NodeOutput;
        self.is_resource()
            || matches!(self.innermost(), Self::Builtin(row, _) if row.has_any_role(roles))
    }

    /// The element of an array whose length is left to its initializer, and else the type itself.
    pub(crate) fn without_unsized(&self) -> &Self {
        if let Self::Array(element, Length::Unsized) = self { element } else { self }
    }

    pub fn declaration(&self) -> Option<DeclRef> {
        if let Self::Declared(instance) = self { Some(instance.decl) } else { None }
    }

    /// Whether the type nests at most `depth` deep.
    pub(crate) fn is_within(&self, depth: u32) -> bool {
        let inner = |ty: &Self| depth > 0 && ty.is_within(depth - 1);
        match self {
            Self::Array(element, _) | Self::Pointer(element) => inner(element),
            Self::Declared(instance) | Self::Associated(instance) => {
                instance.bindings.iter().all(|(_, ty)| inner(ty))
            }
            Self::Builtin(_, arguments) => arguments.iter().all(inner),
            _ => true,
        }
    }
}

/// What generic parameters stand for. An interface may be a key too, for its `This`, and so may a
/// parameter of an interface type, for the type passed to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bindings(Option<Arc<[(DeclRef, Type)]>>);

impl Bindings {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(DeclRef, Type)> {
        self.0.iter().flat_map(|pairs| pairs.iter())
    }

    pub fn get(&self, key: DeclRef) -> Option<&Type> {
        self.iter().find(|(bound, _)| *bound == key).map(|(_, ty)| ty)
    }

    /// A parameter bound to itself is left out, so that a generic seen from inside equals the bare
    /// generic.
    pub(crate) fn with(&self, key: DeclRef, ty: Type) -> Self {
        let added = (ty != Type::Generic(key)).then_some((key, ty));
        self.iter().filter(|(bound, _)| *bound != key).cloned().chain(added).collect()
    }
}

impl FromIterator<(DeclRef, Type)> for Bindings {
    fn from_iter<I: IntoIterator<Item = (DeclRef, Type)>>(pairs: I) -> Self {
        let mut pairs: Vec<_> = pairs.into_iter().collect();
        pairs.sort_by_key(|(key, _)| *key);
        Self((!pairs.is_empty()).then(|| pairs.into()))
    }
}

/// A declaration, with the generic parameters that it can see bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instance {
    pub decl: DeclRef,
    pub bindings: Bindings,
}

impl Instance {
    /// Another declaration under the same bindings.
    pub fn beside(&self, decl: DeclRef) -> Self {
        Self { decl, bindings: self.bindings.clone() }
    }
}

impl From<DeclRef> for Instance {
    fn from(decl: DeclRef) -> Self {
        Self { decl, bindings: Bindings::default() }
    }
}
