#version 330 core
// Halves with the weights 1, 3, 3, 1, which keep each pixel's centre of mass. The target starts `margin` texels of the
// source to the left of it and below it.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float margin = 0.0;

void main() {
    vec2 size = vec2(textureSize(source, 0));
    color = settled(tent(source, (2.0 * gl_FragCoord.xy - margin) / size, 0.75 / size));
}
