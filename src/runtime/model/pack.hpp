#pragma once

// A pack is a header and a list of entries. Each has a key, which says what a `Library` was asked, and the answer as
// base/archive.hpp saves it.

#include "model/library.hpp"

namespace lacquer::model {

inline constexpr std::string_view packMagic = "LacquerPack\n";

using PackEntries = std::map<std::string, std::string>;

/// Of all that follows the header.
[[nodiscard]] std::uint64_t packChecksum(std::string_view body);
[[nodiscard]] std::string writePack(const PackEntries& entries);
/// The views point into `bytes`. Throws Error, naming `path`, if they are no pack, or one that is damaged or that
/// another release made.
[[nodiscard]] std::map<std::string_view, std::string_view> readPack(std::string_view bytes, const std::string& path);

/// The keys of entries.
namespace packed {
[[nodiscard]] std::string compositor(const Text& name);
[[nodiscard]] std::string layout(const Text& name);
[[nodiscard]] std::string joined(std::span<const Definition* const> members);
[[nodiscard]] std::string binding(const Definition& definition, const Step& step, const std::string& macros);
[[nodiscard]] std::string picture(const PictureRequest& request);
[[nodiscard]] std::string translation(const shader::Module& module, shader::Dialect dialect);
[[nodiscard]] std::string support(const shader::Module& module, shader::Dialect dialect);
} // namespace packed

} // namespace lacquer::model
