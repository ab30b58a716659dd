// Splits flat code in two: a table, and the rest, which reads it.

#include "flat/builder.hpp"
#include "flat/evaluator.hpp"
#include "flat/rates.hpp"

namespace lacquer::flat {
namespace {

using Changes = Rate::Along::Changes;

constexpr std::size_t bitsInFloat = 24;

// Where the rest reads the table: along each axis, a base and an offset.
using Site = std::array<std::pair<Ref, int>, 2>;

// One value of the table, and the nodes that it stands for.
struct Entry {
    std::vector<Ref> nodes;
    std::set<Site> sites;
};

// One channel of the table: a float, or booleans as the bits of a whole number.
using Slot = std::vector<const Entry*>;

class Splitter {
public:
    Splitter(const Code& code, const Rate& rate, const Footprints& footprints, Sharing sharing)
        : code_(code), rate_(rate), footprints_(footprints), sharing_(sharing), lines_(code) {}

    Split run(std::span<const Ref> cut, ImageId firstImage) {
        findEntries(cut);
        pack();
        const Extent size{measure(0, cut), measure(1, cut)};
        TableCode table{tableCode(size), {}, rate_.name()};
        for (const std::vector<Slot>& slots : textures_) {
            const Format format = slots.size() == 1   ? Format::R32F
                                  : slots.size() == 2 ? Format::Rg32F
                                                      : Format::Rgba32F;
            table.images.emplace_back(static_cast<ImageId>(static_cast<std::size_t>(firstImage) + table.images.size()),
                                      Image{size, format});
        }
        Code rest = restCode(table);
        return {std::move(table), std::move(rest)};
    }

private:
    // The table's texel n holds the node as it is where its base plus this is n.
    [[nodiscard]] int anchor(Ref ref, int axis) const {
        return sharing_ == Sharing::ByShape ? footprints_[ref]->spans[axis].low : 0;
    }

    [[nodiscard]] Site siteOf(Ref ref) const {
        const auto& spans = footprints_[ref]->spans;
        return {{{spans[0].base, anchor(ref, 0)}, {spans[1].base, anchor(ref, 1)}}};
    }

    void findEntries(std::span<const Ref> cut) {
        std::map<std::array<int, 3>, std::size_t> positions;
        for (const Ref ref : cut) {
            const auto& [spans, shape] = *footprints_[ref];
            const std::array key{shape, spans[0].low - anchor(ref, 0), spans[1].low - anchor(ref, 1)};
            const std::size_t position = positions.try_emplace(key, entries_.size()).first->second;
            if (position == entries_.size()) entries_.emplace_back();
            entries_[position].nodes.push_back(ref);
            entries_[position].sites.insert(siteOf(ref));
        }
    }

    [[nodiscard]] bool isBoolean(const Entry& entry) const { return code_[entry.nodes[0]].type == Scalar::Bool; }

    // Entries that are read at the same sites go into the same textures, so that they share their taps.
    void pack() {
        std::map<std::set<Site>, std::vector<Slot>> groups;
        for (const Entry& entry : entries_) {
            std::vector<Slot>& slots = groups[entry.sites];
            const auto hasRoom = [&](const Slot& slot) {
                return isBoolean(entry) && isBoolean(*slot[0]) && slot.size() < bitsInFloat;
            };
            const auto slot = std::ranges::find_if(slots, hasRoom);
            (slot == slots.end() ? slots.emplace_back() : *slot).push_back(&entry);
        }
        for (const auto& [sites, slots] : groups)
            for (std::size_t first = 0; first < slots.size(); first += 4) {
                const auto part = std::span(slots).subspan(first, std::min<std::size_t>(4, slots.size() - first));
                auto texture =
                    std::ranges::find_if(textures_, [&](const auto& held) { return held.size() + part.size() <= 4; });
                if (texture == textures_.end()) texture = textures_.emplace(texture);
                texture->insert(texture->end(), part.begin(), part.end());
            }
    }

    // Gives the table's side. It spans what is read. But far outside the source, where every texel is its edge or its
    // border, one more texel stands for all.
    int measure(int axis, std::span<const Ref> cut) {
        const int side = rate_.along[axis].side;
        if (!rate_.byTexel(axis)) return side;
        double first = INFINITY;
        double last = -INFINITY;
        const bool hasBorder =
            std::ranges::any_of(code_.textures, [&](const Texture& each) { return each.wrap(axis) == Wrap::Border; });
        for (const Ref ref : cut) {
            const Footprint::Span& span = footprints_[ref]->spans[axis];
            const int margin = hasBorder ? 1 : 0;
            std::ranges::minmax_result<double> range{-1.0 * margin - span.high, side - 1.0 + margin - span.low};
            if (const std::optional<Lines::Values> along = lines_.of(span.base)) {
                const auto [low, high] = std::ranges::minmax(along->values);
                const auto within = [&, limits = range](double at) {
                    return span.repeats ? at : std::clamp(at, limits.min, limits.max);
                };
                range = {within(low), within(high)};
            }
            first = std::min(first, range.min + anchor(ref, axis));
            last = std::max(last, range.max + anchor(ref, axis));
        }
        first_[axis] = static_cast<int>(first);
        return static_cast<int>(last - first) + 1;
    }

