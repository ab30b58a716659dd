#pragma once

// Bakes ambient occlusion and the sun's shadow into a glTF model's second UV set. See docs/bake.md.

#include <lacquer/diagnostic.hpp>
#include <lacquer/image.hpp>

#include <glm/vec3.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace lacquer::bake {

inline constexpr int smallestSize = 4;
inline constexpr int largestSize = 8192;
inline constexpr int usualSamples = 128;
inline constexpr int mostSamples = 65536;
inline constexpr double widestSunDegrees = 90;

/// What is left out is chosen to suit the model.
struct Settings {
    std::optional<int> size{};        ///< Of each map's side. By default 1024, or less if there are many maps.
    std::optional<double> distance{}; ///< Nothing farther occludes. By default a quarter of the scene's diagonal.
    std::optional<glm::vec3> toSun{}; ///< Of any length. By default the file's directional light, or the studio's.
    double sunDegrees = 2;            ///< The sun's width. The real one's is 0.53.
    bool operator==(const Settings&) const = default;
};

/// A primitive of a node's mesh that has texels, and the map that holds them.
struct Receiver {
    std::size_t node = 0;
    std::size_t primitive = 0;
    std::size_t map = 0;
};

/// Is told the share of the work that is done, on the thread that called `refine`. False cancels. It must not throw.
using Progress = std::function<bool(double share)>;

/// A model, and the light that has been gathered on it so far. It needs no GL. The result depends on the model, the
/// settings and the number of samples alone: not on the number of threads, nor on the steps in which it was refined.
class Bake {
public:
    /// Reads a .glb or .gltf file. Throws Error if it, its second UV sets or the settings are unfit.
    Bake(const std::string& path, const Settings& settings);
    Bake(Bake&&) noexcept;
    Bake& operator=(Bake&&) noexcept;
    ~Bake();

    /// With nothing left out, and `toSun` of unit length.
    [[nodiscard]] const Settings& settings() const;
    [[nodiscard]] const std::vector<Receiver>& receivers() const;
    [[nodiscard]] const Diagnostics& warnings() const;

    /// Traces, on OpenMP's threads, until each texel has this many samples. False if it was cancelled; a later call
    /// goes on from there.
    bool refine(int samples, const Progress& progress = {});

    /// In Rgba16. Red is the share of the sky that is open, and green the share of the sun.
    [[nodiscard]] std::vector<Image> maps() const;
    /// Throws Error if the name ends in neither .glb nor .gltf, or the file is protected or one of the model's own.
    void requireSafeToWrite(const std::string& path) const;
    /// Checks that, and writes the model with its maps, whole or not at all.
    void save(const std::string& path) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lacquer::bake
