#include "viewer/ui/panels.hpp"

#include "viewer/orbit.hpp"
#include "viewer/particles/particle_panels.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

void drawReadout(Gui& gui, const Capture& capture, const Box& picture) {
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const Extent size = capture.original.size;
    const auto cell = [](float fraction, int count) {
        return std::clamp(static_cast<int>(fraction * static_cast<float>(count)), 0, count - 1);
    };
    const int x = cell((pointer.x - picture.min.x) / picture.width(), size.width);
    const int y = size.height - 1 - cell((pointer.y - picture.min.y) / picture.height(), size.height);
    const glm::vec4 value = valueAt(capture, x, y);
    const std::string numbers = isDepth(capture.original.format) ? fmt::format("depth {:.7g}", value.r)
                                                                 : fmt::format("R {:.6g}\nG {:.6g}\nB {:.6g}\nA {:.6g}",
                                                                               value.r, value.g, value.b, value.a);
    ImGui::BeginTooltip();
    text(fmt::format("{}, {}", x, y), colour::dim);
    text(numbers);
    gui.mark(fmt::format("readout {},{} {}", x, y, replaceAll(numbers, "\n", " ")));
    ImGui::EndTooltip();
}

bool isPlainPress() {
    const ImGuiIO& io = ImGui::GetIO();
    return io.MouseDown[ImGuiMouseButton_Left] && !io.KeyCtrl && !io.KeyAlt && !io.KeyShift;
}

/// What the canvas shows in one frame, and where.
struct Shown {
    const Capture* inspected = nullptr; ///< Null for the finished picture.
    const Capture* before = nullptr;    ///< Null with no wipe.
    Texture texture{};
    Box room{};
    Box picture{};
    Box view{}; ///< The part of the picture that the selected view has.
};

class Canvas : public Panel {
public:
    void draw(Ui& ui) override {
        Document& document = ui.session.document();
        const Inspector& inspector = ui.session.player().inspector();
        Shown shown{.inspected = inspector.selected(), .before = inspector.before()};
        shown.texture = shown.inspected ? shown.inspected->whole->picture.texture() : ui.session.player().picture();
        if (shown.texture.id == 0) return;
        if (ui.shortcut(GLFW_KEY_F)) {
            zoom_ = 1;
            centre_ = {0.5F, 0.5F};
        }
        shown.room = {ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()};
        shown.view = shown.picture = place(shown);
        if (!shown.inspected && document.view()) shown.view = partOf(shown.picture, document.view()->viewport());

        drawTexture(shown.texture.id, shown.picture);
        ui.gui.mark("picture", shown.picture);
        if (shown.before) drawWipe(ui, shown);
        if (!shown.inspected && document.target().viewCount() > 1 && ui.session.panels)
            ImGui::GetWindowDrawList()->AddRect(shown.view.min + ImVec2(1, 1), shown.view.max - ImVec2(1, 1),
                                                colour::accent, 0, 0, em(0.12F));
        drawCaption(shown);
        drawReductionCaptions(ui, shown.picture);

        // A handle comes before the picture, so that it gets the pointer first.
        if (!shown.inspected && ui.session.panels && ui.session.particles().frontDraft())
            elementHandles_.draw(ui, shown.view);
        const bool onHandle = !shown.inspected && ui.session.panels && drawHandles(ui, shown.view);
        ImGui::SetCursorScreenPos(shown.room.min);
        const bool released = ImGui::InvisibleButton(
            "picture", shown.room.max - shown.room.min,
            ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
        handlePointer(ui, shown);
        if (onHandle || (released && mayBeClick_ && !wasDragged()))
            ui.later([&session = ui.session, uv = pointerIn(shown.view)] { session.click(uv); });
        const ImVec2 pointer = ImGui::GetIO().MousePos;
        const Capture* under = shown.before && pointer.x < wipeLine(shown) ? shown.before : shown.inspected;
        if (under && ImGui::IsItemHovered() && !ImGui::IsItemActive() && shown.view.contains(pointer))
            drawReadout(ui.gui, *under, shown.view);
    }

private:
    enum class Drag : std::uint8_t { Wipe, Picture, Camera, Pointer };

    /// The finished picture is never enlarged to fit, so that its pixels are the screen's where there is room.
    [[nodiscard]] Box place(const Shown& shown) const {
        const float density = ImGui::GetIO().DisplayFramebufferScale.x;
        const Box fit = fitted(shown.texture.size, shown.room);
        const float natural = static_cast<float>(shown.texture.size.width) / density / fit.width();
        const ImVec2 extent = (fit.max - fit.min) * (zoom_ * (shown.inspected ? 1 : std::min(natural, 1.0F)));
        const ImVec2 corner =
            (shown.room.min + shown.room.max) * 0.5F - ImVec2(extent.x * centre_.x, extent.y * centre_.y);
        const ImVec2 aligned(std::round(corner.x * density) / density, std::round(corner.y * density) / density);
        return {aligned, aligned + extent};
    }

    void drawCaption(const Shown& shown) const {
        if (!shown.inspected && zoom_ == 1) return;
        const float pixels = shown.picture.width() * ImGui::GetIO().DisplayFramebufferScale.x;
        drawPlate(fmt::format("{}{:.0f}%{}", shown.inspected ? shown.inspected->name + "   " : "",
                              100 * pixels / static_cast<float>(shown.texture.size.width),
                              zoom_ != 1 ? "  (F fits)" : ""),
                  {.at = {shown.room.max.x - em(0.6F), shown.room.min.y + em(0.6F)}, .pivot = {1, 0}}, colour::accent);
    }

    [[nodiscard]] float wipeLine(const Shown& shown) const {
        return std::round(shown.view.min.x + shown.view.width() * wipe_);
    }

    void drawWipe(Ui& ui, const Shown& shown) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const float line = wipeLine(shown);
        list.PushClipRect(shown.view.min, {line, shown.view.max.y}, true);
        drawTexture(shown.before->whole->picture.texture().id, shown.view);
        list.PopClipRect();
        const Box visible{{line - 1, std::max(shown.view.min.y, shown.room.min.y)},
                          {line + 1, std::min(shown.view.max.y, shown.room.max.y)}};
        list.AddRectFilled(visible.min, visible.max, colour::text);
        list.AddCircleFilled((visible.min + visible.max) * 0.5F, em(0.45F), colour::text);
        ui.gui.mark("wipe line", visible);
        drawPlate(shown.before->step, {.at = visible.max - ImVec2(em(0.6F), em(0.6F)), .pivot = {1, 1}});
    }

