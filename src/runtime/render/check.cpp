#include "render/check.hpp"

#include "base/errors.hpp"
#include "render/use.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {
namespace {

void checkView(Engine& engine, const ViewDesc& view, const std::vector<std::string>& targets,
               Diagnostics& diagnostics) {
    const auto isTexture = [&](const std::string& name) {
        return std::ranges::count(targets, name) > 0 || engine.isTextureName(name);
    };
    for (const Text& input : view.inputs)
        if (!isTexture(input.text))
            diagnostics.push_back({input.where, "the view samples " + quote(input.text) +
                                                    ", which is no texture target" + suggestion(input.text, targets)});
    std::vector<std::shared_ptr<ChainUse>> uses;
    for (const UseDesc& desc : view.chain)
        if (auto definition = desc.use.empty() ? nullptr : engine.library->load(desc.use, diagnostics))
            uses.push_back(std::make_shared<ChainUse>(engine, nullptr, desc, definition, isTexture, diagnostics));
    if (uses.size() == view.chain.size()) checkInheritance(uses, 0, diagnostics);
}

} // namespace

Diagnostics check(Engine& engine, const Text& name) {
    engine.refreshLibrary();
    Diagnostics diagnostics;
    try {
        if (const std::optional<LayoutDesc> layout = engine.library->layout(name, diagnostics)) {
            const std::vector<std::string> targets = namesOf(layout->targets);
            for (const TextureTargetDesc& target : layout->targets)
                for (const ViewDesc& view : target.views) checkView(engine, view, targets, diagnostics);
            for (const ViewDesc& view : layout->views) checkView(engine, view, targets, diagnostics);
        } else
            (void)engine.library->load(name, diagnostics);
    } catch (const Error& error) {
        if (error.cause() != Error::Cause::InvalidFile) throw;
        append(diagnostics, error.diagnostics());
    }
    tidy(diagnostics);
    return diagnostics;
}

} // namespace lacquer::render
