// This frame's samples, which are fewer than the pixels if taa upscales (Karis, "Dynamic Resolution and Temporal
// Upsampling", in Unreal Engine 4.19).
#include "lacquer/sampling.glsl"

uniform vec2 resolution;
uniform vec2 cameraJitter;

bool isUpscaling(sampler2D samples) { return any(lessThan(vec2(textureSize(samples, 0)), resolution)); }

// The place of the sample that lies nearest to a pixel.
vec2 nearestSample(sampler2D samples, vec2 at) {
    vec2 size = vec2(textureSize(samples, 0));
    return isUpscaling(samples) ? (floor((at + cameraJitter) * size) + 0.5) / size : at;
}

struct Gathered {
    vec4 color;
    float confidence; // How near the samples came to the pixel. It is 1 on average.
};

Gathered gatherSamples(sampler2D samples, vec2 at) {
    if (!isUpscaling(samples)) return Gathered(texture(samples, at), 1.0);
    const float sharpness = 4.0; // Of a bell that is about as wide as one pixel.
    vec2 size = vec2(textureSize(samples, 0));
    vec2 place = (at + cameraJitter) * size - 0.5;
    vec2 perPixel = size / resolution;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < 4; ++i) {
        ivec2 texel = ivec2(floor(place)) + corner(i);
        vec2 pixels = (vec2(texel) - place) / perPixel;
        float weight = exp(-min(sharpness * dot(pixels, pixels), 60.0));
        sum += weight * fetchClamped(samples, texel);
        total += weight;
    }
    return Gathered(sum / total, clamp(total * sharpness / (pi * perPixel.x * perPixel.y), 0.02, 3.0));
}
