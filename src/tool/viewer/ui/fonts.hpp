#pragma once

#include "media/system_fonts.hpp"

#include <imgui.h>

#include <array>
#include <map>
#include <set>

namespace lacquer::viewer {

/// The system's fonts, rasterised a character at a time as text needs them, so that start-up does not pay for tens
/// of thousands of Chinese glyphs. Before Dear ImGui 1.92, a character that is not yet in the atlas has a stand-in
/// whose texture coordinate is its code, and is found by looking through the frame's vertices.
class Fonts {
public:
    /// Call before a frame. Builds the atlas again if the size or the characters have changed, and says so.
    bool prepare(float pixels);
    /// Call after ImGui::Render. Hides the stand-ins, and says whether there were any.
    bool collect(const ImDrawData& frame);

    [[nodiscard]] ImFont* code() const { return code_; }

private:
    struct Source {
        media::FontFile file{};
        std::vector<ImWchar> ranges{}; ///< Pairs, then 0.
    };

    void want(char32_t letter);
    [[nodiscard]] ImFont* add(const std::vector<Source>& sources, float pixels);

    std::array<std::vector<Source>, 2> sources_; ///< By Typeface.
    std::map<std::string, std::string> bytes_;   ///< By path.
    std::set<char32_t> asked_;
    ImFont* code_ = nullptr;
    float pixels_ = 0;
};

} // namespace lacquer::viewer
