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

/// Requests with the same key get the same picture.
struct PictureKey {
    std::string path;
    Space space = Space::Data;
    ReadAs reading = ReadAs::Color;
    bool mipmaps = false;
    bool topDown = false;
    TextureKind colorKind = TextureKind::Flat;
    auto operator<=>(const PictureKey&) const = default;
};

/// Which picture is wanted, and how.
struct PictureRequest {
    const ImageDesc& image;
    Text file{}; ///< If it is empty, the image's colour.
    Space space = Space::Data;
    TextureKind colorKind = TextureKind::Flat; ///< What one texel of a colour is to pass for.

    [[nodiscard]] PictureKey key() const;
};

/// What a shader needs of a device that has some version of GLSL.
struct Support {
    std::vector<std::string> extensions{};
    std::string problem{}; ///< Why no such device can run it.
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
    /// Work for another thread, after which these uses load at once. It gives what is then left to do on this one. It
    /// reports no errors, as loading will. Null if there is no such work.
    using Preload = std::function<std::function<void()>()>;
    [[nodiscard]] virtual Preload preload(const std::vector<UseDesc>& uses, shader::Dialect dialect) = 0;

    /// Null after an error. Warnings go to `diagnostics` too.
    [[nodiscard]] virtual std::shared_ptr<const Definition> load(const Text& name, Diagnostics& diagnostics) = 0;
    /// Throws Error.
    [[nodiscard]] virtual std::shared_ptr<const Definition> compositor(const Text& name) = 0;
    /// The one compositor that runs in place of these neighbours, which all have a `joinableSource`. Its params, and
    /// its images, are theirs in turn. Throws Error.
    [[nodiscard]] virtual std::shared_ptr<const Definition> joined(std::span<const Definition* const> members) = 0;
    /// Nothing if the file is no layout. Throws Error if it is missing, or no JSON.
    [[nodiscard]] virtual std::optional<LayoutDesc> layout(const Text& name, Diagnostics& diagnostics) = 0;

    /// The step's shaders with these macros, which live as long as the definition. Null if it has none, or after an
    /// error.
    [[nodiscard]] virtual const Binding* bind(const std::shared_ptr<const Definition>& definition, const Step& step,
                                              const std::string& macros, Diagnostics& diagnostics) = 0;
    /// Throws Error if the dialect cannot express the module.
    [[nodiscard]] virtual std::shared_ptr<const shader::Translation> translation(const shader::Module& module,
                                                                                 shader::Dialect dialect) = 0;
    /// Calls `translation`, for as long as the library lives.
    [[nodiscard]] shader::Translator translator();
    [[nodiscard]] virtual std::shared_ptr<const Support> support(const shader::Module& module,
                                                                 shader::Dialect dialect) = 0;

    /// Throws Error.
    [[nodiscard]] virtual std::shared_ptr<const Picture> picture(const PictureRequest& request) = 0;
    /// The same, but if the file has been spoilt or removed, what it held, for as long as a plan has that.
    [[nodiscard]] virtual std::shared_ptr<const Picture> pictureOrLast(const PictureRequest& request) = 0;

    /// Differs between any two builds that could make or save anything differently.
    [[nodiscard]] virtual std::string_view buildName() const = 0;
    /// How many times GLSL text has been parsed.
    [[nodiscard]] virtual std::size_t shadersParsed() const = 0;
};

/// The compiler defines this. In `lacquer::runtime`, it gives null.
[[nodiscard]] std::unique_ptr<Library> makeLibrary(const RendererDesc& desc);

} // namespace lacquer::model
