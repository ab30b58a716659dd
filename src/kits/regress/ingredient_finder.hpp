#pragma once

#include "regress/ingredients.hpp"

#include <set>

namespace lacquer::regress {

/// Lists what views are made from: their params, and the files that their compositors name, however indirectly.
class IngredientFinder {
public:
    /// `files` must outlive it.
    explicit IngredientFinder(FileSystem& files) : files_(files) {}

    /// `label` tells the view from others, and is empty for the only one.
    void addView(Renderer& renderer, RenderView& view, const std::string& label);
    /// These can affect every step. A file that a view has brought already keeps its narrower reach.
    void addFile(const std::string& path);
    void addSetting(const std::string& name, const std::string& value);

    [[nodiscard]] const std::vector<Ingredient>& found() const { return found_; }

private:
    struct File {
        std::string path;
        std::optional<std::string> bytes;
    };

    void addUse(Renderer& renderer, const Use& use, const std::string& inView);
    /// Its images are left out if they are among `replacedImages`.
    void addCompositor(Renderer& renderer, const CompositorDesc& compositor, const std::string& use,
                       const std::set<std::string>& replacedImages = {});
    void addSteps(Renderer& renderer, const std::vector<StepDesc>& steps, const std::string& use);
    /// With all that it includes, but for what is in `seen`.
    void addGlsl(Change::Kind kind, const Text& name, const Reach& reach, std::set<std::string>& seen);
    void add(Change::Kind kind, const File& file, const Reach& reach);
    [[nodiscard]] Ingredient* knownFile(const std::string& path);
    [[nodiscard]] File read(const std::string& path) const;
    /// Beside the file that names it, or else in the built-in library, as a renderer does.
    [[nodiscard]] File find(const Text& name) const;

    FileSystem& files_;
    std::vector<Ingredient> found_;
    std::set<const CompositorDesc*> visited_; ///< Within the use that is being added.
};

} // namespace lacquer::regress
