#include "import/retroarch/param_groups.hpp"

#include <utility>

namespace lacquer::importing::retroarch {
namespace {

constexpr std::string_view ornaments = " \t[]<>=-_*#~+|:.";
constexpr std::string_view longDash = "\xE2\x80\x94";

/// "[ --- MASK --- ]:" gives "MASK".
std::string withoutOrnaments(const std::string& label) {
    std::string text = replaceAll(label, longDash, "-");
    text.erase(0, text.find_first_not_of(ornaments));
    text.erase(text.find_last_not_of(ornaments) + 1);
    return text;
}

bool looksLikeHeading(const SlangParam& param) {
    constexpr double tokenRange = 0.011; // RetroArch needs a range, so headings have one such as 0 to 0.01.
    return param.most - param.least < tokenRange || param.label.empty() || withoutOrnaments(param.label) != param.label;
}

} // namespace

std::vector<GroupedParam> groupParams(std::span<const SlangFile* const> shaders, const Names& read) {
    std::vector<GroupedParam> params;
    Names seen;
    std::set<const SlangFile*> contributors;
    for (const SlangFile* shader : shaders) {
        GroupedParam next{.group = stemOf(shader->path)};
        bool followsHeading = false;
        forEachPiece(*shader, [&](const SlangFile::Piece& piece) {
            if (!piece.param) return;
            const SlangParam& param = *piece.param;
            if (read.contains(param.name.text) || !looksLikeHeading(param)) {
                next.param = &param;
                if (seen.insert(param.name.text).second) {
                    params.push_back(next);
                    contributors.insert(shader);
                }
                next.note.clear();
                followsHeading = false;
                return;
            }
            const std::string words = withoutOrnaments(param.label);
            if (!std::exchange(followsHeading, !words.empty()) && !words.empty())
                next = {.group = words};
            else if (!words.empty())
                next.note += (next.note.empty() ? "" : " ") + words;
        });
    }
    if (contributors.size() == 1) {
        const std::string stem = stemOf((*contributors.begin())->path);
        for (GroupedParam& each : params)
            if (each.group == stem) each.group.clear();
    }
    return params;
}

} // namespace lacquer::importing::retroarch
