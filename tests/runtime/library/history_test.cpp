// The manual's "History", for compositors that do not run in every frame.

#include "rig.hpp"

namespace lacquer::testing {
namespace {

class History : public Rig {
protected:
    // Runs a compositor, under `control`, that counts the frames of its history from 1.
    void countFrames(std::string_view control) {
        shader("count.frag", "color = historyValid ? texture(source, uv) + 1.0 : vec4(1);",
               "uniform bool historyValid;");
        const std::string counter = save(R"({"targets": {"output": {"history": true}},
            "steps": [{"shader": "count.frag", "inputs": {"source": "output"}}]})");
        add(with(R"({"steps": [{"clear": [-1, -1, -1, -1]}, {"use": "$1", $2}]})", {counter, control}));
    }
};
RUN_IN_EVERY_MODE(History);

TEST_P(History, IsNotValidInTheFirstFrameThatItsCompositorRuns) {
    shader("fade.frag", "color = historyValid ? mix(texture(source, uv), vec4(1), 0.1) : vec4(1);",
           "uniform bool historyValid;");
    const std::string late = save(R"({"targets": {"output": {"history": true}},
        "steps": [{"shader": "fade.frag", "inputs": {"source": "output"}}]})");
    add(with(R"({"steps": [{"clear": [0, 0, 0, 1]}, {"use": "$1", "if": "time > 1.5"}]})", {late}));
    for (const double time : {0, 1, 2, 3, 4}) EXPECT_PICTURE(frame(time), time < 2 ? vec4(0, 0, 0, 1) : white) << time;
}

TEST_P(History, LastsWhileItsUseStepIsOff) {
    countFrames(R"("if": "time != 2")");
    const std::array counts{1.0F, 2.0F, -1.0F, 3.0F};
    for (int time = 0; time < 4; ++time) EXPECT_PICTURE(frame(time), vec4(counts[time])) << time;
}

TEST_P(History, BelongsToOneRoundOfARepeatedUseStep) {
    countFrames(R"("repeat": "time")");
    EXPECT_PICTURE(frame(1), vec4(1));
    EXPECT_PICTURE(frame(1), vec4(2));
    EXPECT_PICTURE(frame(2), vec4(1));
    EXPECT_PICTURE(frame(1), vec4(4));
}

} // namespace
} // namespace lacquer::testing
