//! Where a buffer keeps each field, under each set of packing rules.

use std::cell::Cell;
use std::fmt;

use stagelight_platform::Language;
use stagelight_syntax::ast::{AggregateKind, Attribute};

use crate::{DeclRef, Length, Program, Scalar, Type};

/// Structs can nest in themselves, or double at each level.
const DEEPEST_STRUCT: u32 = 32;
const MOST_FIELDS: u32 = 4096;
const REGISTER: u32 = 16;
const ADDRESS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Packing {
    /// Direct3D's constant buffers.
    ConstantBuffer,
    /// Direct3D's structured buffers, which pack as C does.
    Structured,
    Std140,
    Std430,
    /// DXC's default for Vulkan: a vector needs only its scalar's alignment, unless it would cross 16 bytes.
    RelaxedStd140,
    RelaxedStd430,
    Scalar,
}

impl Packing {
    fn aligns_to_registers(self) -> bool {
        matches!(self, Self::ConstantBuffer | Self::Std140 | Self::RelaxedStd140)
    }

    fn widens_vectors(self) -> bool {
        matches!(self, Self::Std140 | Self::Std430 | Self::RelaxedStd140 | Self::RelaxedStd430)
    }

    fn only_avoids_straddling(self) -> bool {
        matches!(self, Self::ConstantBuffer | Self::RelaxedStd140 | Self::RelaxedStd430)
    }

    /// Whether the padding after a struct or array is closed to the next field.
    fn pads_ends(self) -> bool {
        !matches!(self, Self::ConstantBuffer | Self::Scalar)
    }
}

impl fmt::Display for Packing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ConstantBuffer => "cbuffer",
            Self::Structured => "structured buffer",
            Self::Std140 => "std140",
            Self::Std430 => "std430",
            Self::RelaxedStd140 => "relaxed std140",
            Self::RelaxedStd430 => "relaxed std430",
            Self::Scalar => "scalar",
        })
    }
}

/// In bytes. An array with no length has size 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u32,
    pub alignment: u32,
    pub fields: Vec<FieldLayout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldLayout {
    pub decl: DeclRef,
    pub offset: u32,
    pub size: u32,
}

impl Layout {
    fn plain(size: u32, alignment: u32) -> Self {
        Self { size, alignment, fields: Vec::new() }
    }
}

impl Program {
    /// `None` where a part has no known size, as a texture, a bit field or an unbound generic has not.
    pub fn layout(&self, ty: &Type, packing: Packing) -> Option<Layout> {
        let packer = Packer { program: self, packing, depth: 0, fields: &Cell::new(0) };
        match self.aggregate_kind(ty) {
            Some(AggregateKind::Block { .. }) => packer.record(ty, packer.is_row_major(ty.declaration()?, false)),
            _ => packer.value(ty, false),
        }
    }
}

struct Packer<'a> {
    program: &'a Program,
    packing: Packing,
    depth: u32,
    fields: &'a Cell<u32>,
}

