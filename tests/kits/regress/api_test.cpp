// lacquer::regress as a host uses it.

#include "suite/suite.hpp"
#include "support/gl.hpp"
#include "support/scratch.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/regress.hpp>

#include <cmath>

namespace lacquer::regress {
namespace {

Image flat(float grey, Format format = Format::Rgba8) {
    Image image = Image::blank({24, 18}, format, format == Format::Rgba32F ? Space::Linear : Space::Srgb);
    for (int y = 0; y < 18; ++y)
        for (int x = 0; x < 24; ++x) image.set(x, y, {grey, grey, grey, 1});
    return image;
}

Checker checkerIn(const testing::Scratch& folder, bool update) {
    return Checker({.baselines = folder.path("baselines"), .reports = folder.path("reports"), .update = update});
}

std::string textOf(const std::string& path) { return DiskFileSystem().read(path, limits::textFileBytes).value_or(""); }

TEST(Checker, GuardsAFrameWithNoGl) {
    const testing::Scratch folder;
    Checker frames = checkerIn(folder, false);
    EXPECT_EQ(frames.check("menu", flat(0.5F)).status, Status::Missing);
    EXPECT_EQ(checkerIn(folder, true).check("menu", flat(0.5F)).status, Status::Approved);
    EXPECT_EQ(frames.check("menu", flat(0.504F)).status, Status::Passed);
    const Result changed = frames.check("menu", flat(0.6F));
    EXPECT_EQ(changed.status, Status::Differs);
    EXPECT_NE(changed.message().find("LACQUER_UPDATE=1"), std::string::npos);
    EXPECT_NE(textOf(frames.writeReports()).find("432 pixels wrong by up to 25 levels"), std::string::npos);
}

TEST(Checker, NeverApprovesNanUnlessItIsMasked) {
    const testing::Scratch folder;
    Image frame = flat(3, Format::Rgba32F);
    frame.set(5, 5, {NAN, 0, 0, 1});
    EXPECT_EQ(checkerIn(folder, true).check("sky", frame).status, Status::Broken);
    EXPECT_FALSE(std::filesystem::exists(folder.path("baselines/sky.exr")));
    EXPECT_EQ(checkerIn(folder, true).check("sky", frame, {.mask = {{{5, 5, 1, 1}}}}).status, Status::Approved);
}

TEST(Checker, LeavesNoPassingReportWhenACheckThrowsOrNeverEnds) {
    const testing::Scratch folder;
    checkerIn(folder, true).writeReports();
    Checker frames = checkerIn(folder, false);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path("reports")));
    EXPECT_THROW(frames.check("menu", [](Probe&) -> Image { throw std::logic_error("a bug"); }), std::logic_error);
    frames.writeReports();
    EXPECT_NE(textOf(folder.path("reports/report.json")).find(R"("passed": false)"), std::string::npos);
}

// Looking again for every frame took time that grew with the square of their number.
TEST(Checker, LooksForOverridesAndInputsOnce) {
    const testing::Scratch folder;
    checkerIn(folder, true).check("menu", flat(0));
    int listings = 0;
    const auto inputs = [&] {
        ++listings;
        return std::vector<std::string>();
    };
    Checker frames({.baselines = folder.path("baselines"), .update = true, .device = "Acme GPU", .inputs = inputs});
    frames.check("menu", flat(0.5F));
    saveImage(flat(0), folder.path("baselines/@acme/menu.png"));
    EXPECT_EQ(frames.check("menu", flat(1)).baseline, folder.path("baselines/menu.png"));
    EXPECT_EQ(listings, 1);
}

TEST(Compare, AMaskOverEverythingProvesNothing) {
    EXPECT_FALSE(compare(flat(0), flat(0), {.mask = {{{0, 0, 24, 18}}}}).passed());
}

class Host : public testing::GlTest {
protected:
    Host() {
        renderer.addFile("fade.json", R"({"params": {"gain": {"type": "float", "default": 0.2}},
            "targets": {"sum": {"history": true}},
            "steps": [{"name": "paint", "shader": "paint.frag", "target": "sum", "blend": "add"},
                      {"name": "scale", "shader": "scale.frag"}]})");
        renderer.addFile("paint.frag", "#version 330\nin vec2 uv; out vec4 o; void main() { o = vec4(uv, 0.5, 1); }");
        renderer.addFile("scale.frag",
                         "#version 330\nin vec2 uv; out vec4 o; uniform sampler2D source; uniform float gain;"
                         "void main() { o = vec4(texture(source, uv).rgb * gain, 1); }");
        RenderView& view = target.addView();
        view.onDraw("scene", [](const DrawContext&) {});
        fade = &view.chain().add("fade.json");
    }

    Image draw(Probe& probe) {
        probe.run(renderer, 3, [&](int frame) { renderer.renderFrame({.timeSeconds = frame / 60.0}); });
        return renderer.read(target.texture());
    }

    Result check(bool update, const Draw& how = {}) {
        return checkerIn(folder, update).check("fade", how ? how : [&](Probe& probe) { return draw(probe); });
    }

    testing::Scratch folder;
    Renderer renderer{loader()};
    RenderTarget& target = renderer.addTarget({.size = {24, 18}, .format = Format::Rgba8, .space = Space::Srgb});
    Use* fade = nullptr;
};