    /// The topmost view under the pointer.
    static std::optional<std::size_t> viewAt(const RenderTarget& target, const Box& picture) {
        for (std::size_t index = target.viewCount(); index-- > 0;)
            if (target.view(index).active() &&
                partOf(picture, target.view(index).viewport()).contains(ImGui::GetIO().MousePos))
                return index;
        return std::nullopt;
    }

    /// Selects the view under the pointer, and says whether its effects, its camera or its pixels get the drag.
    static Drag grab(Document& document, const Shown& shown) {
        const std::optional<std::size_t> index =
            shown.inspected ? std::nullopt : viewAt(document.target(), shown.picture);
        if (!index) return Drag::Picture;
        if (*index != document.viewIndex()) document.select(*index);
        if (isPlainPress() && document.view()->readsPointer()) return Drag::Pointer;
        const bool hasCamera = document.stage().sceneOf(*document.view()) != nullptr;
        return hasCamera && !ImGui::GetIO().KeyCtrl ? Drag::Camera : Drag::Picture;
    }

    void handlePointer(Ui& ui, const Shown& shown) {
        const ImGuiIO& io = ImGui::GetIO();
        Document& document = ui.session.document();
        const bool nearLine =
            shown.before && std::abs(io.MousePos.x - wipeLine(shown)) < em(0.6F) && shown.view.contains(io.MousePos);
        if (ImGui::IsItemHovered() && nearLine) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        const bool pressed = ImGui::IsItemActivated();
        const float notches = ImGui::IsItemHovered() ? io.MouseWheel : 0;
        // The click that selects another view does only that.
        if (pressed)
            mayBeClick_ = isPlainPress() && !nearLine && !shown.inspected &&
                          viewAt(document.target(), shown.picture) == document.viewIndex();
        if (pressed || (notches != 0 && !ImGui::IsItemActive()))
            drag_ = pressed && nearLine ? Drag::Wipe : grab(document, shown);
        std::optional<glm::vec2>& pointer = ui.session.playback().pointer;
        pointer.reset();
        if (drag_ == Drag::Pointer) {
            if (ImGui::IsItemActive()) pointer = pointerIn(shown.picture);
            return;
        }
        const ImVec2 moved =
            ImGui::IsItemActive() && !pressed && (!mayBeClick_ || wasDragged()) ? io.MouseDelta : ImVec2();
        if (moved.x == 0 && moved.y == 0 && notches == 0) return;

        if (drag_ == Drag::Wipe) {
            wipe_ = std::clamp((io.MousePos.x - shown.view.min.x) / shown.view.width(), 0.0F, 1.0F);
        } else if (drag_ == Drag::Picture) {
            panAndZoom(shown.picture, moved, notches);
        } else if (notches != 0) {
            ui.later([&document, notches] { document.dolly(notches); });
        } else if (RenderView* view = document.view()) {
            const glm::vec2 drag = glm::vec2(moved.x, -moved.y) / shown.view.height();
            const bool orbits = io.MouseDown[ImGuiMouseButton_Left] && !io.KeyShift;
            const Camera camera = orbits ? orbited(view->camera(), drag) : panned(view->camera(), drag);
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

    ElementHandles elementHandles_;
    float zoom_ = 1;
    ImVec2 centre_{0.5F, 0.5F}; ///< The point of the picture in the middle of the room.
    float wipe_ = 0.5F;
    Drag drag_ = Drag::Camera;
    bool mayBeClick_ = false; ///< The last press is a click for the selected view's effects, unless it is dragged.
};

} // namespace

std::unique_ptr<Panel> makeCanvas() { return std::make_unique<Canvas>(); }

} // namespace lacquer::viewer
