#version 330 core
// Interpolates with a kernel that is long along the edge and narrow across it (Takeda et al., "Kernel Regression for
// Image Processing and Reconstruction", 2007). The result stays within the four nearest texels, so nothing rings.
#include "lacquer/alpha.glsl"
#include "lacquer/sampling.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D picture;
uniform sampler2D grain;
uniform float sharpness;

// Of a squared distance: 1 at 0, below 0 between distances 1 and 2, and 0 beyond. `lobe` is the depth of that dip.
float kernel(float squared, float lobe) {
    float window = max(1.0 - 0.25 * squared, 0.0);
    float weight = (1.0 - squared) * window * window * window;
    return squared > 1.0 ? lobe * weight : weight;
}

void main() {
    vec3 tensor = texture(grain, uv).xyz;
    // This vector has twice the gradient's angle. Its length is 1 at a clean edge, and 0 where there is no grain.
    vec2 doubled = vec2(tensor.x - tensor.y, 2.0 * tensor.z) / (tensor.x + tensor.y + 0.01);
    float edge = length(doubled);
    // Squared distances count in full across the edge, and as little as 0.35 along it.
    vec2 skew = 0.325 * edge * doubled;
    vec3 metric = vec3(1.0 - length(skew) + vec2(skew.x, -skew.x), 2.0 * skew.y);

    vec2 position = uv * vec2(textureSize(picture, 0)) - 0.5;
    ivec2 base = ivec2(floor(position + 0.0137));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    vec4 low = vec4(maxHalf);
    vec4 high = vec4(-maxHalf);
    for (int i = 0; i < 16; ++i) {
        ivec2 offset = ivec2(i & 3, i >> 2) - 1;
        bvec2 outer = notEqual(offset, clamp(offset, 0, 1));
        if (all(outer)) continue;
        vec4 c = fetchClamped(picture, base + offset);
        vec2 apart = vec2(base + offset) - position;
        float weight = kernel(dot(metric, apart.xyx * apart.xyy), mix(0.8, 1.5, sharpness));
        sum += weight * c;
        total += weight;
        if (any(outer)) continue;
        low = min(low, c);
        high = max(high, c);
    }
    color = unweigh(clamp(sum / total, low, high));
}
