use super::*;

#[test]
fn does_the_arithmetic_of_c() {
    for condition in [
        "1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && 010 == 8",
        "-1 < 0 && -1 > 0u && -7 / 2 == -3 && ~0 == -1",
        "(0 && 1 / 0) == 0 && (1 ? 2 : 1 / 0) == 2 && (0 ? 1 : 0 ? 2 : 3) == 3",
        "defined A && defined(A) && !defined B && !B && HAS_A && true && 'a' == 97",
        "__has_include(\"a.hlsl\") && !__has_include(<b/c.h>)",
    ] {
        assert_gives(&format!("#define A\n#define HAS_A defined(A)\n#if {condition}\nyes\n#else\nno\n#endif"), "yes");
    }
}

#[test]
fn skips_inactive_branches() {
    let result = hlsl("#if 0\n#if 1\n#bad don't\n#endif\n/*\n#else*/\n#elif 1\nb\n#elif 1/0\nc\n#endif\n");
    let inactive: Vec<_> = result.pieces[0].inactive.iter().map(Location::text).collect();
    assert_eq!(inactive, ["#if 1\n#bad don't\n#endif\n/*\n#else*/\n", "c\n"]);
    assert_eq!((words(&result), messages(&result)), ("b".into(), vec![]));
}

#[test]
fn names_what_is_malformed() {
    for (text, message) in [
        ("#if 1", "this conditional is never closed by `#endif`"),
        ("#else", "`#else` has no `#if` before it"),
        ("#if 1 +\n#endif", "expected a whole number or a name before the end of the condition"),
        ("#if F(1)\n#endif", "`F` is not defined as a macro with parameters"),
        ("#inclde", "unknown directive `#inclde`"),
        ("#error no  way", "#error no way"),
        ("a /* b", "this comment is never closed by `*/`"),
    ] {
        assert_eq!(messages(&hlsl(text)), [message]);
    }
}

#[test]
fn a_missing_include_causes_no_cascade() {
    let result = hlsl("#include \"gone.h\"\n#if F(1)\n#else\n#error unset\n#endif");
    assert_eq!((messages(&result), result.is_complete), (vec!["cannot find `gone.h`"], false));
}

#[test]
fn headers_between_declarations_are_pieces_and_others_are_spliced() {
    let project = Project::with(&[
        ("a.hlsl", "a;\n#include \"b.h\"\n#include \"b.h\"\nstruct {\n#include \"c.h\"\n};\n#include \"open.h\"\n}"),
        ("b.h", "#ifndef B\n#define B\n#include \"once.h\"\n#include \"once.h\"\nb;\n#endif"),
        ("once.h", "#pragma once\nonce;"),
        ("c.h", "c;"),
        ("open.h", "namespace n {"),
    ]);
    let result = project.run("a.hlsl");
    assert_eq!(words(&result), "once; | b; | a; struct { c; }; namespace n { }");
    let start = result.pieces[2].text.find("c;").unwrap();
    assert_eq!(result.pieces[2].locate((start..start + 1).into()).location.file.path(), "c.h");
}

#[test]
fn applies_the_options() {
    let mut project = Project::with(&[("a.hlsl", "A B(2) __HLSL_VERSION"), ("forced.h", "#define A 1")]);
    project.options.defines.push(("B(x)".into(), "-x".into()));
    project.options.forced_includes.push("forced.h".into());
    project.options.hlsl_version = Some(2018);
    assert_eq!(words(&project.run("a.hlsl")), " | 1 -2 2018");
}

#[test]
fn knows_which_targets_agree() {
    let project = Project::with(&[("a.hlsl", "#if __SHADER_TARGET_MINOR >= 6 && !defined __spirv__\nnew\n#endif")]);
    assert_eq!(words(&project.run_for("a.hlsl", Target::Sm66)), "new");
    assert_eq!(project.run_for("a.hlsl", Target::Sm66).same_for, Target::Sm66);
    assert_eq!(project.run("a.hlsl").same_for, stagelight_platform::Api::Vulkan.targets());
    assert_eq!(hlsl("__HLSL_VERSION").same_for, enumset::EnumSet::all());
}

#[test]
fn glsl_macros_follow_the_version_and_stage() {
    let names = "__VERSION__ VULKAN GL_ES GL_EXT_ray_query GL_FRAGMENT_SHADER";
    let project = Project::with(&[
        ("a.glsl", &format!("#version 450\n#pragma shader_stage(fragment)\n#extension X : warn // y\n{names}")),
        ("es.glsl", &format!("#version 310 es\n{names}")),
    ]);
    let desktop = project.run("a.glsl");
    assert_eq!((words(&desktop), desktop.pragma_stage), ("450 100 GL_ES 1 1".into(), Some(Stage::Fragment)));
    assert_eq!(desktop.extensions[0].location.text(), "#extension X : warn");
    assert_eq!(words(&project.run_for("es.glsl", Target::OpenGl)), "310 VULKAN 1 GL_EXT_ray_query GL_FRAGMENT_SHADER");
}
