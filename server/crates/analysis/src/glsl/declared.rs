//! A GLSL declaration as its qualifiers and layouts are judged: where it stands, how it is stored,
//! and what it holds.

use stagelight_model::{DeclRef, Length, Program, Scalar, Type};
use stagelight_platform::Stage;
use stagelight_syntax::ast::{AggregateKind, Attribute, Decl, DeclKind};

pub const INTERPOLATIONS: [&str; 4] = ["flat", "smooth", "noperspective", "__explicitInterpAMD"];
pub const AUXILIARIES: [&str; 3] = ["centroid", "sample", "patch"];
pub const PRECISIONS: [&str; 3] = ["highp", "mediump", "lowp"];
pub const MEMORY: [&str; 5] = ["coherent", "volatile", "restrict", "readonly", "writeonly"];
const PLAIN_STORAGES: [&str; 9] =
    ["const", "in", "out", "inout", "uniform", "buffer", "shared", "attribute", "varying"];
/// The beginnings of the words that extensions add.
const OTHER_STORAGES: [&str; 8] = [
    "rayPayload",
    "callableData",
    "hitAttribute",
    "hitObjectAttribute",
    "taskPayloadShared",
    "tileImage",
    "resourceheap",
    "samplerheap",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Global,
    /// With its instance, if it has one.
    Block,
    /// Of a block.
    Member,
    /// Of a struct.
    Field,
    Parameter,
    Local,
    Function,
    /// Qualifiers with no type, such as `layout(triangles) in;`.
    Defaults,
}

pub struct Declared<'a> {
    pub program: &'a Program,
    pub at: DeclRef,
    pub decl: &'a Decl,
    pub position: Position,
    pub ty: Type,
    /// A member has its block's. `attribute` and `varying` are `in` or `out`, and none is empty.
    pub storage: &'a str,
}

pub fn is_storage(word: &str) -> bool {
    PLAIN_STORAGES.contains(&word) || OTHER_STORAGES.iter().any(|it| word.starts_with(it))
}

impl<'a> Declared<'a> {
    /// `None` outside GLSL, and where the declaration does not parse, is partly SPIR-V's own, or
    /// depends on a stage that is not known.
    pub fn of(program: &'a Program, at: DeclRef) -> Option<Self> {
        if !program.dialect().front_end.checks_whole_file {
            return None;
        }
        let (decl, parent) = (program.decl(at), program.parent(at));
        let holder = parent.map(|it| program.decl(it));
        let block_of = |decl: &Decl| match decl.as_aggregate()?.kind {
            AggregateKind::Block { instance } => Some(instance),
            _ => None,
        };
        let mut ty = program.type_of(&at.into());
        let position = match (&decl.kind, holder) {
            (DeclKind::Function(_), _) => Position::Function,
            (DeclKind::Qualifiers { names }, _) if names.is_empty() => Position::Defaults,
            (DeclKind::Aggregate(_), _) => {
                if let Some(instance) = block_of(decl)? {
                    ty = program.type_of(&at.beside(instance).into());
                }
                Position::Block
            }
            (DeclKind::Variable(_), Some(holder)) if block_of(holder).is_some() => Position::Member,
            (DeclKind::Variable(_), Some(holder)) if holder.as_aggregate().is_some() => {
                Position::Field
            }
            (DeclKind::Variable(_), Some(_)) if decl.is_local => Position::Local,
            (DeclKind::Variable(_), Some(_)) => Position::Parameter,
            (DeclKind::Variable(_), None) => {
                let block = ty.innermost().declaration().and_then(|it| block_of(program.decl(it)));
                if block == Some(Some(at.decl)) && ty.innermost().declaration()?.item == at.item {
                    return None;
                }
                Position::Global
            }
            _ => return None,
        };
        let source = holder.filter(|_| position == Position::Member).unwrap_or(decl);
        let mut words = source.modifiers.iter().map(|it| it.text.as_str());
        let storage = match words.find(|it| is_storage(it)).unwrap_or_default() {
            "attribute" => "in",
            "varying" if source.has_modifier("in") => "in",
            "varying" if source.has_modifier("out") => "out",
            "varying" => match program.stage()? {
                Stage::Fragment => "in",
                _ => "out",
            },
            word => word,
        };
        let is_spirv = source.attributes.iter().any(|it| it.name.text.starts_with("spirv_"));
        let is_sound = program.item(at.item).errors.is_empty();
        // Only the stage says whether it has an element for each vertex.
        let is_open = program.stage().is_none()
            && matches!(storage, "in" | "out")
            && position != Position::Parameter
            && matches!(ty, Type::Array(..));
        (is_sound && !is_spirv && !is_open).then_some(Self {
            program,
            at,
            decl,
            position,
            ty,
            storage,
        })
    }

