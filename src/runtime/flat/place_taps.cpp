// Finds which texels each tap reads. Where a coordinate depends only on the column or the row, it is simply computed
// for each of them, which proves more than algebra could.

#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/passes.hpp"

#include <cmath>

namespace lacquer::flat {
namespace {

constexpr double farthest = 1 << 22; // In texels. Floats count exactly to here.

// Along one axis, a tap reads the texel `base + offset`. If it has a weight, it mixes the next one in.
struct Place {
    Ref base = Ref::None;
    int offset = 0;
    Ref weight = Ref::None;
};

class TapPlacer {
public:
    TapPlacer(const Code& code, const Chain& chain, Splitting splitting)
        : code_(code), chain_(chain), splitting_(splitting), lines_(code), rewriter_(code), build_(rewriter_.build) {}

    Code run() {
        return rewriter_.run([&](Ref old, const Node& node) {
            if (node.op == Op::Channel && channels_.contains(code_[old].in[0]))
                return channels_[code_[old].in[0]][node.which];
            if (node.op == Op::Sample || node.op == Op::Fetch) place(old);
            return Ref::None;
        });
    }

private:
    // A column or row of texels, and its values less the first.
    using Steps = std::pair<int, std::vector<int>>;
    struct Base {
        Ref ref;
        int first;
    };
    struct Weight {
        Ref ref;
        int axis;
        std::vector<double> values;
    };

    // Taps whose texels differ by the same number in every line share one base.
    Place sharedBase(int axis, std::vector<int> texels, Ref computed) {
        const int first = texels[0];
        bool counts = true;
        for (int line = 0; line < std::ssize(texels); ++line) counts &= (texels[line] -= first) == line;
        if (counts && sideOf(code_.size, axis) > 1) return {build_.pixel(axis), first};
        if (std::ranges::count(texels, 0) == std::ssize(texels)) return {build_.constant(0), first};
        const Base& base = bases_.try_emplace({axis, std::move(texels)}, Base{computed, first}).first->second;
        return {base.ref, first - base.first};
    }

    Ref sharedWeight(Weight weight) {
        const auto isClose = [](double a, double b) { return std::abs(a - b) < negligibleWeight / 4; };
        const auto [least, most] = std::ranges::minmax(weight.values);
        if (isClose(least, most)) return build_.constant((least + most) / 2);
        for (const Weight& known : weights_)
            if (known.axis == weight.axis && std::ranges::equal(known.values, weight.values, isClose)) return known.ref;
        return weights_.emplace_back(std::move(weight)).ref;
    }

    // How much to add, so that no value is so near a whole number that rounding could take it across.
    static std::optional<double> clearance(std::span<const double> values, double error) {
        for (const double added : {0.0, 2 * error, 4 * error, 6 * error}) {
            const auto isClear = [&](double value) {
                return std::abs(value + added - std::round(value + added)) > error;
            };
            if (std::ranges::all_of(values, isClear)) return added;
        }
        return std::nullopt;
    }

    // `scale` takes the coordinate to texels.
    std::optional<Place> enumerated(Ref old, double scale, Filter filter) {
        const std::optional<Lines::Values> along = lines_.of(old);
        const auto isNear = [&](double value) { return std::abs(value * scale) < farthest; };
        if (!along || !std::ranges::all_of(along->values, isNear)) return std::nullopt;
        const double error = interpolationError * scale;
        const auto isCentred = [&](double value) {
            return std::abs(value * scale - std::floor(value * scale) - 0.5) <
                   negligibleWeight + std::abs(code_.quad.nudge) * scale;
        };
        const bool mixes = filter != Filter::Nearest && !std::ranges::all_of(along->values, isCentred);
        const double start = mixes ? -0.5 : 0;
        std::vector<double> at;
        for (const double value : along->values) at.push_back(value * scale + start);
        const std::optional<double> added = mixes ? clearance(at, error) : 0.0;
        if (!added) return std::nullopt;

        std::vector<int> texels;
        for (double& value : at) {
            texels.push_back(static_cast<int>(std::floor(value + *added)));
            value = std::max(value - texels.back(), 0.0);
        }
        const Ref coordinate = build_.convert(rewriter_[old], Scalar::Float);
        Place place = sharedBase(along->axis, std::move(texels),
                                 build_(Op::Floor, build_.scaled(coordinate, scale, start + *added)));
        if (!mixes) return place;
        const Ref weight = build_(Op::Subtract, build_.scaled(coordinate, scale, start - place.offset), place.base);
        place.weight = sharedWeight(
            {*added > 0 ? build_(Op::Max, weight, build_.constant(0)) : weight, along->axis, std::move(at)});
        return place;
    }

