#include "viewer/ui/panels.hpp"

#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr std::size_t passesShown = 300;
constexpr double refreshSeconds = 0.4;

double totalMilliseconds(const PlanReport& plan) {
    double total = 0;
    for (const ViewReport& view : plan.views)
        for (const PassReport& pass : view.passes) total += std::max(pass.milliseconds, 0.0);
    return total;
}

std::string textureLines(const char* verb, const std::vector<TextureReport>& textures) {
    std::string lines;
    for (const TextureReport& texture : textures)
        lines += fmt::format("{} {}: {} {}{}\n", verb, texture.name, sizeText(texture.size), formatName(texture.format),
                             texture.slot < 0 ? "" : fmt::format(", texture {}", texture.slot));
    return lines;
}

std::string timeText(const PassReport& pass) {
    return pass.milliseconds < 0 ? "" : fmt::format("{:.2f} ms", pass.milliseconds);
}

std::string kindText(const PassReport& pass) {
    return fmt::format("{} {}{}", pass.kind, sizeText(pass.size), pass.cached ? ", cached" : "");
}

std::string textureLines(const PassReport& pass) {
    return textureLines("Reads", pass.inputs) + textureLines("Writes", pass.outputs);
}

/// One line: the pass's first step and its time, over a bar that is its share of the plan's.
void drawPassLine(const PassReport& pass, double planMilliseconds, float height) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, height});
    const Box row = lastItem();
    tooltip(kindText(pass) + "\n" + join(pass.steps, "\n") + "\n\n" + textureLines(pass) +
            (pass.boundary.empty() ? "" : "\nNot fused: " + pass.boundary));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (ImGui::IsItemHovered()) list.AddRectFilled(row.min, row.max, colour::field);
    if (pass.milliseconds > 0)
        list.AddRectFilled(
            row.min + ImVec2(0, 1),
            {row.min.x + row.width() * static_cast<float>(pass.milliseconds / planMilliseconds), row.max.y - 1},
            colour::accentFill);

    float right = row.max.x;
    const auto drawAtRight = [&](const std::string& words, ImU32 ink) {
        right -= ImGui::CalcTextSize(words.c_str()).x;
        drawClipped(words, {{right, row.min.y}, row.max}, ink);
        right -= em(0.4F);
    };
    drawAtRight(timeText(pass), colour::accent);
    if (pass.steps.size() > 1) drawAtRight(fmt::format("+{}", pass.steps.size() - 1), colour::good);

    // The planner's own steps, such as "to sRGB", say less than an author's.
    const auto authors =
        std::ranges::find_if(pass.steps, [](const std::string& step) { return step.find('.') < step.find(' '); });
    std::string name = authors != pass.steps.end() ? *authors : pass.steps.empty() ? pass.kind : pass.steps.front();
    // Of "cinematic.bloom.down#2", the start is cut off, as the end is what tells passes apart.
    const float left = row.min.x + em(0.3F);
    while (ImGui::CalcTextSize(name.c_str()).x > right - left && name.find('.') != std::string::npos)
        name.erase(0, name.find('.') + 1);
    drawClipped(name, {{left, row.min.y}, {right, row.max.y}}, pass.cached ? colour::dim : colour::text);
}

void drawPassCard(const PassReport& pass, double planMilliseconds) {
    {
        const Card card;
        const std::string time = timeText(pass);
        const bool fused = pass.steps.size() > 1;
        text(kindText(pass), colour::dim);
        if (fused) {
            ImGui::SameLine();
            text(fmt::format("{} fused", pass.steps.size()), colour::good);
        }
        ImGui::SameLine(card.width() - ImGui::CalcTextSize(time.c_str()).x);
        text(time, colour::accent);
        wrapped(join(pass.steps, "\n"));
        if (!pass.boundary.empty()) wrapped("Not fused: " + pass.boundary, colour::dim);
    }
    tooltip(textureLines(pass));
    if (pass.milliseconds <= 0) return;
    const ImVec2 corner(ImGui::GetItemRectMin().x + em(0.4F), ImGui::GetItemRectMax().y);
    const auto share = static_cast<float>(pass.milliseconds / planMilliseconds);
    ImGui::GetWindowDrawList()->AddRectFilled(corner - ImVec2(0, em(0.15F)),
                                              corner + ImVec2(share * (ImGui::GetItemRectSize().x - em(0.8F)), 0),
                                              colour::accent);
}

