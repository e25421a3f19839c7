use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use stagelight_model::Severity;
use stagelight_platform::{Api, Stage, Target};

use super::job::{Job, arguments};
use super::message::{Message, Place};
use super::{Compiler, Programs, find_program};

pub struct Glslang;

impl Compiler for Glslang {
    fn name(&self) -> &'static str {
        "glslang"
    }

    fn find(&self, programs: &Programs) -> Result<PathBuf> {
        let chosen = programs.glslang.as_deref();
        find_program(self.name(), chosen).or_else(|error| find_program("glslangValidator", chosen).map_err(|_| error))
    }

    fn usual_targets(&self) -> [Target; 2] {
        [Target::Vulkan13, Target::OpenGl]
    }

    fn runs(&self, job: &Job<'_>, target: Target) -> Vec<Vec<OsString>> {
        let program = job.analysis.program();
        let Some(stage) = program.stage.and_then(stage_name) else { return Vec::new() };
        let mut run = job.preprocessor_arguments();
        let preamble = format!("-P#extension GL_GOOGLE_include_directive : enable\n{}", job.forced_includes());
        run.extend(arguments(["-l", "-C", "-S", stage, "--error-column", &preamble]));
        if let (None, Some(version)) = (&program.unit.root.version, program.settings.preprocessor.default_version) {
            run.extend(arguments([
                "--glsl-version",
                &format!("{}{}", version.number, if version.is_es() && version.number > 100 { "es" } else { "" }),
            ]));
        }
        if target.api() == Api::Vulkan {
            run.extend(arguments(["--target-env", target.name(), "-o"]));
            run.push(job.output().into());
        }
        run.push(program.file.path().into());
        vec![run]
    }

    fn parse(&self, line: &str) -> Option<Message> {
        let (severity, rest) = match line.split_once(": ")? {
            ("ERROR", rest) => (Severity::Error, rest),
            ("WARNING", rest) => (Severity::Warning, rest),
            _ => return None,
        };
        if rest.contains("compilation terminated") || rest.contains(" compilation errors.") {
            return None;
        }
        let placed = rest.split_once(": ").and_then(|(place, text)| Some((Place::parse(place)?, text)));
        let (place, text) = placed.map_or((None, rest), |(place, text)| (Some(place), text));
        Some(Message { place, ..Message::without_place(severity, text.trim_start_matches("'' : ")) })
    }
}

fn stage_name(stage: Stage) -> Option<&'static str> {
    Some(match stage {
        Stage::Vertex => "vert",
        Stage::Hull => "tesc",
        Stage::Domain => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
        Stage::Compute => "comp",
        Stage::Mesh => "mesh",
        Stage::Amplification => "task",
        Stage::RayGeneration => "rgen",
        Stage::Intersection => "rint",
        Stage::AnyHit => "rahit",
        Stage::ClosestHit => "rchit",
        Stage::Miss => "rmiss",
        Stage::Callable => "rcall",
        Stage::Node => return None,
    })
}
