#pragma once

// Layouts as plain data: how the viewer splits, merges and saves them.

#include <lacquer/layout.hpp>

namespace lacquer::viewer {

struct Split {
    std::string name;
    std::vector<Viewport> viewports;
};

[[nodiscard]] const std::vector<Split>& splits();
/// Views beyond the split's count are dropped, and new ones copy `model`.
[[nodiscard]] LayoutDesc withSplit(LayoutDesc layout, const Split& split, const ViewDesc& model);

/// Takes up a saved layout file: whatever differs between `before` and `after` comes from `after`, and everything
/// else stays as it is in `current`.
[[nodiscard]] LayoutDesc merged(const LayoutDesc& before, const LayoutDesc& after, const LayoutDesc& current);

/// Whether the two would make the same file.
[[nodiscard]] bool saveAlike(const LayoutDesc& one, const LayoutDesc& other);

/// Whether nothing is at `path`, or only a layout from `saveLayout` that nobody has edited since.
[[nodiscard]] bool maySaveOver(const std::string& path);
/// Throws Error unless the name ends in .json and `maySaveOver`. The file's description ends in a checksum, by which
/// it is known again.
void saveLayout(LayoutDesc layout, const std::string& path);

} // namespace lacquer::viewer
