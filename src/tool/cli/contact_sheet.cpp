#include "cli/contact_sheet.hpp"

#include "media/lettering.hpp"
#include "stage/stage.hpp"

#include <lacquer/detail/pictures.hpp>
#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <cmath>

namespace lacquer::cli {
namespace {

constexpr int usualSweepSteps = 5;
constexpr int mostCells = 400;
constexpr int longestCellSide = 640;

/// Null for an image, or if no use has it. Setting it says what is wrong then.
const ParamDesc* sweptParam(const stage::Stage& stage, const stage::Assignment& sweep) {
    for (RenderView* view : stage.views())
        if (const Use* use = view->chain().find(sweep.use))
            if (const int found = indexOf(use->compositor().params, sweep.param); found >= 0)
                return &use->compositor().params[found];
    return nullptr;
}

/// Empty unless the text is numbers with commas between.
std::vector<double> numbersIn(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string& part : split(text, ", ")) {
        if (!parseNumber(part)) return {};
        numbers.push_back(*parseNumber(part));
    }
    return numbers;
}

std::vector<std::string> evenSteps(std::span<const double> from, std::span<const double> to, int count, bool whole) {
    std::vector<std::string> values;
    for (int step = 0; step < count; ++step) {
        std::vector<std::string> parts;
        for (std::size_t at = 0; at < from.size(); ++at) {
            const double number = (from[at] * (count - 1 - step) + to[at] * step) / (count - 1);
            const bool isEnd = step == 0 || step == count - 1; // Rounding one could take it out of range.
            parts.push_back(whole || isEnd ? Value(whole ? std::round(number) + 0.0 : number).toString()
                                           : fmt::format("{:.5g}", number));
        }
        if (values.empty() || values.back() != join(parts, ",")) values.push_back(join(parts, ","));
    }
    return values;
}

std::vector<std::string> sweepValues(const stage::Assignment& sweep, const ParamDesc* param) {
    const bool whole = param != nullptr && param->type == ParamType::Int;
    const std::string& text = sweep.value;
    if (text.empty()) {
        if (param == nullptr) return {""};
        if (param->type == ParamType::Bool) return {"false", "true"};
        if (param->type == ParamType::Enum) return param->values;
        if (!param->min.empty() && param->min.numbers().size() == param->max.numbers().size())
            return evenSteps(param->min.numbers(), param->max.numbers(), usualSweepSteps, whole);
        refuse(fmt::format("{0}.{1} has no range; give one, as in --sweep {0}.{1}=0..1", sweep.use, sweep.param));
    }
    const std::size_t dots = text.find("..");
    if (dots == text.npos || param == nullptr) return split(text, text.find(';') != text.npos ? ";" : ",");

    const std::size_t colon = std::min(text.find(':', dots), text.size());
    const std::vector<double> from = numbersIn(text.substr(0, dots));
    const std::vector<double> to = numbersIn(text.substr(dots + 2, colon - dots - 2));
    const int count = colon < text.size() ? parseInteger(text.substr(colon + 1)).value_or(0) : usualSweepSteps;
    if (from.empty() || from.size() != to.size() || count < 2 || count > mostCells)
        refuse(fmt::format("{} is no range such as 0..1, or 0..1:9 for nine steps (from 2 to {})", quote(text),
                           mostCells));
    return evenSteps(from, to, count, whole);
}

/// Each value as NAME.PARAM=VALUE, once it is known to fit.
std::vector<std::string> sweepSets(const stage::Stage& stage, const std::string& text) {
    if (text.find('.') > text.find('=') || text.find('.') == text.npos)
        refuse("--sweep takes NAME.PARAM, as in grade.exposure=-2..2, not " + quote(text));
    const stage::Assignment sweep(text.find('=') == text.npos ? text + "=" : text);
    std::vector<std::string> sets;
    for (const std::string& value : sweepValues(sweep, sweptParam(stage, sweep))) {
        sets.push_back(sweep.use + "." + sweep.param + "=" + value);
        stage::Assignment(sets.back()).apply(stage.views());
    }
    if (sets.empty()) refuse("--sweep " + text + " has no values");
    return sets;
}

struct SheetPlan {
    std::vector<std::vector<std::string>> cells{}; ///< What each sets, row by row from the top.
    int columns = 0;
    Extent cellSize{};
    Format format{};
};

SheetPlan planSheet(Renderer& renderer, const StageArguments& arguments, const std::vector<std::string>& sweeps,
                    Space space) {
    if (sweeps.size() > 2) refuse("a sheet has room for two sweeps: one across, and one down");
    stage::Stage stage(renderer, arguments.stageOptions());
    printDiagnostics(stage.warnings());
    SheetPlan plan{.cellSize = stage.fitOffscreen(arguments.size, space).size(), .format = stage.naturalFormat(space)};
    if (const int side = std::max(plan.cellSize.width, plan.cellSize.height);
        arguments.size.empty() && side > longestCellSide)
        plan.cellSize = {std::max(plan.cellSize.width * longestCellSide / side, 1),
                         std::max(plan.cellSize.height * longestCellSide / side, 1)};

    const std::vector<std::string> across = sweepSets(stage, sweeps[0]);
    plan.columns = static_cast<int>(across.size());
    if (sweeps.size() == 1) {
        for (const std::string& set : across) plan.cells.push_back({set});
        if (plan.columns > 3) plan.columns = static_cast<int>(std::ceil(std::sqrt(plan.columns)));
    } else {
        for (const std::string& down : sweepSets(stage, sweeps[1]))
            for (const std::string& set : across) plan.cells.push_back({set, down});
    }
    if (plan.cells.size() > mostCells) refuse(fmt::format("a sheet holds at most {} frames", mostCells));
    return plan;
}

Image drawCell(Renderer& renderer, const StageArguments& arguments, const std::vector<std::string>& sets, Extent size,
               Space space) {
    stage::Options options = arguments.stageOptions();
    options.sets.insert(options.sets.end(), sets.begin(), sets.end());
    stage::forgetGlobalTargets(renderer);
    stage::Stage stage(renderer, options);
    const RenderTarget& target = stage.fitOffscreen(size, space);
    for (int frame = 0; frame < arguments.frames.value_or(1); ++frame) stage.renderFrame(arguments.frame(frame));
    return renderer.read(target.texture());
}

} // namespace

