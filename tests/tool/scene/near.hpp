#pragma once

#include <lacquer/value.hpp>

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

namespace lacquer::scene {

inline ::testing::AssertionResult isNear(const glm::vec3& got, const glm::vec3& wanted, float tolerance = 2e-3F) {
    if (glm::distance(got, wanted) <= tolerance) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << Value(got).toString() << " is not " << Value(wanted).toString();
}

} // namespace lacquer::scene
