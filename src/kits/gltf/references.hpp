#pragma once

// Where a glTF file holds the indices of accessors and bufferViews.

#include <nlohmann/json_fwd.hpp>

#include <vector>

namespace lacquer::gltf {

/// Each of these is a whole number, which may be out of range.
[[nodiscard]] std::vector<nlohmann::json*> accessorReferences(nlohmann::json& root);
[[nodiscard]] std::vector<nlohmann::json*> viewReferences(nlohmann::json& within);

/// For each of `count` items, whether one of the references names it.
[[nodiscard]] std::vector<bool> referredTo(const std::vector<nlohmann::json*>& references, std::size_t count);

/// Whether those are all the references. An extension that is unknown here may hold more.
[[nodiscard]] bool knowsAllReferences(const nlohmann::json& root);

} // namespace lacquer::gltf
