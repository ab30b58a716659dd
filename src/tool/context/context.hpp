#pragma once

// What headless contexts and windows share. The tool's own GL calls go through the global loader in <glad/gl.h>.

#include <lacquer/renderer.hpp>

namespace lacquer::context {

enum class Profile : std::uint8_t { Core, ForwardCompatible, Es };

struct GlVersion {
    int majorNumber = 3;
    int minorNumber = 3;
    Profile profile = Profile::Core;
};

/// The kinds of context to try, best first: desktop core and then OpenGL ES, unless LACQUER_GL is `3.3`, `4.1` or
/// `es`. For those it also tells Mesa to hide what came later, so call it before any driver loads. Throws Error for
/// another value.
[[nodiscard]] std::vector<GlVersion> chooseVersions();

/// A loader through which the extensions that LACQUER_GL rules out are not listed.
[[nodiscard]] Loader heldToVersion(const Loader& driver);

/// Points <glad/gl.h> at the current context. Contexts and windows made here have called it. Throws Error.
void loadGl(const Loader& loader, const GlVersion& version);

/// The loader that `loadGl` was last given, for the kits that call GL themselves.
[[nodiscard]] Loader currentLoader();

/// Whether the current context can draw into float textures, as the renderer needs. Some with OpenGL ES cannot.
[[nodiscard]] bool drawsFloats();

/// Whether the current context is OpenGL ES.
[[nodiscard]] bool isEs();

/// Empty if the variable is not set.
[[nodiscard]] std::string environment(const char* name);

} // namespace lacquer::context
