#pragma once

#include "base/disk_cache.hpp"
#include "check/define.hpp"
#include "glsl/front_end.hpp"

#include <future>

namespace lacquer {
struct ImportRequest;
namespace importing {
struct Importer;
}
} // namespace lacquer

namespace lacquer::library {

/// Loads compositors, shaders and pictures from files, and keeps them until those change.
class FileLibrary final : public check::ShaderLibrary {
public:
    explicit FileLibrary(const RendererDesc& desc);

    void addFile(const std::string& path, std::string bytes) override { sources_.add(path, std::move(bytes)); }
    void define(const std::string& name, const CompositorDesc& desc) override;
    std::uint64_t refresh() override;
    Preload preload(const std::vector<UseDesc>& uses, shader::Dialect dialect) override;

    std::shared_ptr<const model::Definition> load(const Text& name, Diagnostics& diagnostics) override;
    std::shared_ptr<const model::Definition> compositor(const Text& name) override;
    std::shared_ptr<const model::Definition> joined(std::span<const model::Definition* const> members) override;
    std::optional<LayoutDesc> layout(const Text& name, Diagnostics& diagnostics) override;

    void loadAhead(std::span<const check::ShaderFile> files, const std::string& macros) override;
    std::shared_ptr<const shader::Module> module(const Text& path, shader::Stage stage, const std::string& macros,
                                                 Diagnostics& diagnostics) override;
    const model::Binding* bind(const std::shared_ptr<const model::Definition>& definition, const model::Step& step,
                               const std::string& macros, Diagnostics& diagnostics) override;
    std::shared_ptr<const shader::Translation> translation(const shader::Module& module,
                                                           shader::Dialect dialect) override;
    std::shared_ptr<const model::Support> support(const shader::Module& module, shader::Dialect dialect) override;

    std::shared_ptr<const model::Picture> picture(const model::PictureRequest& request) override;
    std::shared_ptr<const model::Picture> pictureOrLast(const model::PictureRequest& request) override;

    [[nodiscard]] std::string_view buildName() const override;
    [[nodiscard]] std::size_t shadersParsed() const override { return parsed_; }

    /// What loading the files would report if they were imported as the request says.
    [[nodiscard]] Diagnostics checkImport(const importing::Importer& importer, const ImportRequest& request,
                                          std::span<const format::SourceFile> files);

private:
    /// Something that was made from files, and every file that was looked for.
    template <class Product>
    struct Made {
        std::shared_ptr<const Product> product{}; ///< Null after an error.
        Diagnostics diagnostics{};
        std::string text{}; ///< All the GLSL of a module, if it has macros.
        std::vector<format::Lookup> lookups{};
        std::vector<format::SourceFile> generated{}; ///< Only on disk: the generated files among those.
    };
    struct Variants {
        std::weak_ptr<const model::Definition> owner;
        std::map<std::string, std::shared_ptr<const model::Binding>> byMacros;
    };
    /// Generated files are kept while a definition that names them lives, as it may yet compile a shader with other
    /// constants, or load a picture.
    struct GeneratedFiles {
        std::weak_ptr<const model::Definition> user;
        std::vector<std::string> paths;
    };
    /// An imported file's author cannot act on advice about the compositor that it becomes.
    enum class Advice : std::uint8_t { Given, Withheld };
    using ModuleKey = std::tuple<std::string, shader::Stage, std::string>; ///< With its macros.
    /// A shader whose files have been read.
    struct PendingModule {
        ModuleKey key;
        std::string identity;
        std::vector<format::Lookup> lookups{};
        std::future<shader::Compiled> compiled{};
    };

    /// What the disk cache holds under that identity, if its files are unchanged.
    template <class Product>
    std::optional<Made<Product>> fromCache(const std::string& identity);
    template <class Product>
    void addToCache(const std::string& identity, const Made<Product>& made);
    /// Nothing if `modules_` has the shader, or now gets it from the disk cache. Throws Error if it cannot be read.
    std::optional<PendingModule> startModule(const check::ShaderFile& file, const std::string& macros,
                                             std::launch where);
    void finishModule(PendingModule pending);
    /// Makes the definition of that key, which stays until a file changes.
    void keep(const std::string& key, const std::string& identity,
              const std::function<Made<model::Definition>()>& make);
    format::SourceFile find(const Text& name);
    Made<model::Definition> build(const std::function<CompositorDesc(Diagnostics&)>& describe,
                                  Advice advice = Advice::Given, std::string joinableSource = {});
    Made<model::Definition> buildFile(const Text& name);
    Made<model::Definition> buildImport(const importing::Importer& importer, const ImportRequest& request,
                                        std::span<const format::SourceFile> files);
    /// Gives the paths of those that no living definition needs.
    std::set<std::string> dropGeneratedFiles();
    /// What `make` gives for a shader, from memory or the cache if it can be.
    template <class Product, class Make>
    std::shared_ptr<const Product> remembered(const std::string& key, const Make& make);
    [[nodiscard]] std::optional<std::string> loadSaved(const std::string& key) const;
    void keepSaved(const std::string& key, const std::string& bytes);
    /// Takes over what a library on another thread has made.
    void adopt(FileLibrary& other);

    format::Sources sources_;
    DiskCache cache_;
    std::map<std::string, CompositorDesc> defined_;
    std::map<std::string, Made<model::Definition>> definitions_;
    std::map<ModuleKey, Made<shader::Module>> modules_;
    std::map<const model::Step*, Variants> variants_; // With other constants than the defaults.
    std::map<model::PictureKey, Made<model::Picture>> pictures_;
    std::map<model::PictureKey, std::weak_ptr<const model::Picture>> replacedPictures_;
    std::map<std::string, std::shared_ptr<const void>> ofShaders_; // Their translations and support.
    std::optional<std::map<std::string, std::string>> toHandOver_; // What it would cache, if it works for another.
    std::map<std::string, std::string> handedOver_;                // By the last such library.
    std::vector<GeneratedFiles> generated_;
    std::vector<std::string> loading_;
    std::set<std::string> shaderTexts_; // Of the compositor being built.
    std::uint64_t generation_ = 0;
    std::size_t parsed_ = 0;
};

/// Throws Error, with a suggestion, if `sources` have no such file. `what` is as in "shader".
[[nodiscard]] format::SourceFile require(format::Sources& sources, const char* what, const Text& name,
                                         std::size_t limit);

/// Differs between any two builds of the library that could check a file differently, or save it differently.
[[nodiscard]] std::string_view buildId();

} // namespace lacquer::library
