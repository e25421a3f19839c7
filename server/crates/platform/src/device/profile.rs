//! Reads Vulkan Profiles files.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Target;

const SUBGROUP_OPERATION: &str = "VK_SUBGROUP_FEATURE_";

/// Profiles leave out the features that their version of Vulkan mandates.
const MANDATED: &[(Target, &[&str])] = &[
    (Target::Vulkan11, &["multiview", "VK_SUBGROUP_FEATURE_BASIC_BIT"]),
    (Target::Vulkan12, &["shaderSubgroupExtendedTypes"]),
    (
        Target::Vulkan13,
        &[
            "bufferDeviceAddress",
            "shaderDemoteToHelperInvocation",
            "shaderIntegerDotProduct",
            "vulkanMemoryModel",
            "vulkanMemoryModelDeviceScope",
        ],
    ),
    (
        Target::Vulkan14,
        &[
            "fragmentStoresAndAtomics",
            "imageCubeArray",
            "sampleRateShading",
            "shaderExpectAssume",
            "shaderFloatControls2",
            "shaderImageGatherExtended",
            "shaderInt16",
            "shaderInt8",
            "shaderStorageTexelBufferArrayDynamicIndexing",
            "shaderSubgroupRotate",
            "shaderUniformTexelBufferArrayDynamicIndexing",
            "storageBuffer16BitAccess",
            "storageBuffer8BitAccess",
            "variablePointers",
            "variablePointersStorageBuffer",
        ],
    ),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Profile {
    version: Option<Target>,
    /// Features, extensions and subgroup operations, and whether each is guaranteed or denied.
    listed: BTreeMap<String, bool>,
    /// It builds on a profile that the file does not hold.
    is_partial: bool,
}

impl Profile {
    pub(super) fn read_all(json_text: &str) -> Result<Vec<Self>, String> {
        let file: Value = serde_json::from_str(json_text).map_err(|fault| format!("not JSON: {fault}"))?;
        let blocks = file["capabilities"].as_object().ok_or("not a Vulkan Profiles file: it has no `capabilities`")?;
        let Some(profiles) = file["profiles"].as_object().filter(|profiles| !profiles.is_empty()) else {
            return Ok(vec![Self { listed: blocks.values().flat_map(listed_in).collect(), ..Self::default() }]);
        };
        profiles.keys().map(|name| Self::read(&file, name)).collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        let is_mandated = |(since, names): &(Target, &[&str])| self.version >= Some(*since) && names.contains(&name);
        let is_untold =
            name.starts_with(SUBGROUP_OPERATION) && !self.listed.keys().any(|it| it.starts_with(SUBGROUP_OPERATION));
        self.listed.get(name).copied().unwrap_or(self.is_partial || is_untold || MANDATED.iter().any(is_mandated))
    }

    pub(super) fn reaches(&self, version: Target) -> bool {
        self.version.is_none_or(|own| own >= version)
    }

    fn read(file: &Value, name: &str) -> Result<Self, String> {
        let version = file["profiles"][name]["api-version"].as_str().and_then(|it| it.split('.').nth(1));
        let mut profile =
            Self { version: version.and_then(|it| format!("vulkan1.{it}").parse().ok()), ..Self::default() };
        let mut names = vec![name];
        let mut next = 0;
        while let Some(&name) = names.get(next) {
            let described = &file["profiles"][name];
            profile.is_partial |= described.is_null();
            for base in items(&described["profiles"]).filter_map(Value::as_str) {
                if !names.contains(&base) {
                    names.push(base);
                }
            }
            for choice in items(&described["capabilities"]) {
                for (name, is_present) in guaranteed_by(file, choice)? {
                    *profile.listed.entry(name).or_default() |= is_present;
                }
            }
            next += 1;
        }
        Ok(profile)
    }
}

/// `choice` names one block, or several of which a device has any one.
fn guaranteed_by(file: &Value, choice: &Value) -> Result<Vec<(String, bool)>, String> {
    let block = |name| file["capabilities"].get(name).ok_or_else(|| format!("`capabilities` has no `{name}`"));
    let names = items(choice).chain([choice]).filter_map(Value::as_str);
    let mut blocks = names.map(|name| block(name).map(listed_in)).collect::<Result<Vec<_>, _>>()?;
    let mut common = blocks.pop().unwrap_or_default();
    common.retain(|entry| blocks.iter().all(|other| other.contains(entry)));
    Ok(common)
}

fn listed_in(block: &Value) -> Vec<(String, bool)> {
    let members = || entries(&block["features"]).chain(entries(&block["properties"])).flat_map(|it| entries(it.1));
    let features = members().filter_map(|(name, value)| Some((name.clone(), value.as_bool()?)));
    let flags = members().flat_map(|(_, value)| items(value)).filter_map(Value::as_str);
    let operations = flags.filter(|flag| flag.starts_with(SUBGROUP_OPERATION)).map(|flag| (flag.to_owned(), true));
    entries(&block["extensions"]).map(|(name, _)| (name.clone(), true)).chain(features).chain(operations).collect()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
