#pragma once

// A .slang file holds both stages of a pass. Its `#include`s and `#pragma`s count line by line, before GLSL's
// preprocessor runs, so also inside an `#if` that fails.

#include "import/bundle.hpp"
#include "import/glsl_text.hpp"

namespace lacquer::importing::retroarch {

/// A `#pragma parameter`.
struct SlangParam {
    Text name{};
    std::string label{};
    double initial = 0;
    double least = 0;
    double most = 0;
    double step = 0;
};

/// One file, cut where its directives stand.
struct SlangFile {
    struct Piece {
        std::string code{}; ///< Whole lines. Those of the directives that are ours are left empty.
        // What follows the code: at most one of these.
        std::optional<Stage> stage{};
        const SlangFile* included = nullptr;
        std::optional<SlangParam> param{};
    };

    std::string path;
    std::vector<Piece> pieces{};
    std::string version{};    ///< Its `#version` line.
    std::string name{};       ///< Of `#pragma name`.
    std::string format{};     ///< Of `#pragma format`, as compositors name it.
    std::size_t bytes = 0;    ///< With its includes written out.
    std::size_t includes = 0; ///< Likewise.
};

/// Reads each file once, however many passes include it.
class SlangFiles {
public:
    explicit SlangFiles(Bundle& bundle) : bundle_(bundle) {}

    /// `path` says where it was named. The result has the version, name and format of its includes too. Throws Error.
    [[nodiscard]] const SlangFile& shader(const Text& path);

private:
    const SlangFile* load(const Text& path);
    void readDirective(std::string_view line, const Location& where, SlangFile& file);
    void include(std::string_view argument, const Location& where, bool optional, SlangFile& file);

    Bundle& bundle_;
    std::map<std::string, SlangFile> files_;
    std::vector<std::string> open_; // Each includes the next.
};

/// Calls `visit` with each piece of the file and of those that it includes, in order.
template <class Visit>
void forEachPiece(const SlangFile& file, const Visit& visit) {
    for (const SlangFile::Piece& piece : file.pieces) {
        visit(piece);
        if (piece.included) forEachPiece(*piece.included, visit);
    }
}

} // namespace lacquer::importing::retroarch
