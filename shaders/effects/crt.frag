#version 330 core
// A picture tube: curved glass, scan lines that widen as they brighten, and stripes of phosphor.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;
uniform float curvature;
uniform float lines;
uniform float scanlines;
uniform float mask;

// How much of a wave of this period, in pixels, can be shown without moiré.
float visible(float period) { return smoothstep(1.8, 3.2, period); }

void main() {
    vec2 aspect = aspectOf(resolution);
    vec2 offset = 2.0 * uv - 1.0;
    offset *= 1.0 + curvature * offset.yx * offset.yx * vec2(0.75, 1.0);
    vec2 at = 0.5 + 0.5 * offset;
    vec4 c = unweigh(texture(source, at));

    // Both patterns average to 1, so the picture keeps its brightness. They fade where that would need more than white.
    float period = resolution.y / lines;
    vec3 room = 1.0 - 0.7 * clamp(c.rgb, 0.0, 1.0);
    vec3 beam = 1.0 - scanlines * visible(period) * room * cos(2.0 * pi * fract(at.y * lines));
    vec3 phase = fract(gl_FragCoord.x / period) - vec3(1.0, 3.0, 5.0) / 6.0;
    vec3 phosphor = 1.0 + mask * visible(period) * room * cos(2.0 * pi * phase);

    // The distance inside a rounded frame, in fractions of the height.
    float rounding = 0.5 * curvature * min(aspect.x, 1.0);
    vec2 outside = 0.5 * (abs(offset) - 1.0) * aspect + rounding;
    float inside = rounding - length(max(outside, 0.0)) - min(max(outside.x, outside.y), 0.0);
    float glass = clamp(inside / (1.0 / resolution.y + 0.1 * curvature) + 0.5, 0.0, 1.0);
    color = vec4(min(c.rgb * beam * phosphor * glass, maxHalf), c.a);
}
