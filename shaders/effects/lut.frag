#version 330 core
// Looks each colour up in a table.
#include "lacquer/lut.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler3D table;
uniform float amount;

void main() {
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, applyLut(table, c.rgb), amount), c.a);
}
