#pragma once

#include <limits>
#include <vector>

namespace lacquer::flat {

/// A flow network, and its cheapest cut, by Dinic's algorithm.
class MinCut {
public:
    static constexpr int source = 0;
    static constexpr int sink = 1;
    static constexpr double uncuttable = std::numeric_limits<double>::infinity();

    explicit MinCut(int vertices) : edgesFrom_(vertices) {}

    /// Every path from the source to the sink must have an edge that can be cut.
    void addEdge(int from, int to, double capacity);
    /// For each vertex, whether it lies on the sink's side. Of equal cuts it takes the one nearest to the source.
    [[nodiscard]] std::vector<bool> sinkSide();

private:
    struct Edge {
        int to;
        double room;
    };

    void findLevels();
    void saturate();

    std::vector<Edge> edges_; // Each is followed by its reverse.
    std::vector<std::vector<int>> edgesFrom_;
    std::vector<int> levels_; // Steps from the source, over edges with room, or -1.
};

} // namespace lacquer::flat
