#version 330 core
// Brings light into the range of a display. `curve` is a constant param.
#include "lacquer/tonemap.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float exposure;
uniform float displayPeak;

void main() {
    vec4 c = texture(source, uv);
    vec3 light = validLight(c.rgb) * exp2(exposure);
#if curve == 0
    vec3 toned = tonemapNeutral(light);
#elif curve == 1
    vec3 toned = tonemapAgx(light);
#elif curve == 2
    vec3 toned = tonemapAces(light);
#else
    vec3 toned = tonemapReinhard(light);
#endif
    color = vec4(toned * highlightGain(light, displayPeak), c.a);
}
