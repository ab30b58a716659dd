#version 330 core
// Stretches the reduced picture back over the view.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float margin;
uniform float reduction;

void main() { color = texture(source, (gl_FragCoord.xy + margin) / (reduction * vec2(textureSize(source, 0)))); }
