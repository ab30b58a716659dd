#pragma once

#include "model/definition.hpp"
#include "model/device.hpp"

#include <lacquer/image.hpp>
#include <lacquer/layout.hpp>

namespace lacquer {
struct RendererDesc;
}

namespace lacquer::model {

/// An image's pixels, ready to upload.
struct Picture {
    Image image;
    Format format = Format::Rgba8; ///< Of its texture.
    int levels = 1;
    std::uint64_t hash = 0;       ///< Of its file or colour.
    std::vector<Image> mipmaps{}; ///< Its levels after the first. The driver makes those of a volume.
};

/// Which picture is wanted, and how.
struct PictureRequest {
    const ImageDesc& image;
    Text file{}; ///< If it is empty, the image's colour.
    Space space = Space::Data;
    TextureKind colorKind = TextureKind::Flat; ///< What one texel of a colour is to pass for.
};

/// All that the runtime asks of the compiler: checked compositors, analysed shaders and decoded pictures.
class Library {
public:
    virtual ~Library() = default;

    virtual void addFile(const std::string& path, std::string bytes) = 0;
    /// Throws Error.
    virtual void define(const std::string& name, const CompositorDesc& desc) = 0;
    /// Forgets what has changed on disk. The result grows whenever something has.
    virtual std::uint64_t refresh() = 0;

    /// Null after an error. Warnings go to `diagnostics` too.
    [[nodiscard]] virtual std::shared_ptr<const Definition> load(const Text& name, Diagnostics& diagnostics) = 0;
    /// Throws Error.
    [[nodiscard]] virtual std::shared_ptr<const Definition> compositor(const Text& name) = 0;
    /// The one compositor that runs in place of these neighbours, which all have a `joinableSource`. Its params, and
    /// its images, are theirs in turn. Throws Error.
    [[nodiscard]] virtual std::shared_ptr<const Definition> joined(std::span<const Definition* const> members) = 0;
    /// Nothing if the file is no layout. Throws Error if it is missing, or no JSON.
    [[nodiscard]] virtual std::optional<LayoutDesc> layout(const Text& name, Diagnostics& diagnostics) = 0;

    /// One that a param of a use is set to, whose only variable is the time.
    [[nodiscard]] virtual Expression paramExpression(const ParamDesc& param, const std::string& text,
                                                     Diagnostics& diagnostics) const = 0;

    /// The step's shaders with these macros, which live as long as the definition. Null if it has none, or after an
    /// error.
    [[nodiscard]] virtual const Binding* bind(const std::shared_ptr<const Definition>& definition, const Step& step,
                                              const std::string& macros, Diagnostics& diagnostics) = 0;
    /// Empty if the device can run the module.
    [[nodiscard]] virtual const std::string& whyUnsupported(const shader::Module& module, const Device& device) = 0;

    /// Throws Error.
    [[nodiscard]] virtual std::shared_ptr<const Picture> picture(const PictureRequest& request) = 0;
    /// The same, but if the file has been spoilt or removed, what it held, for as long as a plan has that.
    [[nodiscard]] virtual std::shared_ptr<const Picture> pictureOrLast(const PictureRequest& request) = 0;

    /// Differs between any two builds that could make or save anything differently.
    [[nodiscard]] virtual std::string_view buildName() const = 0;
    /// How many times GLSL text has been parsed.
    [[nodiscard]] virtual std::size_t shadersParsed() const = 0;
};

/// The compiler defines this.
[[nodiscard]] std::unique_ptr<Library> makeLibrary(const RendererDesc& desc);

} // namespace lacquer::model
