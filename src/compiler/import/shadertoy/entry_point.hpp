#pragma once

// How a tab's code is called: the `main` that the site would supply, and the function that the code must have for it.

#include "import/shadertoy/toy.hpp"

namespace lacquer::importing::shadertoy {

/// The `int` by which a cube's pass is told its face.
inline constexpr const char* faceUniform = "toy_face";

struct Main {
    std::string beforeCode;
    std::string afterCode{};
};

/// `code` is all of the author's, with the common code first. The result needs `iResolution`.
[[nodiscard]] Main mainFor(Pass::Kind kind, const std::string& code);

/// Throws Error unless the whole shader, as it was added to the bundle, defines the function that its `main` calls.
/// Files that are written are not looked at, as their import is also checked in place.
void requireEntryPoint(const Pass& pass, const format::SourceFile& added, const Bundle& bundle);

} // namespace lacquer::importing::shadertoy
