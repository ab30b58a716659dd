#version 330 core
// Goes over from the sharp picture to the blurred one as the blur outgrows a pixel.
#include "depth_of_field_lens.glsl"
#include "lacquer/alpha.glsl"

in vec2 uv;
out vec4 color;
uniform sampler2D source;
uniform sampler2D depth;
uniform sampler2D blurred;
uniform sampler2D spread;

void main() {
    float blur = confusion(texture(depth, uv).r);
    // A sharp edge takes no blur from the background beside it, only from what is in front.
    float texels = max(abs(blur), texture(spread, uv).g) * float(textureSize(blurred, 0).y);
    color = unweigh(mix(weigh(texture(source, uv)), texture(blurred, uv), smoothstep(0.25, 1.25, texels)));
}
