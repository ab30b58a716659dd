#version 330 core
// Prints with dots of cyan, magenta, yellow and black, on screens at the classic angles.
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float size;
uniform float angle;
uniform bool colored;
uniform vec3 paper;

// How much of this pixel a screen's dots cover, where they are to cover `ink` of the paper.
float screen(float ink, float degrees) {
    float pixels = size * resolution.y;
    vec2 position = turned((uv - 0.5) * resolution / pixels, unitVector(radians(angle + degrees)));
    // Dots touch at a coverage of pi / 4; from there they swell to close the corners.
    float swell = max(ink - 0.785, 0.0) / 0.215;
    float radius = sqrt(ink / pi) + (0.145 + 0.5 / pixels) * swell * swell;
    float cover = clamp((radius - length(fract(position) - 0.5)) * pixels + 0.5, 0.0, 1.0);
    cover *= min(2.0 * radius * pixels, 1.0);
    // Dots too small for the pixels would make moiré, so they give way to their tone.
    return mix(ink, cover, smoothstep(1.5, 3.5, pixels));
}

void main() {
    vec4 c = texture(source, uv);
    vec3 light = min(validLight(c.rgb), 1.0);
    if (!colored) light = vec3(luminance(light));
    float black = 1.0 - maxChannel(light);
    vec3 inks = max(1.0 - (light + 1e-4) / (maxChannel(light) + 1e-4), 0.0);
    vec3 printed = 1.0 - vec3(screen(inks.r, -30.0), screen(inks.g, 30.0), screen(inks.b, -45.0));
    color = vec4(paper * printed * (1.0 - screen(black, 0.0)), c.a);
}
