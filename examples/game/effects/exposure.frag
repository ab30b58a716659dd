#version 430
layout(std430) readonly buffer Exposure { float stops; };
in vec2 uv;
out vec4 color;
uniform sampler2D source;

void main() { color = texture(source, uv) * vec4(vec3(exp2(stops)), 1.0); }
