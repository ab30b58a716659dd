#version 430
layout(local_size_x = 1) in;
layout(std430) readonly buffer Histogram { uint bins[64]; };
layout(std430) buffer Exposure { float stops; };
uniform bool historyValid;
uniform float deltaTime;

void main() {
    float below = 64.0 * 64.0 / 2.0;
    float median = 0.0; // In bins.
    for (int bin = 0; bin < 64; ++bin) {
        median += clamp(below / max(float(bins[bin]), 1e-6), 0.0, 1.0);
        below -= float(bins[bin]);
    }
    float wanted = log2(0.1) - (median / 4.0 - 12.0);
    stops = historyValid ? mix(wanted, stops, exp(-2.0 * deltaTime)) : wanted;
}
