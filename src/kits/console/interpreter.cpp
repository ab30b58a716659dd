#include "console/interpreter.hpp"

#include <lacquer/detail/words.hpp>

#include <algorithm>

namespace lacquer::console {
namespace {

template <class Map>
Words namesOf(const Map& map) {
    Words names;
    for (const auto& entry : map) names.push_back(entry.first);
    return names;
}

/// Refuses an unknown name, offering those that share the longest start with it.
[[noreturn]] void refuse(const std::string& name, const std::string& kind, const Words& known) {
    std::ptrdiff_t longest = 2;
    Words near;
    for (const std::string& other : known) {
        const std::ptrdiff_t shared = std::ranges::mismatch(name, other).in1 - name.begin();
        if (shared > longest) near.clear();
        longest = std::max(longest, shared);
        if (shared == longest && near.size() < 8) near.push_back(other);
    }
    throw UsageError("'" + name + "' is no " + kind +
                     (near.empty() ? "; 'help' lists them" : "; did you mean " + join(near, ", ") + "?"));
}

std::string usage(const Command& command) {
    return command.arguments.empty() ? command.name : command.name + " " + command.arguments;
}

bool accepts(const Command& command, std::size_t count) {
    const Words slots = scan(command.arguments).words;
    const auto needed = std::ranges::count_if(slots, [](const std::string& slot) { return !slot.starts_with('['); });
    return count >= static_cast<std::size_t>(needed) &&
           (count <= slots.size() || command.arguments.find("...") != std::string::npos);
}

std::string row(std::string left, const std::string& right) {
    if (!right.empty()) left.resize(std::max<std::size_t>(left.size() + 3, 32), ' ');
    return left + right;
}

} // namespace

Interpreter::Interpreter() {
    const auto variableWords = [this](Arguments before) { return completeVariable(before); };
    add({"help", "[NAME]", "Describes the commands and variables that begin with NAME",
         [this](Arguments topic) { return help(topic); },
         [this](Arguments before) { return before.empty() ? allNames() : Words{}; }});
    add({"get", "VARIABLE", "Shows a variable", [this](Arguments words) { return access(words); },
         [this](Arguments before) { return before.empty() ? namesOf(variables()) : Words{}; }});
    add({"set", "VARIABLE VALUE...", "Changes a variable", [this](Arguments words) { return access(words); },
         variableWords});
}

void Interpreter::add(Command command) {
    Command& slot = commands_[command.name];
    slot = std::move(command);
}

Interpreter::Variables Interpreter::variables() const {
    Variables all;
    for (const auto& list : lists_)
        for (const Variable& variable : list()) all[variable.name] = variable;
    return all;
}

Words Interpreter::allNames() const {
    Words names = namesOf(commands_);
    for (const auto& entry : variables()) names.push_back(entry.first);
    return names;
}

Words Interpreter::completeVariable(Arguments before) const {
    const Variables all = variables();
    if (before.empty()) return namesOf(all);
    const auto found = all.find(before[0]);
    return before.size() == 1 && found != all.end() ? found->second.choices : Words{};
}

std::string Interpreter::help(Arguments topic) const {
    const std::string start = topic.empty() ? "" : topic[0];
    Words rows;
    for (const auto& [name, command] : commands_)
        if (name.starts_with(start)) rows.push_back(row(usage(command), command.help));
    for (const auto& [name, variable] : variables())
        if (name.starts_with(start)) rows.push_back(row(quote(name) + " = " + variable.get(), variable.help));
    if (rows.empty()) refuse(start, "command or variable", allNames());
    return join(rows, "\n");
}

std::string Interpreter::access(Arguments words) const {
    const Variables all = variables();
    const auto found = all.find(words[0]);
    if (found == all.end()) refuse(words[0], "variable", namesOf(all));
    const Variable& variable = found->second;
    if (words.size() == 1) return variable.get();
    if (!variable.set) throw UsageError("'" + variable.name + "' cannot be changed");
    variable.set(join(words.subspan(1), " "));
    return {};
}

std::string Interpreter::run(Arguments words) const {
    const auto found = commands_.find(words[0]);
    if (found == commands_.end()) {
        if (!variables().contains(words[0])) refuse(words[0], "command or variable", allNames());
        return access(words);
    }
    const Command command = found->second; // It may replace itself.
    if (!accepts(command, words.size() - 1)) throw UsageError("usage: " + usage(command));
    return command.run(words.subspan(1));
}

Reply Interpreter::execute(std::string_view line) {
    try {
        if (line.size() > limits::requestBytes)
            throw UsageError("a command has at most " + std::to_string(limits::requestBytes) + " bytes");
        if (scan(line).words.empty()) return {};
        if (history_.empty() || history_.back() != line) history_.emplace_back(line);
        if (history_.size() > limits::historyLines) history_.erase(history_.begin());
        return {Status::Done, run(split(line))};
    } catch (const UsageError& error) {
        return {Status::Misused, error.what()};
    } catch (const std::exception& error) {
        return {Status::Failed, error.what()};
    }
}

Completion Interpreter::complete(std::string_view line) const {
    Scan typed = scan(line);
    Completion result{.start = typed.inWord ? typed.lastStart : line.size()};
    if (!typed.inWord) typed.words.emplace_back();
    const Arguments before = Arguments(typed.words).first(typed.words.size() - 1);
    try {
        if (before.empty())
            result.words = allNames();
        else if (const auto command = commands_.find(before[0]); command == commands_.end())
            result.words = completeVariable(before);
        else if (command->second.complete)
            result.words = command->second.complete(before.subspan(1));
    } catch (const std::exception&) {
        return result; // Half-typed arguments may make no sense to the program.
    }
    std::erase_if(result.words, [&](const std::string& word) { return !word.starts_with(typed.words.back()); });
    std::ranges::sort(result.words);
    result.words.erase(std::unique(result.words.begin(), result.words.end()), result.words.end());
    return result;
}

} // namespace lacquer::console
