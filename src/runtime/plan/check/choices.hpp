#pragma once

// What a view's host and device decide for a compositor. The checker and the lowering both ask here, so they agree.

#include "plan/view_input.hpp"

namespace lacquer::plan {

/// Throws Error if the device can run none.
[[nodiscard]] const model::Technique& chooseTechnique(const std::shared_ptr<const model::Definition>& definition,
                                                      const std::string& macros, const std::string& label,
                                                      const std::string& quality, const Planner& planner,
                                                      Diagnostics& diagnostics);

struct NamedImage {
    std::string name;
    Texture texture;
};
/// Nothing; a host texture or a texture target; or a picture file, which is empty for the image's own colour.
using ImageChoice = std::variant<std::monostate, NamedImage, Text>;

[[nodiscard]] ImageChoice chooseImage(const ImageDesc& image, const ImageSource& set,
                                      const std::function<std::optional<Texture>(const std::string&)>& texture);

/// In which the compositor's steps read the image.
[[nodiscard]] inline Space spaceOf(const ImageDesc& image, const model::Definition& definition) {
    return image.data || image.table ? Space::Data : definition.desc.inputSpace;
}

/// Colour must be converted between them.
[[nodiscard]] inline bool differ(Space a, Space b) { return a != b && a != Space::Data && b != Space::Data; }

/// A sampler of that kind gets one level and layer of the target, and not the whole.
[[nodiscard]] inline bool namesPart(const model::Ref& ref, TextureKind kind) {
    return !ref.subscripts.empty() || (ref.lastWritten && kind == TextureKind::Flat);
}

/// It draws the colour of the view's scene, which is converted as `input` is.
[[nodiscard]] bool drawsPlainScene(const model::Step& step);

/// Reports a callback that the host does not supply. `reader` is as in "step 'sky'".
[[nodiscard]] CallbackTraits findCallback(const ViewSetup& setup, const std::string& name, const std::string& reader,
                                          const Location& where, Diagnostics& diagnostics);

// Each of these is empty if nothing is wrong.
[[nodiscard]] std::string whyNoCamera(const model::Step& step, const ViewSetup& setup);
/// Of a host's texture, for the compositor `label`.
[[nodiscard]] std::string whyNotConvertible(const std::string& name, TextureKind kind, Space from, Space to,
                                            const std::string& label);

[[nodiscard]] std::string noSceneDepth(const std::string& label);

} // namespace lacquer::plan
