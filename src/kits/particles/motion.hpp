#pragma once

// The vertex shader's own account of a particle, as C++.

#include <glm/geometric.hpp>
#include <glm/mat4x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cmath>
#include <cstdint>

namespace lacquer::particles::motion {

using glm::dot;
using glm::mat4x3;
using glm::vec2;
using glm::vec3;
using glm::vec4;
using std::sqrt;
using uint = std::uint32_t;

/// Each gives `b` if `a` is NaN.
inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }

#define SHARED inline
#include "particles/files/shaders/motion.glsl"
#undef SHARED

} // namespace lacquer::particles::motion
