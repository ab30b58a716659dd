#pragma once

// What lets the compiler turn the metrics' row loops into vector instructions.

#include "vectorized.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace lacquer::regress {

/// By value, which std::min and std::max are not: their references keep loops scalar. A NaN in `a` gives `b`.
inline float smaller(float a, float b) { return a < b ? a : b; }
inline float larger(float a, float b) { return a > b ? a : b; }

/// For a positive `x`, to about 1e-7. Gives -127 for 0.
inline float quickLog2(float x) {
    constexpr std::int32_t rootHalf = 0x3F3504F3;
    const auto bits = std::bit_cast<std::int32_t>(x);
    const std::int32_t exponent = (bits - rootHalf) >> 23;
    const auto mantissa = std::bit_cast<float>(bits - (exponent << 23));
    const float t = (mantissa - 1) / (mantissa + 1); // The series of atanh.
    const float s = t * t;
    return static_cast<float>(exponent) + t * (2.88539008F + s * (0.96179669F + s * (0.57707802F + s * 0.41219858F)));
}

/// For `x` from -126 to 127, to about one part in 1e7.
inline float quickExp2(float x) {
    const auto biased = static_cast<std::int32_t>(x + 127.5F);
    const float t = (x - static_cast<float>(biased - 127)) * 0.69314718F;
    const float series = 1 + t * (1 + t * (0.5F + t * (1 / 6.F + t * (1 / 24.F + t * (1 / 120.F + t * (1 / 720.F))))));
    return series * std::bit_cast<float>(biased << 23);
}

/// For `x` from 0 up, and `power` from 0 to 1.
inline float quickPow(float x, float power) {
    const float result = quickExp2(larger(power * quickLog2(x), -126));
    return x > 0 ? result : 0;
}

} // namespace lacquer::regress
