use std::fmt;
use std::path::Path;
use std::str::FromStr;

use enumset::{EnumSet, EnumSetType};

use crate::{Api, Stage, Target};

#[derive(Debug, EnumSetType, Hash, PartialOrd, Ord)]
pub enum Language {
    Slang,
    Hlsl,
    Glsl,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Slang => "slang",
            Self::Hlsl => "hlsl",
            Self::Glsl => "glsl",
        }
    }

    /// The language that a file's extension stands for, in any letter case.
    pub fn of_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?.to_ascii_lowercase();
        match extension.as_str() {
            "slang" | "slangh" => Some(Self::Slang),
            "hlsl" | "hlsli" | "hlslh" | "fx" | "fxh" | "usf" | "ush" => Some(Self::Hlsl),
            "glsl" | "glslh" | "glsli" => Some(Self::Glsl),
            other => Stage::of_extension(other).map(|_| Self::Glsl),
        }
    }

    /// Every target that the language's compiler can write.
    pub fn targets(self) -> EnumSet<Target> {
        match self {
            Self::Slang => EnumSet::all(),
            Self::Hlsl => Api::Vulkan.targets() | Api::Direct3D.targets(),
            Self::Glsl => Api::Vulkan.targets() | Target::OpenGl,
        }
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Slang => "Slang",
            Self::Hlsl => "HLSL",
            Self::Glsl => "GLSL",
        })
    }
}

impl FromStr for Language {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = EnumSet::<Self>::all().iter().find(|language| language.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("unknown language `{name}`; expected slang, hlsl or glsl"))
    }
}
