//! `check --compile`.

use super::*;

#[test]
fn a_missing_compiler_is_named() {
    let project = Project::new(&[("a.slang", CLEAN)]);
    let mut check = command(&project, "check --compile");
    check.env("PATH", project.path("empty"));
    Run::of(check, b"").assert_trouble("cannot find `slangc` on PATH");
}

#[cfg(unix)]
fn write_script(project: &Project, name: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;

    project.write(name, format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(project.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
#[cfg(unix)]
fn a_program_in_the_working_folder_is_never_run() {
    let project = Project::new(&[("a.slang", CLEAN)]);
    write_script(&project, "slangc", "exit 0");
    let mut check = command(&project, "check --compile");
    check.env("PATH", ".:");
    Run::of(check, b"").assert_trouble("cannot find `slangc` on PATH");
}

#[test]
#[cfg(unix)]
fn dxc_gets_the_profile_and_the_settings_without_a_shell() {
    let project = Project::new(&[("a.hlsl", "float4 shade() : SV_Target { return 1; }")]);
    write_script(&project, "bin/dxc", "echo \"error: $*\" >&2; exit 1");
    let mut check =
        command(&project, "check --compile --format short --target sm6.6 --stage pixel --entry shade -DA=$HOME;");
    check.env("PATH", project.path("bin"));
    let output = Run::of(check, b"").stdout;
    assert!(
        output.starts_with("a.hlsl:1:1: error[compiler]: dxc: -T ps_6_6 -E shade -DA=$HOME; -HV 2021 -Fo "),
        "{output}"
    );
}

#[test]
#[ignore = "needs slangc"]
fn slangc_adds_what_only_it_finds() {
    let module = "public int broken() {\n    const int fixed = 1; fixed = 2; return fixed;\n}\n";
    let project = Project::new(&[
        ("src/a.slang", &format!("import broken;\n{CLEAN}")),
        ("lib/broken.slang", module),
        ("good.slang", CLEAN),
    ]);
    assert_eq!(findings(&project, "--compile src/a.slang"), ["lib/broken.slang:2 compiler"]);
    assert_eq!(
        run(&project, "check --compile good.slang --target vulkan1.1,sm6.6,metal,wgsl,cuda,cpu,opengl").status,
        0
    );
}

#[test]
#[ignore = "needs slangc and glslang"]
fn what_both_find_is_reported_once() {
    let project = Project::new(&[("a.comp", NO_EXTENSION), ("b.slang", WRONG_STAGE)]);
    assert_eq!(
        findings(&project, "--compile --target vulkan1.3"),
        ["a.comp:3 missing-extension", "b.slang:3 semantic-stage"]
    );
}

#[test]
#[ignore = "needs glslang"]
fn glslang_gets_defines_and_includes() {
    let project = Project::new(&[
        ("a.comp", "#version 460\n#include \"b.glsl\"\nvoid main() {}\n"),
        ("lib/b.glsl", "#ifdef BAD\nint wrong = vec2(1);\n#endif\n"),
    ]);
    assert!(findings(&project, "--compile a.comp").is_empty());
    assert_eq!(findings(&project, "--compile a.comp -DBAD"), ["lib/b.glsl:2 compiler"]);
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn the_validator_runs_after_the_compiler() {
    let shader = "#version 460\n#extension GL_EXT_spirv_intrinsics : require\nspirv_instruction(id = 128) int add(int a, float b);\n\
        layout(binding = 0) buffer Data { int value; };\nvoid main() { value = add(value, 1.0); }\n";
    let output = run(&Project::new(&[("a.comp", shader)]), "check --compile --target vulkan1.3 --format short").stdout;
    assert!(output.contains("error[compiler]: spirv-val: "), "{output}");
}
