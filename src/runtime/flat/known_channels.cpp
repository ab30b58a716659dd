// Constants travel through textures: a pass may hand the next one a param in its alpha channel.

#include "base/formats.hpp"
#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/passes.hpp"

#include <glm/gtc/packing.hpp>

#include <cmath>

namespace lacquer::flat {
namespace {

// The texels that a tap reads along one axis, in any pixel. Nothing if that is not known.
std::optional<std::set<int>> texelsRead(const Code& code, const Node& tap, int axis, Lines& lines) {
    const std::optional<Lines::Values> along = lines.of(tap.in[axis]);
    if (!along) return std::nullopt;
    const Texture& texture = code.textures[tap.which];
    const int side = sideOf(texture.size, axis);
    const double reach = texture.sampling.filter == Filter::Nearest ? 0.01 : 0.499;
    std::set<int> texels;
    for (const double value : along->values)
        for (const double at : {value * side - reach, value * side + reach}) {
            if (!(at >= 0 && at < side) && (texture.wrap(axis) != Wrap::Clamp || std::isnan(at))) return std::nullopt;
            texels.insert(static_cast<int>(std::clamp(at, 0.0, side - 1.0)));
        }
    return texels;
}

// What the tap gives in that channel, if that is always the same.
std::optional<double> numberRead(const Code& code, const Node& tap, const KnownChannel& known, Lines& lines) {
    if (known.values.empty() || tap.op != Op::Sample) return std::nullopt;
    const Texture& texture = code.textures[tap.which];
    for (int axis = 0; axis < 2; ++axis) // A border has a colour of its own.
        if (texture.wrap(axis) == Wrap::Border && !texelsRead(code, tap, axis, lines)) return std::nullopt;
    const std::optional<std::set<int>> texels =
        known.values.size() == 1 ? std::set{0} : texelsRead(code, tap, known.axis, lines);
    if (!texels) return std::nullopt;
    const double first = known.values[*texels->begin()];
    const bool allEqual = std::ranges::all_of(*texels, [&](int texel) { return known.values[texel] == first; });
    return allEqual ? std::optional(first) : std::nullopt;
}

// What a texture of that format gives back. Nothing if devices differ by more than rounding can hide.
std::optional<double> asStored(double number, const FormatInfo& format, int channel) {
    if (!std::isfinite(number)) return std::nullopt;
    if (format.kind == FormatKind::Float && format.bits == 32) return number;
    if (format.kind == FormatKind::Float && std::abs(number) < 65504)
        return glm::unpackHalf1x16(glm::packHalf1x16(static_cast<float>(number)));
    if (number == 0 || number == 1) return number;
    if (format.kind != FormatKind::Normalized) return std::nullopt;
    const double levels = (1 << (channel == 3 ? format.alphaBits() : format.bits)) - 1;
    const double scaled = std::clamp(number, 0.0, 1.0) * levels;
    return std::abs(scaled - std::round(scaled)) < 0.4 ? std::optional(std::round(scaled) / levels) : std::nullopt;
}

} // namespace

KnownChannels knownChannels(const Code& code, std::size_t output, Format format) {
    KnownChannels known{{{0, {0.0}}, {0, {0.0}}, {0, {0.0}}, {0, {1.0}}}};
    const Table<Ref, unsigned> depends = dependencies(code);
    for (int channel = 0; channel < info(format).channels; ++channel) {
        const Ref ref = code.outputs[4 * output + channel];
        auto& [axis, values] = known[channel] = {depends[ref] == onRow ? 1 : 0, {}};
        if ((depends[ref] & ~onAxis(axis)) != 0) continue;
        Evaluator before = Evaluator::along(code, axis, -interpolationError);
        Evaluator after = Evaluator::along(code, axis, interpolationError);
        for (std::size_t line = 0; line < (depends[ref] == 0 ? 1 : before(ref).size()); ++line) {
            const bool isCertain = before(ref)[line] == after(ref)[line];
            values.push_back(asStored(isCertain ? before(ref)[line] : NAN, info(format), channel).value_or(NAN));
        }
    }
    return known;
}

// Each round may make coordinates known, which lets the next one see that more taps stay off the border.
Code foldKnownChannels(Code code, const Table<ImageId, KnownChannels>& known) {
    for (bool changed = true; changed;) {
        changed = false;
        Lines lines(code);
        Rewriter rewriter(code);
        code = rewriter.run([&](Ref old, const Node& node) {
            if (node.op != Op::Channel) return Ref::None;
            const Node& tap = code[code[old].in[0]];
            const std::optional<double> number =
                numberRead(code, tap, known[code.textures[tap.which].image][node.which], lines);
            if (!number) return Ref::None;
            changed = true;
            return rewriter.build.constant(*number);
        });
    }
    return code;
}

} // namespace lacquer::flat
