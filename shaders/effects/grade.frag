#version 330 core
// Primary colour correction, on linear light.
#include "lacquer/color.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform float exposure;
uniform float temperature;
uniform float tint;
uniform float contrast;
uniform float saturation;
uniform vec3 lift;
uniform vec3 gamma;
uniform vec3 gain;

// Linear Rec. 709 to the Bradford cone responses, each scaled to be 1 for white, and back.
const mat3 toCones = mat3(0.4489775, 0.0535264, 0.0196182, 0.5219540, 0.9241855, 0.0804245, //
                          0.0290685, 0.0222881, 0.8999573);
const mat3 fromCones = mat3(2.3896421, -0.1374417, -0.0398094, -1.3457864, 1.1617746, -0.0744849, //
                            -0.0438557, -0.0243329, 1.1142943);

// A von Kries adaptation that turns white into a warmer or cooler colour of the same luminance.
vec3 balanced(vec3 c) {
    vec3 white = exp2(temperature * vec3(0.5, 0.0, -0.8) + tint * vec3(0.2, -0.3, 0.2));
    return fromCones * ((toCones * white / luminance(white)) * (toCones * c));
}

void main() {
    vec4 original = texture(source, uv);
    vec3 c = balanced(validLight(original.rgb)) * exp2(exposure);
    c = 0.18 * signedPow(c / 0.18, vec3(contrast));
    c = mix(vec3(luminance(c)), c, saturation);
    c = gain * (c + lift * clamp(1.0 - c, 0.0, 1.0));
    color = vec4(min(signedPow(clamp(c, 0.0, maxHalf), 1.0 / gamma), maxHalf), original.a);
}
