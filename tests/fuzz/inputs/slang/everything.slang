#version 450
#pragma name Only
#pragma format R16G16_SFLOAT
#pragma include_optional "none.inc"
#pragma parameter title "[ Heading ]" 0 0 0
#pragma parameter gain "Gain" 1.0 0.0 2.0 0.5
layout(push_constant) uniform Push { vec4 SourceSize; uint FrameCount; uint FrameTimeDelta; float gain; } params;
layout(std140, set = 0, binding = 0) uniform UBO { mat4 MVP; float OriginalAspectRotated; };
struct Taps { vec2 at[2]; float weight; };
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out Taps sent;
void main() {
    gl_Position = MVP * Position;
    sent = Taps(vec2[](TexCoord, params.SourceSize.zw), OriginalAspectRotated);
}
#pragma stage fragment
layout(location = 0) in Taps taps;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 2) uniform sampler2D OnlyFeedback;
layout(set = 0, binding = 3) uniform sampler2D OriginalHistory2;
void main() {
    color = texture(OnlyFeedback, taps.at[0]) * params.gain + texture(OriginalHistory2, taps.at[1]) * taps.weight;
    color.a = float(params.FrameCount + params.FrameTimeDelta);
}
