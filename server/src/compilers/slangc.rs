use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use stagelight_model::Severity;
use stagelight_platform::{Api, Target};

use super::job::{Job, arguments};
use super::message::{Kind, Message, Place};
use super::{Compiler, Programs, find_program};

/// Messages that only follow from an earlier error.
const AFTERMATH: [&str; 3] = ["due to compilation error", "because of a compilation error", "compilation ceased"];

pub struct Slangc;

impl Compiler for Slangc {
    fn name(&self) -> &'static str {
        "slangc"
    }

    fn find(&self, programs: &Programs) -> Result<PathBuf> {
        find_program(self.name(), programs.slangc.as_deref())
    }

    fn usual_targets(&self) -> [Target; 2] {
        [Target::Vulkan13, Target::Sm68]
    }

    fn runs(&self, job: &Job<'_>, target: Target) -> Vec<Vec<OsString>> {
        let mut run = job.preprocessor_arguments();
        run.extend(arguments(["-enable-machine-readable-diagnostics", "-O0", "-lang", "slang"]));
        run.push(job.input());
        for (name, stage) in &job.entry_points {
            run.extend(arguments(["-entry", name, "-stage", stage.name()]));
        }
        let minor = target.minor_version();
        match target.api() {
            _ if job.entry_points.is_empty() => run.push("-no-codegen".into()),
            Api::Vulkan => {
                let profile = format!("spirv_1_{}", [0, 3, 5, 6, 6][minor as usize]);
                run.extend(arguments(["-target", "spirv", "-profile", &profile, "-fvk-use-entrypoint-name", "-o"]));
                run.push(job.output().into());
            }
            // Source text, unlike DXIL, needs no second compiler.
            Api::Direct3D => run.extend(arguments(["-target", "hlsl", "-profile", &format!("sm_6_{minor}")])),
            Api::OpenGl => run.extend(arguments(["-target", "glsl"])),
            Api::Cpu => run.extend(arguments(["-target", "cpp"])),
            Api::Metal | Api::Wgsl | Api::Cuda => run.extend(arguments(["-target", target.name()])),
        }
        vec![run]
    }

    fn parse(&self, line: &str) -> Option<Message> {
        let fields: Vec<_> = line.splitn(8, '\t').collect();
        let [_code, kind, path, line, column, _end_line, _end_column, text] = fields[..] else { return None };
        let kind = match kind {
            "warning" => Kind::Finding(Severity::Warning),
            "span" => Kind::Detail,
            _ if kind.ends_with("error") => Kind::Finding(Severity::Error),
            _ => Kind::Note,
        };
        let place = Place { path: path.into(), line: line.parse().ok()?, column: column.parse().ok()? };
        let is_aftermath = AFTERMATH.iter().any(|words| text.contains(words));
        (!text.is_empty() && !is_aftermath).then(|| Message { kind, place: Some(place), text: text.into() })
    }
}
