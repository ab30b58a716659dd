#include "bake/raster.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <limits>

namespace lacquer::bake {
namespace {

struct Interval {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void add(double number) {
        low = std::min(low, number);
        high = std::max(high, number);
    }
};

Interval heightOf(const Outline& outline) {
    Interval height;
    for (const glm::dvec2& corner : outline) height.add(corner.y);
    return height;
}

/// From where to where the triangle lies on the level line at `y`.
Interval crossing(const Outline& outline, double y) {
    Interval interval;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        glm::dvec2 from = outline[corner];
        glm::dvec2 to = outline[(corner + 1) % 3];
        if (from.y > to.y) std::swap(from, to); // So that both triangles of an edge get the same number.
        if (from.y <= y && y < to.y) interval.add(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
    }
    return interval;
}

/// Keeps the part where `side` times the coordinate on `axis` is at most `side` times `bound` (Sutherland and Hodgman).
void cut(Polygon& polygon, int axis, double bound, double side) {
    const Polygon whole = polygon;
    polygon.count = 0;
    for (std::size_t corner = 0; corner < whole.count && polygon.count + 2 <= polygon.corners.size(); ++corner) {
        const glm::dvec2& from = whole.corners[corner];
        const glm::dvec2& to = whole.corners[corner + 1 < whole.count ? corner + 1 : 0];
        const double fromBeyond = side * (from[axis] - bound);
        const double toBeyond = side * (to[axis] - bound);
        if (fromBeyond <= 0) polygon.corners[polygon.count++] = from;
        if (fromBeyond * toBeyond < 0)
            polygon.corners[polygon.count++] = glm::mix(from, to, fromBeyond / (fromBeyond - toBeyond));
    }
}

} // namespace

Outline outlineOf(const Surface& surface, std::size_t triangle, int size) {
    const auto corner = [&](int index) {
        return glm::dvec2(surface.mapUvs[surface.triangles[triangle][index]]) * static_cast<double>(size);
    };
    return {corner(0), corner(1), corner(2)};
}

double signedArea(const Outline& outline) {
    const glm::dvec2 first = outline[1] - outline[0];
    const glm::dvec2 second = outline[2] - outline[0];
    return (first.x * second.y - first.y * second.x) / 2;
}

void findSpans(const Outline& outline, int size, std::vector<Span>& spans) {
    spans.clear();
    if (signedArea(outline) == 0) return;
    const auto firstOf = [](const Interval& range) { return static_cast<int>(std::max(range.low, 0.0)); };
    const auto lastOf = [&](const Interval& range) {
        return static_cast<int>(std::ceil(std::min<double>(range.high, size))) - 1;
    };
    const Interval height = heightOf(outline);
    for (int row = firstOf(height); row <= lastOf(height); ++row) {
        Interval width = crossing(outline, row);
        if (const Interval below = crossing(outline, row + 1); below.low <= below.high) {
            width.add(below.low);
            width.add(below.high);
        }
        for (const glm::dvec2& corner : outline)
            if (corner.y >= row && corner.y <= row + 1) width.add(corner.x);
        if (width.low <= width.high && firstOf(width) <= lastOf(width))
            spans.push_back({row, firstOf(width), lastOf(width)});
    }
}

Polygon clipToTexel(const Outline& outline, const glm::ivec2& texel) {
    Polygon polygon{{outline[0], outline[1], outline[2]}, 3};
    for (int axis = 0; axis < 2; ++axis) {
        cut(polygon, axis, texel[axis], -1);
        cut(polygon, axis, texel[axis] + 1, 1);
    }
    return polygon;
}

Overlap measureOverlap(const Surface& surface) {
    std::vector<Outline> waiting;
    Interval height;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        waiting.push_back(outlineOf(surface, triangle, 1));
        for (const glm::dvec2& corner : waiting.back()) height.add(corner.y);
    }
    std::ranges::sort(waiting, std::greater{}, [](const Outline& outline) { return heightOf(outline).low; });

    const int lines = std::clamp(static_cast<int>(3 * std::sqrt(waiting.size())), 64, 2048);
    const double spacing = (height.high - height.low) / lines;
    Overlap overlap;
    std::vector<Outline> crossed;
    std::vector<Interval> intervals;
    for (int line = 0; line < lines; ++line) {
        const double y = height.low + (line + 0.5) * spacing;
        for (; !waiting.empty() && heightOf(waiting.back()).low <= y; waiting.pop_back())
            crossed.push_back(waiting.back());
        std::erase_if(crossed, [&](const Outline& outline) { return heightOf(outline).high <= y; });
        intervals.clear();
        for (const Outline& outline : crossed) intervals.push_back(crossing(outline, y));
        std::ranges::sort(intervals, {}, &Interval::low);

        double reached = -std::numeric_limits<double>::infinity();
        for (const Interval& interval : intervals) {
            const double twice = std::min(reached, interval.high) - interval.low;
            if (twice * spacing > overlap.area / lines) overlap.where = {interval.low + twice / 2, y};
            if (twice > 0) overlap.area += twice * spacing;
            reached = std::max(reached, interval.high);
        }
        if (overlap.area > 1) break; // Nothing more is to be learnt.
    }
    return overlap;
}

} // namespace lacquer::bake
