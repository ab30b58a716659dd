#pragma once

#include <lacquer/regress.hpp>

namespace lacquer::regress {

/// PNG files' bytes. Those that do not apply are empty.
struct Pictures {
    std::string expected{};
    std::string actual{};
    std::string heat{};
};

struct Report {
    std::string name{};
    std::string device{};
    std::vector<Result> results{};
    std::vector<Pictures> pictures{}; ///< One for each result.
    std::vector<std::string> unused{};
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

} // namespace lacquer::regress
