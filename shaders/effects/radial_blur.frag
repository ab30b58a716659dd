#version 330 core
// Goes over from the sharp picture to the half-size blurred one as the streaks outgrow its texels.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D streaks;
uniform vec2 resolution;
uniform vec2 center;
uniform float zoom;
uniform float spin;

void main() {
    float pixels = length((uv - center) * resolution) * length(vec2(zoom, radians(spin)));
    color = unweigh(mix(weigh(texture(source, uv)), texture(streaks, uv), smoothstep(0.0, 4.0, pixels)));
}