TEST_F(Host, EachCheckStartsWithFreshHistory) {
    EXPECT_EQ(check(true).status, Status::Approved);
    const Result again = check(false);
    EXPECT_TRUE(again.passed()) << again.message();
    EXPECT_EQ(again.comparison.differentPixels, 0U);
    EXPECT_TRUE(renderer.settings().optimize);
}

TEST_F(Host, NamesTheStepThatChanged) {
    check(true);
    fade->set("gain", 0.3);
    const Result result = check(false);
    ASSERT_TRUE(result.firstChange) << result.message();
    EXPECT_EQ(result.steps[*result.firstChange].step, "fade.scale");
    EXPECT_EQ(result.cause, Cause::Effect);
    EXPECT_NE(result.message().find("changed: the param fade.gain, from 0.2 to 0.3"), std::string::npos);
}

TEST_F(Host, NamesWhatTheHostSaysThatTheFrameUses) {
    const Draw level = [&](Probe& probe) {
        Image frame = draw(probe);
        probe.usesFile(folder.path("level.glb"));
        probe.usesSetting("gain", fade->get("gain").toString());
        return frame;
    };
    folder.write("level.glb", "one");
    check(true, level);
    folder.write("level.glb", "two");
    fade->set("gain", 0.3);
    EXPECT_EQ(namesOf(check(false, level).changes),
              (std::vector<std::string>{"fade.gain", folder.path("level.glb"), "gain"}));
}

TEST_F(Host, TellsAFaultOfTheOptimizer) {
    check(true);
    const Draw faulty = [&](Probe& probe) {
        Image frame = draw(probe);
        if (!probe.plain()) frame.set(9, 9, {1, 0, 1, 0});
        return frame;
    };
    const Result result = check(false, faulty);
    EXPECT_EQ(result.cause, Cause::Optimizer) << result.message();
    EXPECT_FALSE(result.firstChange);
    fade->set("gain", 0.3);
    EXPECT_EQ(check(false, faulty).cause, Cause::Both);
}

TEST_F(Host, AddsACaseToASuiteAndKeepsItsText) {
    const std::string head = "\xEF\xBB\xBF// 画面\r\n{ \"defaults\": { \"hdr\": true }, /* é */ \"cases\": [";
    const std::string tail = "\r\n  { \"name\": \"old\" } // kept\r\n] }";
    const std::string suite = folder.write("frames.json", head + tail);
    saveImage(flat(0.5F), folder.path("grey.png"));
    const NewCase added{.name = "new \"one\"",
                        .layout = folder.write("sub/half.json", R"({"views": [{"viewport": [0, 0, 0.5, 1]}]})"),
                        .input = folder.path("grey.png")};
    addToSuite(suite, added, loader());
    const std::string text = textOf(suite);
    EXPECT_EQ(text,
              head + "\r\n    " +
                  R"({ "name": "new \"one\"", "defaults": false, "layout": "sub/half.json", "input": "grey.png" },)" +
                  tail);
    const Image baseline = loadImage(folder.path("frames.baselines/new %22one%22.png"));
    EXPECT_EQ(baseline.at(11, 0), flat(0.5F).at(0, 0));
    EXPECT_EQ(baseline.at(12, 0), glm::vec4(0));

    EXPECT_THROW(addToSuite(suite, added, loader()), Error);
    EXPECT_THROW(addToSuite(suite, {.name = "lost", .layout = folder.path("lost.json")}, loader()), Error);
    EXPECT_EQ(textOf(suite), text);
    addToSuite(folder.path("fresh.json"), added, loader());
    EXPECT_EQ(loadSuite(folder.path("fresh.json")).cases.size(), 1U);
}

#ifndef _WIN32 // Making a link there takes a privilege.
TEST_F(Host, AddsNoCaseThroughALink) {
    folder.write("mine/a.png", "mine");
    std::filesystem::create_directory_symlink(folder.path("mine"), folder.path("frames.baselines"));
    const NewCase added{.name = "a", .layout = "invert", .size = {4, 4}};
    EXPECT_THROW(addToSuite(folder.path("frames.json"), added, loader()), Error);
    EXPECT_EQ(textOf(folder.path("mine/a.png")), "mine");
}
#endif

} // namespace
} // namespace lacquer::regress
