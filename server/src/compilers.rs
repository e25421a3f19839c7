//! Runs the real compiler on a saved file, and joins its findings to ours.

mod dxc;
mod glslang;
mod job;
mod message;
pub mod process;
mod slangc;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use enumset::EnumSet;
use job::Job;
use message::Message;
use process::{find_program, run};
use stagelight_model::{Analysis, Severity};
use stagelight_platform::{Api, Language, Target};
use stagelight_rules::Diagnostic;
use stagelight_source::{Location, Span};

const CODE: &str = "compiler";

/// Paths from the user's own settings. A program without one is looked for on `PATH`.
#[derive(Clone, Debug, Default)]
pub struct Programs {
    pub slangc: Option<PathBuf>,
    pub dxc: Option<PathBuf>,
    pub glslang: Option<PathBuf>,
    pub spirv_val: Option<PathBuf>,
}

trait Compiler {
    fn name(&self) -> &'static str;

    fn find(&self, programs: &Programs) -> Result<PathBuf>;

    /// What to try where the project names no target.
    fn usual_targets(&self) -> [Target; 2];

    /// The arguments of each run that the job needs. SPIR-V goes to [`Job::output`].
    fn runs(&self, job: &Job<'_>, target: Target) -> Vec<Vec<OsString>>;

    fn parse(&self, line: &str) -> Option<Message>;
}

/// Blocks until the compiler is done. It reads the disk, not the editor's buffers.
pub fn compile(analysis: &Analysis, programs: &Programs) -> Result<Vec<Diagnostic>> {
    let settings = &analysis.settings;
    let chosen_severity = settings.severities.get(CODE).copied();
    if settings.is_fragment || chosen_severity == Some(None) {
        return Ok(Vec::new());
    }
    let compiler: &dyn Compiler = match settings.language {
        Language::Slang => &slangc::Slangc,
        Language::Hlsl => &dxc::Dxc,
        Language::Glsl => &glslang::Glslang,
    };
    let bridge = Bridge { compiler, program: compiler.find(programs)?, programs, job: Job::new(analysis)? };
    let chosen = settings.chosen_targets();
    let mut findings = if chosen.is_empty() { bridge.for_any_target()? } else { bridge.for_each_api(chosen)? };
    if let Some(Some(severity)) = chosen_severity {
        findings.iter_mut().for_each(|finding| finding.severity = severity);
    }
    Ok(findings)
}

/// Adds the compiler's findings to ours, but for those on a line where we report something as grave.
pub fn merge(mut ours: Vec<Diagnostic>, mut theirs: Vec<Diagnostic>) -> Vec<Diagnostic> {
    fn line(location: &Location) -> (&Path, Span) {
        (location.file.path(), location.file.line_span(location.span.start))
    }
    let points_at = |diagnostic: &Diagnostic, place: &Location| {
        let related = diagnostic.related.iter().map(|related| &related.location);
        related.chain([&diagnostic.location]).any(|own| line(own) == line(place))
    };
    theirs.retain(|their| {
        let has_no_place = their.location.span == Span::default();
        let mut as_grave = ours.iter().filter(|our| our.severity <= their.severity);
        !as_grave.any(|our| has_no_place || points_at(our, &their.location) || points_at(their, &our.location))
    });
    ours.append(&mut theirs);
    ours
}

struct Bridge<'a> {
    compiler: &'a dyn Compiler,
    program: PathBuf,
    programs: &'a Programs,
    job: Job<'a>,
}

impl Bridge<'_> {
    /// With no target chosen, an error has to be one on the second target too.
    fn for_any_target(&self) -> Result<Vec<Diagnostic>> {
        let fails = |findings: &[Diagnostic]| findings.iter().any(|finding| finding.severity == Severity::Error);
        let [first, second] = self.compiler.usual_targets();
        let findings = self.for_target(first)?;
        if !fails(&findings) {
            return Ok(findings);
        }
        let others = self.for_target(second)?;
        Ok(if fails(&others) { findings } else { others })
    }

    /// The oldest chosen version of each API stands for the newer ones.
    fn for_each_api(&self, chosen: EnumSet<Target>) -> Result<Vec<Diagnostic>> {
        let mut findings: Vec<Diagnostic> = Vec::new();
        for target in EnumSet::<Api>::all().iter().filter_map(|api| (api.targets() & chosen).iter().next()) {
            for finding in self.for_target(target)? {
                match findings.iter_mut().find(|it| it.location == finding.location && it.message == finding.message) {
                    Some(known) => known.targets |= target,
                    None => findings.push(Diagnostic { targets: target.into(), ..finding }),
                }
            }
        }
        Ok(findings)
    }

    fn for_target(&self, target: Target) -> Result<Vec<Diagnostic>> {
        let mut findings = Vec::new();
        for arguments in self.compiler.runs(&self.job, target) {
            std::fs::remove_file(self.job.output()).ok();
            let parse = |line: &str| self.compiler.parse(line);
            findings.extend(self.ask(self.compiler.name(), &self.program, &arguments, parse)?);
            if target.api() == Api::Vulkan && self.job.output().is_file() {
                findings.extend(self.validate(target)?);
            }
        }
        Ok(findings)
    }

    /// Many machines have a compiler without the validator, so it is missed only where the settings name it.
    fn validate(&self, target: Target) -> Result<Vec<Diagnostic>> {
        let chosen = self.programs.spirv_val.as_deref();
        let program = match find_program("spirv-val", chosen) {
            Err(_) if chosen.is_none() => return Ok(Vec::new()),
            found => found?,
        };
        // Whether a device has the scalar layout is for `device-feature` to say.
        let flags = ["--scalar-block-layout", "--target-env", target.name()].map(OsString::from);
        let parse = |line: &str| {
            let text = line.strip_prefix("error: ")?;
            let numbered = text.strip_prefix("line ").and_then(|rest| rest.split_once(": "));
            Some(Message::without_place(Severity::Error, numbered.map_or(text, |(_, text)| text)))
        };
        self.ask("spirv-val", &program, &[&flags[..], &[self.job.output().into()]].concat(), parse)
    }

    fn ask(
        &self,
        name: &str,
        program: &Path,
        arguments: &[OsString],
        parse: impl Fn(&str) -> Option<Message>,
    ) -> Result<Vec<Diagnostic>> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.job.folder());
        let finished = run(command, process::TIME_LIMIT)?;
        let messages: Vec<_> = finished.stdout.lines().chain(finished.stderr.lines()).filter_map(parse).collect();
        ensure!(
            finished.status.success() || messages.iter().any(Message::is_error),
            "{name} failed on `{}` ({}) without reporting an error: {}",
            self.job.analysis.file.path().display(),
            finished.status,
            finished.stderr.lines().chain(finished.stdout.lines()).next().unwrap_or("it printed nothing"),
        );
        Ok(message::into_diagnostics(messages, name, &self.job))
    }
}
