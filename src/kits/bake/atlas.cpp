#include "bake/atlas.hpp"

#include "bake/raster.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/value.hpp>

#include <glm/common.hpp>

#include <set>
#include <utility>

namespace lacquer::bake {
namespace {

constexpr std::size_t mostTexels = std::size_t{1} << 26;
/// Of pairs of a texel and a triangle in it, which only a layout of very many slivers reaches.
constexpr std::size_t mostPairs = std::size_t{1} << 28;

/// With no size given, maps are halved from the first of these towards the second until they fit the third.
constexpr int usualSize = 1024;
constexpr int leastUsualSize = 32;
constexpr std::size_t usualTexels = std::size_t{1} << 21;

std::string uvText(const glm::dvec2& uv) {
    const auto rounded = [](double number) { return Value(std::round(number * 1000) / 1000).toString(); };
    return "(" + rounded(uv.x) + ", " + rounded(uv.y) + ")";
}

std::optional<std::string> layoutFault(const Surface& surface) {
    constexpr float slack = 1e-3F;
    double area = 0;
    for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        const Outline outline = outlineOf(surface, triangle, 1);
        for (const glm::dvec2& uv : outline)
            if (std::min(uv.x, uv.y) < -slack || std::max(uv.x, uv.y) > 1 + slack)
                return "reaches outside 0 to 1, to " + uvText(uv);
        area += std::abs(signedArea(outline));
    }
    if (area == 0) return "has no area";
    // Unwrapping tools fold a sliver here and there. That is harmless up to about one texel.
    const Overlap overlap = measureOverlap(surface);
    if (overlap.area > std::min(area / 1000, 1.0 / (usualSize * usualSize)))
        return "overlaps itself near " + uvText(overlap.where);
    return std::nullopt;
}

/// Calls `visit(triangle, span)` for all the texels of each triangle.
template <class Visit>
void forEachSpan(const Surface& surface, int size, Visit visit) {
    std::vector<Span> spans;
    for (std::uint32_t triangle = 0; triangle < surface.triangles.size(); ++triangle) {
        findSpans(outlineOf(surface, triangle, size), size, spans);
        for (const Span& span : spans) visit(triangle, span);
    }
}

/// The texels of a sheet that are spoken for: those in use, and a ring round them for filtering to read.
class Claims {
public:
    explicit Claims(int size) : size_(size), claimed_(static_cast<std::size_t>(size) * size) {}

    [[nodiscard]] bool areFree(std::span<const Span> spans) const {
        return std::ranges::none_of(spans, [&](const Span& span) {
            const auto row = claimed_.begin() + static_cast<std::ptrdiff_t>(span.row) * size_;
            return std::find(row + span.first, row + span.last + 1, true) != row + span.last + 1;
        });
    }

    void claim(std::span<const Span> spans) {
        for (const Span& span : spans) {
            for (int y = std::max(span.row - 1, 0); y <= std::min(span.row + 1, size_ - 1); ++y) {
                const auto row = claimed_.begin() + static_cast<std::ptrdiff_t>(y) * size_;
                std::fill(row + std::max(span.first - 1, 0), row + std::min(span.last + 2, size_), true);
            }
        }
    }

private:
    int size_;
    std::vector<bool> claimed_;
};

/// Sheets with their surfaces but no texels yet; or nothing, if they would have more texels than `budget`.
std::optional<std::vector<Sheet>> shareSheets(std::span<const Surface> surfaces, int size, std::size_t budget) {
    constexpr std::size_t sheetsTried = 16; // So that the time does not grow with the square of the instances.
    std::vector<Sheet> sheets;
    std::vector<Claims> claims;
    for (std::size_t index = 0; index < surfaces.size(); ++index) {
        if (!surfaces[index].receives()) continue;
        std::vector<Span> spans;
        forEachSpan(surfaces[index], size, [&](std::uint32_t, const Span& span) { spans.push_back(span); });
        std::size_t sheet = sheets.size() - std::min(sheets.size(), sheetsTried);
        while (sheet < sheets.size() && !claims[sheet].areFree(spans)) ++sheet;
        if (sheet == sheets.size()) {
            if ((sheets.size() + 1) * size * size > budget) return std::nullopt;
            sheets.push_back({size});
            claims.emplace_back(size);
        }
        claims[sheet].claim(spans);
        sheets[sheet].surfaces.push_back(index);
    }
    return sheets;
}

/// Sorts the triangles into texels, by counting.
void findTexels(std::span<const Surface> surfaces, Sheet& sheet) {
    const auto forEachPair = [&](auto visit) {
        for (const std::size_t surface : sheet.surfaces)
            forEachSpan(surfaces[surface], sheet.size, [&](std::uint32_t triangle, const Span& span) {
                for (int x = span.first; x <= span.last; ++x)
                    visit(span.row * sheet.size + x, TriangleId{static_cast<std::uint32_t>(surface), triangle});
            });
    };
    std::vector<std::uint32_t> slots(static_cast<std::size_t>(sheet.size) * sheet.size);
    std::size_t pairs = 0;
    forEachPair([&](int place, TriangleId) {
        ++slots[place];
        if (++pairs > mostPairs) throw Error(Error::Cause::BadRequest, "the layout is too intricate for that size");
    });
    sheet.texels.reserve(slots.size() - std::ranges::count(slots, 0U));
    for (std::uint32_t place = 0, first = 0; place < slots.size(); ++place) {
        if (slots[place] > 0) sheet.texels.push_back({place, first});
        first += std::exchange(slots[place], first);
    }
    sheet.triangles.resize(pairs);
    forEachPair([&](int place, TriangleId id) { sheet.triangles[slots[place]++] = id; });
}

} // namespace

std::span<const TriangleId> Sheet::trianglesOf(std::size_t texel) const {
    const std::size_t end = texel + 1 < texels.size() ? texels[texel + 1].firstTriangle : triangles.size();
    return std::span(triangles).first(end).subspan(texels[texel].firstTriangle);
}

std::vector<std::string> layoutFaults(std::span<const Surface> surfaces) {
    std::vector<std::string> faults;
    std::set<std::pair<std::string, std::size_t>> seen;
    for (const Surface& surface : surfaces) {
        if (!surface.receives() || !seen.emplace(surface.name, surface.primitive).second) continue;
        if (const std::optional<std::string> fault = layoutFault(surface))
            faults.push_back("the second UV set of " + surface.name + " " + *fault +
                             "; unwrap it again, or remove that set so that the mesh only casts");
    }
    return faults;
}

std::vector<Sheet> layOut(std::span<const Surface> surfaces, std::optional<int> size) {
    std::optional<std::vector<Sheet>> sheets;
    for (int tried = usualSize; !size && !sheets && tried > leastUsualSize; tried /= 2)
        sheets = shareSheets(surfaces, tried, usualTexels);
    const int side = size.value_or(leastUsualSize);
    if (!sheets) sheets = shareSheets(surfaces, side, mostTexels);
    if (!sheets)
        throw Error(Error::Cause::BadRequest, "the model's maps of " + sizeText({side, side}) +
                                                  " would pass the limit of " + std::to_string(mostTexels) +
                                                  " texels in all; choose a smaller size");
    for (Sheet& sheet : *sheets) findTexels(surfaces, sheet);
    return std::move(*sheets);
}

} // namespace lacquer::bake
