//! An entry point's inputs and outputs, each placed at its signature point, for the rules on semantics.

use enumset::EnumSet;
use rustc_hash::FxHashMap;
use stagelight_model::{DeclRef, EntryPoint, Length, Position as Holder, Program, Semantic, Severity, Type, Varying};
use stagelight_platform::catalogue::Direction;
use stagelight_platform::semantics::{Position, SignaturePoint, SystemValue, split_index};
use stagelight_platform::{Api, Language, Stage, Target};

use crate::Rule;
use crate::finding::{Context, Details};

/// One leaf of the interface, in one direction: an `inout` parameter makes two.
pub(crate) struct Element<'a> {
    pub entry: &'a EntryPoint,
    pub varying: &'a Varying,
    pub point: SignaturePoint,
    pub value: Option<&'static SystemValue>,
    /// The leaves of a struct that has one semantic take successive indices.
    pub index: u32,
    /// The checked targets that have the stage; on the others, the stage itself is the fault.
    pub targets: EnumSet<Target>,
}

pub(crate) fn all_elements(program: &Program) -> impl Iterator<Item = Element<'_>> {
    program.entry_points().iter().flat_map(|entry| elements(program, entry))
}

pub(crate) fn elements<'a>(program: &'a Program, entry: &'a EntryPoint) -> Vec<Element<'a>> {
    let language = program.language;
    // DXC ignores the semantics in payloads and attributes.
    if language == Language::Glsl || (language == Language::Hlsl && Stage::RAY_TRACING.contains(entry.stage)) {
        return Vec::new();
    }
    let mut taken: FxHashMap<_, u32> = FxHashMap::default();
    let mut elements = Vec::new();
    for varying in entry.interface(program) {
        let (mut index, mut value) = (0, None);
        if let Some(semantic) = &varying.semantic {
            let up_to_owner = varying.path.split_inclusive(|&decl| decl == semantic.owner).next();
            let earlier = taken.entry(up_to_owner).or_default();
            index = split_index(&semantic.name).1.saturating_add(*earlier);
            *earlier = earlier.saturating_add(rows(&varying.ty));
            value = SystemValue::find(language, &semantic.name);
        }
        let mut targets = program.targets & entry.stage.targets(language);
        if is_spirv_builtin(program, varying) {
            targets -= Api::Vulkan.targets();
        }
        elements.extend(points(program, entry, varying).map(|point| Element {
            entry,
            varying,
            point,
            value,
            index,
            targets,
        }));
    }
    elements
}

pub fn points(program: &Program, entry: &EntryPoint, varying: &Varying) -> impl Iterator<Item = SignaturePoint> {
    let is_patch_function = varying.function != entry.function;
    let is_struct_array =
        || varying.path.len() > 1 && matches!(program.type_of(&varying.root().into()), Type::Array(..));
    let (input, output) = match varying.position {
        Holder::Uniform | Holder::Payload | Holder::MeshIndices => (None, None),
        Holder::OutputPatch if is_patch_function => (None, None),
        Holder::InputPatch | Holder::OutputPatch | Holder::InputPrimitive => (Some(Position::VertexInput), None),
        Holder::MeshPrimitives => (None, Some(Position::PrimitiveOutput)),
        Holder::Plain if is_patch_function => (Some(Position::PatchInput), Some(Position::PatchOutput)),
        Holder::Plain if entry.stage == Stage::Geometry && is_struct_array() => (Some(Position::VertexInput), None),
        Holder::Plain | Holder::Stream | Holder::MeshVertices => (Some(Position::Input), Some(Position::Output)),
    };
    let positions =
        [input.filter(|_| varying.direction != Direction::Out), output.filter(|_| varying.direction != Direction::In)];
    positions.into_iter().flatten().map(|position| SignaturePoint::new(entry.stage, position))
}

/// On Vulkan such a leaf's semantic is only a placeholder.
fn is_spirv_builtin(program: &Program, varying: &Varying) -> bool {
    varying.path.iter().any(|&decl| program.decl(decl).attribute("vk::builtin").is_some())
}

/// The fewest indices that a value of this type takes.
pub(crate) fn rows(ty: &Type) -> u32 {
    match ty {
        Type::Array(element, Length::Known(length)) => rows(element).saturating_mul(*length),
        Type::Matrix(_, outer, inner) => u32::from(*outer.min(inner)),
        _ => 1,
    }
}

impl<'a> Element<'a> {
    pub fn semantic(&self) -> Option<&'a Semantic> {
        self.varying.semantic.as_ref()
    }

    /// The system value, and the targets on which it is legal here.
    pub fn legal_value(&self, language: Language) -> Option<(&'static SystemValue, EnumSet<Target>)> {
        self.value.map(|value| (value, self.targets & value.targets_at(language, self.point)))
    }

    /// The parameter, where it carries the semantic itself and is no struct.
    pub fn plain_parameter(&self) -> Option<DeclRef> {
        let Varying { path, function, position, .. } = self.varying;
        (path.len() == 1 && path[0] != *function && *position == Holder::Plain).then_some(path[0])
    }

    /// "read in a miss shader", "written by a patch constant function".
    pub fn action(&self) -> String {
        let shader = self.point.stage.a_shader();
        match self.point.position {
            Position::Input | Position::Record => format!("read in {shader}"),
            Position::VertexInput => format!("read from the vertices of {shader}"),
            Position::PatchInput => "read in a patch constant function".to_owned(),
            Position::Output if self.point.stage == Stage::Mesh => format!("written to the vertices of {shader}"),
            Position::Output => format!("written in {shader}"),
            Position::PatchOutput => "written in a patch constant function".to_owned(),
            Position::PrimitiveOutput => format!("written to the primitives of {shader}"),
        }
    }

    /// Reports at the semantic, or at the leaf where it has none. A struct's member leads back to the entry point.
    pub fn report<'c>(&self, context: &'c mut Context, rule: &Rule, message: String) -> Details<'c> {
        let (program, root) = (context.program, self.varying.root());
        let owner = self.semantic().map_or(self.varying.leaf(), |semantic| semantic.owner);
        let site = self.semantic().map_or_else(|| program.name_site(owner), |semantic| semantic.site);
        let details = context.report(rule, site, message).in_entry(self.entry).on(self.targets);
        if owner == root {
            return details;
        }
        let part = if root == self.varying.function { "the result" } else { "this parameter" };
        details.related(program.name_site(root), format!("part of {part} of `{}`", program.name(self.varying.function)))
    }

    /// Reports an error on the targets that refuse it, or a warning where a build could still succeed.
    pub fn report_strictly_on(
        &self,
        context: &mut Context,
        rule: &Rule,
        message: String,
        refusing: EnumSet<Target>,
        add: impl FnOnce(Details) -> Details,
    ) {
        let has_chosen = !context.program.settings.chosen_targets().is_empty();
        let is_error =
            if has_chosen { !refusing.is_disjoint(self.targets) } else { refusing.is_superset(self.targets) };
        let details = add(self.report(context, rule, message));
        if is_error {
            details.on(refusing)
        } else {
            details.severity(Severity::Warning)
        };
    }
}
