#pragma once

#include "import/ogre/ogre_material.hpp"
#include "import/ogre/ogre_prelude.hpp"
#include "import/params.hpp"

#include <functional>

namespace lacquer::importing {

/// What the parts of one OGRE import share.
struct OgreImport {
    const OgreResources& resources;
    Bundle& bundle;
    Params& params;
};

/// What a compositor's pass adds to one pass of its material.
struct QuadSetting {
    struct Source {
        std::string target;
        bool sameSize = false; ///< As the target being drawn.
    };
    /// The compositor's texture at a texture unit, if it has one there. Called only for those that are used.
    std::function<std::optional<Source>(std::size_t unit)> textureAt{};
    std::size_t passNumber = 0;
    QuadNormals normals = QuadNormals::Facing;
};

struct MaterialStep {
    JsonOut step{};                        ///< Without its target.
    JsonOut depth{};                       ///< Its `test` and `write`, if depth bears on it.
    bool keepsPixels = false;              ///< What the target held can show through.
    std::vector<std::size_t> imageUnits{}; ///< Those that a compute program writes, in the order of their bindings.
};

/// Adds the pass's shaders, pictures and params to the import. Throws Error.
[[nodiscard]] MaterialStep importMaterialPass(const MaterialPass& pass, const QuadSetting& setting,
                                              const OgreImport& import);

/// The image for a texture unit that has none of the compositor's textures.
[[nodiscard]] std::string importUnitImage(const TextureUnit& unit, const Global& sampler, const OgreImport& import);

} // namespace lacquer::importing
