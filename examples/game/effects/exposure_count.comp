#version 430
// Counts 64 by 64 places of the picture. A bin is a quarter of a stop wide, and the first is at -12.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430) buffer Histogram { uint bins[64]; };
uniform sampler2D source;

void main() {
    vec3 light = textureLod(source, (vec2(gl_GlobalInvocationID.xy) + 0.5) / 64.0, 0.0).rgb;
    float stops = log2(max(dot(light, vec3(0.2126, 0.7152, 0.0722)), 1e-6));
    atomicAdd(bins[clamp(int(4.0 * (stops + 12.0)), 0, 63)], 1u);
}