    // For a coordinate that is warped, or that a uniform or a texture moves.
    Place derived(Ref old, int side, Filter filter) {
        const Affine form = affineForm(code_, old);
        const double scale = form.scale * side;
        const double shift = form.shift * side;
        const Node& base = code_[code_[form.base].op == Op::Pinned ? code_[form.base].in[0] : form.base];
        const bool isNear = std::abs(shift) < farthest;
        const bool stepsByTexels = isNear && base.op == Op::Floor && std::abs(scale - 1) * side < negligibleWeight;
        if (stepsByTexels &&
            std::abs(shift - std::floor(shift) - 0.5) < (filter == Filter::Nearest ? 0.49 : negligibleWeight))
            return {rewriter_[form.base], static_cast<int>(std::floor(shift))};
        if (filter == Filter::Nearest) return {build_(Op::Floor, build_.scaled(rewriter_[old], side))};

        // The start is rounded, so that taps a whole number of texels apart find the same nodes.
        const double start = std::round((shift - 0.5) * 4096) / 4096;
        const double offset = isNear ? std::floor(start) : 0;
        const Ref at = build_.scaled(rewriter_[form.base], scale, start - offset);
        const Ref texel = build_(Op::Floor, at);
        return {texel, static_cast<int>(offset), build_(Op::Subtract, at, texel)};
    }

    Place fetched(Ref old) {
        if (const std::optional<Place> place = enumerated(old, 1, Filter::Nearest)) return *place;
        const Node& sum = code_[old];
        const bool hasOffset = (sum.op == Op::Add || sum.op == Op::Subtract) && code_[sum.in[1]].op == Op::Constant &&
                               std::abs(code_[sum.in[1]].number) < farthest;
        const int offset = hasOffset ? static_cast<int>(code_[sum.in[1]].number) : 0;
        return {build_.convert(rewriter_[hasOffset ? sum.in[0] : old], Scalar::Float),
                sum.op == Op::Add ? offset : -offset};
    }

    Place sampled(Ref old, int side, Filter filter) {
        const std::optional<Place> place = enumerated(old, side, filter);
        return place ? *place : derived(old, side, filter);
    }

    // Outside its texture, texelFetch gives what robust drivers have there: a transparent border.
    Wrap wrapOfFetch(Ref old, int side) {
        const std::optional<Lines::Values> along = lines_.of(old);
        const auto isInside = [&](double texel) { return texel >= 0 && texel < side; };
        return along && std::ranges::all_of(along->values, isInside) ? Wrap::Clamp : Wrap::Border;
    }

    // This form gives two equal texels back exactly, which matters to shaders that compare colours.
    Ref mixed(Ref a, Ref b, Ref weight) {
        return build_(Op::Add, a, build_(Op::Multiply, build_(Op::Subtract, b, a), weight));
    }

    void place(Ref old) {
        const Node& tap = code_[old];
        Texture texture = code_.textures[tap.which];
        if (texture.levels > 1 || tap.type != Scalar::Float) return;
        if (tap.op == Op::Fetch) {
            texture.sampling = {Filter::Nearest, wrapOfFetch(tap.in[0], texture.size.width),
                                wrapOfFetch(tap.in[1], texture.size.height)};
            if (texture.hasBorder() && !chain_.borders) return;
        }
        const auto along = [&](int axis) {
            return tap.op == Op::Fetch ? fetched(tap.in[axis])
                                       : sampled(tap.in[axis], sideOf(texture.size, axis), texture.sampling.filter);
        };
        const Place x = along(0);
        const Place y = along(1);
        const int mixedAxes = (x.weight == Ref::None ? 0 : 1) + (y.weight == Ref::None ? 0 : 1);
        if (mixedAxes > static_cast<int>(splitting_)) return;

        for (int channel = 0; channel < 4; ++channel) {
            const auto texel = [&](int right, int up) {
                return build_.channel(build_.texel(texture, {x.base, y.base}, {x.offset + right, y.offset + up}),
                                      channel);
            };
            const auto row = [&](int up) {
                const Ref left = texel(0, up);
                return x.weight == Ref::None ? left : mixed(left, texel(1, up), x.weight);
            };
            const Ref low = row(0);
            channels_[old][channel] = y.weight == Ref::None ? low : mixed(low, row(1), y.weight);
        }
    }

    const Code& code_;
    const Chain& chain_;
    Splitting splitting_;
    Lines lines_;
    Rewriter rewriter_;
    Builder& build_;
    std::map<Steps, Base> bases_;
    std::vector<Weight> weights_;
    std::map<Ref, std::array<Ref, 4>> channels_; // Of each old tap that has been placed.
};

} // namespace

Code placeTaps(const Code& code, const Chain& chain, Splitting splitting) {
    return TapPlacer(code, chain, splitting).run();
}

} // namespace lacquer::flat