impl Packer<'_> {
    fn value(&self, ty: &Type, is_row_major: bool) -> Option<Layout> {
        match *ty {
            Type::Scalar(scalar) => Some(self.vector(scalar, 1)),
            Type::Vector(scalar, count) => Some(self.vector(scalar, count)),
            Type::Matrix(scalar, outer, inner) => {
                // A subscript picks a column in GLSL, and a row elsewhere.
                let is_as_subscripted = is_row_major != (self.program.language == Language::Glsl);
                let (count, length) = if is_as_subscripted { (outer, inner) } else { (inner, outer) };
                self.array(&self.vector(scalar, length), count.into())
            }
            Type::Array(ref element, Length::Known(count)) => self.array(&self.value(element, is_row_major)?, count),
            Type::Array(ref element, Length::Unsized) => self.array(&self.value(element, is_row_major)?, 0),
            Type::Pointer(_) => Some(Layout::plain(ADDRESS, ADDRESS)),
            Type::Declared(ref instance) => match self.program.aggregate_kind(ty)? {
                AggregateKind::Struct if self.depth < DEEPEST_STRUCT => {
                    Packer { depth: self.depth + 1, ..*self }.record(ty, is_row_major)
                }
                // A block is a field's type only as a buffer reference.
                AggregateKind::Block { .. } => Some(Layout::plain(ADDRESS, ADDRESS)),
                AggregateKind::Enum { .. } => {
                    let underlying = self.program.bases(instance).iter().find_map(Type::scalar);
                    Some(self.vector(underlying.unwrap_or(Scalar::I32), 1))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn vector(&self, scalar: Scalar, count: u8) -> Layout {
        let (width, count) = (scalar.bits() / 8, u32::from(count));
        Layout::plain(
            width * count,
            if self.packing.widens_vectors() { width * count.next_power_of_two() } else { width },
        )
    }

    fn array(&self, element: &Layout, count: u32) -> Option<Layout> {
        let alignment = element.alignment.max(self.least_alignment());
        let stride = element.size.checked_next_multiple_of(alignment)?;
        let open_padding = if self.packing.pads_ends() { 0 } else { stride - element.size };
        Some(Layout::plain(stride.checked_mul(count)?.saturating_sub(open_padding), alignment))
    }

    fn record(&self, ty: &Type, is_row_major: bool) -> Option<Layout> {
        let mut record = Layout::plain(0, self.least_alignment());
        for (decl, ty) in self.program.fields(ty) {
            self.fields.set(self.fields.get() + 1);
            if self.fields.get() > MOST_FIELDS || self.program.decl(decl).as_variable()?.bit_width.is_some() {
                return None;
            }
            let field = self.value(&ty, self.is_row_major(decl, is_row_major))?;
            let offset = self.offset(decl, &ty, &field, record.size)?;
            record.size = record.size.max(offset.checked_add(field.size)?);
            record.alignment = record.alignment.max(field.alignment);
            record.fields.push(FieldLayout { decl, offset, size: field.size });
        }
        if self.packing.pads_ends() {
            record.size = record.size.checked_next_multiple_of(record.alignment)?;
        }
        Some(record)
    }

    fn offset(&self, at: DeclRef, ty: &Type, field: &Layout, free: u32) -> Option<u32> {
        let decl = self.program.decl(at);
        if let Some(packed) = decl.as_variable()?.annotations.iter().find(|it| it.name.text == "packoffset") {
            return register_offset(self.program.item(at.item).slice(packed.span));
        }
        let is_direct3d = matches!(self.packing, Packing::ConstantBuffer | Packing::Structured);
        let written = decl.layout_entry("offset").or(decl.attribute("vk::offset").filter(|_| !is_direct3d));
        let free = written.map_or(Some(free), |written| self.number(at, written))?;
        if let Some(align) =
            decl.layout_entry("align").or_else(|| self.program.decl(self.program.parent(at)?).layout_entry("align"))
        {
            return free.checked_next_multiple_of(self.number(at, align)?.max(field.alignment));
        }
        match *ty {
            Type::Vector(scalar, _) if self.packing.only_avoids_straddling() => {
                let offset = free.checked_next_multiple_of(scalar.bits() / 8)?;
                let straddles = offset % REGISTER + field.size > REGISTER;
                if straddles { offset.checked_next_multiple_of(REGISTER) } else { Some(offset) }
            }
            _ => free.checked_next_multiple_of(field.alignment),
        }
    }

    /// The argument of an attribute on `field` or on its block.
    fn number(&self, field: DeclRef, attribute: &Attribute) -> Option<u32> {
        let argument = *attribute.arguments.first()?;
        let value = |owner| self.program.evaluate(self.program.body(owner)?, argument, &[]);
        self.program.ancestors(field).find_map(value)?.as_integer()?.try_into().ok()
    }

    fn is_row_major(&self, at: DeclRef, inherited: bool) -> bool {
        let decl = self.program.decl(at);
        let says = |word| decl.has_modifier(word) || decl.layout_entry(word).is_some();
        says("row_major") || (inherited && !says("column_major"))
    }

    fn least_alignment(&self) -> u32 {
        if self.packing.aligns_to_registers() { REGISTER } else { 1 }
    }
}

/// The bytes that `packoffset(c2.y)` names.
fn register_offset(annotation: &str) -> Option<u32> {
    let place = annotation.split_once('(')?.1.trim_end_matches(')').trim().strip_prefix(['c', 'C'])?;
    let (register, component) = place.split_once('.').unwrap_or((place, "x"));
    let component = "xyzw".find(component).or_else(|| "rgba".find(component))? as u32;
    register.parse::<u32>().ok()?.checked_mul(REGISTER)?.checked_add(4 * component)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    /// The offsets of the fields of `S`, then its size.
    fn places(fixture: &str, packing: Packing) -> Option<Vec<u32>> {
        let analysis = Fixture::new(fixture).analyze();
        let program = analysis.program();
        let layout = program.layout(&program.type_of(&program.globals_named("S").next().unwrap().into()), packing)?;
        Some(layout.fields.iter().map(|field| field.offset).chain([layout.size]).collect())
    }

    #[test]
    fn each_packing_places_vectors_arrays_and_structs() {
        let text = "//- a.hlsl
            struct Inner { float x; };
            struct S { float a; float3 b; float2 c; float d[2]; float e; Inner f; float g; };";
        assert_eq!(places(text, Packing::ConstantBuffer).unwrap(), [0, 4, 16, 32, 52, 64, 68, 72]);
        assert_eq!(places(text, Packing::Std140).unwrap(), [0, 16, 32, 48, 80, 96, 112, 128]);
        assert_eq!(places(text, Packing::Std430).unwrap(), [0, 16, 32, 40, 48, 52, 56, 64]);
        assert_eq!(places(text, Packing::RelaxedStd140).unwrap(), [0, 4, 16, 32, 64, 80, 96, 112]);
        assert_eq!(places(text, Packing::RelaxedStd430).unwrap(), [0, 4, 16, 24, 32, 36, 40, 48]);
        assert_eq!(places(text, Packing::Scalar).unwrap(), [0, 4, 16, 24, 32, 36, 40, 44]);
    }

    #[test]
    fn a_structured_buffer_pads_its_ends_and_the_scalar_layout_does_not() {
        let text = "//- a.slang\nstruct Inner { double x; float y; } struct S { Inner a; float b; }";
        assert_eq!(places(text, Packing::Structured).unwrap(), [0, 16, 24]);
        assert_eq!(places(text, Packing::Scalar).unwrap(), [0, 12, 16]);
    }

    #[test]
    fn matrices_follow_their_order() {
        let hlsl = "//- a.hlsl\ncbuffer S { float2x3 a; row_major float2x3 b; float c; };";
        assert_eq!(places(hlsl, Packing::ConstantBuffer).unwrap(), [0, 48, 76, 80]);
        let glsl = "//- a.frag\nlayout(row_major) uniform S { mat2x3 a; layout(column_major) mat2x3 b; float c; };";
        assert_eq!(places(glsl, Packing::Std140).unwrap(), [0, 48, 80, 96]);
    }

    #[test]
    fn written_offsets_hold() {
        let hlsl = "//- a.hlsl\ncbuffer S { float a : packoffset(c2.y); float b : packoffset(c0); };";
        assert_eq!(places(hlsl, Packing::ConstantBuffer).unwrap(), [36, 0, 40]);
        let glsl = "//- a.frag\nbuffer S { layout(offset = 8) float a; layout(align = 32) float b; float c[]; };";
        assert_eq!(places(glsl, Packing::Std430).unwrap(), [8, 32, 36, 36]);
    }

    #[test]
    fn what_has_no_size_has_no_layout() {
        for fields in ["Texture2D a;", "S a; S b;", "uint a : 3;", "float4 a[2000000000];"] {
            assert_eq!(places(&format!("//- a.slang\nstruct S {{ {fields} }}"), Packing::Scalar), None, "{fields}");
        }
    }
}
