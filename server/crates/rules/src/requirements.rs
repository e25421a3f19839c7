//! What each entry point asks of a device, and which targets it runs on.

use stagelight_model::Analysis;
use stagelight_platform::{Stage, Target};
use stagelight_source::Location;

use crate::Related;

pub struct EntryRequirements {
    pub name: String,
    pub stage: Stage,
    pub location: Location,
    pub targets: Vec<TargetVerdict>,
    pub shader_model: Option<Need>,
    pub spirv_capabilities: Vec<Need>,
    pub spirv_extensions: Vec<Need>,
    pub vulkan_features: Vec<Need>,
    pub vulkan_extensions: Vec<Need>,
}

pub struct TargetVerdict {
    pub target: Target,
    pub obstacle: Option<Related>,
}

pub struct Need {
    pub name: String,
    pub cause: Option<Location>,
}

pub fn requirements(_analysis: &Analysis) -> Vec<EntryRequirements> {
    Vec::new()
}
