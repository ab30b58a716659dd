// Constants travel through textures: a pass may hand the next one a param in its alpha channel.

#include "base/formats.hpp"
#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/passes.hpp"

#include <glm/gtc/packing.hpp>

#include <cmath>

namespace lacquer::flat {
namespace {

// A border has a colour of its own.
bool staysOffBorder(const Code& code, const Node& tap, Lines& lines) {
    const Texture& texture = code.textures[tap.which];
    for (int axis = 0; axis < 2; ++axis) {
        if (texture.wrap(axis) != Wrap::Border) continue;
        const std::optional<Lines::Values> along = lines.of(tap.in[axis]);
        const double reach = (texture.sampling.filter == Filter::Nearest ? 0.01 : 0.499) / sideOf(texture.size, axis);
        const auto isInside = [&](double at) { return at >= reach && at <= 1 - reach; };
        if (!along || !std::ranges::all_of(along->values, isInside)) return false;
    }
    return true;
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
    KnownChannels known{0.0, 0.0, 0.0, 1.0};
    for (int channel = 0; channel < info(format).channels; ++channel) {
        const Node& node = code[code.outputs[4 * output + channel]];
        known[channel] = node.op == Op::Constant ? asStored(node.number, info(format), channel) : std::nullopt;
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
            const std::optional<double> number = known[code.textures[tap.which].image][node.which];
            if (!number || tap.op != Op::Sample || !staysOffBorder(code, tap, lines)) return Ref::None;
            changed = true;
            return rewriter.build.constant(*number);
        });
    }
    return code;
}

} // namespace lacquer::flat
