#pragma once

// The two stages of a .slang file, as shader files of a compositor. The author's text stays, with its includes as
// files of their own, but for the few words whose values a step cannot give.

#include "import/retroarch/slang_file.hpp"

namespace lacquer::importing::retroarch {

/// RetroArch's textures have their top row first. So do the passes' targets, and only the last draws upright.
enum class Rows : std::uint8_t { TopDown, Upright };

/// What a pass's shaders mention, once their macros are expanded. They may not use all of it.
struct Mentions {
    Names samplers{};
    Names uniforms{}; ///< Members of blocks.
    Names reached{};  ///< Those of both that `main` mentions, or a function that it leads to.
    std::string frameCountType = "uint";
    std::string frameTimeType = "uint";
    bool dependsOnRows = false; ///< Through `gl_FragCoord` or `dFdy`.
};

/// All that the text of a file depends on.
struct Variant {
    Stage stage = Stage::Vertex;
    int frameCountMod = 0;
    std::string frameCountType{};
    std::string frameTimeType{};
    Names bareUniforms{}; ///< Of those that are rewritten, the members of a block without a name.
    auto operator<=>(const Variant&) const = default;
};

class SlangStages {
public:
    explicit SlangStages(Bundle& bundle) : bundle_(bundle) {}

    /// Empty for a shader that cannot be preprocessed: compiling it says why.
    [[nodiscard]] const Mentions& mentions(const SlangFile& shader);
    /// Adds the stage to the bundle, and gives its path. Its `FrameTimeDelta` takes seconds.
    [[nodiscard]] std::string add(const SlangFile& shader, Stage stage, Rows rows, int frameCountMod);

private:
    struct Included {
        std::string directive; ///< Empty if none of the file belongs to the stage.
        bool endsActive = false;
    };

    /// `active` says whether lines belong to the stage, from before the file to after it.
    std::string textOf(const SlangFile& file, const Variant& variant, bool& active);

    Bundle& bundle_;
    std::map<const SlangFile*, Mentions> mentions_;
    std::map<std::tuple<const SlangFile*, Variant, bool>, Included> included_;
};

} // namespace lacquer::importing::retroarch
