//! Small projects of each host, opened with no configuration.

mod builds;
mod effects;
mod glslify;
mod godot;
mod iris;
mod reshade;
mod retroarch;
mod shadertoy;
mod three;
mod unity;
mod unknown;
mod unreal;

use crate::cli::findings;
use crate::support::Project;

/// Expects exactly the errors and warnings that are marked, each on its line as `//~ code`.
#[track_caller]
fn check(files: &[(&str, &str)]) -> Project {
    let mut marked = Vec::new();
    for (name, text) in files {
        for (line, text) in (1..).zip(text.lines()) {
            let codes = text.split("//~").skip(1);
            marked.extend(codes.map(|code| format!("{name}:{line} {}", code.trim())));
        }
    }
    let project = Project::new(files);
    let mut found = findings(&project, ".");
    marked.sort();
    found.sort();
    assert_eq!(found, marked);
    project
}
