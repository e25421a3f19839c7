//! The clauses of a root signature, and the values that they take.

use Value::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Root,
    Table,
}

pub struct Clause {
    pub name: &'static str,
    pub place: Place,
    /// Of its register. A table has none.
    pub class: Option<char>,
    pub required: Option<&'static str>,
    pub is_address: bool,
    keys: &'static [(&'static str, Value)],
}

impl Clause {
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let space = self.class.map(|_| ("space", Count("")));
        let visibility = (self.place == Place::Root).then_some(("visibility", VISIBILITY));
        self.keys.iter().copied().chain(space).chain(visibility)
    }
}

/// Words have spaces between them.
#[derive(Clone, Copy)]
pub enum Value {
    /// A number, or one of these words.
    Count(&'static str),
    Float,
    /// One of the words, after the prefix.
    Choice(&'static str, &'static str),
    /// Several with `|` between, or 0.
    Flags(&'static str),
    Filter,
}

impl Value {
    pub fn words(self) -> Vec<String> {
        let after = |prefix: &str, words: &str| {
            Vec::from_iter(words.split_whitespace().map(|it| format!("{prefix}{it}")))
        };
        match self {
            Count(words) | Flags(words) => after("", words),
            Float => Vec::new(),
            Choice(prefix, words) => after(prefix, words),
            Filter => ["", "COMPARISON_", "MINIMUM_", "MAXIMUM_"]
                .iter()
                .flat_map(|reduction| after(&format!("FILTER_{reduction}"), FILTERS))
                .collect(),
        }
    }

    pub fn takes_number(self, word: &str) -> bool {
        match self {
            Count(_) => word.parse::<u32>().is_ok(),
            Float => word.trim_end_matches(['f', 'F']).parse::<f64>().is_ok(),
            Flags(_) => word == "0",
            Choice(..) | Filter => false,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Count(_) | Float => "a number",
            Flags(_) => "a flag",
            Choice(..) | Filter => "one of its values",
        }
    }
}

pub fn clause(name: &str, place: Place) -> Option<&'static Clause> {
    CLAUSES.iter().find(|it| it.place == place && it.name.eq_ignore_ascii_case(name))
}

const fn at_root(name: &'static str, class: char, keys: &'static [(&str, Value)]) -> Clause {
    Clause { name, place: Place::Root, class: Some(class), required: None, is_address: false, keys }
}

const fn address(name: &'static str, class: char) -> Clause {
    const FLAGS: Value = Flags("DATA_VOLATILE DATA_STATIC DATA_STATIC_WHILE_SET_AT_EXECUTE");
    Clause { is_address: true, ..at_root(name, class, &[("flags", FLAGS)]) }
}

const fn range(name: &'static str, class: char) -> Clause {
    Clause { place: Place::Table, ..at_root(name, class, RANGE) }
}

pub const CLAUSES: [Clause; 10] = [
    Clause {
        required: Some("num32BitConstants"),
        ..at_root("RootConstants", 'b', &[("num32BitConstants", Count(""))])
    },
    Clause { class: None, ..at_root("DescriptorTable", ' ', &[]) },
    at_root("StaticSampler", 's', SAMPLER),
    address("CBV", 'b'),
    address("SRV", 't'),
    address("UAV", 'u'),
    range("CBV", 'b'),
    range("SRV", 't'),
    range("UAV", 'u'),
    range("Sampler", 's'),
];

pub const ROOT_FLAGS: &str = "ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT ALLOW_STREAM_OUTPUT \
    DENY_VERTEX_SHADER_ROOT_ACCESS DENY_HULL_SHADER_ROOT_ACCESS DENY_DOMAIN_SHADER_ROOT_ACCESS \
    DENY_GEOMETRY_SHADER_ROOT_ACCESS DENY_PIXEL_SHADER_ROOT_ACCESS DENY_MESH_SHADER_ROOT_ACCESS \
    DENY_AMPLIFICATION_SHADER_ROOT_ACCESS LOCAL_ROOT_SIGNATURE CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED \
    SAMPLER_HEAP_DIRECTLY_INDEXED";

const VISIBILITY: Value =
    Choice("SHADER_VISIBILITY_", "ALL VERTEX HULL DOMAIN GEOMETRY PIXEL AMPLIFICATION MESH");

const RANGE: &[(&str, Value)] = &[
    ("numDescriptors", Count("unbounded")),
    ("offset", Count("DESCRIPTOR_RANGE_OFFSET_APPEND")),
    (
        "flags",
        Flags(
            "DATA_VOLATILE DATA_STATIC DATA_STATIC_WHILE_SET_AT_EXECUTE DESCRIPTORS_VOLATILE \
            DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
        ),
    ),
];

const ADDRESS_MODE: Value = Choice("TEXTURE_ADDRESS_", "WRAP MIRROR CLAMP BORDER MIRROR_ONCE");

const FILTERS: &str = "ANISOTROPIC MIN_MAG_MIP_POINT MIN_MAG_MIP_LINEAR MIN_MAG_POINT_MIP_LINEAR \
    MIN_MAG_LINEAR_MIP_POINT MIN_POINT_MAG_MIP_LINEAR MIN_LINEAR_MAG_MIP_POINT \
    MIN_POINT_MAG_LINEAR_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR";

const SAMPLER: &[(&str, Value)] = &[
    ("filter", Filter),
    ("addressU", ADDRESS_MODE),
    ("addressV", ADDRESS_MODE),
    ("addressW", ADDRESS_MODE),
    ("mipLODBias", Float),
    ("minLOD", Float),
    ("maxLOD", Float),
    ("maxAnisotropy", Count("")),
    (
        "comparisonFunc",
        Choice(
            "COMPARISON_",
            "NONE NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS",
        ),
    ),
    (
        "borderColor",
        Choice(
            "STATIC_BORDER_COLOR_",
            "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT",
        ),
    ),
];
