#include "viewer/ui/gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <cmath>

namespace lacquer::viewer {
namespace {

constexpr float textPixels = 15;

ImGuiStyle theme(float scale) {
    ImGuiStyle style;
    style.WindowPadding = {10, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 6};
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = 4;
    style.PopupRounding = style.ChildRounding = 6;
    style.ScrollbarSize = 10;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);
    const auto paint = [&](ImU32 with, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(with);
    };
    paint(colour::text, {ImGuiCol_Text});
    paint(colour::dim, {ImGuiCol_TextDisabled});
    paint(colour::panel, {ImGuiCol_WindowBg, ImGuiCol_Tab});
    paint(colour::card, {ImGuiCol_PopupBg});
    paint(colour::field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator, ImGuiCol_TitleBg,
                          ImGuiCol_TitleBgActive, ImGuiCol_ScrollbarGrab});
    paint(colour::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Border,
                            ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
    paint(colour::accentFill, {ImGuiCol_ButtonActive, ImGuiCol_SliderGrab, ImGuiCol_TextSelectedBg});
    paint(colour::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_DragDropTarget});
    paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg});
    paint(IM_COL32(0, 0, 0, 110), {ImGuiCol_ModalWindowDimBg});
    return style;
}

} // namespace

Gui::Gui(GLFWwindow* window) : window_(window), input_(window) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // An idle window is not redrawn.
    ImGui_ImplGlfw_InitForOpenGL(window, false);
}

Gui::~Gui() { ImGui_ImplGlfw_Shutdown(); }

Metrics Gui::metrics() const {
    float monitorScale = 1;
    Extent size;
    int pixels = 0;
    glfwGetWindowContentScale(window_, &monitorScale, nullptr);
    glfwGetWindowSize(window_, &size.width, &size.height);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    const ImVec2 points(static_cast<float>(size.width), static_cast<float>(size.height));
    const float density = size.empty() || pixels == 0 ? 1 : static_cast<float>(pixels) / points.x;
    return {points, density, std::fmax(monitorScale, 1.0F) / density};
}

void Gui::beginFrame() {
    const Metrics window = metrics();
    if (fonts_.prepare(std::round(textPixels * window.scale * window.density))) {
        ImGui::GetIO().FontGlobalScale = 1 / window.density;
        ImGui::GetStyle() = theme(window.scale);
        backend_.uploadFonts(*ImGui::GetIO().Fonts);
    }
    marks_.clear();
    ImGui_ImplGlfw_NewFrame();
    input_.deliver();
    ImGui::NewFrame();
}

void Gui::endFrame() {
    ImGui::Render();
    if (fonts_.collect(*ImGui::GetDrawData())) input_.wake();
    backend_.draw(*ImGui::GetDrawData(), colour::backdrop);
    glfwSwapBuffers(window_);
}

} // namespace lacquer::viewer
