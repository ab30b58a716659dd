#include "viewer/ui/panels.hpp"

#include "viewer/orbit.hpp"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

/// Text on a dark plate, with the given point of the plate at `at`.
void drawTag(const std::string& words, ImVec2 at, ImVec2 pivot, ImU32 colour = colour::text) {
    const ImVec2 padding(em(0.5F), em(0.25F));
    const ImVec2 size = ImGui::CalcTextSize(words.c_str()) + padding * 2;
    const ImVec2 corner = at - ImVec2(size.x * pivot.x, size.y * pivot.y);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, colour::veil, em(0.3F));
    ImGui::GetWindowDrawList()->AddText(corner + padding, colour, words.c_str());
}

void drawReadout(const Capture& capture, const Box& picture) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const Extent size = capture.original.size;
    const auto cell = [](float fraction, int count) {
        return std::clamp(static_cast<int>(fraction * static_cast<float>(count)), 0, count - 1);
    };
    const int x = cell((pointer.x - picture.min.x) / picture.width(), size.width);
    const int y = size.height - 1 - cell((pointer.y - picture.min.y) / picture.height(), size.height);
    const glm::vec4 value = valueAt(capture, x, y);
    ImGui::BeginTooltip();
    text(fmt::format("{}, {}", x, y), colour::dim);
    if (isDepth(capture.original.format))
        text(fmt::format("depth {:.7g}", value.r));
    else
        text(fmt::format("R {:.6g}\nG {:.6g}\nB {:.6g}\nA {:.6g}", value.r, value.g, value.b, value.a));
    ImGui::EndTooltip();
}

/// The renderer samples through sampler objects, so the texture's own filters are free to be set.
void prepareForShow(unsigned texture) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

class Canvas : public Panel {
public:
    void draw(Ui& ui) override {
        const Box room{ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
        Document& document = ui.session.document();
        Inspector& inspector = ui.session.player().inspector();
        const Capture* capture = inspector.selected();
        const Texture shown = capture != nullptr ? capture->whole->picture.texture() : document.target().texture();
        if (shown.id == 0) return;
        if (ui.shortcut(GLFW_KEY_F)) zoom_ = 1, centre_ = {0.5F, 0.5F};

        const Box picture = place(shown.size, room, capture != nullptr);
        const Box view =
            capture != nullptr || document.view() == nullptr ? picture : partOf(picture, document.view()->viewport());
        prepareForShow(shown.id);
        drawTexture(shown.id, picture);
        ui.gui.mark("picture", picture);
        const Capture* before = inspector.before();
        const float line = view.min.x + view.width() * wipe_;
        if (before != nullptr) drawWipe(ui, *before, view, room);
        if (capture == nullptr && document.target().viewCount() > 1 && ui.session.panels)
            ImGui::GetWindowDrawList()->AddRect(view.min + ImVec2(1, 1), view.max - ImVec2(1, 1), colour::accent, 0, 0,
                                                em(0.12F));

        ImGui::SetCursorScreenPos(room.min);
        ImGui::InvisibleButton("picture", room.max - room.min,
                               ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                                   ImGuiButtonFlags_MouseButtonMiddle);
        const ImVec2 pointer = ImGui::GetIO().MousePos;
        const bool nearLine = before != nullptr && std::abs(pointer.x - line) < em(0.6F) && view.contains(pointer);
        if (ImGui::IsItemHovered() && nearLine) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        handlePointer(ui, picture, view, capture != nullptr, nearLine);

        const Capture* under = before != nullptr && pointer.x < line ? before : capture;
        if (under != nullptr && ImGui::IsItemHovered() && !ImGui::IsItemActive() && view.contains(pointer))
            drawReadout(*under, view);
        const float scale =
            picture.width() * ImGui::GetIO().DisplayFramebufferScale.x / static_cast<float>(shown.size.width);
        if (capture != nullptr || zoom_ != 1)
            drawTag(fmt::format("{}{:.0f}%{}", capture != nullptr ? capture->name + "   " : "", scale * 100,
                                zoom_ != 1 ? "  (F fits)" : ""),
                    {room.max.x - em(0.6F), room.min.y + em(0.6F)}, {1, 0}, colour::accent);
    }

private:
    enum class Drag : std::uint8_t { Wipe, Picture, Camera };

    /// The finished picture is never enlarged to fit, so that its pixels are the screen's where there is room.
    [[nodiscard]] Box place(Extent size, const Box& room, bool enlarge) const {
        const float density = ImGui::GetIO().DisplayFramebufferScale.x;
        const Box fit = fitted(size, room);
        const float natural = static_cast<float>(size.width) / density / fit.width();
        const ImVec2 extent = (fit.max - fit.min) * (zoom_ * (enlarge ? 1 : std::min(natural, 1.0F)));
        const ImVec2 corner = (room.min + room.max) * 0.5F - ImVec2(extent.x * centre_.x, extent.y * centre_.y);
        const ImVec2 aligned(std::round(corner.x * density) / density, std::round(corner.y * density) / density);
        return {aligned, aligned + extent};
    }

    void drawWipe(Ui& ui, const Capture& before, const Box& view, const Box& room) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const float line = std::round(view.min.x + view.width() * wipe_);
        list.PushClipRect(view.min, {line, view.max.y}, true);
        drawTexture(before.whole->picture.texture().id, view);
        list.PopClipRect();
        const Box visible{{line - 1, std::max(view.min.y, room.min.y)}, {line + 1, std::min(view.max.y, room.max.y)}};
        list.AddRectFilled(visible.min, visible.max, colour::text);
        list.AddCircleFilled((visible.min + visible.max) * 0.5F, em(0.45F), colour::text);
        ui.gui.mark("wipe line", visible);
        drawTag(before.step, visible.max - ImVec2(em(0.6F), em(0.6F)), {1, 1});
    }

