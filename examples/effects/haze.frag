#version 330 core
#include "lacquer/camera.glsl"
in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform vec3 tint;
uniform float density;

void main() {
    float thickness = density * length(viewPosition(uv, viewDistance(texture(depth, uv).r)));
    color = texture(source, uv);
    color.rgb = mix(tint, color.rgb, exp(-thickness * thickness));
}
