#version 330 core
// Lines where depth steps or normals turn (Saito and Takahashi, "Comprehensible Rendering of 3-D Shapes", 1990).
#include "lacquer/camera.glsl"
#include "lacquer/color.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform sampler2D normals;
uniform vec4 ink;
uniform float depthThreshold;
uniform float creaseAngle;
uniform float pixels;

// How strongly a line of `size` pixels, across the axis (x, y), covers this pixel.
float edge(int x, int y, int size) {
    // Window depth is linear across a plane, however steep: only a step in front of its neighbours' mean counts.
    float z = texture(depth, uv).r;
    float ahead = viewDistance(z);
    float mean = 0.5 * (neighbor(depth, uv, x * size, y * size).r + neighbor(depth, uv, -x * size, -y * size).r);
    vec2 margin = min(uv, 1.0 - uv) * vec2(textureSize(depth, 0));
    float gap = dot(margin, vec2(x, y)) > float(size) ? (viewDistance(mean) - ahead) / viewHeight(ahead) : 0.0;

    int back = size / 2;
    vec3 a = neighbor(normals, uv, -x * back, -y * back).xyz;
    vec3 b = neighbor(normals, uv, x * (size - back), y * (size - back)).xyz;
    // The chord between two normals, which is 0 for the sky's if the host leaves those at 0.
    float turn = distance(a, b) * step(0.25, min(dot(a, a), dot(b, b))) / (2.0 * sin(0.5 * radians(creaseAngle)));
    return isSky(z) ? 0.0 : smoothstep(0.8, 1.2, max(gap / depthThreshold, turn));
}

void main() {
    // A width between whole pixels is drawn with the next one up, and paler.
    int size = max(int(ceil(pixels - 0.26)), 1);
    float cover = max(edge(1, 0, size), edge(0, 1, size)) * min(pixels / float(size), 1.0) * ink.a;
    vec4 c = finite(texture(source, uv));
    color = vec4(mix(c.rgb, ink.rgb, cover), c.a);
}