    /// The topmost view under the pointer.
    static std::optional<std::size_t> viewAt(const RenderTarget& target, const Box& picture) {
        for (std::size_t index = target.viewCount(); index-- > 0;)
            if (target.view(index).active() &&
                partOf(picture, target.view(index).viewport()).contains(ImGui::GetIO().MousePos))
                return index;
        return std::nullopt;
    }

    void handlePointer(Ui& ui, const Box& picture, const Box& view, bool inspecting, bool nearLine) {
        const ImGuiIO& io = ImGui::GetIO();
        Document& document = ui.session.document();
        const bool pressed = ImGui::IsItemActivated();
        const float notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
        if (pressed || (notches != 0 && !ImGui::IsItemActive())) {
            const std::optional<std::size_t> index = inspecting ? std::nullopt : viewAt(document.target(), picture);
            const bool hasCamera = index && document.stage().sceneOf(document.target().view(*index)) != nullptr;
            drag_ = pressed && nearLine ? Drag::Wipe : hasCamera && !io.KeyCtrl ? Drag::Camera : Drag::Picture;
            if (index && drag_ != Drag::Wipe && *index != document.viewIndex()) document.select(*index);
        }
        const ImVec2 moved = ImGui::IsItemActive() && !pressed ? io.MouseDelta : ImVec2();
        if (moved.x == 0 && moved.y == 0 && notches == 0) return;

        if (drag_ == Drag::Wipe) {
            wipe_ = std::clamp((io.MousePos.x - view.min.x) / view.width(), 0.0F, 1.0F);
        } else if (drag_ == Drag::Picture) {
            panAndZoom(picture, moved, notches);
        } else if (document.view() != nullptr) {
            const glm::vec2 drag(moved.x / view.height(), -moved.y / view.height());
            Camera camera = document.view()->camera();
            if (notches != 0)
                camera = dollied(camera, notches);
            else
                camera =
                    io.MouseDown[ImGuiMouseButton_Left] && !io.KeyShift ? orbited(camera, drag) : panned(camera, drag);
            ui.later([&document, camera] { document.setCamera(camera); });
        }
    }

    /// The point under the pointer stays there.
    void panAndZoom(const Box& picture, ImVec2 moved, float notches) {
        const float zoom = std::clamp(zoom_ * std::pow(1.25F, notches), 0.25F, 256.0F);
        const ImVec2 middle = ImGui::GetWindowPos() + ImGui::GetWindowSize() * 0.5F;
        const ImVec2 shift = (ImGui::GetIO().MousePos - middle) * (1 - zoom_ / zoom) - moved;
        centre_ = {std::clamp(centre_.x + shift.x / picture.width(), 0.0F, 1.0F),
                   std::clamp(centre_.y + shift.y / picture.height(), 0.0F, 1.0F)};
        zoom_ = std::abs(zoom - 1) < 0.01F ? 1 : zoom;
    }

    float zoom_ = 1;
    ImVec2 centre_{0.5F, 0.5F}; ///< The point of the picture in the middle of the room.
    float wipe_ = 0.5F;
    Drag drag_ = Drag::Camera;
};

} // namespace

std::unique_ptr<Panel> makeCanvas() { return std::make_unique<Canvas>(); }

} // namespace lacquer::viewer
