//! What a build, or a file that wraps a shader, may supply.

use super::check;
use crate::cli::{findings, run};
use crate::support::{Project, assert_contains};

const TESTER: (&str, &str) = ("other.glsl", "#ifdef WIDE\n#endif");

#[test]
fn a_macro_that_some_file_gives_a_default_is_the_builds() {
    let shader = "#version 450\nvoid main() { gl_FragDepth = depth_bias; }";
    let project = Project::single("a.frag", shader);
    assert_eq!(findings(&project, "."), ["a.frag:2 unknown-name"]);
    project.write("b.frag", "#version 450\n#ifndef depth_bias\n#define depth_bias 0.5\n#endif");
    assert!(findings(&project, "a.frag").is_empty());
}

#[test]
fn a_file_that_includes_a_shader_may_declare_its_names() {
    let inner = "float4 main() : SV_Target { return tint; }";
    let project = Project::single("inner.hlsl", inner);
    assert_eq!(findings(&project, "."), ["inner.hlsl:1 unknown-name"]);
    project.write("outer.hlsl", "float4 tint;\n#include \"inner.hlsl\"");
    assert!(findings(&project, ".").is_empty());
    assert_contains(&run(&project, "check inner.hlsl").stdout, "`outer.hlsl` includes it");
}

#[test]
fn an_absent_library_is_no_mistake_of_each_include() {
    let shader = |header| format!("#version 450\n#include \"{header}\"\nvoid main() {{}}");
    let project = Project::single("a.frag", &shader("noise/a.glsl"));
    assert_eq!(findings(&project, "."), ["a.frag:2 missing-include"]);
    project.write("b.frag", shader("noise/b.glsl"));
    project.write("c.frag", shader("noise/c.glsl"));
    assert!(findings(&project, ".").is_empty());
}

#[test]
fn an_error_that_a_shared_macro_would_mend_is_a_warning() {
    let extension = "#version 450\n#ifdef WIDE
        #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n#endif
        void main() { int64_t n; }";
    let constant = "#version 450\n#ifdef WIDE\nint size = 1;\n#else\nconst int size = 1;\n#endif
        void main() { size = 2; }";
    let stage = "#version 450\n#ifdef WIDE\nfloat slope(float x) { return x; }
        #else\nfloat slope(float x) { return dFdx(x); }\n#endif\nvoid main() { slope(1.0); }";
    for shader in [extension, constant, stage] {
        let project = Project::single("a.vert", shader);
        assert_contains(&run(&project, "check a.vert").stdout, "1 error");
        project.write(TESTER.0, TESTER.1);
        let said = run(&project, "check a.vert").stdout;
        assert_contains(&said, "(unless the build defines `WIDE`)");
        assert!(!said.contains("error"), "{said}");
    }
}

#[test]
fn types_are_checked_around_a_placeholder() {
    let shader = "#version 450\nvoid main() {\nint count = ${count};\nint first = @1;\nfirst++;
        vec4 tint = vec3(1); //~ type-mismatch\n}";
    check(&[("a.frag", shader)]);
}

#[test]
fn a_library_with_no_stage_may_have_arrays_of_vertices() {
    check(&[("a.glsl", "#version 330\nlayout(location = 0) in vec3 corners[];")]);
}
