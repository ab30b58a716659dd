// The stages of specialising, over a whole chain. Constants flow forward through it, and unread channels backward.

#include "base/texture_desc.hpp"
#include "flat/builder.hpp"
#include "flat/passes.hpp"

namespace lacquer::flat {
namespace {

using Kind = Outcome::Kind;

bool fillsItsTargets(const Step& step, const Code& code) {
    return step.pixels == Step::Pixels::Replaced && covers(code) && code.discards == Ref::None;
}

// It divides by zero. While a driver does not know that, the result is a step, up or down by the sign of the zero.
bool hasEdgesThatMeet(const Node& node) { return node.op == Op::Smoothstep && node.in[0] == node.in[1]; }

Outcome outcomeOf(const Code& code, Stability stability) {
    if (stability == Stability::Noisy) return {.kind = Kind::LeftAlone, .why = "it makes noise out of rounding"};
    if (!covers(code)) return {.kind = Kind::FlatAtCorners, .why = "its quad is not known to cover its target"};
    if (stability == Stability::OnEdges)
        return {.kind = Kind::FlatAtCorners, .why = "the rounding of its coordinates decides many pixels"};
    return {.kind = Kind::Flat};
}

class Specialiser {
public:
    explicit Specialiser(const Chain& chain)
        : chain_(chain), steps_(chain.steps.size()), result_{std::vector<Outcome>(chain.steps.size())},
          spareBytes_(chain.memory.spareBytes) {}

    Specialised run() {
        Table<ImageId, KnownChannels> known(chain_.images.size());
        Table<ImageId, unsigned> read;
        for (const Image& image : chain_.images) read.add(image.readElsewhere ? allChannels : 0);
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            try {
                flattenWith(at, known);
            } catch (const NotFlat& failure) {
                Outcome& outcome = result_.outcomes[at] = {.kind = Kind::Constants, .why = failure.why};
                if (mayBeNoisy(*chain_.steps[at].module))
                    outcome = {.kind = Kind::LeftAlone, .why = outcome.why + ", and it may make noise out of rounding"};
            }
        }
        for (std::size_t at = steps_.size(); at-- > 0;) dropUnread(at, read);
        for (const Step& step : chain_.steps)
            for (const ImageId id : step.writes)
                if (read[id] == 0 && chain_.memory.takesDroppedImages)
                    spareBytes_ += TextureDesc{chain_.images[id].size, chain_.images[id].format}.bytes();
        for (std::size_t at = steps_.size(); at-- > 0;) mirrorProducersOf(at);
        for (const std::size_t at : costliestFirst()) finish(at);
        return std::move(result_);
    }

private:
    struct Flattened {
        Code code;
        Stability stability;
    };

    void flattenWith(std::size_t at, Table<ImageId, KnownChannels>& known) {
        const Step& step = chain_.steps[at];
        Code code = foldKnownChannels(skipMipmaps(flattenStep(chain_, step), chain_), known);
        if (std::ranges::any_of(code.nodes, hasEdgesThatMeet)) {
            result_.outcomes[at] = {.kind = Kind::LeftAlone, .why = "the edges of a smoothstep are equal"};
            return;
        }
        if (fillsItsTargets(step, code))
            for (std::size_t output = 0; output < step.writes.size(); ++output)
                known[step.writes[output]] = knownChannels(code, output, chain_.images[step.writes[output]].format);
        const Stability stability = stabilise(code, step.vertex ? Varyings::Interpolated : Varyings::Exact);
        result_.outcomes[at] = outcomeOf(code, stability);
        if (stability == Stability::Noisy) {
            // It keeps its uniforms, which may change under this plan, so nothing is known of what it writes.
            for (const ImageId image : step.writes) known[image] = {};
            return;
        }
        steps_[at] = {stability == Stability::Stable ? std::move(code) : withRealVaryings(code), stability};
    }

    // The images that the step will read, by what is known of it so far.
    [[nodiscard]] std::set<ImageId> readBy(std::size_t at) const {
        const Step& step = chain_.steps[at];
        std::set<ImageId> images;
        for (const Read& read : std::span(step.reads).subspan(steps_[at] ? step.module->samplers.size() : 0))
            images.insert(read.image);
        for (const Texture& texture : steps_[at] ? steps_[at]->code.textures : std::vector<Texture>{})
            images.insert(texture.image);
        return images;
    }

    [[nodiscard]] bool canMirror(std::size_t at, std::size_t reader) const {
        const Step& step = chain_.steps[at];
        if (result_.outcomes[at].kind != Kind::Flat || step.writes.size() > 1) return false;
        const Code& code = steps_[at]->code;
        const Image& image = chain_.images[step.writes[0]];
        // Fused, an sRGB target is two powers for each channel, which cost more than the pass.
        if (image.readElsewhere || info(image.format).kind == FormatKind::Srgb || !fillsItsTargets(step, code) ||
            std::ranges::any_of(code.nodes, [&](const Node& node) { return code.seesNeighbours(node); }))
            return false;
        for (std::size_t other = at + 1; other < steps_.size(); ++other)
            if (other != reader && readBy(other).contains(step.writes[0])) return false;
        return true;
    }

