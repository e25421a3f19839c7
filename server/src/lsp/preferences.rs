//! The editor's settings for the server, and the choices made live over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use enumset::EnumSet;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use stagelight_platform::Target;
use stagelight_source::normalize_path;

use crate::config::{Overrides, Scalar};

#[derive(Clone, Default, PartialEq)]
pub struct Preferences {
    pub settings: EditorSettings,
    pub chosen_targets: EnumSet<Target>,
    pub chosen_variant: Option<String>,
}

impl Preferences {
    /// For a file in the workspace folder `folder`.
    pub fn overrides(&self, folder: &Path) -> Overrides {
        let settings = Overrides {
            targets: self.settings.targets,
            variant: self.settings.variant.clone().filter(|name| !name.is_empty()),
            include: self.settings.include.iter().map(|path| normalize_path(&folder.join(path))).collect(),
            defines: self.settings.defines.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
            ..Overrides::default()
        };
        settings.under(&Overrides {
            targets: self.chosen_targets,
            variant: self.chosen_variant.clone(),
            ..Overrides::default()
        })
    }
}

/// Unknown keys are the editor plugin's own.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct EditorSettings {
    #[serde(deserialize_with = "targets")]
    targets: EnumSet<Target>,
    variant: Option<String>,
    include: Vec<PathBuf>,
    defines: BTreeMap<String, Scalar>,
    pub compile_on_save: bool,
    programs: BTreeMap<String, Option<PathBuf>>,
}

impl EditorSettings {
    /// Takes the `stagelight` section, or an object that holds it.
    pub fn read(mut value: Value) -> serde_json::Result<Self> {
        let mut section = value.get_mut("stagelight").map(Value::take).unwrap_or(value);
        // Editors write a setting that is not set as `null`, and Lua writes an empty table as `[]`.
        if let Value::Object(keys) = &mut section {
            keys.retain(|_, value| !value.is_null() && !value.as_array().is_some_and(Vec::is_empty));
        }
        serde_json::from_value(section)
    }

    /// Where the user keeps a program, if not on `PATH`.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        self.programs.get(name)?.clone().filter(|path| !path.as_os_str().is_empty())
    }
}

pub fn targets<'de, D: Deserializer<'de>>(deserializer: D) -> Result<EnumSet<Target>, D::Error> {
    let names = Vec::<String>::deserialize(deserializer)?;
    names.iter().map(|name| name.parse::<Target>().map_err(serde::de::Error::custom)).collect()
}
