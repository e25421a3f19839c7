use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use stagelight_model::Severity;
use stagelight_platform::{Api, Stage, Target};

use super::job::{Job, arguments};
use super::message::{Kind, Message, Place};
use super::{Compiler, Programs, find_program};

/// For SPIR-V, where any will do.
const USUAL_SHADER_MODEL: Target = Target::Sm68;

pub struct Dxc;

impl Compiler for Dxc {
    fn name(&self) -> &'static str {
        "dxc"
    }

    fn find(&self, programs: &Programs) -> Result<PathBuf> {
        find_program(self.name(), programs.dxc.as_deref())
    }

    fn usual_targets(&self) -> [Target; 2] {
        [USUAL_SHADER_MODEL, Target::Vulkan13]
    }

    /// One run for each entry point that has a profile of its own, and one library for the rest.
    fn runs(&self, job: &Job<'_>, target: Target) -> Vec<Vec<OsString>> {
        let settings = &job.analysis.settings;
        let mut shared = job.preprocessor_arguments();
        shared.extend(arguments(["-HV", &settings.preprocessor.hlsl_version.unwrap_or(2021).to_string()]));
        shared.extend(settings.preprocessor.enable_16bit_types.then(|| "-enable-16bit-types".into()));
        if target.api() == Api::Vulkan {
            // DXC knows no environment after Vulkan 1.3.
            shared.extend(arguments(["-spirv", &format!("-fspv-target-env={}", target.min(Target::Vulkan13))]));
        }
        shared.extend(["-Fo".into(), job.output().into(), job.input()]);

        let shader_models = (settings.chosen_targets() | target) & Api::Direct3D.targets();
        let minor = shader_models.iter().next().unwrap_or(USUAL_SHADER_MODEL).minor_version();
        let with = |own: Vec<OsString>| [own, shared.clone()].concat();
        let alone = |(name, stage): &(String, Stage)| {
            Some(with(arguments(["-T", &format!("{}_6_{minor}", profile(*stage)?), "-E", name]).collect()))
        };
        let mut runs: Vec<_> = job.entry_points.iter().filter_map(alone).collect();
        if runs.len() < job.entry_points.len().max(1) {
            runs.push(with(arguments(["-T", &format!("lib_6_{}", minor.max(3))]).collect()));
        }
        runs
    }

    fn parse(&self, line: &str) -> Option<Message> {
        let kinds = [
            ("fatal error: ", Kind::Finding(Severity::Error)),
            ("error: ", Kind::Finding(Severity::Error)),
            ("warning: ", Kind::Finding(Severity::Warning)),
            ("note: ", Kind::Note),
        ];
        kinds.into_iter().find_map(|(word, kind)| {
            let (before, text) = line.split_once(word).filter(|(_, text)| *text != "validation errors")?;
            let place = before.strip_suffix(": ").and_then(Place::parse);
            let is_message = place.is_some() || before.is_empty() || before.starts_with("Function: ");
            is_message.then(|| Message { kind, place, text: text.into() })
        })
    }
}

fn profile(stage: Stage) -> Option<&'static str> {
    Some(match stage {
        Stage::Vertex => "vs",
        Stage::Hull => "hs",
        Stage::Domain => "ds",
        Stage::Geometry => "gs",
        Stage::Fragment => "ps",
        Stage::Compute => "cs",
        Stage::Mesh => "ms",
        Stage::Amplification => "as",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_messages_with_and_without_a_place() {
        let place = Some(Place { path: r"C:\my shaders\a.hlsl".into(), line: 3, column: 12 });
        let expected = Message { kind: Kind::Finding(Severity::Warning), place, text: "an error: no".into() };
        assert_eq!(Dxc.parse(r"C:\my shaders\a.hlsl:3:12: warning: an error: no"), Some(expected));
        let unplaced = Message::without_place(Severity::Error, "invalid profile ms_6_0");
        assert_eq!(Dxc.parse("error: invalid profile ms_6_0"), Some(unplaced));
        assert_eq!(Dxc.parse("    float error: SV_Target;"), None);
    }
}
