#version 330 core
// The histogram of one row of cells. A bin is half a stop wide, and adds up the cells whose mean falls in it.

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform vec2 resolution;

const float darkestStop = -16.0;

void main() {
    vec2 sum = vec2(0.0);
    for (int x = 0; x < textureSize(source, 0).x; ++x) {
        vec2 cell = texelFetch(source, ivec2(x, gl_FragCoord.y), 0).xy;
        float bin = clamp(floor(2.0 * (cell.x / max(cell.y, 1e-20) - darkestStop)), 0.0, resolution.x - 1.0);
        if (bin == floor(gl_FragCoord.x)) sum += cell;
    }
    color = vec4(sum, 0.0, 1.0);
}
