#version 330 core
// Lists the lights, from the strongest down. Pixel n goes through the grid n + 1 times.

in vec2 uv;
layout(location = 0) out vec4 light;
layout(location = 1) out vec4 place;
uniform sampler2D lights;
uniform sampler2D places;

// Each is a strength, and a cell's number that settles ties.
bool outranks(vec2 a, vec2 b) { return a.x > b.x || (a.x == b.x && a.y < b.y); }

void main() {
    ivec2 size = textureSize(places, 0);
    vec2 found = vec2(1e38, 0.0);
    ivec2 cell = ivec2(0);
    for (int rank = 0; rank <= int(gl_FragCoord.x); ++rank) {
        vec2 above = found;
        found = vec2(0.0, -1.0);
        for (int y = 0; y < size.y; ++y)
            for (int x = 0; x < size.x; ++x) {
                vec2 entry = vec2(texelFetch(places, ivec2(x, y), 0).z, y * size.x + x);
                if (!outranks(above, entry) || !outranks(entry, found)) continue;
                found = entry;
                cell = ivec2(x, y);
            }
    }
    light = found.x > 0.0 ? texelFetch(lights, cell, 0) : vec4(0.0);
    place = vec4(texelFetch(places, cell, 0).xy, found.x, 1.0);
}
