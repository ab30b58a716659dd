#include "viewer/layouts.hpp"

#include "stage/options.hpp"
#include "viewer/paths.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr std::string_view sealStart = "Saved by the viewer, checksum ";
constexpr std::size_t sealDigits = 10;

std::string checksum(const std::string& text) {
    constexpr std::uint64_t smallest = 1'000'000'000;
    return std::to_string(smallest + hashBytes(text.data(), text.size()) % (9 * smallest));
}

std::vector<std::string> useNames(const std::vector<UseDesc>& chain) {
    std::vector<std::string> names(chain.size());
    std::ranges::transform(chain, names.begin(), stage::nameOf);
    return names;
}

/// The entry of `chain` that has the same name as `names[position]`, and as many namesakes before it.
const UseDesc* counterpart(const std::vector<UseDesc>& chain, const std::vector<std::string>& names,
                           std::size_t position) {
    auto earlier = std::count(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(position), names[position]);
    for (const UseDesc& use : chain)
        if (stage::nameOf(use) == names[position] && earlier-- == 0) return &use;
    return nullptr;
}

bool hasSame(const UseDesc& use, const NamedValue& param) {
    const int found = indexOf(use.params, param.name.text);
    return found >= 0 && use.params[found].value == param.value;
}

UseDesc mergedUse(const UseDesc& before, const UseDesc& after, UseDesc current) {
    if (after.use.text != before.use.text) return after;
    if (after.enabled != before.enabled) current.enabled = after.enabled;
    if (after.startSeconds != before.startSeconds) current.startSeconds = after.startSeconds;
    std::erase_if(current.params, [&](const NamedValue& param) {
        const int old = indexOf(before.params, param.name.text);
        return old >= 0 ? !hasSame(after, before.params[old]) : indexOf(after.params, param.name.text) >= 0;
    });
    for (const NamedValue& param : after.params)
        if (!hasSame(before, param)) current.params.push_back(param);
    return current;
}

ViewDesc mergedView(const ViewDesc& before, ViewDesc after, const ViewDesc& current) {
    const bool sameScene = after.scene.text == before.scene.text; // A new scene brings its own camera.
    if (sameScene && after.camera == before.camera) after.camera = current.camera;
    if (sameScene) after.scene = current.scene;
    if (after.viewport == before.viewport) after.viewport = current.viewport;
    if (after.active == before.active) after.active = current.active;

    std::vector<UseDesc> chain = useNames(after.chain) == useNames(before.chain) ? current.chain : after.chain;
    const std::vector<std::string> names = useNames(chain);
    for (std::size_t position = 0; position < chain.size(); ++position) {
        const UseDesc* old = counterpart(before.chain, names, position);
        const UseDesc* next = counterpart(after.chain, names, position);
        const UseDesc* live = counterpart(current.chain, names, position);
        if (old != nullptr && next != nullptr && live != nullptr) chain[position] = mergedUse(*old, *next, *live);
    }
    after.chain = std::move(chain);
    return after;
}

std::vector<ViewDesc> mergedViews(const std::vector<ViewDesc>& before, const std::vector<ViewDesc>& after,
                                  const std::vector<ViewDesc>& current) {
    std::vector<ViewDesc> views = after.size() == before.size() ? current : after;
    for (std::size_t at = 0; at < std::min({before.size(), after.size(), current.size()}); ++at)
        views[at] = mergedView(before[at], after[at], current[at]);
    return views;
}

} // namespace

const std::vector<Split>& splits() {
    static const std::vector<Split> all{
        {"single", {{}}},
        {"columns", {{0, 0, 0.5, 1}, {0.5, 0, 0.5, 1}}},
        {"rows", {{0, 0.5, 1, 0.5}, {0, 0, 1, 0.5}}},
        {"three", {{0, 0, 0.625, 1}, {0.625, 0.5, 0.375, 0.5}, {0.625, 0, 0.375, 0.5}}},
        {"four", {{0, 0.5, 0.5, 0.5}, {0.5, 0.5, 0.5, 0.5}, {0, 0, 0.5, 0.5}, {0.5, 0, 0.5, 0.5}}},
        {"inset", {{}, {0.68, 0.68, 0.3, 0.3}}},
    };
    return all;
}

LayoutDesc withSplit(LayoutDesc layout, const Split& split, const ViewDesc& model) {
    ViewDesc copy = model;
    copy.name.clear();
    copy.active = true;
    layout.views.resize(split.viewports.size(), copy);
    for (std::size_t at = 0; at < layout.views.size(); ++at) layout.views[at].viewport = split.viewports[at];
    return layout;
}

LayoutDesc merged(const LayoutDesc& before, const LayoutDesc& after, const LayoutDesc& current) {
    LayoutDesc layout = after;
    layout.views = mergedViews(before.views, after.views, current.views);
    for (TextureTargetDesc& target : layout.targets) {
        const int old = indexOf(before.targets, target.name.text);
        const int live = indexOf(current.targets, target.name.text);
        if (old >= 0 && live >= 0)
            target.views = mergedViews(before.targets[old].views, target.views, current.targets[live].views);
    }
    return layout;
}

bool saveAlike(const LayoutDesc& one, const LayoutDesc& other) {
    const std::string anywhere = "/layout.json";
    return layoutToJson(one, anywhere) == layoutToJson(other, anywhere);
}

bool maySaveOver(const std::string& path) {
    if (!isTaken(path)) return true;
    try {
        std::string text = normalizeText(DiskFileSystem().read(path, limits::textFileBytes).value_or(""), path);
        const std::size_t seal = text.find(sealStart);
        if (seal == std::string::npos) return false;
        const std::string digits = text.substr(seal + sealStart.size(), sealDigits);
        return digits == checksum(text.erase(seal + sealStart.size(), sealDigits));
    } catch (const Error&) {
        return false; // Too long, unreadable or not text: in any case not the viewer's.
    }
}

void saveLayout(LayoutDesc layout, const std::string& path) {
    if (!hasExtension(path, {".json"})) throw Error(Error::Cause::BadRequest, "a layout's name ends in .json", {path});
    if (!maySaveOver(path))
        throw Error(Error::Cause::BadRequest, "this file was written or edited by hand; save under another name",
                    {path});
    std::string& description = layout.description;
    description = trim(std::string_view(description).substr(0, description.find(sealStart)));
    description.append(description.empty() ? "" : " ").append(sealStart);
    std::string text = layoutToJson(layout, path);
    text.insert(text.find(sealStart) + sealStart.size(), checksum(text));
    writeFile(path, text);
}

} // namespace lacquer::viewer
