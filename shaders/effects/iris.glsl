// The opening of a lens: a circle, or a polygon inside it. `blades` is a constant param.
#include "lacquer/sampling.glsl"

// The radius of the iris on whose edge `offset` lies. With no rotation, one side is at the bottom.
float irisRadius(vec2 offset) {
#if blades < 3
    return length(offset);
#else
    float farthest = 0.0;
    for (int i = 0; i < blades; ++i)
        farthest = max(farthest, dot(offset, unitVector(2.0 * pi * float(i) / float(blades) - 0.5 * pi)));
    return farthest / cos(pi / float(blades));
#endif
}

// The share of an iris's light that falls on the texel at `offset` from its middle. Lengths are in texels.
float irisShare(vec2 offset, float radius) {
    float area = blades < 3 ? pi : 0.5 * float(blades) * sin(2.0 * pi / max(float(blades), 3.0));
    return clamp(radius - irisRadius(offset) + 0.5, 0.0, 1.0) / (area * (radius * radius + 1.0 / 12.0));
}