    // The node as the table computes it. `shift` is added to the offset of each texel that it reads through a base.
    Ref copied(Builder& build, Ref root, glm::ivec2 shift) {
        std::map<Ref, Ref>& done = copies_[{shift.x, shift.y}];
        const auto isBase = [&](Ref ref, std::size_t at) {
            return code_[ref].op == Op::Texel && at < 2 && footprints_[ref]->spans[at].base == code_[ref].in[at];
        };
        std::set<Ref> wanted;
        for (std::vector stack{root}; !stack.empty();) {
            const Ref ref = stack.back();
            stack.pop_back();
            if (done.contains(ref) || !wanted.insert(ref).second) continue;
            for (std::size_t at = 0; at < code_[ref].operands().size(); ++at)
                if (!isBase(ref, at)) stack.push_back(code_[ref].in[at]);
        }
        for (const Ref ref : wanted) {
            Node node = code_[ref];
            for (int at = 0; at < std::ssize(node.operands()); ++at) {
                node.in[at] = isBase(ref, at) ? build.pixel(at) : done.at(node.in[at]);
                if (isBase(ref, at)) node.offset[at] += shift[at];
            }
            done[ref] = build.add(node);
        }
        return done.at(root);
    }

    Code tableCode(Extent size) {
        Builder build({.textures = code_.textures, .size = size, .quad = code_.quad});
        const auto value = [&](const Entry* entry) {
            const Ref ref = entry->nodes[0];
            return copied(build, ref, first_ - glm::ivec2(anchor(ref, 0), anchor(ref, 1)));
        };
        const auto channel = [&](const Slot& slot) {
            if (!isBoolean(*slot[0])) return value(slot[0]);
            Ref bits = build.constant(0);
            for (std::size_t bit = 0; bit < slot.size(); ++bit) {
                const Ref test = value(slot[bit]);
                const Ref set = build.constant(1 << bit);
                bits = build(Op::Add, bits, build(Op::Select, test, set, build.constant(0)));
            }
            return bits;
        };
        std::vector<Ref> outputs;
        for (const std::vector<Slot>& slots : textures_)
            for (std::size_t at = 0; at < 4; ++at)
                outputs.push_back(at < slots.size() ? channel(slots[at]) : build.constant(0));
        return build.finish(std::move(outputs));
    }

    Code restCode(const TableCode& table) {
        struct Address {
            std::size_t texture;
            int channel;
            int bit;
        };
        std::map<Ref, Address> addresses;
        for (std::size_t texture = 0; texture < textures_.size(); ++texture)
            for (int channel = 0; channel < std::ssize(textures_[texture]); ++channel)
                for (int bit = 0; const Entry* entry : textures_[texture][channel]) {
                    for (const Ref ref : entry->nodes) addresses[ref] = {texture, channel, bit};
                    ++bit;
                }

        Rewriter rewriter(code_);
        Builder& build = rewriter.build;
        return rewriter.run([&](Ref old, const Node& node) {
            const auto found = addresses.find(old);
            if (found == addresses.end()) return Ref::None;
            std::array<Ref, 2> at{};
            glm::ivec2 offset(0);
            for (int axis = 0; axis < 2; ++axis) {
                at[axis] = rate_.along[axis].changes == Changes::EachPixel ? build.pixel(axis) : build.constant(0);
                if (!rate_.byTexel(axis)) continue;
                at[axis] = rewriter[footprints_[old]->spans[axis].base];
                offset[axis] = anchor(old, axis) - first_[axis];
            }
            const auto& [id, image] = table.images[found->second.texture];
            const Ref value =
                build.channel(build.texel({id, image.size, image.format}, at, offset), found->second.channel);
            if (node.type != Scalar::Bool) return value;
            const Ref bits = build.convert(value, Scalar::Int);
            const Ref bit = build(Op::BitAnd, bits, build.constant(1 << found->second.bit, Scalar::Int));
            return build(Op::NotEqual, bit, build.constant(0, Scalar::Int));
        });
    }

    const Code& code_;
    const Rate& rate_;
    const Footprints& footprints_;
    Sharing sharing_;
    Lines lines_;
    std::vector<Entry> entries_;
    std::vector<std::vector<Slot>> textures_;
    glm::ivec2 first_{0};                                      // The source's texel for which the table's first stands.
    std::map<std::pair<int, int>, std::map<Ref, Ref>> copies_; // By their shift.
};

} // namespace

Split split(const Code& code, const Rate& rate, const Footprints& footprints, std::span<const Ref> cut, Sharing sharing,
            ImageId firstImage) {
    return Splitter(code, rate, footprints, sharing).run(cut, firstImage);
}

} // namespace lacquer::flat
