#pragma once

// Four moments at once. The compiler turns each of these loops into one vector instruction.

#include <glm/glm.hpp>

#include <array>
#include <cmath>

// Inlines all that a function calls, which keeps its lanes in registers.
#ifdef __GNUC__
#define LACQUER_INLINE_ALL __attribute__((flatten))
#else
#define LACQUER_INLINE_ALL
#endif

namespace lacquer::animation {

inline constexpr std::size_t laneCount = 4;

struct alignas(laneCount * sizeof(float)) Lanes {
    std::array<float, laneCount> at{};

    Lanes() = default;
    Lanes(float all) : at{all, all, all, all} {}

    template <class Operation>
    [[nodiscard]] Lanes with(const Lanes& other, Operation operation) const {
        Lanes result;
        for (std::size_t lane = 0; lane < laneCount; ++lane) result.at[lane] = operation(at[lane], other.at[lane]);
        return result;
    }
    friend Lanes operator+(const Lanes& a, const Lanes& b) {
        return a.with(b, [](float x, float y) { return x + y; });
    }
    friend Lanes operator-(const Lanes& a, const Lanes& b) {
        return a.with(b, [](float x, float y) { return x - y; });
    }
    friend Lanes operator*(const Lanes& a, const Lanes& b) {
        return a.with(b, [](float x, float y) { return x * y; });
    }
    friend Lanes operator/(const Lanes& a, const Lanes& b) {
        return a.with(b, [](float x, float y) { return x / y; });
    }
    friend Lanes max(const Lanes& a, const Lanes& b) {
        return a.with(b, [](float x, float y) { return x > y ? x : y; });
    }
    friend Lanes sqrt(const Lanes& a) {
        return a.with(a, [](float x, float) { return std::sqrt(x); });
    }
};

struct Lanes3 {
    Lanes x, y, z;

    friend Lanes3 operator+(const Lanes3& a, const Lanes3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Lanes3 operator-(const Lanes3& a, const Lanes3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Lanes3 operator*(const Lanes3& a, const Lanes& b) { return {a.x * b, a.y * b, a.z * b}; }
    friend Lanes dot(const Lanes3& a, const Lanes3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
};

[[nodiscard]] inline Lanes3 inEveryLane(const glm::vec3& vector) { return {vector.x, vector.y, vector.z}; }

/// The top three rows of a matrix, by columns.
struct Affine {
    Lanes3 x, y, z, shift;

    [[nodiscard]] Lanes3 turn(const Lanes3& v) const { return x * v.x + y * v.y + z * v.z; }
    [[nodiscard]] Lanes3 move(const Lanes3& point) const { return turn(point) + shift; }
    /// The product with a difference of two transforms, whose bottom row is 0.
    [[nodiscard]] Affine turn(const Affine& b) const { return {turn(b.x), turn(b.y), turn(b.z), turn(b.shift)}; }

    friend Affine operator*(const Affine& a, const Affine& b) {
        return {a.turn(b.x), a.turn(b.y), a.turn(b.z), a.move(b.shift)};
    }
    friend Affine operator+(const Affine& a, const Affine& b) {
        return {a.x + b.x, a.y + b.y, a.z + b.z, a.shift + b.shift};
    }
    friend Affine operator-(const Affine& a, const Affine& b) {
        return {a.x - b.x, a.y - b.y, a.z - b.z, a.shift - b.shift};
    }
    friend Lanes dot(const Affine& a, const Affine& b) {
        return dot(a.x, b.x) + dot(a.y, b.y) + dot(a.z, b.z) + dot(a.shift, b.shift);
    }
};

[[nodiscard]] inline Affine affineOf(const glm::mat4& m) {
    return {inEveryLane(m[0]), inEveryLane(m[1]), inEveryLane(m[2]), inEveryLane(m[3])};
}

} // namespace lacquer::animation
