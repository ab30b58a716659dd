#pragma once

// A particle effect as plain data: what its JSON file says, key for key. docs/particles.md gives the meanings.
// Colours are sRGB numbers, angles are degrees, and times are seconds.

#include <lacquer/camera.hpp>
#include <lacquer/compositor.hpp>
#include <lacquer/curve.hpp>

namespace lacquer::particles {

enum class Type : std::uint8_t { Group, Emitter, Billboard, Ribbon, Decal, Model, Effect };
/// When the child of an emitter plays: along with each particle, or where each dies.
enum class On : std::uint8_t { Life, Death };
enum class Blending : std::uint8_t { Add, Alpha, Opaque, Light };
enum class Facing : std::uint8_t { Camera, Upright, Fixed };
enum class SheetPlay : std::uint8_t { Once, Loop, Random };
enum class Shape : std::uint8_t { Point, Sphere, Disc, Box };
enum class Aim : std::uint8_t { Up, Outward };

/// Each particle takes a number between the two, evenly at random.
struct Range {
    double low = 0;
    double high = 0;
};

struct Burst {
    double seconds = 0;
    int count = 0;
};

/// Three numbers that stand still or follow keys. Where one number is meant, all three are that one.
struct Track {
    glm::dvec3 value{0};
    std::optional<Curve> keys{}; ///< Instead of `value`. Each has one number or three.

    [[nodiscard]] glm::dvec3 at(double seconds) const;
};

/// What can be keyed: of an element on its own clock, or of a particle from 0 at its birth to 1 at its death.
struct Pose {
    Track position{};
    Track rotation{}; ///< About z, then x, then y.
    Track scale{glm::dvec3(1)};
    Track color{glm::dvec3(1)};
    Track opacity{glm::dvec3(1)};

    /// From the element's space to its parent's.
    [[nodiscard]] glm::mat4 transformAt(double seconds) const;
};

struct ElementDesc {
    Text name{};
    Type type = Type::Group;
    Text description{};
    bool enabled = true;
    Text parent{};
    On on = On::Life;
    double start = 0;
    std::optional<double> duration{};
    Pose pose{};
    Text file{};

    Text texture{"glow"};
    std::optional<glm::ivec2> sheet{};
    SheetPlay sheetPlay = SheetPlay::Once;
    double fps = 15;
    Blending blend = Blending::Add;
    double intensity = 1;
    double soft = 0.1;
    Facing facing = Facing::Camera;
    Text target{};

    double rate = 0;
    std::vector<Burst> bursts{};
    Shape shape = Shape::Point;
    glm::dvec3 extent{0.5};
    double hollow = 0;
    Aim aim = Aim::Up;
    double spread = 0;
    Range speed{1, 1};
    Range life{1, 1};
    Range size{0.1, 0.1};
    Range angle{};
    Range spin{};
    std::vector<glm::dvec3> tints{};
    double stretch = 0;
    glm::dvec3 gravity{0};
    double drag = 0;
    double turbulence = 0;
    double eddySize = 1;

    double length = 0.5;
    double width = 0.1;
    int segments = 32;

    Pose overLife{};

    /// How long it plays if its parent lasts: its `duration`, or else 1 after a death and infinity otherwise.
    [[nodiscard]] double ownSeconds() const;
};

struct EffectDesc {
    std::string description{};
    std::optional<double> duration{};
    bool loop = false;
    int seed = 0;
    Camera camera{.position = {0, 2, 6}, .lookAt = {0, 1, 0}}; ///< For showing the effect by itself.
    std::vector<ElementDesc> elements{}; ///< In the order of drawing. Each `parent` is among them, and none is its own.
};

/// Input past one of these is refused at once.
namespace limits {
using namespace lacquer::limits;
inline constexpr int elements = 1024; ///< In one effect, with those of the effects inside it.
inline constexpr int treeDepth = 32;  ///< The same.
inline constexpr int textureSide = 4096;
inline constexpr int tints = 8;
inline constexpr int modelTriangles = 1'000'000;
/// These two hold for one effect, and for all the instances of one system. See `Load`.
inline constexpr int particles = 4'000'000;
inline constexpr int pieces = 1'000'000;
} // namespace limits

} // namespace lacquer::particles
