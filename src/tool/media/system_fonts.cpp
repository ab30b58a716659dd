#include "media/system_fonts.hpp"

#ifdef LACQUER_FONTCONFIG
#include <fontconfig/fontconfig.h>

#include <memory>
#else
#include "context/context.hpp"
#endif

namespace lacquer::media {

#ifdef LACQUER_FONTCONFIG

std::vector<FontFile> systemFonts(Typeface typeface, char32_t letter) {
    // Dear ImGui's rasteriser reads plain outlines only.
    const std::string query = std::string(typeface == Typeface::Code ? "monospace" : "sans\\-serif") +
                              ":outline=true:color=false:variable=false" + (letter >= 0x2E80 ? ":lang=zh-cn" : "");
    const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
        FcNameParse(reinterpret_cast<const FcChar8*>(query.c_str())), FcPatternDestroy);
    static const std::unique_ptr<FcConfig, void (*)(FcConfig*)> config(FcInitLoadConfigAndFonts(), FcConfigDestroy);
    FcConfigSubstitute(config.get(), pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = FcResultNoMatch;
    const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> sorted(
        FcFontSort(config.get(), pattern.get(), FcTrue, nullptr, &result), FcFontSetDestroy);
    for (int at = 0; sorted && at < sorted->nfont; ++at) {
        FcCharSet* letters = nullptr;
        FcChar8* path = nullptr;
        int index = 0;
        FcPatternGetInteger(sorted->fonts[at], FC_INDEX, 0, &index);
        if (FcPatternGetCharSet(sorted->fonts[at], FC_CHARSET, 0, &letters) == FcResultMatch &&
            FcCharSetHasChar(letters, letter) == FcTrue &&
            FcPatternGetString(sorted->fonts[at], FC_FILE, 0, &path) == FcResultMatch)
            return {{reinterpret_cast<const char*>(path), index & 0xFFFF}};
    }
    return {};
}

#else

std::vector<FontFile> systemFonts(Typeface typeface, char32_t letter) {
    const std::string windows = context::environment("WINDIR") + "/Fonts/";
    const std::string mac = "/System/Library/Fonts/";
    if (letter >= 0x2E80) return {{windows + "msyh.ttc"}, {windows + "simsun.ttc"}, {mac + "Hiragino Sans GB.ttc"}};
    if (typeface == Typeface::Code) return {{windows + "consola.ttf"}, {mac + "Menlo.ttc"}};
    return {{windows + "segoeui.ttf"}, {mac + "Helvetica.ttc"}};
}

#endif

} // namespace lacquer::media
