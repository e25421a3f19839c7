use stagelight_source::Setting;

use crate::testing::check;

/// Two more shaders that use `project` and `SCALE`, and declare neither.
const STRAYS: &str = "
    //- b.hlsl\nfloat b(float x) { return project(x) * SCALE; }
    //- c.hlsl\nfloat c(float x) { return project(x) * SCALE; }";

#[test]
fn a_name_that_many_files_use_and_none_declares_comes_from_outside() {
    check(&format!(
        "//- a.hlsl
        float a(float amount) {{
            amount = project(amount); //~ info[unchecked] so `project` and `unproject` are unknown
            return unproject(amuont); //~ error[unknown-name] did you mean `amount`?
        }}{STRAYS}"
    ));
}

#[test]
fn a_name_that_others_get_from_a_header_is_a_forgotten_include() {
    check(
        "//- a.hlsl\nfloat a(float x) { return project(x); } //~ error[unknown-name]
        //- b.hlsl\n#include \"view.hlsli\"\nfloat b(float x) { return project(x); }
        //- c.hlsl\n#include \"view.hlsli\"\nfloat c(float x) { return project(x); }
        //- view.hlsli\nfloat project(float x) { return x; }",
    );
}

#[test]
fn files_of_another_language_are_no_evidence() {
    check(
        "//- a.hlsl\nfloat3 a(float3 x) { return fract(x); } //~ error[unknown-name] `frac`
        //- b.frag\nvec3 b(vec3 x) { return fract(x); }
        //- c.frag\nvec3 c(vec3 x) { return fract(x); }",
    );
}

#[test]
fn a_library_that_nothing_includes_may_be_put_in_front() {
    let found = check(
        "//- a.frag\n#version 330\nvoid main() { noise(1.0); } //~ info[unchecked] `common.glsl`
        //- common.glsl\nfloat noise(float x) { return x; }",
    );
    assert_eq!(found[0].fixes[0].settings, [Setting::ForcedInclude("/common.glsl".into())]);
}

fn hosts_offered(text: &str) -> Vec<String> {
    let fixes = check(text).into_iter().flat_map(|it| it.fixes);
    let name = |setting| if let Setting::Host(name) = setting { Some(name) } else { None };
    fixes.flat_map(|fix| fix.settings).filter_map(name).collect()
}

#[test]
fn offers_the_host_that_has_a_missing_header() {
    let including = |header| {
        hosts_offered(&format!(
            "//- a.hlsl
            #include \"{header}\" //~ warning[missing-include] //~ info[unchecked]
            float f() {{ return shadow() * color; }}"
        ))
    };
    assert_eq!(including("AutoLight.cginc"), ["unity"]);
    assert_eq!(including("/Engine/Private/Common.ush"), ["unreal"]);
    assert!(including("engine.h").is_empty());
}

#[test]
fn offers_the_host_that_declares_most_unknown_names() {
    let using = |value| {
        let shader = format!("void main() {{ gl_FragColor = vec4({value}, 1.0); }}");
        hosts_offered(&format!(
            "//- a.frag\n{shader} //~ info[unchecked]\n//- b.frag\n{shader}\n//- c.frag\n{shader}"
        ))
    };
    assert_eq!(using("cameraPosition"), ["three"]);
    assert_eq!(using("vec3(iTime)"), ["shadertoy"]);
    assert!(using("cameraPosition * fogDepth * sunAngle").is_empty());
}

#[test]
fn a_missing_header_leaves_locals_members_and_built_ins_checked() {
    check(
        "//- a.hlsl
        #include \"engine.h\" //~ warning[missing-include] //~ info[unchecked] cannot find `engine.h`
        struct Light { float3 color; };
        struct Varyings { ENGINE_FIELDS(1) float2 uv; };
        float3 shade(Light light, Varyings input, float3 normal) {
            { float inner = engineTime; }
            float3 lit = normalise(normal); //~ error[unknown-name] `normalize`
            lit *= light.range; //~ error[unknown-member]
            lit *= clamp(inner, 0); //~ error[unknown-name] `inner`
            lit *= clamp(lit, 0); //~ error[argument-count]
            return lit * input.fog * clamp(ENGINE_RANGE(lit)) * normals * normal2;
        }",
    );
}