Image contactSheet(Renderer& renderer, const StageArguments& arguments, const std::vector<std::string>& sweeps,
                   Space space) {
    const SheetPlan plan = planSheet(renderer, arguments, sweeps, space);
    const auto [width, height] = plan.cellSize;
    const int lineHeight = std::max(width / 22, 20);
    const int gap = lineHeight / 5;
    const Extent pitch{width + gap, height + lineHeight * static_cast<int>(sweeps.size()) + gap};
    const int rows = (static_cast<int>(plan.cells.size()) + plan.columns - 1) / plan.columns;
    const Extent size{gap + plan.columns * pitch.width, gap + rows * pitch.height};
    if (std::max(size.width, size.height) > limits::side ||
        std::size_t(size.width) * size.height > limits::picturePixels)
        refuse("the sheet would be " + sizeText(size) + ", which is too large; give its frames a smaller --size");

    Image sheet = Image::blank(size, plan.format, space);
    const auto grey = static_cast<float>(space == Space::Srgb ? 0.1 : srgbToLinear(0.1));
    changePixels(sheet, [grey](const glm::vec4&) { return glm::vec4(grey, grey, grey, 1); });
    media::Lettering lettering;
    for (int index = 0; const std::vector<std::string>& sets : plan.cells) {
        const int left = gap + index % plan.columns * pitch.width;
        int bottom = size.height - gap - index++ / plan.columns * pitch.height - height;
        const Image cell = drawCell(renderer, arguments, sets, plan.cellSize, space);
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x) sheet.set(left + x, bottom + y, cell.at(x, y));
        for (const std::string& set : sets)
            lettering.write(sheet, {left, bottom -= lineHeight, width, lineHeight}, set);
    }
    return sheet;
}

} // namespace lacquer::cli
