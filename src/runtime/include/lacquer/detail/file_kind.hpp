#pragma once

// Tells what a file is, so that one which is given in the wrong place can be named for what it is.

#include <lacquer/diagnostic.hpp>

#include <optional>

namespace lacquer {

struct Json;

/// What a reader wants.
enum class FileKind : std::uint8_t {
    Compositor,
    Layout,
    Suite,
    AnyJson, ///< Any of those three.
    Picture,
    Model,
    VertexShader,
    FragmentShader,
    ComputeShader,
    Importable, ///< An ISF file or an OGRE script.
};

/// For a file that could not be read as `wanted`: an error such as "this is a glTF model, not a picture", if it is
/// plainly something else. Nothing if it may be a damaged file of the right kind.
[[nodiscard]] std::optional<Diagnostic> otherKind(std::string_view bytes, const std::string& path, FileKind wanted);
/// Throws that error, if there is one.
void refuseOtherKind(std::string_view bytes, const std::string& path, FileKind wanted);
/// The same for JSON that has been parsed. `wanted` is as messages have it: "a compositor", "a layout" or "a suite".
void refuseOtherKind(const Json& root, std::string_view wanted);

} // namespace lacquer
