#pragma once

// The table of the formats that are imported. A row is all that a format needs: chains, `use` steps, layouts,
// reloading, the disk cache and every command go through it.

#include "import/bundle.hpp"

#include <lacquer/json.hpp>

#include <span>

namespace lacquer::importing {

struct Importer {
    std::string_view name;       ///< As in "this is an ISF file".
    std::string_view extensions; ///< Those that its files have, in lower case and with spaces between them.
    /// Whether a file with one of those extensions is of this format, by its bytes as they were saved. Null if all are.
    bool (*recognises)(std::string_view bytes);
    /// The compositor that the bundle's request stands for, whose file holds `text`. Throws Error.
    JsonOut (*describe)(const std::string& text, Bundle& bundle);
    bool takesNameAndSearch = false;
    /// For a format whose files work together where they are neighbours in a chain: one compositor for several, given
    /// their texts. Its params, and its images, must be those of each file in turn. Throws Error.
    JsonOut (*describeSeveral)(std::span<const format::SourceFile> files, Bundle& bundle) = nullptr;
};

[[nodiscard]] std::span<const Importer> importers();

/// The first that takes the file. Null if none does.
[[nodiscard]] const Importer* importerOf(const std::string& path, std::string_view bytes);

/// The compositor's JSON, whose shaders are added to `sources` as generated files. Its locations, and those of its
/// GLSL, lie in the original files. `files` are the request's, as they were saved. Warnings go to `diagnostics`. Throws
/// Error.
[[nodiscard]] Json importInPlace(const Importer& importer, const ImportRequest& request,
                                 std::span<const format::SourceFile> files, format::Sources& sources,
                                 Diagnostics& diagnostics);

/// The same compositor as files for people to read and keep. Warnings go to `diagnostics`. Throws Error.
[[nodiscard]] Imported importAsFiles(const Importer& importer, const ImportRequest& request,
                                     std::span<const format::SourceFile> files, format::Sources& sources,
                                     Diagnostics& diagnostics);

} // namespace lacquer::importing