#[test]
fn a_near_name_that_another_file_has_is_no_typo() {
    check(
        "//- a.hlsl
        #include \"engine.h\" //~ warning[missing-include] //~ info[unchecked] `colour`
        float f(float color) { return color * colour; }
        //- b.hlsl\nfloat g() { return colour; }",
    );
}

#[test]
fn a_path_that_nearly_spells_a_files_is_an_error() {
    check(
        "//- a.hlsl
        #include \"lib/lihgting.hlsli\" //~ error[missing-include] did you mean `lib/lighting.hlsli`?
        //- lib/lighting.hlsli\n",
    );
    check(
        "//- a.slang
        import scene.ligthing; //~ error[missing-include] did you mean `scene.lighting`?
        //- scene/lighting.slang\n",
    );
}

#[test]
fn an_include_that_many_files_lack_is_only_noted() {
    check(
        "//- a.hlsl\n#include \"sdk.h\" //~ info[unchecked] cannot find `sdk.h`
        //- b.hlsl\n#include \"sdk.h\"\n//- c.hlsl\n#include \"sdk.h\"",
    );
}

#[test]
fn an_error_directive_that_asks_for_a_macro_gets_the_define() {
    let found = check(
        "//- a.hlsl
        #ifndef SAMPLES
        #error define it //~ info[unchecked] the build may define `SAMPLES`
        #define SAMPLES 4
        #endif",
    );
    let define = Setting::Define { name: "SAMPLES".into(), value: "1".into() };
    assert_eq!(found[0].fixes[0].settings, [define]);
    check("//- a.hlsl\n#ifndef A_H\n#define A_H\n#error old //~ error[error-directive]\n#endif");
}

#[test]
fn what_only_an_undefined_macro_hides_is_unknown() {
    let shader = "
        #ifndef MODE\n#define MODE 0\n#endif
        struct Hit {\n#if MODE == 1\nfloat level;\n#endif\n};
        #ifdef FOG\n#include \"fog.hlsli\"\n#endif
        float f(Hit hit) { return hit.level * fog(); } MARK
        //- fog.hlsli\nfloat fog() { return 1; }";
    let marked = |mark| shader.replace("MARK", mark);
    check(&format!("//- a.hlsl{}", marked("//~ info[unchecked] may define `MODE` and `FOG`")));
    let errors = "//~ error[unknown-member] //~ error[unknown-name]";
    check(&format!("//- a.hlsl strict{}", marked(errors)));
}

#[test]
fn a_strict_project_gets_the_compilers_errors() {
    check(&format!(
        "//- a.hlsl strict
        float a(float x) {{ return project(x) * SCALE; }} //~ error[unknown-name] //~ error[unknown-name]
        {STRAYS}"
    ));
    check("//- a.hlsl strict\n#include \"gone.h\" //~ error[missing-include]");
    check("//- a.hlsl strict\n#ifndef N\n#error no //~ error[error-directive]\n#endif");
}

#[test]
fn an_undefined_macro_explains_only_the_syntax_beside_it() {
    check(
        "//- a.hlsl
        EXPORTED float f(float x) { //~ info[unchecked] may define `EXPORTED` and `UNROLL`
        }
        float g(float x) {
            UNROLL for (int i = 0; i < 4; i++) x *= 2;
            REAL y = x * GAIN //~ error[syntax]
            return y;
        }",
    );
    check("//- a.hlsl\nstruct V { float4 at : POSITION //~ error[syntax]\nfloat2 uv : UV; };");
}

#[test]
fn placeholders_are_no_syntax_errors() {
    for line in
        ["int n = ${count};", "int n = %count;", "#if @fog\n#endif", "int n = {{count}} + 1;"]
    {
        let marked =
            line.replacen('\n', " MARK\n", 1) + if line.contains('\n') { "" } else { " MARK" };
        let marked = marked.replace("MARK", "//~ info[unchecked] the application replaces");
        check(&format!("//- a.comp\n#version 450\n{marked}\nvoid main() {{}}"));
    }
    check("//- a.comp\n#version 450\nvoid main() { int a = 1; a = a %a //~ error[syntax]\n}");
}

#[test]
fn a_placeholder_may_follow_a_whole_statement() {
    check(
        "//- a.comp\n#version 450
        void main() {
            uint value; //~ info[unchecked] the application replaces
            %variables
        }",
    );
}

#[test]
fn sections_under_comments_are_not_held_against_each_other() {
    let shader = "//!TEXTURE FIRST\nTexture2D result;
//!PASS 1\nvoid run(uint2 at) { result[at] = 1; } SECOND
//!PASS 2\nvoid run(uint2 at) { float3 tint = float2(at); } //~ error[type-mismatch] THIRD";
    let marked = |marks: [&str; 3]| {
        let pairs = ["FIRST", "SECOND", "THIRD"].into_iter().zip(marks);
        pairs.fold(shader.to_owned(), |text, (place, mark)| text.replace(place, mark))
    };
    check(&format!("//- a.hlsl\n{}", marked(["//~ info[unchecked] replaces", "", ""])));
    let errors = ["", "//~ error[read-only]", "//~ error[redefinition]"];
    check(&format!("//- a.hlsl strict\n{}", marked(errors)));
}

#[test]
fn another_languages_type_comes_from_no_prelude_unless_others_use_such() {
    let shader = "//- a.hlsl\nfloat a(float x) { x = project(x); //~ info[unchecked]\nvec3 color; MARK\nreturn x; }";
    let wrong = shader.replace("MARK", "//~ error[unknown-name] `float3`");
    check(&format!("{wrong}{STRAYS}"));
    let other = "\n//- d.hlsl\nfloat4 d(float2 at, float3 x) { vec2 uv = at; return 0; }";
    check(&format!("{}{STRAYS}{other}", shader.replace("MARK", "")));
    check(
        "//- a.comp\n#version 450\nvoid main() { project(1); //~ info[unchecked]
        float3 color; } //~ error[unknown-name] `vec3`
        //- b.comp\n#version 450\nvoid main() { vec3 b = project(2); }
        //- c.comp\n#version 450\nvoid main() { vec3 c = project(3); }",
    );
}

