#pragma once

// The names that a shader can use without defining them, and what to say of one that it cannot.

#include "glsl/tokens.hpp"

namespace lacquer::shader {

/// The built-in functions of GLSL ES 3.00.
inline constexpr std::string_view esFunctions =
    "abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy degrees determinant distance dot "
    "equal exp exp2 faceforward floatBitsToInt floatBitsToUint floor fract fwidth greaterThan greaterThanEqual "
    "intBitsToFloat inverse inversesqrt isinf isnan length lessThan lessThanEqual log log2 matrixCompMult max min mix "
    "mod modf normalize not notEqual outerProduct packHalf2x16 packSnorm2x16 packUnorm2x16 pow radians reflect refract "
    "round roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texelFetchOffset texture textureGrad "
    "textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad textureProjGradOffset "
    "textureProjLod textureProjLodOffset textureProjOffset textureSize transpose trunc uintBitsToFloat unpackHalf2x16 "
    "unpackSnorm2x16 unpackUnorm2x16";

/// What follows "is not declared": how to declare a name that Lacquer gives a value, or else the name that may have
/// been meant, among the shader's and GLSL's own. Empty if there is nothing to add.
[[nodiscard]] std::string adviceForUndeclared(const std::string& name, const Tokens& tokens);

/// The same for a call that fits no function. Empty too if a function has that name, and the arguments are at fault.
[[nodiscard]] std::string adviceForUnknownFunction(const std::string& name, const Tokens& tokens);

} // namespace lacquer::shader
