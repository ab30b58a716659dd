// Colour lookup tables: Adobe's Cube LUT 1.0, and DaVinci Resolve's variant with input ranges and a 1D shaper.
// docs/effect-library.md gives the volume's layout, which shaders/lacquer/lut.glsl reads.

#include "image/codecs.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <glm/vec3.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>
#include <span>

namespace lacquer {
namespace {

constexpr int maxCurve = 65536;
constexpr std::size_t longestQuoted = 40;
constexpr std::string_view blanks = " \t\n";

constexpr const char* videoInput = "LUT_IN_VIDEO_RANGE";
constexpr const char* videoOutput = "LUT_OUT_VIDEO_RANGE";

/// Video puts black at 64 and white at 940, of 1023.
glm::vec3 fromVideoLevels(const glm::vec3& level) { return (level * 1023.0F - 64.0F) / 876.0F; }

struct Table {
    int size = 0;
    glm::vec3 low{0};
    glm::vec3 high{1};
};

struct CubeFile {
    Table curve;
    Table cube;
    std::vector<glm::vec3> entries; ///< The curve's, then the cube's with red changing fastest.

    [[nodiscard]] std::size_t expected() const { return curve.size + cube.size * cube.size * cube.size; }
};

/// The words of one line, less its comment.
class Line {
public:
    Line(std::string_view text, const std::string& path, int number)
        : text_(text.substr(0, text.find('#'))), path_(path), number_(number) {}

    [[nodiscard]] std::string_view peek() const {
        const std::size_t start = std::min(text_.find_first_not_of(blanks, at_), text_.size());
        return text_.substr(start, text_.find_first_of(blanks, start) - start);
    }

    std::string_view take() {
        const std::string_view word = peek();
        column_ = static_cast<std::size_t>(word.data() - text_.data());
        at_ = column_ + word.size();
        return word;
    }

    float number() {
        const std::string_view word = take();
        if (word.empty()) refuse("the line ends where a number should be");
        const std::optional<double> value = parseNumber(word.substr(word[0] == '+' ? 1 : 0));
        if (!value || std::abs(*value) >= 1e30)
            refuse(
                quoted(word) + " is not a finite number" +
                (word.find(',') == std::string_view::npos ? "" : "; use decimal points, and spaces between numbers"));
        return static_cast<float>(*value);
    }

    glm::vec3 triple() { return {number(), number(), number()}; }

    int size(int most) {
        const float value = number();
        if (value < 2 || value > static_cast<float>(most) || value != std::floor(value))
            refuse("the size must be a whole number from 2 to " + std::to_string(most));
        return static_cast<int>(value);
    }

    void finish() {
        if (const std::string_view word = take(); !word.empty()) refuse(quoted(word) + " is one word too many");
    }

    /// At the word last taken.
    [[noreturn]] void refuse(const std::string& why) const {
        throw Error(Error::Cause::InvalidFile, why, {path_, number_, static_cast<int>(column_) + 1});
    }

    static std::string quoted(std::string_view word) { return quote(word.substr(0, longestQuoted)); }

private:
    std::string_view text_;
    const std::string& path_;
    int number_;
    std::size_t at_ = 0;
    std::size_t column_ = 0;
};

class Parser {
public:
    void read(Line line) {
        const std::string_view first = line.peek();
        if (first.empty()) return;
        if (!file_.entries.empty() || std::isalpha(static_cast<unsigned char>(first[0])) == 0)
            readEntry(line);
        else
            readKeyword(line);
    }

