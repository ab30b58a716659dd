#pragma once

#include "import/ogre/ogre_step.hpp"

namespace lacquer::importing {

/// A compositor's `texture` line: one target for each of its formats.
struct OgreTexture {
    struct Attachment {
        std::string name{};
        std::string format{};
        bool read = false;
        bool written = false; ///< Every frame, by the steps so far.
        bool writtenOnce = false;
        bool history = false;
        [[nodiscard]] bool isDepth() const { return format.starts_with("depth"); }
    };

    std::vector<Attachment> attachments{};
    JsonOut shape{}; ///< Its `scale` or `size`; null for the view's.
    JsonOut samples{};
    JsonOut layers{};
    std::string scope{}; ///< Empty for local.
    std::size_t depthPool = 1;
    bool foreign = false; ///< Another compositor declares it.
    Location where{};

    /// The entry in `targets`.
    [[nodiscard]] JsonOut describe(const Attachment& attachment) const;
};

/// The textures of one technique of a compositor, by the names that its passes use.
class OgreTextures {
public:
    /// Throws Error, as do all the rest.
    OgreTextures(std::string compositor, const ScriptNode& technique, const OgreImport& import);

    [[nodiscard]] OgreTexture& get(const std::string& name, const Location& from);
    /// One that any compositor declares, as `texture_ref` and `content_type compositor` name it.
    [[nodiscard]] OgreTexture& get(const std::string& compositor, const std::string& name, const Location& from);
    /// One of the size of a unit's picture, for a compute program that writes to that.
    [[nodiscard]] OgreTexture& standIn(const TextureUnit& unit);
    [[nodiscard]] OgreTexture& output() { return output_; }
    /// A depth target that goes with the texture: its own, or the one that its pool has for its size.
    [[nodiscard]] std::string depthFor(OgreTexture& texture);

    /// A technique's `targets`: every one that is in use.
    [[nodiscard]] JsonOut describe() const;

private:
    [[nodiscard]] OgreTexture read(const std::string& compositor, const ScriptNode& line) const;

    std::string compositor_;
    const OgreImport& import_;
    std::map<std::pair<std::string, std::string>, OgreTexture> textures_; ///< By compositor and name.
    std::map<std::string, ScriptNode> references_;
    OgreTexture output_{.attachments = {{.name = "output", .written = true}}};
    std::map<std::string, OgreTexture> depths_; ///< By pool and shape.
};

} // namespace lacquer::importing
