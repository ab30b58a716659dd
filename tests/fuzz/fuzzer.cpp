// libFuzzer's entry points. The variable LACQUER_FUZZ names the target.

#include "targets.hpp"
#include <lacquer/json.hpp>

#include <lacquer/json.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <random>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace lacquer::fuzz {
namespace {

const Target& chosen() {
    static const char* const name = std::getenv("LACQUER_FUZZ");
    const auto found = std::ranges::find(targets(), name != nullptr ? name : "", &Target::name);
    if (found == targets().end()) throw std::invalid_argument("LACQUER_FUZZ names no target");
    return *found;
}

void gather(Json& json, std::vector<Json*>& nodes) {
    nodes.push_back(&json);
    for (Json& item : json.items) gather(item, nodes);
}

/// Changes a JSON tree so that it stays JSON, which a change of bytes seldom does.
class TreeMutator {
public:
    explicit TreeMutator(unsigned seed) : random_(seed) {}

    void mutate(Json& root) {
        std::vector<Json*> nodes;
        gather(root, nodes);
        remember(*pick(nodes));
        Json& node = *pick(nodes);
        const Text key = node.key;
        const std::vector<Json>& peers = seen_[key.text];
        constexpr std::array numbers{0.0,   1.0,    -1.0,    2.0,    0.5,   6.0,   17.0,
                                     256.0, 1024.0, 16384.0, 0x1p31, 1e300, 1e-300};
        constexpr std::array endings{"[0]", "[index]", "[time]", " / 0", " - 1", " * width", " * 1e300", ".x"};
        switch (random_() % 8) {
        case 0: node = Json(*pick(nodes)); break;
        case 1: node = {.type = Json::Type::Number, .number = pick(numbers)}; break;
        case 2: node.string += pick(endings); break;
        case 3: node = {.type = Json::Type::String, .string = pick(nodes)->key.text}; break;
        case 4:
            if (!node.items.empty()) node.items.erase(node.items.begin() + random_() % node.items.size());
            break;
        case 5:
            if (!peers.empty()) node = pick(peers);
            break;
        default:
            if (!peers.empty()) borrow(node, pick(peers));
        }
        node.key = key;
    }

private:
    template <class Items>
    typename Items::const_reference pick(const Items& items) {
        return items[random_() % items.size()];
    }

    void remember(const Json& node) {
        constexpr std::size_t mostKeys = 500;
        constexpr std::size_t mostPeers = 40;
        if (seen_.size() > mostKeys) seen_.clear();
        std::vector<Json>& peers = seen_[node.key.text];
        (peers.size() < mostPeers ? peers.emplace_back() : peers[random_() % mostPeers]) = node;
    }

    void borrow(Json& node, const Json& peer) {
        if (peer.items.empty() || peer.type != node.type) return;
        const Json& item = pick(peer.items);
        if (!node.find(item.key.text))
            node.items.insert(node.items.begin() + random_() % (node.items.size() + 1), item);
    }

    static inline std::map<std::string, std::vector<Json>> seen_; // Values of earlier inputs, by their key.
    std::minstd_rand random_;
};

std::optional<std::string> mutatedJson(std::string text, unsigned seed) {
    try {
        Diagnostics ignored;
        Json root = parseJson(std::move(text), "", ignored);
        TreeMutator(seed).mutate(root);
        return writeJson(root);
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace
} // namespace lacquer::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
    using namespace lacquer::fuzz;
    if (chosen().json && seed % 8 != 0)
        if (const auto text = mutatedJson({data, data + size}, seed); text && text->size() <= capacity)
            return std::ranges::copy(*text, data).out - data;
    return LLVMFuzzerMutate(data, size, capacity);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    (void)lacquer::fuzz::refusal(lacquer::fuzz::chosen(), {data, data + size});
    return 0;
}
