#include "viewer/ui/time_ruler.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr double shortestAxis = 0.05;
constexpr double furthestSeconds = 1e7;

} // namespace

double roundStep(double step) {
    const double power = std::pow(10.0, std::floor(std::log10(step)));
    return power * (step <= power ? 1 : step <= 2 * power ? 2 : step <= 5 * power ? 5 : 10);
}

float TimeAxis::xOf(double seconds, const Box& box) const {
    return box.min.x + box.width() * static_cast<float>(std::clamp((seconds - first) / (last - first), -100.0, 100.0));
}

double TimeAxis::secondsAt(float x, const Box& box) const {
    return std::lerp(first, last, double{(x - box.min.x) / box.width()});
}

void TimeAxis::fit(double from, double to) {
    const double span = std::clamp(to - from, 1.0, furthestSeconds);
    first = std::clamp(from, -furthestSeconds, furthestSeconds) - 0.05 * span;
    last = first + 1.15 * span;
}

void TimeAxis::slide(double seconds) {
    const double moved = std::clamp(first + seconds, -furthestSeconds, furthestSeconds) - first;
    first += moved;
    last += moved;
}

void TimeAxis::navigate() {
    const ImGuiIO& io = ImGui::GetIO();
    const Box box = lastItem();
    const float notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
    float pixels = ImGui::IsItemActive() && io.MouseDown[ImGuiMouseButton_Middle] ? io.MouseDelta.x : 0;
    if (ImGui::IsItemHovered()) pixels += em(3) * (io.MouseWheelH + (io.KeyShift ? notches : 0));
    if (pixels == 0 && notches == 0) return;
    const double span =
        std::clamp((last - first) * std::pow(0.8, io.KeyShift ? 0 : notches), shortestAxis, furthestSeconds);
    const double share = (io.MousePos.x - box.min.x) / box.width();
    first = std::clamp(secondsAt(io.MousePos.x - pixels, box) - share * span, -furthestSeconds, furthestSeconds);
    last = first + span;
}

std::vector<double> TimeAxis::ticks(const Box& box) const {
    const double step = roundStep((last - first) * em(4) / box.width());
    std::vector<double> all;
    for (auto tick = std::llround(std::ceil(first / step)); static_cast<double>(tick) * step <= last; ++tick)
        all.push_back(static_cast<double>(tick) * step);
    return all;
}

void TimeRuler::draw(Gui& gui, Clock& clock, TimeAxis& axis, const Box& box) {
    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton("ruler", box.max - box.min,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    gui.mark("ruler");
    tooltip("Drag to scrub. Right-drag marks a range to loop, and a right click clears it. The wheel zooms, and with "
            "Shift slides.");
    axis.navigate();

    const ImGuiIO& io = ImGui::GetIO();
    const double pointed = std::round(axis.secondsAt(io.MousePos.x, box) * clock.fps()) / clock.fps() + 0.0;
    const auto isNear = [&](double seconds) { return std::abs(axis.xOf(seconds, box) - io.MousePos.x) < em(0.4F); };
    const bool nearEnd = clock.loop && (isNear(clock.loop->from) || isNear(clock.loop->to)) &&
                         io.MousePos.y < box.min.y + box.height() / 2;
    if (ImGui::IsItemHovered() && nearEnd) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActivated()) {
        loopAnchor_.reset();
        if (io.MouseDown[ImGuiMouseButton_Right]) loopAnchor_ = pointed;
        if (io.MouseDown[ImGuiMouseButton_Left] && nearEnd)
            loopAnchor_ = isNear(clock.loop->to) ? clock.loop->from : clock.loop->to;
    }
    if (ImGui::IsItemActive() && loopAnchor_) {
        clock.loop = Clock::Loop{std::min(pointed, *loopAnchor_), std::max(pointed, *loopAnchor_)};
        if (pointed == *loopAnchor_) clock.loop.reset();
    } else if (ImGui::IsItemActive() && io.MouseDown[ImGuiMouseButton_Left]) {
        clock.setPaused(true);
        clock.seek(pointed);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(box.min, box.max, true);
    list.AddRectFilled(box.min, box.max, colour::field);
    if (clock.loop) {
        const Box range{{axis.xOf(clock.loop->from, box), box.min.y},
                        {axis.xOf(clock.loop->to, box), box.min.y + box.height() / 2}};
        list.AddRectFilled(range.min, range.max, colour::accentFill, em(0.2F));
        gui.mark("loop range", range);
    }
    for (const double seconds : axis.ticks(box)) {
        const float x = std::round(axis.xOf(seconds, box));
        list.AddLine({x, box.max.y - em(0.5F)}, {x, box.max.y}, colour::dim);
        drawClipped(fmt::format("{:.7g}", seconds), {{x + em(0.25F), box.min.y}, box.max}, colour::text);
    }
    list.PopClipRect();
}

void drawPlayhead(const Clock& clock, const TimeAxis& axis, const Box& box) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect(box.min, box.max, true);
    if (clock.loop) {
        constexpr ImU32 shade = IM_COL32(0, 0, 0, 70);
        list.AddRectFilled(box.min, {std::max(axis.xOf(clock.loop->from, box), box.min.x), box.max.y}, shade);
        list.AddRectFilled({std::min(axis.xOf(clock.loop->to, box), box.max.x), box.min.y}, box.max, shade);
    }
    const float x = std::round(axis.xOf(clock.seconds(), box));
    list.AddLine({x, box.min.y}, {x, box.max.y}, colour::text, em(0.1F));
    list.PopClipRect();
}

} // namespace lacquer::viewer