    CubeFile finish(const std::string& path) {
        if (file_.expected() == 0) refusePicture(path, "the file has neither LUT_1D_SIZE nor LUT_3D_SIZE");
        if (file_.entries.size() != file_.expected())
            refusePicture(path, "the file ends after " + std::to_string(file_.entries.size()) + " of its " +
                                    std::to_string(file_.expected()) + " entries");
        const bool curved = file_.curve.size > 0;
        Table& first = curved ? file_.curve : file_.cube;
        if (seen_.contains("DOMAIN_MIN") || seen_.contains("DOMAIN_MAX")) {
            if (seen_.contains(curved ? "LUT_1D_INPUT_RANGE" : "LUT_3D_INPUT_RANGE") &&
                (first.low != domain_.low || first.high != domain_.high))
                refusePicture(path, "DOMAIN_MIN and DOMAIN_MAX disagree with the input range; keep one of the two");
            first = {first.size, domain_.low, domain_.high};
        }
        for (const Table& table : {file_.curve, file_.cube})
            for (int channel = 0; channel < 3; ++channel)
                if (table.high[channel] - table.low[channel] < 1e-30F)
                    refusePicture(path, "a domain or input range must end above its start");
        if (seen_.contains(videoInput)) first = {first.size, fromVideoLevels(first.low), fromVideoLevels(first.high)};
        if (seen_.contains(videoOutput))
            for (glm::vec3& entry : std::span(file_.entries).subspan(file_.cube.size > 0 ? file_.curve.size : 0))
                entry = fromVideoLevels(entry);
        return std::move(file_);
    }

private:
    void readEntry(Line& line) {
        if (file_.expected() == 0) line.refuse("LUT_1D_SIZE or LUT_3D_SIZE must come before the entries");
        if (file_.entries.size() == file_.expected())
            line.refuse("the file goes on after its " + std::to_string(file_.expected()) + " entries");
        file_.entries.push_back(line.triple());
        line.finish();
    }

    void readKeyword(Line& line) {
        std::string key(line.take());
        for (char& letter : key) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        if (key == "TITLE") return;
        if (!seen_.insert(key).second) line.refuse(key + " is given twice");
        const auto readRange = [&](Table& table) {
            table = {table.size, glm::vec3(line.number()), glm::vec3(line.number())};
        };

        if (key == "LUT_1D_SIZE")
            file_.curve.size = line.size(maxCurve);
        else if (key == "LUT_3D_SIZE")
            file_.cube.size = line.size(maxTableSide);
        else if (key == "LUT_1D_INPUT_RANGE")
            readRange(file_.curve);
        else if (key == "LUT_3D_INPUT_RANGE")
            readRange(file_.cube);
        else if (key == "DOMAIN_MIN")
            domain_.low = line.triple();
        else if (key == "DOMAIN_MAX")
            domain_.high = line.triple();
        else if (key != videoInput && key != videoOutput) {
            const std::string known[] = {"TITLE",      "LUT_1D_SIZE",        "LUT_3D_SIZE",        "DOMAIN_MIN",
                                         "DOMAIN_MAX", "LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE", videoInput,
                                         videoOutput};
            line.refuse(Line::quoted(key) + " is no keyword of a .cube file" +
                        suggestion(key.substr(0, longestQuoted), known));
        }
        line.finish();
    }

    CubeFile file_;
    Table domain_;
    std::set<std::string> seen_;
};

Image toVolume(const CubeFile& file, const std::string& path) {
    const int cube = file.cube.size;
    const bool plain = file.curve.size == 0 && file.cube.low == glm::vec3(0) && file.cube.high == glm::vec3(1);
    const auto depthFor = [&](int side) {
        return plain ? cube : cube + (file.curve.size + side * side - 1) / (side * side) + 1;
    };
    int side = std::max(cube, 2);
    while (side < maxTableSide && depthFor(side) > maxTableSide) ++side;
    const int depth = std::max(depthFor(side), plain ? side : side + 1);
    if (depth > maxTableSide)
        refusePicture(path, "a 3D table of size " + std::to_string(cube) +
                                " leaves no room for a shaper, a domain or video levels");

    Image volume = blankVolume(side, depth, Format::Rgba32F);
    const glm::vec3* entry = file.entries.data();
    for (int i = 0; i < file.curve.size; ++i) volume.set(i % side, cube * side + i / side, {*entry++, 1});
    for (int blue = 0; blue < cube; ++blue)
        for (int green = 0; green < cube; ++green)
            for (int red = 0; red < cube; ++red) volume.set(red, blue * side + green, {*entry++, 1});
    if (plain) return volume;

    int row = (depth - 1) * side;
    for (const Table& table : {file.curve, file.cube}) {
        volume.set(0, row, {table.low, table.size});
        volume.set(1, row++, {table.high, 0});
    }
    return volume;
}

} // namespace

Image decodeCube(const PictureFile& file) {
    const std::string& path = file.path;
    const std::string text = normalizeText(std::string(file.bytes), path);
    Parser parser;
    int number = 0;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('\n', start), text.size());
        parser.read({std::string_view(text).substr(start, end - start), path, ++number});
        start = end + 1;
    }
    return toVolume(parser.finish(path), path);
}

} // namespace lacquer
