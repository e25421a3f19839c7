#version 450

layout(location = 0) out vec4 color;
layout (std140, binding = 0) uniform Scene {
    mat4 view;
    vec4 lights[];
} scene;
layout(push_constant)
uniform Push {
    float time;
} push;

void main() {
    float[2] pair = float[](1.0, -.5);
    if (pair[0] < 0.0 ^^ pair[1] > 0.0) {
        discard;
    } else if (push.time > 1.0) {
        color = mix(
            scene.lights[0],
            vec4(
                pair[0]
            ),
            0.5);
    } else {
        do {
            color *= 0.5;
        } while (color.a > 1.0);
    }
}
