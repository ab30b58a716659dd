#version 330 core
// The picture as a display shows it over black, so that silhouettes are edges too.
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() {
    vec4 c = finite(texture(source, uv));
    color = vec4(linearToSrgb(clamp(c.rgb, 0.0, 1.0)), 1.0) * clamp(c.a, 0.0, 1.0);
}
