#pragma once

// RetroArch shows params in one flat list, so authors make headings out of params that no shader reads.

#include "import/retroarch/slang_file.hpp"

namespace lacquer::importing::retroarch {

struct GroupedParam {
    const SlangParam* param = nullptr;
    std::string group{};
    std::string note{}; ///< The lines of help that stood between the heading and it.
};

/// Each param of the shaders once, in order and less the headings. `read` names those that any shader reads.
/// Where several shaders have params, those before a shader's first heading are grouped by its name.
[[nodiscard]] std::vector<GroupedParam> groupParams(std::span<const SlangFile* const> shaders, const Names& read);

} // namespace lacquer::importing::retroarch