    // A step that only turns an image over cannot fuse with the one that draws it, unless that draws it turned over.
    void mirrorProducersOf(std::size_t reader) {
        if (result_.outcomes[reader].kind != Kind::Flat) return;
        Code& code = steps_[reader]->code;
        for (const ImageId image : readBy(reader)) {
            const auto writer = std::ranges::find(chain_.steps, std::vector{image}, &Step::writes);
            const auto at = static_cast<std::size_t>(writer - chain_.steps.begin());
            const std::optional<Mirroring> mirroring = at < reader ? mirroringOf(code, image) : std::nullopt;
            if (!mirroring || !canMirror(at, reader)) continue;
            steps_[at]->code = mirrored(steps_[at]->code, *mirroring);
            code = readingOwnPixel(code, image);
        }
    }

    void dropUnread(std::size_t at, Table<ImageId, unsigned>& read) {
        const Step& step = chain_.steps[at];
        const std::size_t firstUnknown = steps_[at] ? step.module->samplers.size() : 0;
        for (const Read& each : std::span(step.reads).subspan(firstUnknown)) read[each.image] = allChannels;
        if (!steps_[at]) return;

        Code& code = steps_[at]->code;
        Builder build(code);
        for (const Node& node : code.nodes) build.add(node);
        for (std::size_t output = 0; output < code.outputs.size() && step.pixels == Step::Pixels::Replaced; ++output) {
            const ImageId image = step.writes[output / 4];
            const unsigned held = (1U << info(chain_.images[image].format).channels) - 1;
            if ((read[image] & held & 1U << output % 4) == 0) code.outputs[output] = build.constant(0);
        }
        code = build.finish(code.outputs, code.discards);
        for (const Node& node : code.nodes)
            if (node.op == Op::Channel) read[code.textures[code[node.in[0]].which].image] |= 1U << node.which;
    }

    // They have the first call on the memory for tables.
    [[nodiscard]] std::vector<std::size_t> costliestFirst() const {
        std::multimap<double, std::size_t, std::greater<>> byCost;
        for (std::size_t at = 0; at < steps_.size(); ++at)
            if (steps_[at]) byCost.emplace(steps_[at]->code.pixels() * chain_.costs.of(steps_[at]->code), at);
        const auto positions = std::views::values(byCost);
        return {positions.begin(), positions.end()};
    }

    [[nodiscard]] Hoisted cheapestForm(const Code& code) const {
        const auto firstImage = static_cast<ImageId>(chain_.images.size() + result_.tables.size());
        Hoisted best{.code = code, .cost = INFINITY};
        std::size_t lastLength = 0;
        for (const Splitting splitting : {Splitting::None, Splitting::AlongOneAxis, Splitting::All}) {
            if (splitting == Splitting::AlongOneAxis && amplifiesFiltering(code)) break;
            const Code placed = placeTaps(code, chain_, splitting);
            if (std::exchange(lastLength, placed.nodes.size()) == placed.nodes.size()) continue;
            if (Hoisted tried = hoist(placed, chain_, spareBytes_, firstImage); tried.cost < best.cost)
                best = std::move(tried);
        }
        return best;
    }

    void finish(std::size_t at) {
        const Step& step = chain_.steps[at];
        const auto& [code, stability] = *steps_[at];
        const Hoisted hoisted =
            stability == Stability::Stable ? cheapestForm(groupByRows(code)) : Hoisted{.code = code};
        spareBytes_ -= hoisted.bytes();
        std::vector<Draw>& draws = result_.outcomes[at].draws;
        for (const TableCode& table : hoisted.tables) {
            Draw& draw = draws.emplace_back(print(table.code, step, chain_.costs));
            draw.rate = table.rate;
            for (const auto& [id, image] : table.images) {
                const std::size_t position = static_cast<std::size_t>(id) - chain_.images.size();
                result_.tables.resize(std::max(result_.tables.size(), position + 1));
                result_.tables[position] = image;
                draw.writes.push_back(id);
            }
        }
        const std::span<const Read> proved = stability == Stability::Stable ? std::span<const Read>{} : step.reads;
        draws.emplace_back(print(hoisted.code, step, chain_.costs, proved)).writes = step.writes;
    }

    const Chain& chain_;
    std::vector<std::optional<Flattened>> steps_;
    Specialised result_;
    std::size_t spareBytes_;
};

} // namespace

Specialised specialise(const Chain& chain) { return Specialiser(chain).run(); }

} // namespace lacquer::flat