/// The passes run down the panel. In the margin, a line joins each to the passes whose textures it reads. With
/// a `lineHeight`, each pass has one line instead of a card.
void drawGraph(Gui& gui, const ViewReport& view, double planMilliseconds, std::optional<float> lineHeight) {
    const float margin = em(2.2F);
    std::vector<ImVec2> nodes;
    std::optional<std::size_t> hovered;
    ImGui::Indent(margin);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, lineHeight ? ImVec2() : ImGui::GetStyle().ItemSpacing);
    for (const PassReport& pass : view.passes) {
        if (nodes.size() == passesShown) break;
        nodes.push_back(ImGui::GetCursorScreenPos() + ImVec2(-em(0.55F), lineHeight.value_or(em(2)) / 2));
        lineHeight ? drawPassLine(pass, planMilliseconds, *lineHeight) : drawPassCard(pass, planMilliseconds);
        gui.mark("pass " + join(pass.steps, "+"));
        if (ImGui::IsItemHovered()) hovered = nodes.size() - 1;
    }
    ImGui::PopStyleVar();
    if (nodes.size() < view.passes.size()) text(fmt::format("and {} more", view.passes.size() - nodes.size()));
    if (!view.removed.empty()) wrapped("Removed, as nothing reads them: " + join(view.removed), colour::dim);
    ImGui::Unindent(margin);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::size_t to = 0; to < nodes.size(); ++to) {
        for (const TextureReport& input : view.passes[to].inputs) {
            const auto from = static_cast<std::size_t>(input.producer);
            if (input.producer < 0 || from >= to) continue;
            const ImVec2 bulge(-margin * 0.95F * (1 - 1 / static_cast<float>(to - from)), 0);
            list.AddBezierCubic(nodes[from], nodes[from] + bulge, nodes[to] + bulge, nodes[to],
                                hovered == to || hovered == from ? colour::accent : colour::dim, em(0.1F));
        }
    }
    for (std::size_t at = 0; at < nodes.size(); ++at)
        list.AddCircleFilled(nodes[at], em(0.27F), view.passes[at].steps.size() > 1 ? colour::good : colour::text);
}

class PlanPanel : public Panel {
public:
    void draw(Ui& ui) override {
        Playback& playback = ui.session.playback();
        playback.timing = true;
        refresh(ui.session);
        ImGui::Checkbox("Optimise", &playback.optimize);
        ui.gui.mark("optimize");
        tooltip("Off: every step runs as written, in a pass of its own");

        ImGui::SameLine();
        ImGui::Checkbox("Details", &details_);
        ui.gui.mark("details");
        tooltip("Each pass's steps and size, and why it was not fused; and the memory");

        std::size_t passes = 0;
        for (const ViewReport& view : plan_.views) passes += view.passes.size();
        const double milliseconds = totalMilliseconds(plan_);
        const std::string time = milliseconds > 0 ? fmt::format(", {:.2f} ms on the GPU", milliseconds) : "";
        text(fmt::format("{} {}{}", passes, passes == 1 ? "pass" : "passes", time));
        const Stats stats = ui.session.renderer().stats();
        if (details_)
            wrapped(fmt::format("The plan needs {} of the {} declared. The pool holds {} in {}.",
                                mebibytes(plan_.bytes), mebibytes(plan_.declaredBytes), mebibytes(stats.textureBytes),
                                counted(stats.textures, "texture")),
                    colour::dim);
        if (playback.inspection.wanted()) wrapped("The view that is being inspected runs unoptimised.", colour::accent);
        if (!failure_.empty()) wrapped(failure_, colour::error);

        ImGui::BeginChild("graph");
        // Lines close up, as far as their text allows, so that all the passes show at once.
        const auto lines = static_cast<float>(passes + (plan_.views.size() > 1 ? plan_.views.size() + 1 : 0));
        const float lineHeight =
            std::floor(std::clamp(ImGui::GetContentRegionAvail().y / std::max(lines, 1.0F), em(1), em(1.5F)));
        for (const ViewReport& view : plan_.views) {
            const std::string name = !view.target.empty() ? "Texture " + view.target
                                     : view.name.empty()  ? "View"
                                                          : view.name;
            if (plan_.views.size() > 1) text(name + ", " + sizeText(view.viewport.size()), colour::accent);
            drawGraph(ui.gui, view, milliseconds, details_ ? std::nullopt : std::optional(lineHeight));
        }
        ImGui::EndChild();
    }

private:
    /// A few times a second while playing, so that the figures can be read.
    void refresh(Session& session) {
        Player& player = session.player();
        if (!pace_.isDue(player)) return;
        try {
            plan_ = session.renderer().plan(player.clock().seconds());
            failure_.clear();
        } catch (const Error& error) {
            plan_ = {};
            failure_ = error.what();
        }
        // The picture's own views come first: a scene's are of less interest.
        const auto own = std::ranges::find_if(plan_.views, [](const ViewReport& view) { return view.target.empty(); });
        std::ranges::rotate(plan_.views, own);
    }

    PlanReport plan_;
    std::string failure_;
    bool details_ = false;
    Pace pace_{refreshSeconds};
};

} // namespace

std::unique_ptr<Panel> makePlanPanel() { return std::make_unique<PlanPanel>(); }

} // namespace lacquer::viewer
