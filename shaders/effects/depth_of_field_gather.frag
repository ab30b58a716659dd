#version 330 core
// Collects, from a disc of taps, those whose own circle of confusion reaches this texel. Each tap that does not is
// replaced by the mean so far (Gustafsson, "Bokeh Depth of Field in a Single Pass", 2018). `samples` is a constant
// param.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 spread;
uniform sampler2D picture;
uniform sampler2D circles;
uniform vec2 resolution;
uniform float aperture;

void main() {
    float here = texture(circles, uv).r;
    float hardness = 1.0 / max(1.0 / resolution.y, aperture / sqrt(float(samples)));
    vec4 mean = texture(picture, uv);
    float front = 0.0;
    vec2 toUv = 1.0 / aspectOf(resolution);
    vec2 heading = vec2(1.0, 0.0);
    for (int i = 0; i < samples; ++i) {
        float away = aperture * sqrt((float(i) + 0.5) / float(samples));
        vec2 at = uv + away * heading * toUv;
        heading = turned(heading, unitVector(goldenAngle));
        float there = texture(circles, at).r;
        // What lies behind cannot spread over something sharper.
        float radius = there > here ? min(abs(there), 2.0 * abs(here)) : abs(there);
        float reaches = clamp((radius - away) * hardness + 0.5, 0.0, 1.0);
        mean = mix(mean, texture(picture, at), reaches / float(i + 2));
        front += reaches * max(-there, 0.0);
    }
    color = settled(mean);
    // How blurred this texel is in all, and by what is in front of it.
    front = min(4.0 * front / float(samples), aperture);
    spread = vec4(max(abs(here), front), front, 0.0, 1.0);
}
