#pragma once

#include <lacquer/console.hpp>

#include <map>

namespace lacquer::console {

/// The commands and variables, and the lines that name them.
class Interpreter {
public:
    Interpreter();
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;

    void add(Command command);
    void addVariables(std::function<std::vector<Variable>()> list) { lists_.push_back(std::move(list)); }

    Reply execute(std::string_view line);
    [[nodiscard]] Completion complete(std::string_view line) const;
    [[nodiscard]] const Words& history() const { return history_; }

private:
    using Variables = std::map<std::string, Variable>;

    [[nodiscard]] Variables variables() const;
    [[nodiscard]] Words allNames() const;
    [[nodiscard]] Words completeVariable(Arguments before) const;
    [[nodiscard]] std::string help(Arguments topic) const;
    /// Reads the variable that the first word names, or sets it to the rest.
    [[nodiscard]] std::string access(Arguments words) const;
    [[nodiscard]] std::string run(Arguments words) const;

    std::map<std::string, Command> commands_;
    std::vector<std::function<std::vector<Variable>()>> lists_;
    Words history_;
};

} // namespace lacquer::console
