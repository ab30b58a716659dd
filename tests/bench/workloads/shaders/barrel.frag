#version 330 core
in vec2 uv;
out vec4 color;
uniform sampler2D source;

// Its tap lands between texels, so there is nothing here to fuse or to fetch.
void main() {
    vec2 offset = uv - 0.5;
    color = texture(source, 0.5 + offset * (0.9 + 0.2 * dot(offset, offset)));
}
