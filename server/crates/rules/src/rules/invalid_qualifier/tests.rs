use crate::testing::check;

#[test]
fn glsl_stores_each_kind_of_thing_in_its_own_way() {
    check(
        "//- a.frag target=opengl
        #version 450
        uniform sampler2D kept; in vec2 uv; uniform Camera { mat4 view; }; out float gl_FragDepth;
        sampler2D albedo; //~ error[invalid-qualifier] must be a `uniform`
        const Light { vec3 color; } light; //~ error[invalid-qualifier] is a block
        uniform Maps { sampler2D normal; }; //~ error[invalid-qualifier] cannot be in a block
        in bool lit; //~ error[invalid-qualifier] `bool`
        out mat2 turn; //~ error[invalid-qualifier] matrix
        struct Ray { flat vec3 from; }; //~ error[invalid-qualifier] field
        flat smooth in float fog; //~ error[invalid-qualifier] more than one
        float gl_Mine; //~ error[invalid-qualifier] reserved
        void main() { uniform float late; } //~ error[invalid-qualifier] is a local",
    );
    check(
        "//- a.geom target=opengl
        #version 450
        in vec3 normals[];
        in vec3 normal; //~ error[invalid-qualifier] an element for each vertex",
    );
}

#[test]
fn early_versions_fix_the_order() {
    let shader = "in flat int id;";
    check(&format!("//- a.frag target=opengl\n#version 420\n{shader}"));
    check(&format!(
        "//- a.frag target=opengl\n#version 330\n{shader} //~ error[invalid-qualifier] order"
    ));
}

#[test]
fn a_register_has_its_resources_class() {
    for file in ["a.hlsl target=sm6.0", "a.slang"] {
        check(&format!(
            "//- {file}
            Texture2D albedo : register(t0, space1); cbuffer Frame : register(b0) {{ float time; }};
            RWTexture2D<float> canvas : register(t1); //~ error[invalid-qualifier] needs a `u` register
            cbuffer Late : register(t2) {{ float fog; }}; //~ error[invalid-qualifier] `b`
            static uniform float4x4 turn; //~ error[invalid-qualifier] cannot stand with"
        ));
    }
}
