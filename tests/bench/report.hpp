#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lacquer::bench {

struct Row {
    std::string name{};
    std::vector<std::pair<std::string, double>> cells{}; ///< Column and value.

    void add(const std::string& column, double value) { cells.emplace_back(column, value); }
    [[nodiscard]] std::optional<double> find(const std::string& column) const;
    /// Adds the column "top/bottom", if the row has both.
    void addRatio(const std::string& top, const std::string& bottom);
};

struct Table {
    std::string key{}; ///< In the JSON.
    std::string title{};
    std::vector<Row> rows{};
};

struct Report {
    std::string device{};
    std::vector<std::string> notes{};
    std::vector<std::string> failures{};
    std::vector<Table> tables{};

    /// Markdown.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string json() const;
};

} // namespace lacquer::bench
