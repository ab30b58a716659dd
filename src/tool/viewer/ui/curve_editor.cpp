#include "viewer/ui/curve_editor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

/// Of a large array, only the first numbers are shown.
constexpr std::size_t mostLines = 16;

ImU32 lineColour(std::size_t component, std::size_t count) {
    return count == 1 ? colour::accent : colour::channels[component % colour::channels.size()];
}

} // namespace

float CurveEditor::yOf(double number) const {
    return box_.max.y - box_.height() * static_cast<float>(std::clamp((number - low_) / (high_ - low_), -100.0, 100.0));
}

double CurveEditor::numberAt(float y) const {
    // No more digits than a pixel can tell apart.
    const double perUnit = std::pow(10.0, -std::floor(std::log10((high_ - low_) / box_.height())));
    return std::round(std::lerp(low_, high_, double{(box_.max.y - y) / box_.height()}) * perUnit) / perUnit + 0.0;
}

void CurveEditor::fitValues(const std::vector<std::vector<double>>& samples, const Curve* keys) {
    std::vector<double> all = keys != nullptr ? keys->values : std::vector<double>();
    for (const std::vector<double>& sample : samples) all.insert(all.end(), sample.begin(), sample.end());
    const double least = std::clamp(std::ranges::min(all), -1e30, 1e30);
    const double most = std::clamp(std::ranges::max(all), -1e30, 1e30);
    const double size = std::max(std::abs(least), std::abs(most));
    const double margin = most - least > std::max(1e-6 * size, 1e-30) ? 0.15 * (most - least) : std::max(size / 2, 0.5);
    low_ = least - margin;
    high_ = most + margin;
}

void CurveEditor::drawGrid(const TimeAxis& axis) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(box_.min, box_.max, colour::backdrop);
    for (const double seconds : axis.ticks(box_)) {
        const float x = std::round(axis.xOf(seconds, box_));
        list.AddLine({x, box_.min.y}, {x, box_.max.y}, colour::card);
    }
    const double step = roundStep((high_ - low_) * em(1.6F) / box_.height());
    for (auto line = std::llround(std::ceil(low_ / step)); static_cast<double>(line) * step <= high_; ++line) {
        const double number = static_cast<double>(line) * step;
        const float y = std::round(yOf(number));
        list.AddLine({box_.min.x, y}, {box_.max.x, y}, line == 0 ? colour::hovered : colour::card);
        drawClipped(fmt::format("{:.6g}", number), {{box_.min.x + em(0.3F), y - em(1)}, {box_.max.x, y}}, colour::dim);
    }
}

std::optional<CurveEditor::Handle> CurveEditor::drawHandles(Gui& gui, const Graph& graph, const Curve& keys,
                                                            const TimeAxis& axis) const {
    constexpr std::size_t mostHandles = 2000; // More would be a smear, and overflow the list of vertices.
    std::optional<Handle> under;
    float nearest = ImGui::IsItemHovered() ? em(0.6F) : 0;
    std::size_t drawn = 0;
    for (std::size_t key = 0; key < keys.times.size() && drawn < mostHandles; ++key) {
        const float x = axis.xOf(keys.times[key] + graph.startSeconds, box_);
        if (x < box_.min.x || x > box_.max.x) continue;
        for (std::size_t component = 0; component < std::min(keys.width(), mostLines); ++component, ++drawn) {
            const ImVec2 at(x, yOf(keys.key(key)[component]));
            const ImVec2 offset = ImGui::GetIO().MousePos - at;
            if (const float distance = std::hypot(offset.x, offset.y); distance < nearest) {
                nearest = distance;
                under = Handle{key, component};
            }
            const float radius = em(0.4F);
            ImGui::GetWindowDrawList()->AddNgonFilled(at, radius, lineColour(component, keys.width()), 4);
            if (component == 0)
                gui.mark("handle " + std::to_string(key + 1),
                         {at - ImVec2(radius, radius), at + ImVec2(radius, radius)});
        }
    }
    return under;
}

bool CurveEditor::edit(const Graph& graph, Curve& keys, const TimeAxis& axis, std::optional<Handle> under) {
    const ImGuiIO& io = ImGui::GetIO();
    const double frame = std::round((axis.secondsAt(io.MousePos.x, box_) - graph.startSeconds) * graph.fps);
    const double seconds = shortSeconds(frame / graph.fps);
    if (ImGui::IsItemActivated() && io.MouseDown[ImGuiMouseButton_Left]) held_ = under;
    if (!ImGui::IsItemActive() || (held_ && (held_->key >= keys.times.size() || held_->component >= keys.width())))
        held_.reset();

    if (const std::optional<Handle> told = held_ ? held_ : under)
        ImGui::SetTooltip("%.6g at %.6g s", keys.key(told->key)[told->component], keys.times[told->key]);
    if (under && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
        keys.removeKey(under->key);
        return true;
    }
    if (!under && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        std::vector<double> value = graph.valueAt(seconds);
        if (value.size() == 1) value[0] = graph.allowed(0, numberAt(io.MousePos.y));
        held_ = Handle{keys.setKey(seconds, value)};
        return true;
    }
    if (!held_ || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, em(0.2F))) return false;

    // Shift keeps the time, and Ctrl the value. A key stops short of its neighbours.
    const Curve before = keys;
    const auto [key, component] = *held_;
    const bool between =
        (key == 0 || seconds > keys.times[key - 1]) && (key + 1 == keys.times.size() || seconds < keys.times[key + 1]);
    if (between && !io.KeyShift) keys.times[key] = seconds;
    if (!io.KeyCtrl) keys.values[key * keys.width() + component] = graph.allowed(component, numberAt(io.MousePos.y));
    return keys != before;
}

bool CurveEditor::draw(Gui& gui, const Graph& graph, Curve* keys, TimeAxis& axis, const Box& box) {
    box_ = box;
    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton("curve", box.max - box.min,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    gui.mark("curve");
    axis.navigate();

    const float spacing = std::max(2.0F, box.width() / 500);
    const auto xOfSample = [&](std::size_t index) { return box.min.x + spacing * static_cast<float>(index); };
    std::vector<std::vector<double>> samples;
    while (xOfSample(samples.size()) < box.max.x + spacing)
        samples.push_back(graph.valueAt(axis.secondsAt(xOfSample(samples.size()), box) - graph.startSeconds));
    if (!held_) fitValues(samples, keys);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(box.min, box.max, true);
    drawGrid(axis);
    const std::size_t count = samples.front().size();
    for (std::size_t component = 0; component < std::min(count, mostLines); ++component) {
        for (std::size_t index = 0; index < samples.size(); ++index)
            list.PathLineTo({xOfSample(index), yOf(samples[index][component])});
        list.PathStroke(lineColour(component, count), 0, em(0.1F));
    }
    const std::optional<Handle> under = keys != nullptr ? drawHandles(gui, graph, *keys, axis) : std::nullopt;
    list.PopClipRect();
    return keys != nullptr && edit(graph, *keys, axis, under);
}

} // namespace lacquer::viewer
