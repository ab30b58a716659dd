#include "import/frame_counter.hpp"

namespace lacquer::importing {

JsonOut addFrameCounter(Bundle& bundle, Params& params, JsonOut& targets, JsonOut& steps) {
    constexpr std::string_view shader = R"(#version 330
out ivec4 count;
uniform isampler2D lastCount;
uniform bool historyValid;
void main() { count = historyValid ? texelFetch(lastCount, ivec2(0), 0) + 1 : ivec4(0); }
)";
    const std::string counter = params.addTarget("frame_index");
    targets[counter] = {{"size", {1, 1}}, {"format", "r32i"}, {"history", true}};
    JsonOut read = {{"from", counter}, {"filter", "nearest"}};
    JsonOut step;
    step["shader"] = bundle.addFile("count_frames", "frag", std::string(shader));
    step["inputs"]["lastCount"] = read;
    step["target"] = counter;
    steps.push_back(std::move(step));
    return read;
}

} // namespace lacquer::importing
