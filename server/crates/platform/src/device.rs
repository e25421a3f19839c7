//! What the project's Vulkan devices offer, held against what a SPIR-V module asks.

mod capability;
mod profile;

use std::collections::BTreeSet;

pub use capability::{Enabler, SpirvCapability};
use profile::Profile;

use crate::Target;

/// By default it has everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Device {
    lacks: BTreeSet<&'static str>,
    /// A shader must run on every one of them.
    profiles: Vec<Profile>,
}

impl Device {
    /// Takes away a feature or an extension.
    pub fn lacking(mut self, name: &str) -> Result<Self, String> {
        let Some(known) = Self::names().find(|known| *known == name) else {
            let likeness = |known: &str| strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
            let nearest = Self::names().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            let hint = nearest.filter(|it| likeness(it) > 0.9).map(|it| format!("; did you mean `{it}`?"));
            return Err(format!("`{name}` is not a Vulkan feature or device extension{}", hint.unwrap_or_default()));
        };
        self.lacks.insert(known);
        Ok(self)
    }

    /// Keeps only what a Vulkan Profiles file guarantees.
    pub fn with_profile(mut self, json_text: &str) -> Result<Self, String> {
        self.profiles.extend(Profile::read_all(json_text)?);
        Ok(self)
    }

    /// Everything that a device can lack.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let listed = include_str!("device/names.txt").lines().skip(1).flat_map(str::split_whitespace);
        listed.chain(SpirvCapability::all().flat_map(|it| &it.enablers).filter_map(|it| it.feature))
    }

    pub fn has_everything(&self) -> bool {
        self.lacks.is_empty() && self.profiles.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        !self.lacks.contains(name) && self.profiles.iter().all(|profile| profile.has(name))
    }

    /// What keeps the device from offering `enabler` to an application built for `target`.
    pub fn obstacle(&self, enabler: &Enabler, target: Target) -> Option<&'static str> {
        let reaches = |core| core <= target && self.profiles.iter().all(|profile| profile.reaches(core));
        let is_provided = enabler.core.is_some_and(reaches) || enabler.extensions.iter().any(|name| self.has(name));
        let extension = enabler.extensions.first().copied().filter(|_| !is_provided);
        enabler.feature.filter(|feature| !self.has(feature)).or(extension)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn obstacle(device: &Device, capability: &str, target: Target) -> Option<&'static str> {
        device.obstacle(&SpirvCapability::named(capability).unwrap().enablers[0], target)
    }

    #[test]
    fn a_misspelt_name_is_refused() {
        assert!(Device::default().lacking("geometryShaders").unwrap_err().contains("did you mean `geometryShader`"));
        assert!(Device::default().lacking("wideLines").is_ok());
    }

    #[test]
    fn a_promoted_extension_is_not_missed() {
        let device = Device::default().lacking("VK_KHR_shader_float16_int8").unwrap();
        assert_eq!(obstacle(&device, "Int8", Target::Vulkan11), Some("VK_KHR_shader_float16_int8"));
        assert_eq!(obstacle(&device, "Int8", Target::Vulkan12), None);
    }

    #[test]
    fn a_profile_guarantees_only_what_it_lists_and_what_its_version_mandates() {
        let device = Device::default().with_profile(
            r#"{"capabilities": {
                  "base": {"features": {"VkPhysicalDeviceFeatures": {"shaderInt16": true, "geometryShader": false}},
                           "properties": {"VkPhysicalDeviceSubgroupProperties":
                                          {"supportedOperations": ["VK_SUBGROUP_FEATURE_VOTE_BIT"]}}},
                  "a": {"extensions": {"VK_KHR_shader_clock": 1, "VK_EXT_mesh_shader": 1}},
                  "b": {"extensions": {"VK_KHR_shader_clock": 1}}},
                "profiles": {"phone": {"api-version": "1.1.128", "capabilities": ["base", ["a", "b"]]}}}"#,
        );
        let device = device.unwrap();
        for name in ["shaderInt16", "multiview", "VK_KHR_shader_clock", "VK_SUBGROUP_FEATURE_VOTE_BIT"] {
            assert!(device.has(name), "{name}");
        }
        for name in ["geometryShader", "shaderInt64", "VK_EXT_mesh_shader", "VK_SUBGROUP_FEATURE_QUAD_BIT"] {
            assert!(!device.has(name), "{name}");
        }
    }

    #[test]
    fn a_profile_built_on_an_absent_one_lacks_only_what_it_denies() {
        let text = r#"{"capabilities": {"own": {"features": {"VkPhysicalDeviceFeatures": {"geometryShader": false}}}},
                       "profiles": {"later": {"profiles": ["elsewhere"], "capabilities": ["own"]}}}"#;
        let device = Device::default().with_profile(text).unwrap();
        assert!(device.has("shaderInt64") && !device.has("geometryShader"));
    }

    #[test]
    fn a_bad_profile_names_its_fault() {
        let fault = |text| Device::default().with_profile(text).unwrap_err();
        assert!(fault("{").contains("line 1"));
        assert!(fault("{}").contains("`capabilities`"));
        assert!(fault(r#"{"capabilities": {}, "profiles": {"p": {"capabilities": ["x"]}}}"#).contains("`x`"));
    }
}
