#pragma once

// Which map each receiver gets, and which triangles lie in each texel.

#include "bake/surface.hpp"

#include <lacquer/diagnostic.hpp>

#include <optional>
#include <span>

namespace lacquer::bake {

struct TriangleId {
    std::uint32_t surface;
    std::uint32_t triangle;
};

/// Whether something solid stands on the surface within a texel of this one's middle.
enum class Contact : std::uint8_t { Unknown, Clear, Near };

/// The light of one sample that nothing stops. Sums are whole numbers, so that their order does not matter.
inline constexpr std::uint32_t fullLight = 1 << 15;

/// A texel that some triangle touches, and the light that has been gathered for it.
struct Texel {
    std::uint32_t place = 0;         ///< Counted along the rows, from the top left.
    std::uint32_t firstTriangle = 0; ///< In `Sheet::triangles`. Its run ends where the next texel's starts.
    std::uint32_t samples = 0;
    glm::uvec2 light{0};       ///< The sums for the sky and for the sun.
    std::uint8_t coverage = 0; ///< How much of it the triangles cover, out of 255. Not 0 once it has samples.
    Contact contact = Contact::Unknown;
};

/// One map in the making.
struct Sheet {
    int size = 0;
    std::vector<std::size_t> surfaces{};
    std::vector<Texel> texels{}; ///< In the order of their places.
    std::vector<TriangleId> triangles{};

    [[nodiscard]] std::span<const TriangleId> trianglesOf(std::size_t texel) const;
};

/// What is wrong with the second UV sets, as errors that name the meshes.
[[nodiscard]] std::vector<std::string> layoutFaults(std::span<const Surface> surfaces);

/// Receivers share a sheet where their layouts keep clear of each other, as they do if an artist has packed several
/// meshes together. Throws Error past the limit on texels.
[[nodiscard]] std::vector<Sheet> layOut(std::span<const Surface> surfaces, std::optional<int> size);

} // namespace lacquer::bake
