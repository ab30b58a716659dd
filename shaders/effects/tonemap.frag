#version 330 core
// Brings light into the range of a display. `curve` is a constant param.
#include "lacquer/tonemap.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float exposure;

void main() {
    vec4 c = texture(source, uv);
    vec3 light = validLight(c.rgb) * exp2(exposure);
#if curve == 0
    color = vec4(tonemapNeutral(light), c.a);
#elif curve == 1
    color = vec4(tonemapAgx(light), c.a);
#elif curve == 2
    color = vec4(tonemapAces(light), c.a);
#else
    color = vec4(tonemapReinhard(light), c.a);
#endif
}
