#include "flat/min_cut.hpp"

#include <algorithm>

namespace lacquer::flat {
namespace {

constexpr double noRoom = 1e-6;

} // namespace

void MinCut::addEdge(int from, int to, double capacity) {
    edgesFrom_[from].push_back(static_cast<int>(edges_.size()));
    edges_.push_back({to, capacity});
    edgesFrom_[to].push_back(static_cast<int>(edges_.size()));
    edges_.push_back({from, 0});
}

void MinCut::findLevels() {
    levels_.assign(edgesFrom_.size(), -1);
    levels_[source] = 0;
    std::vector queue{source};
    for (std::size_t next = 0; next < queue.size(); ++next)
        for (const int edge : edgesFrom_[queue[next]]) {
            const auto [to, room] = edges_[edge];
            if (room <= noRoom || levels_[to] >= 0) continue;
            levels_[to] = levels_[queue[next]] + 1;
            queue.push_back(to);
        }
}

// Fills every path on which each step goes one level up.
void MinCut::saturate() {
    std::vector<std::size_t> tried(edgesFrom_.size());
    std::vector<int> path;
    while (tried[source] < edgesFrom_[source].size()) {
        const int at = path.empty() ? source : edges_[path.back()].to;
        if (at == sink) {
            const auto room = [&](int edge) { return edges_[edge].room; };
            const auto narrowest = std::ranges::min_element(path, {}, room);
            const double flow = room(*narrowest);
            for (const int edge : path) {
                edges_[edge].room -= flow;
                edges_[edge ^ 1].room += flow;
            }
            path.erase(narrowest, path.end());
        } else if (tried[at] == edgesFrom_[at].size()) {
            levels_[at] = -1;
            path.pop_back();
        } else if (const int edge = edgesFrom_[at][tried[at]];
                   edges_[edge].room > noRoom && levels_[edges_[edge].to] == levels_[at] + 1) {
            path.push_back(edge);
        } else {
            ++tried[at];
        }
    }
}

std::vector<bool> MinCut::sinkSide() {
    for (findLevels(); levels_[sink] >= 0; findLevels()) saturate();
    std::vector<bool> side;
    side.reserve(levels_.size());
    for (const int level : levels_) side.push_back(level < 0);
    return side;
}

} // namespace lacquer::flat
