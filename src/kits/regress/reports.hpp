#pragma once

#include "regress/pictures.hpp"

#include <lacquer/regress.hpp>

namespace lacquer::regress {

struct Report {
    std::string name{};
    std::string device{};
    std::string problem{}; ///< Why the run failed, if that belongs to no frame.
    std::vector<Result> results{};
    std::vector<Pictures> pictures{}; ///< One for each result.
    std::vector<std::string> unused{};
    std::vector<std::size_t> illustrated{}; ///< The results that have pictures, as a heap with the mildest on top.
    std::size_t pictureBytes = 0;

    /// Past 128 MiB of pictures the mildest failures lose theirs, so that a browser can still open the page.
    void add(Result result, Pictures shown);
};

/// The lines of a result's message after its first.
[[nodiscard]] std::vector<std::string> findings(const Result& result);

/// In these the worst case comes first.
[[nodiscard]] std::string reportToJson(const Report& report);
[[nodiscard]] std::string reportToHtml(const Report& report);
[[nodiscard]] std::string reportToJunit(const Report& report);

/// Writes all three, and gives the page's path. Throws Error, and then leaves none, nor those of an earlier run.
std::string writeReportFiles(const Report& report, const std::string& folder, const std::string& name);

} // namespace lacquer::regress
