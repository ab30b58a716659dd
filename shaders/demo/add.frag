#version 330 core
in vec2 uv;
out vec4 color;
uniform sampler2D base;
uniform sampler2D glow;
uniform float intensity = 1.0;

void main() {
    color = texture(base, uv);
    color.rgb += intensity * texture(glow, uv).rgb;
}
