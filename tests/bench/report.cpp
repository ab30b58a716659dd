#include "report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace lacquer::bench {
namespace {

/// Whole numbers as they are, and others to about three digits.
std::string number(std::optional<double> value) {
    if (!value) return "";
    const int decimals = *value == std::floor(*value) || *value >= 100 ? 0 : *value >= 10 ? 1 : *value >= 1 ? 2 : 3;
    return fmt::format("{:.{}f}", *value, decimals);
}

std::string markdown(const Table& table) {
    std::vector<std::string> columns;
    std::size_t nameWidth = 1;
    for (const Row& row : table.rows) {
        nameWidth = std::max(nameWidth, row.name.size());
        for (const auto& [column, value] : row.cells) {
            if (std::ranges::find(columns, column) == columns.end()) columns.push_back(column);
        }
    }
    const auto line = [&](const std::string& name, const auto& cell) {
        std::string text = fmt::format("| {:<{}} |", name, nameWidth);
        for (const std::string& column : columns) {
            text += fmt::format(" {:>{}} |", cell(column), std::max<std::size_t>(column.size(), 6));
        }
        return text + "\n";
    };
    std::string text = "\n" + table.title + "\n\n" + line("", [](const std::string& column) { return column; });
    std::string rule = line("-", [](const std::string&) { return "-"; });
    std::ranges::replace(rule, ' ', '-');
    text += rule;
    for (const Row& row : table.rows) {
        text += line(row.name, [&](const std::string& column) { return number(row.find(column)); });
    }
    return text;
}

} // namespace

std::optional<double> Row::find(const std::string& column) const {
    for (const auto& [key, value] : cells) {
        if (key == column) return value;
    }
    return {};
}

void Row::addRatio(const std::string& top, const std::string& bottom) {
    if (find(top) && find(bottom)) add(top + "/" + bottom, *find(top) / *find(bottom));
}

std::string Report::text() const {
    std::string result = "Device: " + device + "\n";
    for (const std::string& note : notes) result += note + "\n";
    for (const Table& table : tables) result += markdown(table);
    for (const std::string& failure : failures) result += "\nFAILED: " + failure + "\n";
    return result;
}

std::string Report::json() const {
    nlohmann::ordered_json result{{"device", device}, {"notes", notes}, {"failures", failures}};
    for (const Table& table : tables) {
        for (const Row& row : table.rows) {
            for (const auto& [column, value] : row.cells) result[table.key][row.name][column] = value;
        }
    }
    return result.dump(2) + "\n";
}

} // namespace lacquer::bench
