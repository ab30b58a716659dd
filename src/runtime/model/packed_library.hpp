#pragma once

#include "model/pack.hpp"

#include <list>

namespace lacquer::model {

/// Answers from packs. What they lack, it asks of the compiler's library, if the program has one.
class PackedLibrary final : public Library {
public:
    /// `files` is null in a program that links only the runtime.
    explicit PackedLibrary(std::unique_ptr<Library> files) : files_(std::move(files)) {}

    /// Its entries hide those of earlier packs. Throws Error.
    void addPack(std::string bytes, const std::string& path);

    void addFile(const std::string& path, std::string bytes) override;
    void define(const std::string& name, const CompositorDesc& desc) override;
    std::uint64_t refresh() override { return packs_.size() + (files_ ? files_->refresh() : 0); }
    Preload preload(const std::vector<UseDesc>& uses, shader::Dialect dialect) override;

    std::shared_ptr<const Definition> load(const Text& name, Diagnostics& diagnostics) override;
    std::shared_ptr<const Definition> compositor(const Text& name) override;
    std::shared_ptr<const Definition> joined(std::span<const Definition* const> members) override;
    std::optional<LayoutDesc> layout(const Text& name, Diagnostics& diagnostics) override;

    const Binding* bind(const std::shared_ptr<const Definition>& definition, const Step& step,
                        const std::string& macros, Diagnostics& diagnostics) override;
    std::shared_ptr<const shader::Translation> translation(const shader::Module& module,
                                                           shader::Dialect dialect) override;
    std::shared_ptr<const Support> support(const shader::Module& module, shader::Dialect dialect) override;

    std::shared_ptr<const Picture> picture(const PictureRequest& request) override;
    std::shared_ptr<const Picture> pictureOrLast(const PictureRequest& request) override;

    [[nodiscard]] std::string_view buildName() const override { return files_ ? files_->buildName() : ""; }
    [[nodiscard]] std::size_t shadersParsed() const override { return files_ ? files_->shadersParsed() : 0; }

private:
    struct Entry {
        std::string_view bytes;
        std::shared_ptr<const void> loaded{};
    };

    /// Null if no pack has it. `key` is called only if there is a pack.
    template <class Type, class Key>
    std::shared_ptr<const Type> find(const Key& key);
    /// Throws Error, which says that no pack has `what`, if there is no other library.
    Library& otherLibrary(const std::string& what, const Location& where = {}) const;
    [[nodiscard]] std::string describe(const Text& compositor) const;

    std::unique_ptr<Library> files_;
    std::list<std::string> packs_;
    std::map<std::string_view, Entry> entries_;
    std::vector<std::shared_ptr<const void>> hidden_; // Plans may still point at them.
};

} // namespace lacquer::model
