// The stages of specialising, over a whole chain. Constants flow forward through it, and unread channels backward.

#include "base/formats.hpp"
#include "flat/builder.hpp"
#include "flat/passes.hpp"

namespace lacquer::flat {
namespace {

using Kind = Outcome::Kind;

class Specialiser {
public:
    explicit Specialiser(const Chain& chain)
        : chain_(chain), steps_(chain.steps.size()), result_{std::vector<Outcome>(chain.steps.size())},
          spareBytes_(chain.spareBytes) {}

    Specialised run() {
        Table<ImageId, KnownChannels> known(chain_.images.size());
        Table<ImageId, unsigned> read;
        for (const Image& image : chain_.images) read.add(image.readElsewhere ? allChannels : 0);
        for (std::size_t at = 0; at < steps_.size(); ++at) flattenWith(at, known);
        for (std::size_t at = steps_.size(); at-- > 0;) dropUnread(at, read);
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
        Kind& kind = result_.outcomes[at].kind;
        std::optional<Code> flat = flattenStep(chain_, step);
        if (!flat) {
            kind = mayBeNoisy(*step.module) ? Kind::LeftAlone : Kind::Constants;
            return;
        }
        Code code = foldKnownChannels(std::move(*flat), known);
        if (step.pixels == Step::Pixels::Replaced && covers(code) && code.discards == Ref::None)
            for (std::size_t output = 0; output < step.writes.size(); ++output)
                known[step.writes[output]] = knownChannels(code, output, chain_.images[step.writes[output]].format);
        const Stability stability = stabilise(code, step.vertex ? Varyings::Interpolated : Varyings::Exact);
        kind = stability == Stability::Stable && covers(code) ? Kind::Flat : Kind::FlatAtCorners;
        if (stability == Stability::Noisy)
            kind = Kind::LeftAlone;
        else
            steps_[at] = {stability == Stability::Stable ? std::move(code) : withRealVaryings(code), stability};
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
            const Code placed = placeTaps(code, splitting);
            if (std::exchange(lastLength, placed.nodes.size()) == placed.nodes.size()) continue;
            if (Hoisted tried = hoist(placed, chain_, spareBytes_, firstImage); tried.cost < best.cost)
                best = std::move(tried);
        }
        return best;
    }

    void finish(std::size_t at) {
        const Step& step = chain_.steps[at];
        const auto& [code, stability] = *steps_[at];
        const Hoisted hoisted = stability == Stability::Stable ? cheapestForm(code) : Hoisted{.code = code};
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