    pub fn has(&self, word: &str) -> bool {
        self.decl.has_modifier(word)
    }

    pub fn has_any(&self, words: &[&str]) -> bool {
        self.count(words) > 0
    }

    pub fn count(&self, words: &[&str]) -> usize {
        self.decl.modifiers.iter().filter(|it| words.contains(&it.text.as_str())).count()
    }

    pub fn has_layout(&self, name: &str) -> bool {
        self.decl.layout_entry(name).is_some()
    }

    /// The last that is written counts.
    pub fn layout_value(&self, name: &str) -> Option<i64> {
        self.value_of(self.decl.layout.iter().rfind(|it| it.name.text.eq_ignore_ascii_case(name))?)
    }

    pub fn value_of(&self, entry: &Attribute) -> Option<i64> {
        self.program
            .evaluate(self.program.body(self.at)?, *entry.arguments.first()?, &[])?
            .as_integer()
    }

    pub fn is_builtin(&self) -> bool {
        let program = self.program;
        program.ancestors(self.at).any(|it| program.name(it).starts_with("gl_"))
    }

    /// A stage's input or output.
    pub fn is_varying(&self) -> bool {
        matches!(self.position, Position::Global | Position::Block | Position::Member)
            && matches!(self.storage, "in" | "out")
    }

    pub fn is(&self, stage: Stage, storage: &str) -> bool {
        self.program.stage() == Some(stage) && self.storage == storage && self.is_varying()
    }

    /// It has an element for each vertex.
    pub fn is_arrayed(&self) -> bool {
        let is_per_vertex = self.has_any(&["pervertexEXT", "pervertexNV"]);
        let is_arrayed = match (self.program.stage(), self.storage) {
            (Some(Stage::Geometry | Stage::Domain), "in") | (Some(Stage::Hull), "in" | "out") => {
                !self.has("patch")
            }
            (Some(Stage::Mesh), "out") => !self.has("taskNV"),
            (Some(Stage::Fragment), "in") => is_per_vertex,
            _ => false,
        };
        is_arrayed && matches!(self.position, Position::Global | Position::Block)
    }

    pub fn is_struct(&self) -> bool {
        self.program.aggregate_kind(self.ty.innermost()) == Some(AggregateKind::Struct)
    }

    pub fn is_reference(&self) -> bool {
        is_reference(self.program, self.ty.innermost())
    }

    /// Whether the type, or one at any depth in it, passes the test.
    pub fn holds(&self, test: impl Fn(&Type) -> bool) -> bool {
        self.program.holds(&self.ty, test)
    }

    /// How many locations it takes.
    pub fn locations(&self) -> Option<u32> {
        let ty = if self.is_arrayed() { self.ty.element()? } else { self.ty.clone() };
        self.locations_of(&ty, 0)
    }

    fn locations_of(&self, ty: &Type, depth: u32) -> Option<u32> {
        const DEEPEST: u32 = 8;
        let inner = |ty: &Type| self.locations_of(ty, depth + 1).filter(|_| depth < DEEPEST);
        match *ty {
            _ if !self.is_varying() && self.storage != "uniform" => Some(1),
            Type::Array(ref element, Length::Known(length)) => inner(element)?.checked_mul(length),
            Type::Declared(_) if depth < DEEPEST => {
                let mut fields = self.program.fields(ty).into_iter();
                fields.try_fold(0u32, |total, (_, field)| total.checked_add(inner(&field)?))
            }
            Type::Array(..) | Type::Declared(_) | Type::Unknown => None,
            _ if self.storage == "uniform" => Some(1),
            Type::Matrix(_, columns, _) => inner(&ty.element()?)?.checked_mul(columns.into()),
            Type::Vector(Scalar::F64, 3..) if !self.is(Stage::Vertex, "in") => Some(2),
            _ => Some(1),
        }
    }
}

fn is_reference(program: &Program, ty: &Type) -> bool {
    ty.declaration().is_some_and(|it| super::stages::is_reference(program.decl(it)))
}

/// The first versions that have something, on the desktop and in GLSL ES, and the extensions that
/// bring it to earlier ones.
#[derive(Clone, Copy)]
pub struct Since(pub u16, pub u16, pub &'static [&'static str]);

impl Since {
    pub const NEVER: u16 = u16::MAX;

    /// Whether the `#version` is known, and too early.
    pub fn is_lacking(self, program: &Program) -> bool {
        let Self(desktop, es, extensions) = self;
        program.glsl_version().is_some_and(|it| it.number < if it.is_es() { es } else { desktop })
            && !extensions.iter().any(|it| program.may_enable(it))
            && program.settings().preprocessor.host.is_none_or(|host| host.least_version.is_none())
    }
}

pub fn is_es(program: &Program) -> bool {
    program.glsl_version().is_some_and(|it| it.is_es())
}
