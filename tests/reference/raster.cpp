#include "reference/raster.hpp"

namespace lacquer::reference {
namespace {

// Whether `a test b` can come out as `outcome`. Where the ranges overlap, both outcomes can.
bool canBe(bool outcome, Range a, Compare test, Range b) {
    // As in GL's own numbering, a test's three bits accept less, equal and greater.
    const int possible =
        (a.low < b.high ? 1 : 0) | (a.low <= b.high && b.low <= a.high ? 2 : 0) | (a.high > b.low ? 4 : 0);
    const int accepted = static_cast<int>(test);
    return (possible & (outcome ? accepted : ~accepted)) != 0;
}

int afterAction(StencilOp action, int old, int reference) {
    switch (action) {
    case StencilOp::Zero: return 0;
    case StencilOp::Replace: return reference;
    case StencilOp::Increment: return std::min(old + 1, 255);
    case StencilOp::IncrementWrap: return (old + 1) & 255;
    case StencilOp::Decrement: return std::max(old - 1, 0);
    case StencilOp::DecrementWrap: return (old - 1) & 255;
    case StencilOp::Invert: return ~old & 255;
    default: return old;
    }
}

struct Verdict {
    bool mayPass = false;
    bool mayFail = false;
};

// Tries every stencil value and depth that the sample may hold, and leaves in it all that may come of them.
Verdict testAndUpdate(const Canvas& canvas, Range depth, Color& sample) {
    const StencilDesc stencil = canvas.stencil.value_or(StencilDesc{});
    const StencilOps actions = canvas.backFacing ? stencil.back.value_or(stencil.front) : stencil.front;
    Verdict verdict;
    std::optional<Color> after;
    for (int old = static_cast<int>(sample[1].low); old <= sample[1].high; ++old)
        for (const bool depthPasses : {false, true}) {
            if (!canBe(depthPasses, depth, canvas.depthTest, sample[0])) continue;
            const bool stencilPasses =
                canBe(true, stencil.reference & stencil.readMask, stencil.test, old & stencil.readMask);
            const bool passes = stencilPasses && depthPasses;
            (passes ? verdict.mayPass : verdict.mayFail) = true;
            const StencilOp action = passes ? actions.pass : stencilPasses ? actions.depthFail : actions.fail;
            const int written = afterAction(action, old, stencil.reference) & stencil.writeMask;
            const Color outcome(passes && canvas.writesDepth ? depth : sample[0], written | (old & ~stencil.writeMask),
                                0, 1);
            after = either(after.value_or(outcome), outcome);
        }
    sample = *after;
    return verdict;
}

Range factor(BlendFactor which, const Color& source, const Color& destination, int channel) {
    const std::array<Range, 5> plain{0, source[channel], destination[channel], source[3], destination[3]};
    // Each factor is followed by one minus itself.
    const auto number = static_cast<std::size_t>(which);
    return number % 2 == 0 ? plain[number / 2] : 1 - plain[number / 2];
}

Color blended(const Blend& blend, Color source, const Color& destination, Format format) {
    if (blend == Blend{}) return source;
    const Encoding encoding = factsOf(format).encoding;
    // A device may round the source to the target's format first, and then each of the two products.
    source = withinSteps(source, format, 1);
    if (encoding != Encoding::Float) source = eachChannel([](Range x) { return clamped(x, 0, 1); }, source);
    if (factsOf(format).channels < 4) source[3] = widened(source[3], std::ldexp(1.0, -factsOf(format).bits[0]));
    Color result;
    for (int c = 0; c < 4; ++c) {
        const BlendEquation& equation = c < 3 ? blend.color : blend.alpha;
        const Range s = source[c];
        const Range d = destination[c];
        const Range left = s * factor(equation.source, source, destination, c);
        const Range right = d * factor(equation.destination, source, destination, c);
        switch (equation.op) {
        case BlendOp::Add: result[c] = left + right; break;
        case BlendOp::Subtract: result[c] = left - right; break;
        case BlendOp::ReverseSubtract: result[c] = right - left; break;
        case BlendOp::Min: result[c] = {std::min(s.low, d.low), std::min(s.high, d.high)}; break;
        case BlendOp::Max: result[c] = {std::max(s.low, d.low), std::max(s.high, d.high)}; break;
        }
    }
    return computedInFloats(encoding == Encoding::Normalised ? withinSteps(result, format, 0.5) : result);
}

void drawSample(const Canvas& canvas, const Fragment& fragment, int x, int y, int sample) {
    const Verdict verdict =
        canvas.depth ? testAndUpdate(canvas, fragment.depth, canvas.depth->at(x, y, sample)) : Verdict{.mayPass = true};
    if (!verdict.mayPass) return;
    for (std::size_t location = 0; location < canvas.colors.size(); ++location) {
        const Format format = canvas.colors[location]->format;
        Color& old = canvas.colors[location]->at(x, y, sample);
        const Color color = stored(blended(canvas.blend, fragment.colors.at(location), old, format), format);
        for (int c = 0; c < 4; ++c)
            if (canvas.channels.find("rgba"[c]) != std::string::npos)
                old[c] = verdict.mayFail ? either(old[c], color[c]) : color[c];
    }
}

} // namespace

Rect pixelsOf(const Viewport& fractions, Extent size) {
    const auto edge = [](double fraction, int side) {
        return static_cast<int>(std::floor(fraction * side + 0.5 + 1e-6));
    };
    const int x = edge(fractions.left, size.width);
    const int y = edge(fractions.bottom, size.height);
    return {x, y, edge(fractions.left + fractions.width, size.width) - x,
            edge(fractions.bottom + fractions.height, size.height) - y};
}

void draw(const Canvas& canvas, const std::function<Fragment(int x, int y)>& shade) {
    const Surface& first = canvas.first();
    forEachPixel(canvas.area, [&](int x, int y) {
        if (x < 0 || y < 0 || x >= first.size.width || y >= first.size.height) return;
        const Fragment fragment = shade(x, y);
        for (int sample = 0; sample < first.samples && !fragment.discarded; ++sample)
            if (first.samples == 1 || (canvas.sampleMask >> sample & 1) != 0)
                drawSample(canvas, fragment, x, y, sample);
    });
}

} // namespace lacquer::reference
