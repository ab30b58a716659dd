#include "viewer/ui/panels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::viewer {
namespace {

constexpr std::size_t problemsShown = 20;
constexpr int linesAround = 2;
constexpr std::size_t lineBytes = 400;

struct Excerpt {
    int firstLine = 0;
    std::vector<std::string> lines{};
};

std::string sourceOf(const std::string& file) try {
    if (file.starts_with(builtinPrefix))
        return std::string(builtinFile(file.substr(builtinPrefix.size())).value_or(""));
    return normalizeText(DiskFileSystem().read(file, limits::textFileBytes).value_or(""), file);
} catch (const Error&) {
    return {}; // The problem itself says what is wrong with it.
}

Excerpt excerptAt(const Location& where) {
    Excerpt excerpt{std::max(where.line - linesAround, 1)};
    const std::string source = where.line > 0 ? sourceOf(where.file) : "";
    std::size_t start = 0;
    for (int line = 1; line <= where.line + linesAround && start < source.size(); ++line) {
        const std::size_t end = std::min(source.find('\n', start), source.size());
        if (line >= excerpt.firstLine) excerpt.lines.push_back(source.substr(start, std::min(end - start, lineBytes)));
        start = end + 1;
    }
    return excerpt;
}

/// The bytes of the line that come before a column, which counts characters.
std::size_t bytesBefore(const std::string& line, int column) {
    std::size_t at = 0;
    for (; at < line.size(); ++at)
        if ((static_cast<unsigned char>(line[at]) & 0xC0U) != 0x80U && --column == 0) break;
    return at;
}

void drawProblem(const Diagnostic& problem, const Excerpt& excerpt, ImFont* code) {
    const Location& where = problem.where;
    if (!where.file.empty())
        wrapped(where.line > 0 ? fmt::format("{}:{}", where.file, where.line) : where.file, colour::accent);
    wrapped(problem.message, colour::error);
    ImGui::PushFont(code);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.15F)});
    int number = excerpt.firstLine;
    for (const std::string& line : excerpt.lines) {
        const bool faulty = number == where.line;
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        if (faulty)
            list.AddRectFilled(corner, corner + ImVec2(ImGui::GetContentRegionAvail().x, em(1.1F)),
                               IM_COL32(255, 90, 80, 48));
        text(fmt::format("{:>4}  ", number++), colour::dim);
        ImGui::SameLine();
        if (faulty && where.column > 0) {
            const float offset = ImGui::CalcTextSize(line.data(), line.data() + bytesBefore(line, where.column)).x;
            const ImVec2 under = ImGui::GetCursorScreenPos() + ImVec2(offset, em(1));
            list.AddRectFilled(under, under + ImVec2(em(0.6F), em(0.15F)), colour::error);
        }
        text(line, faulty ? colour::text : colour::dim);
    }
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::Spacing();
}

class Problems : public Panel {
public:
    void draw(Ui& ui) override {
        Document& document = ui.session.document();
        if (problems_ != ui.session.problems() || revision_ != document.revision()) {
            problems_ = ui.session.problems();
            revision_ = document.revision();
            excerpts_.clear();
            for (std::size_t at = 0; at < std::min(problems_.size(), problemsShown); ++at)
                excerpts_.push_back(excerptAt(problems_[at].where));
        }
        if (problems_.empty()) return;

        const ImVec2 room = ImGui::GetWindowSize();
        const float width = std::max(std::min(room.x - em(2), em(52)), em(4));
        ImGui::SetNextWindowPos(ImGui::GetWindowPos() + ImVec2(em(1), em(1)));
        ImGui::SetNextWindowSizeConstraints({width, 0}, {width, room.y * 0.6F});
        ImGui::PushStyleColor(ImGuiCol_WindowBg, colour::veil);
        ImGui::PushStyleColor(ImGuiCol_Border, IM_COL32(255, 112, 104, 110));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
        ImGui::Begin("problems", nullptr,
                     ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_NoFocusOnAppearing);
        ui.gui.mark("problems", {ImGui::GetWindowPos(), ImGui::GetWindowPos() + ImGui::GetWindowSize()});
        for (std::size_t at = 0; at < excerpts_.size(); ++at)
            drawProblem(problems_[at], excerpts_[at], ui.gui.codeFont());
        if (problems_.size() > excerpts_.size())
            text(fmt::format("and {} more, in the log", problems_.size() - excerpts_.size()));
        if (document.waiting()) {
            if (ImGui::Button("Do not open")) document.giveUp();
            ui.gui.mark("give up");
            wrapped("It opens as soon as this is mended.", colour::dim);
        } else if (ui.session.player().problems().empty()) {
            wrapped("The last good version is still running.", colour::dim);
        }
        ImGui::End();
        ImGui::PopStyleVar(2);
        ImGui::PopStyleColor(2);
    }

private:
    Diagnostics problems_;
    std::uint64_t revision_ = 0;
    std::vector<Excerpt> excerpts_;
};

} // namespace

std::unique_ptr<Panel> makeProblems() { return std::make_unique<Problems>(); }

} // namespace lacquer::viewer
