// Tone curves. Each takes linear Rec. 709 light that is finite and not negative, and gives linear colour from 0 to 1.
#ifndef LACQUER_TONEMAP
#define LACQUER_TONEMAP
#include "color.glsl"

// Khronos PBR Neutral (2024): colours below the shoulder keep their hue and saturation.
vec3 tonemapNeutral(vec3 light) {
    const float reflectance = 0.04;
    const float shoulder = 0.8 - reflectance;
    const float desaturation = 0.15;
    float darkest = min(minChannel(light), 2.0 * reflectance);
    vec3 c = light - (darkest - darkest * darkest / (4.0 * reflectance));
    float peak = max(maxChannel(c), shoulder);
    float compressed = 1.0 - (1.0 - shoulder) * (1.0 - shoulder) / (peak + 1.0 - 2.0 * shoulder);
    return mix(vec3(compressed), c * (compressed / peak), 1.0 / (desaturation * (peak - compressed) + 1.0));
}

// Sobotka's AgX, with Wrensch's polynomial for its sigmoid (2023): bright colours pale toward white.
vec3 tonemapAgx(vec3 light) {
    const mat3 inset = mat3(0.84247906, 0.04232824, 0.04237565, 0.07843360, 0.87846864, 0.07843360, //
                            0.07922375, 0.07916613, 0.87914297);
    const mat3 outset = mat3(1.19687901, -0.05289685, -0.05297164, -0.09802088, 1.15190313, -0.09804345, //
                             -0.09902974, -0.09896118, 1.15107367);
    // From 10 stops under middle grey to 6.5 over.
    vec3 x = clamp((log2(max(inset * light, 1e-10) / 0.18) + 10.0) / 16.5, 0.0, 1.0);
    vec3 encoded = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(clamp(outset * encoded, 1e-10, 1.0), vec3(2.2));
}

// Hill's fit of the ACES rendering and sRGB output transforms, exposed so that middle grey stays near its value.
vec3 tonemapAces(vec3 light) {
    const mat3 toRendering = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 toDisplay = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = toRendering * light / 0.6;
    vec3 fitted = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    return clamp(toDisplay * fitted, 0.0, 1.0);
}

// Reinhard et al. (2002), on each channel.
vec3 tonemapReinhard(vec3 light) { return light / (1.0 + light); }

// For a display that can show `peak` times white: what to multiply a curve's result by. Up to half of white it is 1, so
// the picture is the one that other displays show. Then it gives back what the curve took, and nears `peak`.
float highlightGain(vec3 light, float peak) {
    float over = max(maxChannel(light) - 0.5, 0.0);
    float wanted = over * (over / (over + 1.0));
    return peak > 1.0 ? 1.0 + (peak - 1.0) * (wanted / (wanted + peak - 1.0)) : 1.0;
}

#endif
