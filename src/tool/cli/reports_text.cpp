#include "cli/reports.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <map>

namespace lacquer::cli {
namespace {

std::string bytesText(std::size_t bytes) {
    const double kibibytes = static_cast<double>(bytes) / 1024;
    return kibibytes < 1024 ? fmt::format("{:.1f} KiB", kibibytes) : fmt::format("{:.1f} MiB", kibibytes / 1024);
}

std::string shapeText(const TextureReport& texture) {
    std::string text = fmt::format("{} {}", sizeText(texture.size), formatName(texture.format));
    if (texture.samples > 1) text += fmt::format(", {} samples", texture.samples);
    if (texture.slot >= 0) text += fmt::format(", texture {}", texture.slot);
    return text;
}

std::string viewTitle(const PlanReport& plan, const ViewReport& view) {
    std::string title = view.name.empty() ? fmt::format("View {}", &view - plan.views.data()) : "View " + view.name;
    title += fmt::format(": {} at {},{}", sizeText(view.viewport.size()), view.viewport.x, view.viewport.y);
    return view.target.empty() ? title : title + " in " + view.target;
}

std::string passCount(const PlanReport& plan) {
    std::size_t count = 0;
    for (const ViewReport& view : plan.views) count += view.passes.size();
    return fmt::format("{} {}", count, count == 1 ? "pass" : "passes");
}

std::string passLine(const PassReport& pass) {
    return fmt::format("{:<8} {:>9}  {}{}\n", pass.kind, sizeText(pass.size), join(pass.steps, " + "),
                       pass.cached ? " (only after a change)" : "");
}

/// A Graphviz string whose lines are shown as they are. Labels would otherwise read escapes and HTML entities.
std::string dotLabel(const std::vector<std::string>& lines) {
    std::string label = "\"";
    for (const std::string& line : lines) {
        for (const char letter : line) {
            if (letter == '"' || letter == '\\') label += '\\';
            if (letter == '&')
                label += "&amp;";
            else
                label += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
        label += "\\n";
    }
    return label + "\"";
}

std::string viewDot(const ViewReport& view, std::size_t number) {
    std::string dot;
    std::map<std::string, std::size_t> outside;
    for (std::size_t index = 0; index < view.passes.size(); ++index) {
        const PassReport& pass = view.passes[index];
        std::vector<std::string> lines = pass.steps;
        lines.push_back(pass.kind + " " + sizeText(pass.size));
        dot += fmt::format("    v{}p{} [label={}, tooltip={}];\n", number, index, dotLabel(lines),
                           dotLabel({pass.boundary}));
        for (const TextureReport& input : pass.inputs) {
            std::string from = fmt::format("v{}p{}", number, input.producer);
            if (input.producer < 0) {
                const auto [entry, fresh] = outside.emplace(input.name, outside.size());
                from = fmt::format("v{}t{}", number, entry->second);
                if (fresh) dot += fmt::format("    {} [shape=note, label={}];\n", from, dotLabel({input.name}));
            }
            dot += fmt::format("    {} -> v{}p{} [label={}];\n", from, number, index,
                               dotLabel({input.name, shapeText(input)}));
        }
    }
    return dot;
}

} // namespace

std::string planText(const PlanReport& plan, const std::string& device) {
    std::string text;
    for (const ViewReport& view : plan.views) {
        text += viewTitle(plan, view) + "\n";
        int number = 0;
        for (const PassReport& pass : view.passes) {
            text += fmt::format("{:>3}  {}", ++number, passLine(pass));
            for (const TextureReport& input : pass.inputs)
                text += fmt::format("       reads   {} ({})\n", input.name, shapeText(input));
            for (const TextureReport& output : pass.outputs)
                text += fmt::format("       writes  {} ({})\n", output.name, shapeText(output));
            if (!pass.folded.empty()) text += "       folded  " + join(pass.folded) + "\n";
            for (const std::string& why : pass.notSplit) text += "       not split: " + why + "\n";
            if (!pass.boundary.empty()) text += "       not fused: " + pass.boundary + "\n";
        }
        if (!view.whyOneScale.empty()) text += "  Each scale needs a plan of its own, since " + view.whyOneScale + "\n";
        if (!view.removed.empty()) text += "  Removed, since nothing reads them: " + join(view.removed) + "\n";
        text += "\n";
    }
    return text + fmt::format("{} and {} of textures ({} as declared), on {}\n", passCount(plan), bytesText(plan.bytes),
                              bytesText(plan.declaredBytes), device);
}

std::string planDot(const PlanReport& plan) {
    std::string dot = "digraph plan {\n"
                      "  graph [fontname=Helvetica];\n"
                      "  node [fontname=Helvetica, shape=box, style=rounded];\n"
                      "  edge [fontname=Helvetica, fontsize=10];\n";
    for (std::size_t index = 0; index < plan.views.size(); ++index)
        dot += fmt::format("  subgraph cluster_{} {{\n    label={};\n{}  }}\n", index,
                           dotLabel({viewTitle(plan, plan.views[index])}), viewDot(plan.views[index], index));
    return dot + "}\n";
}

std::string benchmarkText(const Benchmark& benchmark) {
    std::string text =
        fmt::format("{}, {} frames, on {}\n", sizeText(benchmark.size), benchmark.frames, benchmark.device);
    for (const Timing& timing : benchmark.timings) {
        text += fmt::format("\n{}: {:.3f} ms a frame, {}, {}\n", timing.optimized ? "Optimised" : "Not optimised",
                            timing.frameMilliseconds, passCount(timing.plan), bytesText(timing.plan.bytes));
        for (const ViewReport& view : timing.plan.views) {
            if (timing.plan.views.size() > 1) text += "  " + viewTitle(timing.plan, view) + "\n";
            for (const PassReport& pass : view.passes)
                text +=
                    fmt::format("{:>13}  {}", pass.milliseconds < 0 ? "-" : fmt::format("{:.3f} ms", pass.milliseconds),
                                passLine(pass));
        }
    }
    if (benchmark.timings.size() == 2)
        text += fmt::format("\nOptimised, it is {:.2f} times as fast.\n", benchmark.speedup());
    return text;
}

} // namespace lacquer::cli
