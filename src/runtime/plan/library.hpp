#pragma once

#include "plan/definition.hpp"
#include "plan/device.hpp"
#include "shader/analysis.hpp"
#include "shader/unit.hpp"

#include <lacquer/image.hpp>
#include <lacquer/json.hpp>
#include <lacquer/layout.hpp>

namespace lacquer::plan {

/// An image's pixels, ready to upload.
struct Picture {
    Image image;
    Format format = Format::Rgba8; ///< Of its texture.
    int levels = 1;
    std::uint64_t hash = 0; ///< Of its file or colour.
};

/// Loads compositors, shaders and pictures, and keeps them until their files change.
class Library {
public:
    explicit Library(std::shared_ptr<FileSystem> files) : sources_(std::move(files)) {}

    void addFile(const std::string& path, std::string bytes) { sources_.add(path, std::move(bytes)); }
    /// Throws Error.
    void define(const std::string& name, const CompositorDesc& desc);
    /// Forgets what has changed on disk. The result grows whenever something has.
    std::uint64_t refresh();

    /// Null after an error. Warnings go to `diagnostics` too.
    [[nodiscard]] std::shared_ptr<const Definition> load(const Text& name, Diagnostics& diagnostics);
    /// Throws Error.
    [[nodiscard]] std::shared_ptr<const Definition> compositor(const Text& name);
    /// Nothing if the file is no layout. Throws Error if it is missing, or no JSON.
    [[nodiscard]] std::optional<LayoutDesc> layout(const Text& name, Diagnostics& diagnostics);

    [[nodiscard]] std::shared_ptr<const shader::Module> module(const Text& path, shader::Stage stage,
                                                               const std::string& macros, Diagnostics& diagnostics);
    /// `file`, or if that is empty the image's colour, converted to `space`. Throws Error.
    [[nodiscard]] std::shared_ptr<const Picture> picture(const ImageDesc& image, const Text& file, Space space,
                                                         TextureKind colorKind = TextureKind::Flat);
    /// The same, but if the file has been spoilt or removed, what it held, for as long as a plan has that.
    [[nodiscard]] std::shared_ptr<const Picture> pictureOrLast(const ImageDesc& image, const Text& file, Space space,
                                                               TextureKind colorKind);
    [[nodiscard]] const shader::Analysis& analysis(const Binding& binding, const shader::Assumptions& assumptions);
    [[nodiscard]] const std::string& whyUnsupported(const shader::Module& module, const Device& device);

private:
    struct Loaded {
        std::shared_ptr<const Definition> definition;
        Diagnostics diagnostics;
    };

    using PictureKey = std::tuple<std::string, Space, bool, TextureKind>;

    static PictureKey keyOf(const ImageDesc& image, const Text& file, Space space, TextureKind colorKind);
    format::SourceFile find(const Text& name);
    Loaded build(const std::function<CompositorDesc(Diagnostics&)>& describe);

    format::Sources sources_;
    std::map<std::string, CompositorDesc> defined_;
    std::map<std::string, Loaded> definitions_;
    std::map<std::tuple<std::string, shader::Stage, std::string>, shader::Compiled> modules_;
    std::map<PictureKey, std::shared_ptr<const Picture>> pictures_;
    std::map<PictureKey, std::weak_ptr<const Picture>> replacedPictures_;
    std::map<std::tuple<std::uint64_t, std::uint64_t, shader::Assumptions>, shader::Analysis> analyses_;
    std::map<std::uint64_t, std::string> unsupported_;
    std::vector<std::string> loading_;
    std::set<const std::string*> shaderTexts_; // Of the compositor being built.
    std::uint64_t generation_ = 0;
};

/// In the order of the files, without repeats.
void tidy(Diagnostics& diagnostics);
/// Throws Error with the errors among them, if there are any.
void throwErrors(Diagnostics diagnostics, Error::Cause cause = Error::Cause::InvalidFile);

} // namespace lacquer::plan
