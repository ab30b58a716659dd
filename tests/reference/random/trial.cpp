#include "trial.hpp"

#include "player.hpp"

#include "context/context.hpp"
#include "reference/sampling.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {
namespace {

// Its text is "when: which picture, and how".
struct WrongPicture : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::string describeShape(const Shape& shape) {
    return sizeText(shape.size) + " " + std::string(formatName(shape.format)) + " with " +
           counted(shape.levels, "level") + " and " + counted(shape.layers, "layer");
}

std::string describeRanges(const Color& color) {
    std::vector<std::string> channels;
    for (const Range& range : color)
        channels.push_back(std::to_string(range.low) + " to " + std::to_string(range.high));
    return join(channels);
}

void compareSurface(const std::string& what, const Surface& expected, int sample, const std::vector<glm::vec4>& got) {
    const bool isDepth = factsOf(expected.format).encoding == Encoding::Depth;
    forEachPixel(expected.area(), [&](int x, int y) {
        const Color& exact = expected.at(x, y, sample);
        const Color allowed = computedInFloats(isDepth ? withinSteps(exact, expected.format, 1) : exact);
        const glm::vec4 texel = got.at(y * expected.size.width + x);
        for (int c = 0; c < (isDepth ? 1 : 4); ++c)
            if (!(texel[c] >= allowed[c].low && texel[c] <= allowed[c].high))
                throw WrongPicture(what + " at " + std::to_string(x) + "," + std::to_string(y) + " is " +
                                   Value(texel).toString() + "\nand should be " + describeRanges(allowed));
    });
}

void compare(Painter& painter, const std::string& when, const Outcome& outcome,
             const std::map<std::string, Texture>& textures) {
    for (const auto& [name, buffer] : outcome.pictures) {
        const Texture& texture = textures.at(name);
        const std::string what = when + ": " + name;
        Shape shape = buffer.shape;
        shape.levels = shape.textureLevels();
        if (texture.id == 0) throw WrongPicture(what + " has no texture");
        const Shape got{texture.size,
                        texture.format,
                        shape.samples,
                        texture.levels,
                        texture.kind == TextureKind::Cube ? 6 : texture.layers,
                        texture.kind};
        if (got != shape)
            throw WrongPicture(what + " is " + describeShape(got) + ", and should be " + describeShape(shape));
        for (int layer = 0; layer < shape.layers; ++layer)
            for (int level = 0; level < shape.levels; ++level)
                for (int sample = 0; sample < texture.samples; ++sample)
                    compareSurface(what + (buffer.parts.size() > 1
                                               ? "[" + std::to_string(layer) + "][" + std::to_string(level) + "]"
                                               : ""),
                                   texture.samples > 1 ? buffer.part() : resolved(buffer.part(layer, level)), sample,
                                   painter.read(texture, layer, level, sample));
    }
}

Device probe(Renderer& renderer) {
    Device device{.compute = !context::isEs() && GLAD_GL_VERSION_4_3, .multisamples = !context::isEs()};
    for (int number = 0; number <= static_cast<int>(Format::Depth32FStencil8); ++number) {
        const auto format = static_cast<Format>(number);
        const std::string path = std::string(formatName(format)) + ".json";
        renderer.addFile(path, R"({"targets": {"t": {"format": ")" + std::string(formatName(format)) +
                                   R"("}}, "steps": [{"copy": "input"}]})");
        try {
            renderer.screen().removeView(renderer.screen().addView({.chain = {{path}}}));
            device.formats.push_back(format);
        } catch (const Error&) {
            continue; // The device lacks it.
        }
    }
    return device;
}

} // namespace

Trials::Trials(const Loader& loader) : renderer_(loader), device_(probe(renderer_)) {}

void Trials::play(const Json& script, Coverage& coverage) {
    std::vector<Moment> moments = momentsOf(script, renderer_);
    Interpreter reference;
    std::vector<Outcome> outcomes;
    for (const Moment& moment : moments) {
        saveFiles(renderer_, moment.world.files, saved_);
        for (const auto& [view, use] : moment.restarts) reference.restart(view, use);
        try {
            outcomes.push_back(reference.render(moment.world, moment.frame));
        } catch (const Overflow&) {
            break;
        }
        coverage.addFrame(moment.world.files, outcomes.back());
    }
    while (moments.size() > outcomes.size()) moments.pop_back();
    coverage.addScript(script);

    const auto render = [&](Player& player, const Moment& moment) {
        saveFiles(renderer_, moment.world.files, saved_);
        return player.render(moment);
    };
    const ComputePolicy compute = script.find("dispatch") ? ComputePolicy::WherePossible : ComputePolicy::Never;
    for (const bool optimize : {false, true}) {
        renderer_.settings() = {.optimize = optimize,
                                .compute = optimize ? compute : ComputePolicy::Never,
                                .verify = true,
                                .specialize = script.find("specialize") ? Specialize::Everything : Specialize::Never};
        Player player(renderer_, painter_);
        for (std::size_t at = 0; at < moments.size(); ++at)
            compare(painter_, "frame " + std::to_string(at) + (optimize ? ", optimised" : ", unoptimised"),
                    outcomes[at], render(player, moments[at]));
        if (optimize) coverage.addPlan(renderer_.plan());
    }
    // Where a frame remembers nothing, a fresh start must give the same. The last is tried in any case.
    for (std::size_t at = 1; at < moments.size(); ++at) {
        if (outcomes[at].remembers && at + 1 < moments.size()) continue;
        Player player(renderer_, painter_);
        const auto textures = render(player, moments[at]);
        compare(painter_, "a fresh start at frame " + std::to_string(at),
                outcomes[at].remembers ? Interpreter().render(moments[at].world, moments[at].frame) : outcomes[at],
                textures);
        if (!outcomes[at].remembers) coverage.reach("a fresh start");
    }
}

std::optional<Failure> Trials::run(const Json& script, Coverage& coverage) {
    try {
        play(script, coverage);
        return std::nullopt;
    } catch (const WrongPicture& wrong) {
        const std::string text = wrong.what();
        const std::size_t name = text.find(": ") + 2;
        return Failure{text, text.substr(name, text.find_first_of(" [", name) - name)};
    } catch (const Error& error) {
        return Failure{error.what(), error.diagnostics().at(0).message};
    } catch (const std::exception& error) {
        return Failure{error.what(), error.what()};
    }
}

} // namespace lacquer::reference
