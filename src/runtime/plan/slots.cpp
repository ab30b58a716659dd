#include "plan/stages.hpp"

#include <algorithm>

namespace lacquer::plan {
namespace {

using Load = Attachment::Load;

// Values that follow one another in one texture.
struct Span {
    std::vector<ValueId> values;
    Home home;
    int first = 0; // Passes.
    int last = 0;
};

class Allocator {
public:
    explicit Allocator(Plan& plan)
        : plan_(plan), graph_(plan.graph), lastUse_(graph_.values.size(), -1), spanOf_(graph_.values.size(), -1) {}

    void run() {
        for (int index = 0; index < std::ssize(plan_.passes); ++index) {
            const auto callsHost = [this](int node) {
                const Node& each = graph_.nodes[node];
                return each.op == Node::Op::Callback || each.op == Node::Op::Probe || each.listened;
            };
            if (std::ranges::any_of(plan_.passes[index].nodes, callsHost)) lastHostCall_ = index;
            for (const TextureRead& read : plan_.passes[index].textures) lastUse(read.value) = index;
            Pass::forEachAttachment(plan_.passes[index], [&](const Attachment& each) {
                lastUse(each.value) = index;
                if (each.load == Load::Copy) lastUse(each.base) = index;
            });
        }
        for (int index = 0; index < std::ssize(plan_.passes); ++index)
            Pass::forEachAttachment(plan_.passes[index], [&](Attachment& each) { place(each, index); });
        share();
    }

private:
    int& lastUse(ValueId id) { return lastUse_[static_cast<std::size_t>(id)]; }

    Span& spanOf(ValueId id, int pass) {
        int& index = spanOf_[static_cast<std::size_t>(id)];
        if (index < 0) {
            index = static_cast<int>(spans_.size());
            spans_.push_back({{id}, graph_[id].home, pass, lastUse(id)});
        }
        return spans_[index];
    }

    bool canTake(const Attachment& attachment, int index) {
        const Pass& pass = plan_.passes[index];
        int sharers = 0;
        Pass::forEachAttachment(pass, [&](const Attachment& each) { sharers += each.base == attachment.base ? 1 : 0; });
        // Sampling a texture while drawing into it would be a feedback loop.
        if (lastUse(attachment.base) != index || sharers > 1 ||
            graph_[attachment.base].desc != graph_[attachment.value].desc ||
            std::ranges::count(pass.textures, attachment.base, &TextureRead::value) > 0)
            return false;
        const Home from = spanOf(attachment.base, index).home;
        const Home to = graph_[attachment.value].home;
        // The last frame's history may be drawn over, as this frame's replaces it. Nothing else outside the pool may.
        if (graph_[attachment.base].home.kind == Home::Kind::Back || plan_.root(pass).keepLatch >= 0) return false;
        if (from.kind == Home::Kind::Pool) return true;
        // A callback or a listener may throw, and then the history must still be whole.
        return from.kind == Home::Kind::Front && index > lastHostCall_ && graph_.stores[from.index].swaps &&
               (to.kind == Home::Kind::Pool || to == Home{Home::Kind::Back, from.index});
    }

    void place(Attachment& attachment, int index) {
        if (attachment.load != Load::Copy || !canTake(attachment, index)) return void(spanOf(attachment.value, index));
        attachment.load = Load::InPlace;
        Span& span = spanOf(attachment.base, index);
        spanOf_[static_cast<std::size_t>(attachment.value)] = static_cast<int>(&span - spans_.data());
        span.values.push_back(attachment.value);
        span.last = lastUse(attachment.value);
        const Home to = graph_[attachment.value].home;
        if (span.home.kind == Home::Kind::Pool)
            span.home = to;
        else if (to.kind == Home::Kind::Back)
            graph_.stores[to.index].swaps = false;
    }

    void share() {
        std::map<decltype(TextureDesc{}.key()), std::multimap<int, int>> slots; // By the pass that last uses each.
        for (Span& span : spans_) {
            if (span.home.kind == Home::Kind::Pool) {
                const TextureDesc& desc = graph_[span.values[0]].desc;
                std::multimap<int, int>& same = slots[desc.key()];
                const bool isFree = !same.empty() && same.begin()->first < span.first;
                span.home.index = isFree ? same.extract(same.begin()).mapped() : static_cast<int>(plan_.slots.size());
                if (!isFree) {
                    plan_.slots.push_back(desc);
                    plan_.slotNames.push_back(graph_[span.values[0]].label());
                }
                same.emplace(span.last, span.home.index);
            }
            for (const ValueId value : span.values) graph_[value].home = span.home;
        }
    }

    Plan& plan_;
    Graph& graph_;
    std::vector<int> lastUse_;
    std::vector<int> spanOf_;
    int lastHostCall_ = -1;
    std::vector<Span> spans_; // In the order of their first passes.
};

} // namespace

void assignSlots(Plan& plan) { Allocator(plan).run(); }

} // namespace lacquer::plan
