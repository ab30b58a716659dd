// The stages at which passes hook in, in libplacebo's order, and the conversions between them.

#include "import/mpv/mpv.hpp"

#include "import/mpv/pass_list.hpp"

namespace lacquer::importing {
namespace mpv {
namespace {

const Words yuvStages = {"LUMA", "CHROMA", "CHROMA_SCALED"};
const Words alphaStages = {"ALPHA", "ALPHA_SCALED"};
const Words rgbStages = {"RGB",       "NATIVE",     "MAIN",   "LINEAR",    "SIGMOID",
                         "PREKERNEL", "POSTKERNEL", "SCALED", "PREOUTPUT", "OUTPUT"};

// The picture between the stages. A pass that saves to the name of another stage than its own does not change these.
constexpr const char* picture = "lacquer_picture";
constexpr const char* lumaPlane = "lacquer_luma";
constexpr const char* chromaPlane = "lacquer_chroma";
constexpr const char* alphaPlane = "lacquer_alpha"; // In its fourth channel.

constexpr const char* atOutputSize = "//!WIDTH OUTPUT.w\n//!HEIGHT OUTPUT.h\n";

bool hooksAny(const Pass& pass, Words stages) {
    return std::ranges::any_of(stages, [&](std::string_view stage) { return pass.stages.contains(stage); });
}

/// Whether it binds one of them, or asks for its size. The size of OUTPUT is known without that stage.
bool readsAny(const Pass& pass, Words textures) {
    for (const Rpn* rpn : {&pass.when, &pass.size.front(), &pass.size.back()})
        for (const RpnWord& word : rpn->words)
            if (word.isSide() && word.text != "OUTPUT" && isOneOf(word.text, textures)) return true;
    return std::ranges::any_of(pass.binds, [&](const Text& bind) { return isOneOf(bind.text, textures); });
}

/// One of the importer's own passes, in which `here` is the hooked texel. Without `result`, it has no body.
Pass ownPass(const std::string& description, const std::string& headers, const std::string& result) {
    std::string text = "//!DESC " + description + "\n//!BIND HOOKED\n" + headers;
    if (!result.empty()) text += "vec4 hook() { return " + replaceAll(result, "here", "HOOKED_texOff(0)") + "; }\n";
    return parseHookFile(text, {}).passes.at(0);
}

/// GLSL that samples the texture for an upright target, less its offset.
std::string upright(const std::string& texture) {
    return replaceAll("@_tex(vec2(@_pos.x, 1.0 - @_pos.y) + @_pt * @_off)", "@", texture);
}

class Pipeline {
public:
    Pipeline(std::span<const HookFile> files, Bundle& bundle) : files_(files), passes_(files, bundle) {}

    JsonOut run() {
        // Shaders count rows from the top, so all their textures are upside down.
        own("turn over", PassList::inputName, "//!SAVE lacquer_picture\n", upright("HOOKED"));
        passes_.alias(alphaPlane, picture);
        hookAlpha();
        const bool asYuv = anyPass([](const Pass& pass) {
            return readsAny(pass, yuvStages) || (hooksAny(pass, yuvStages) && !hooksAny(pass, rgbStages));
        });
        // A pass that hooks RGB as well as planes is meant for whichever the video has.
        fire("RGB", picture, [&](const Pass& pass) { return !asYuv || !hooksAny(pass, yuvStages); });
        if (asYuv) hookPlanes();
        passes_.setNominalSize(picture);
        fire("NATIVE", picture);
        if (asYuv)
            own("YCbCr to RGB", picture, "",
                "vec4(mat3(1, 1, 1, 0, -0.187324, 1.8556, 1.5748, -0.468124, 0) * (here.rgb - vec3(0, 0.5, 0.5)), 1)");
        fire("MAIN", picture);
        hookScaling();
        fire("PREOUTPUT", picture);
        fire("OUTPUT", picture);
        averageIfShrunk(alphaPlane);
        const std::string result = "vec4(" + upright("HOOKED") + ".rgb,\n        " + upright(alphaPlane) + ".a)";
        return passes_.finish(ownPass("show", "//!BIND lacquer_alpha\n", result), picture);
    }

private:
    using PassTest = std::function<bool(const Pass&)>;

    [[nodiscard]] bool anyPass(const PassTest& test) const {
        return std::ranges::any_of(files_,
                                   [&](const HookFile& file) { return std::ranges::any_of(file.passes, test); });
    }

    [[nodiscard]] bool needs(Words stages) const {
        return anyPass([&](const Pass& pass) { return hooksAny(pass, stages) || readsAny(pass, stages); });
    }

    void own(const std::string& description, const std::string& texture, const std::string& headers,
             const std::string& result) {
        passes_.addOwnPass(ownPass(description, headers, result), texture);
    }

    /// Runs the passes of all the files that hook the stage.
    void fire(const std::string& stage, const std::string& texture, const PassTest& takesPart = {}) {
        passes_.alias(stage, texture);
        for (std::size_t file = 0; file < files_.size(); ++file)
            for (const Pass& pass : files_[file].passes)
                if (pass.stages.contains(stage) && (!takesPart || takesPart(pass))) passes_.addPass(pass, stage, file);
        passes_.alias(texture, stage);
    }

