// Screens: HDR ones, and whichever framebuffer is bound.

#include "timeline.hpp"

namespace lacquer::testing {
namespace {

using Signal = Display::Signal;

class Displays : public Timeline {
protected:
    vec4 shown(vec4 light, const Display& display) {
        renderer->setScreen({.framebuffer = host.framebuffer(), .display = display});
        view->onDraw("scene", painting({light}));
        return frame().at(0, 0);
    }
};
RUN_IN_EVERY_MODE(Displays);

TEST_P(Displays, ScRgbCountsEightyNitsAsOne) {
    const vec4 stored = shown({2, 0.5, -0.25, 0.5}, {.signal = Signal::ScRgb, .whiteNits = 240});
    EXPECT_EQ(stored, vec4(6, 1.5, -0.75, 0.5));
}

// ITU-R BT.2408 puts 203 nits at 58% of the PQ signal, and 1,000 at 75%. Table 2 of BT.2111 has Rec. 709's red at that
// white as the 10-bit narrow-range codes 530, 349 and 256.
TEST_P(Displays, Hdr10HasThePublishedLevels) {
    const Display display{.signal = Signal::Hdr10};
    EXPECT_NEAR(shown(white, display).g, 0.5807, 0.001);
    EXPECT_NEAR(shown(vec4(1000 / 203.0F), display).g, 0.7518, 0.001);
    const vec4 codes = 64.0F + 876.0F * shown(red, display);
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(codes[channel], vec4(530, 349, 256, 0)[channel], 1.5);
}

TEST_P(Displays, TonemapKeepsTheMidtonesAndRisesToThePeak) {
    Use& tonemap = view->chain().add("tonemap");
    const Display standard{.signal = Signal::ScRgb, .peakNits = 80, .whiteNits = 80};
    const Display bright{.signal = Signal::ScRgb, .peakNits = 400, .whiteNits = 80};
    for (const char* curve : {"neutral", "agx", "aces", "reinhard"}) {
        tonemap.set("curve", curve);
        EXPECT_NEAR(shown(vec4(0.4F), bright).g, shown(vec4(0.4F), standard).g, 1e-3) << curve;
        float last = 0;
        for (const float light : {0.6F, 1.0F, 2.0F, 8.0F, 100.0F, 10'000.0F}) {
            const float toned = shown(vec4(light), bright).g;
            EXPECT_GT(toned, std::exchange(last, toned)) << curve << " at " << light;
        }
        EXPECT_NEAR(last, 5, 0.05) << curve;
        EXPECT_LE(shown(vec4(10'000.0F), standard).g, 1.001) << curve;
    }
}

TEST_P(Displays, OneThatShowsNoLightIsRefused) {
    EXPECT_REFUSED(renderer->setScreen({.display = {.signal = Signal::Hdr10, .whiteNits = 0}}), "above 0");
}

TEST_P(Displays, TheScreenCanBeWhicheverFramebufferIsBound) {
    Host other;
    other.allocate(size);
    renderer->setScreen({.framebuffer = boundFramebuffer, .space = Space::Linear});
    for (const Host* widget : {&host, &other}) {
        widget->soil();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, widget->framebuffer());
        renderer->renderFrame({.size = size});
        EXPECT_PICTURE(widget->read(), ramp);
    }
}

} // namespace
} // namespace lacquer::testing
