#include "viewer/ui/fonts.hpp"

#include <lacquer/files.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::viewer {
namespace {

using media::Typeface;

constexpr char32_t firstOnDemand = 0x100;
constexpr char32_t lastOnDemand = 0xFFEF;

#ifdef IMGUI_HAS_TEXTURES

// From 1.92, Dear ImGui rasterises characters as text needs them, and notes those that none of a font's files has.
void addStandIns(ImFont& /*font*/, const std::set<char32_t>& /*asked*/) {}

std::set<char32_t> missingLetters(const ImDrawData& /*frame*/) {
    constexpr ImU16 notFound = 0xFFFE;
    std::set<char32_t> letters;
    for (const ImFont* font : ImGui::GetIO().Fonts->Fonts)
        for (int letter = firstOnDemand; font->LastBaked && letter < font->LastBaked->IndexLookup.Size; ++letter)
            if (font->LastBaked->IndexLookup[letter] == notFound && letter <= static_cast<int>(lastOnDemand))
                letters.insert(static_cast<char32_t>(letter));
    return letters;
}

#else

void addStandIns(ImFont& font, const std::set<char32_t>& asked) {
    for (char32_t letter = firstOnDemand; letter <= lastOnDemand; ++letter) {
        const auto code = static_cast<ImWchar>(letter);
        const bool surrogateOrPrivate = letter >= 0xD800 && letter < 0xF900;
        if (surrogateOrPrivate || asked.contains(letter) || font.FindGlyphNoFallback(code) != nullptr) continue;
        const float mark = -static_cast<float>(letter);
        font.AddGlyph(nullptr, code, 0, 0, font.FontSize, font.FontSize, mark, 0, mark, 0, font.FontSize);
    }
    font.BuildLookupTable();
}

// Also hides their stand-ins.
std::set<char32_t> missingLetters(const ImDrawData& frame) {
    std::set<char32_t> letters;
    for (int list = 0; list < frame.CmdListsCount; ++list) {
        for (ImDrawVert& vertex : frame.CmdLists[list]->VtxBuffer) {
            if (vertex.uv.x > -static_cast<float>(firstOnDemand)) continue;
            vertex.col = 0;
            letters.insert(static_cast<char32_t>(std::lround(-vertex.uv.x)));
        }
    }
    return letters;
}

#endif

} // namespace

void Fonts::want(char32_t letter) {
    for (const Typeface typeface : {Typeface::Text, Typeface::Code}) {
        std::vector<Source>& sources = sources_[static_cast<std::size_t>(typeface)];
        for (const media::FontFile& file : media::systemFonts(typeface, letter)) {
            if (!bytes_.contains(file.path))
                bytes_[file.path] = DiskFileSystem().read(file.path, media::fontFileBytes).value_or("");
            if (bytes_[file.path].empty()) continue;
            auto source = std::ranges::find(sources, file, &Source::file);
            if (source == sources.end()) source = sources.insert(source, {file, {0}});
            const bool latin = letter < firstOnDemand;
            source->ranges.insert(source->ranges.begin(), {static_cast<ImWchar>(latin ? ' ' : letter),
                                                           static_cast<ImWchar>(latin ? firstOnDemand - 1 : letter)});
            break;
        }
    }
}

ImFont* Fonts::add(const std::vector<Source>& sources, float pixels) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    ImFontConfig config;
    config.SizePixels = pixels;
    const bool hasLatin = !sources.empty() && sources[0].ranges[sources[0].ranges.size() - 3] == ' ';
    ImFont* font = hasLatin ? nullptr : atlas.AddFontDefault(&config);
    config.FontDataOwnedByAtlas = false;
    for (const Source& source : sources) {
        std::string& bytes = bytes_[source.file.path];
        config.FontNo = source.file.index;
        config.MergeMode = font != nullptr;
        font = atlas.AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()), pixels, &config,
                                          source.ranges.data());
    }
    return font;
}

bool Fonts::prepare(float pixels) {
    if (pixels == pixels_) return false;
    pixels_ = pixels;
    if (asked_.insert('a').second) want('a');
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    while (true) {
        atlas.Clear();
        (void)add(sources_[static_cast<std::size_t>(Typeface::Text)], pixels);
        code_ = add(sources_[static_cast<std::size_t>(Typeface::Code)], pixels - 1);
        if (atlas.Build()) break;
        // The rasteriser cannot read the newest font. With none left, the built-in one serves.
        for (std::vector<Source>& sources : sources_)
            if (!sources.empty()) sources.pop_back();
    }
    for (ImFont* font : atlas.Fonts) addStandIns(*font, asked_);
    return true;
}

bool Fonts::collect(const ImDrawData& frame) {
    for (const char32_t letter : missingLetters(frame)) {
        if (!asked_.insert(letter).second) continue;
        want(letter);
        pixels_ = 0;
    }
    return pixels_ == 0;
}

} // namespace lacquer::viewer
