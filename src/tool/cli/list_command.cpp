#include "cli/command.hpp"
#include "scene/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace lacquer::cli {
namespace {

struct ListArguments {
    std::vector<std::string> compositors;
    bool brief = false;
};

/// A name, a kind, and what it is for.
using Row = std::array<std::string, 3>;

/// As `--set` takes it.
std::string defaultText(const ParamDesc& param) {
    const Value& value = param.initial;
    if (value.isText()) return value.text();
    if (param.type == ParamType::Bool && param.length == 1) return value.number() != 0 ? "true" : "false";
    if (param.type == ParamType::Enum && param.length == 1) return param.values.at(std::size_t(value.number()));
    return fmt::format("{:g}", fmt::join(value.numbers(), ","));
}

Row paramRow(const ParamDesc& param) {
    std::string kind =
        param.values.empty() ? std::string(paramTypeName(param.type)) : fmt::to_string(fmt::join(param.values, "|"));
    if (param.length > 1) kind += fmt::format("[{}]", param.length);
    if (!param.min.empty()) kind += (param.max.empty() ? " from " : " ") + param.min.toString();
    if (!param.max.empty()) kind += (param.min.empty() ? " up to " : " to ") + param.max.toString();
    return {param.name.text + "=" + defaultText(param), kind,
            param.label + (param.label.empty() || param.description.empty() ? "" : ". ") + param.description};
}

std::string table(const std::vector<Row>& rows) {
    std::array<std::size_t, 2> widths{};
    constexpr std::size_t widestAligned = 32;
    for (const Row& row : rows)
        for (std::size_t column = 0; column < widths.size(); ++column)
            if (row[column].size() <= widestAligned) widths[column] = std::max(widths[column], row[column].size());
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("    {:<{}}  {:<{}}  {}", row[0], widths[0], row[1], widths[1], row[2]);
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string describe(Renderer& renderer, const std::string& name, bool brief) {
    stage::requireCompositor(name);
    const auto heading = [&](const std::string& about) {
        return about.empty() ? name + "\n" : fmt::format("{:<{}}  {}\n", name, brief ? 20 : 0, about);
    };
    if (const std::optional<LayoutDesc> layout = renderer.loadLayout(name))
        return heading("(layout) " + layout->description);
    const auto compositor = renderer.loadCompositor(name);
    if (brief) return heading(compositor->description);
    std::vector<Row> rows(compositor->params.size());
    std::ranges::transform(compositor->params, rows.begin(), paramRow);
    for (const ImageDesc& image : compositor->images)
        rows.push_back(
            {image.name.text + (image.file.empty() ? "" : "=" + image.file.text), "image", image.description});
    for (const TechniqueDesc& technique : compositor->techniques) {
        const Row row{"--quality " + technique.quality.text, "", ""};
        if (!technique.quality.empty() && std::ranges::count(rows, row) == 0) rows.push_back(row);
    }
    return heading(compositor->description) + table(rows);
}

int list(const ListArguments& arguments) {
    Renderer renderer(Loader{}, rendererDesc());
    const bool all = arguments.compositors.empty();
    std::string text;
    for (const std::string& name : all ? builtinNames() : arguments.compositors) {
        if (!arguments.brief && !text.empty()) text += '\n';
        text += describe(renderer, name, arguments.brief);
    }
    if (all)
        text += fmt::format("\nScenes: {}, a glTF file or a particle effect\n", fmt::join(scene::sceneNames(), ", "));
    print(text);
    return exitFine;
}

} // namespace

Command listCommand() {
    const auto arguments = std::make_shared<ListArguments>();
    return {
        .name = "list",
        .summary = "Show the built-in effects and their params",
        .examples = {"lacquer list", "lacquer list bloom glow.json"},
        .options = {{.names = "COMPOSITOR",
                     .value = &arguments->compositors,
                     .help = "Show only these built-ins or files",
                     .completion = Completion::Compositor},
                    {"--brief", &arguments->brief, "One line each, without params"}},
        .run = [arguments] { return list(*arguments); },
    };
}

} // namespace lacquer::cli