    // Most video has no alpha plane, so a pass that hooks colour too is not expected to meet one.
    void hookAlpha() {
        const auto onlyAlpha = [](const Pass& pass) {
            return !hooksAny(pass, yuvStages) && !hooksAny(pass, rgbStages);
        };
        if (!anyPass([&](const Pass& pass) {
                return readsAny(pass, alphaStages) || (hooksAny(pass, alphaStages) && onlyAlpha(pass));
            }))
            return;
        own("take alpha", alphaPlane, "", "vec4(here.a, 0, 0, 1)");
        for (const std::string_view stage : alphaStages) fire(std::string(stage), alphaPlane, onlyAlpha);
        own("put alpha back", alphaPlane, "", "here.rrrr");
    }

    // BT.709 at full range, with chroma at the full size.
    void hookPlanes() {
        const std::string luma = "dot(here.rgb, vec3(0.2126, 0.7152, 0.0722))";
        own("take luma", picture, "//!SAVE lacquer_luma\n", "vec4(" + luma + ", 0, 0, 1)");
        own("take chroma", picture, "//!SAVE lacquer_chroma\n",
            "vec4((here.br - " + luma + ") / vec2(1.8556, 1.5748) + 0.5, 0, 1)");
        passes_.alias("CHROMA", chromaPlane);
        fire("LUMA", lumaPlane);
        fire("CHROMA", chromaPlane);
        own("fit chroma to luma", lumaPlane, "//!BIND lacquer_chroma\n//!SAVE lacquer_chroma\n",
            replaceAll("@_tex(@_pos + @_pt * @_off - HOOKED_pt * HOOKED_off)", "@", chromaPlane));
        fire("CHROMA_SCALED", chromaPlane);
        own("join planes", lumaPlane, "//!BIND lacquer_chroma\n//!SAVE lacquer_picture\n",
            "vec4(here.r, lacquer_chroma_texOff(0).rg, 1)");
    }

    // The picture is scaled by one bilinear tap, which skips texels once it shrinks to less than half.
    void averageIfShrunk(const std::string& texture) {
        own("shrink", texture,
            std::string("//!WHEN HOOKED.w OUTPUT.w 2 * > HOOKED.h OUTPUT.h 2 * > +\n") + atOutputSize, "");
    }

    // libplacebo scales in linear light if a pass needs that, and if it shrinks a picture whose scaling is hooked.
    void hookScaling() {
        const bool sigmoid = needs({"SIGMOID"});
        const bool alwaysLinear = sigmoid || needs({"LINEAR"});
        const bool mayBeLinear = alwaysLinear || needs({"PREKERNEL", "POSTKERNEL"});
        passes_.alias("lacquer_unscaled", picture);
        const std::string whenLinear =
            alwaysLinear ? "" : "//!WHEN lacquer_unscaled.w OUTPUT.w > lacquer_unscaled.h OUTPUT.h > +\n";
        if (mayBeLinear) own("to linear light", picture, whenLinear, "linearize(here)");
        if (alwaysLinear) fire("LINEAR", picture);
        // The curve has its centre at 0.75 and a slope of 6.5, and is stretched to go from 0 to 1.
        if (sigmoid) {
            own("to sigmoid", picture, "",
                "vec4(0.75 - log(1.0 / (clamp(here.rgb, 0.0, 1.0) * 0.827906 + 0.007577) - 1.0) / 6.5, here.a)");
            fire("SIGMOID", picture);
        }
        fire("PREKERNEL", picture);
        averageIfShrunk(picture);
        // Where nothing comes between, the last pass scales the picture as it shows it.
        const bool hookedLater = needs({"POSTKERNEL", "SCALED", "PREOUTPUT", "OUTPUT"});
        if (hookedLater || mayBeLinear)
            own("scale", picture, (hookedLater ? "" : whenLinear) + atOutputSize + "//!OFFSET ALIGN\n", "here");
        fire("POSTKERNEL", picture);
        if (sigmoid)
            own("from sigmoid", picture, "",
                "vec4((1.0 / (1.0 + exp(6.5 * (0.75 - clamp(here.rgb, 0.0, 1.0)))) - 0.007577) / 0.827906, here.a)");
        fire("SCALED", picture);
        if (mayBeLinear) own("from linear light", picture, whenLinear, "delinearize(here)");
    }

    std::span<const HookFile> files_;
    PassList passes_;
};

void warnOfIdlePasses(const HookFile& file, Bundle& bundle) {
    std::vector<std::string> known{"XYZ"}; // A real stage, though not of an RGB picture.
    for (const Words stages : {yuvStages, alphaStages, rgbStages})
        known.insert(known.end(), stages.begin(), stages.end());
    for (const Pass& pass : file.passes) {
        if (pass.stages.empty()) bundle.warn(pass.where, "this pass has no '//!HOOK' line, so it never runs");
        if (pass.stages == Names{"XYZ"}) bundle.warn(pass.where, "this pass never runs, as no picture is in XYZ");
        for (const std::string& stage : pass.stages)
            if (std::ranges::count(known, stage) == 0)
                bundle.warn(pass.where, quote(stage) + " is no stage, so it is not hooked" + suggestion(stage, known));
    }
}

} // namespace
} // namespace mpv

JsonOut importHookFiles(std::span<const format::SourceFile> files, Bundle& bundle) {
    std::vector<mpv::HookFile> parsed;
    for (const auto& [path, text] : files)
        mpv::warnOfIdlePasses(parsed.emplace_back(mpv::parseHookFile(text, path)), bundle);
    return mpv::Pipeline(parsed, bundle).run();
}

JsonOut importHookFile(const std::string& text, Bundle& bundle) {
    return importHookFiles(std::array{format::SourceFile{bundle.request().file, text}}, bundle);
}

} // namespace lacquer::importing