#[test]
fn a_header_from_outside_that_a_macro_hides_may_declare_a_vendors_name() {
    check(
        "//- a.hlsl
        #if HAS_VENDOR_API\n#include \"vendor/extensions.h\"\n#endif
        float f(float amount) {
            amount = VendorShuffle(amount); //~ info[unchecked] may define `HAS_VENDOR_API`
            return amuont; //~ error[unknown-name] `amount`
        }",
    );
}

#[test]
fn a_fragment_of_a_function_or_a_struct_is_read_as_one() {
    check(
        "//- a.glsl fragment
        glow = 1.0; //~ info[unchecked] no shader was found that includes it
        if (glow > 0.0) { float amount = 1.0; glow = amuont; } //~ error[unknown-name] `amount`",
    );
    check("//- a.glsl fragment\n0.25, 0.5,\n0.75,");
    check("//- a.glsl fragment\nglow = 1.0; //~ error[syntax]\nfloat f() { return 1.0; }");
}

#[test]
fn a_shader_says_what_it_does_not_tell() {
    check("//- a.frag\nvoid main() {} //~ info[unchecked] no `#version`");
    check("//- a.glsl\n#version 450\nvoid main() {} //~ info[unchecked] nothing names its stage");
    check("//- a.hlsl\n#ifdef WATER //~ info[unchecked] `WATER`\nvoid f() {}\n#endif");
}

#[test]
fn a_finding_in_a_header_names_its_includer() {
    let found = check(
        "//- a.hlsl\n#include \"b.hlsli\"
        //- b.hlsli\n#include \"c.hlsli\"
        //- c.hlsli\nfloat f() { return gain; } //~ error[unknown-name]",
    );
    let related = &found[0].related[0];
    assert_eq!(
        (related.location.text(), &*related.message),
        ("b.hlsli", "as seen through `a.hlsl`")
    );
}
