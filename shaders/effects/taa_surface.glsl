const float cycleLength = 8.0; // The camera's jitter repeats after this many frames.

// What taa remembers of the surface in a pixel.
struct Surface {
    vec2 motion;   // In pixels.
    float ahead;   // The view distance, without jitter.
    float age;     // How many frames the history holds, up to 64.
    float thinFor; // For how many more frames a thin thing counts as being there.
};

// A 16-bit float holds whole numbers up to 2,048.
vec4 packedSurface(Surface s) { return vec4(s.motion, s.ahead, 16.0 * s.age + s.thinFor); }
Surface unpacked(vec4 texel) { return Surface(texel.xy, texel.z, floor(texel.w / 16.0), mod(texel.w, 16.0)); }
