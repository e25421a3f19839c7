//! Asks the real compilers, which are found on `PATH`.

use std::path::Path;
use std::process::Command;

use stagelight_platform::{Api, Language, Stage, Target};

/// Whether the toolchain accepts `file` for `target`, with its complaint if not. A Vulkan module is left in `out.spv`.
pub fn compile(folder: &Path, file: &str, language: Language, target: Target, extra: &[&str]) -> Result<(), String> {
    let minor = target.minor_version();
    let (program, flags) = match (language, target.api()) {
        (Language::Slang, Api::Vulkan) => {
            ("slangc", format!("-target spirv -O0 -profile spirv_1_{} -o out.spv", [0, 3, 5, 6, 6][usize::from(minor)]))
        }
        (Language::Slang, Api::Direct3D) => ("slangc", format!("-target dxil -profile lib_6_{minor} -o out.dxil")),
        (Language::Slang, Api::OpenGl) => ("slangc", "-target glsl".to_owned()),
        (Language::Slang, Api::Cpu) => ("slangc", "-target cpp".to_owned()),
        (Language::Slang, _) => ("slangc", format!("-target {target} -o out.txt")),
        (Language::Glsl, Api::Vulkan) => ("glslang", format!("--target-env {target} -o out.spv")),
        (Language::Glsl, _) => ("glslang", "-l".to_owned()),
        (Language::Hlsl, Api::Vulkan) => ("dxc", format!("-spirv -fspv-target-env={target} -Fo out.spv")),
        (Language::Hlsl, _) => ("dxc", "-Fo out.dxil".to_owned()),
    };
    run(folder, program, flags.split(' ').chain(extra.iter().copied()).chain([file]))?;
    if target.api() == Api::Vulkan {
        run(folder, "spirv-val", ["--target-env", target.name(), "--scalar-block-layout", "out.spv"])?;
    }
    Ok(())
}

/// What DXC takes after `-T`. On Vulkan any shader model will do.
pub fn dxc_profile(stage: Option<Stage>, target: Target) -> String {
    let prefix = match stage {
        Some(Stage::Vertex) => "vs",
        Some(Stage::Hull) => "hs",
        Some(Stage::Domain) => "ds",
        Some(Stage::Geometry) => "gs",
        Some(Stage::Fragment) => "ps",
        Some(Stage::Compute) => "cs",
        Some(Stage::Mesh) => "ms",
        Some(Stage::Amplification) => "as",
        _ => "lib",
    };
    let minor = if target.api() == Api::Direct3D { target.minor_version() } else { 8 };
    format!("{prefix}_6_{minor}")
}

/// A program's output, as an error if it failed. A program that is not installed fails the test.
pub fn run<'a>(folder: &Path, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> Result<String, String> {
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("cannot run `{program}`: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(text) } else { Err(text) }
}

/// A seeded choice of `count` items, or all of them if `STAGELIGHT_PROBE_ALL` is set.
pub fn sample<T>(mut items: Vec<T>, count: usize) -> Vec<T> {
    if std::env::var_os("STAGELIGHT_PROBE_ALL").is_none() {
        fastrand::Rng::with_seed(1).shuffle(&mut items);
        items.truncate(count);
    }
    items
}
