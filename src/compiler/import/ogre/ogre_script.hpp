#pragma once

// The syntax that all of OGRE's scripts share.

#include "import/bundle.hpp"

namespace lacquer::importing {

using Variables = std::map<std::string, std::string>;

/// A line of a script, with the block that follows it if it has one.
struct ScriptNode {
    std::string keyword{};
    std::vector<std::string> values{};
    Location where{};
    bool block = false;
    bool abstract = false;
    std::vector<std::string> bases{};
    Variables variables{};
    std::vector<ScriptNode> children{};

    /// The first value, or empty.
    [[nodiscard]] std::string name() const { return values.empty() ? "" : values[0]; }
    /// Each throws Error if the line has no such value.
    [[nodiscard]] const std::string& word(std::size_t index = 0) const;
    [[nodiscard]] double number(std::size_t index = 0) const;
    [[nodiscard]] std::size_t count(std::size_t index, std::size_t most) const;
    [[nodiscard]] bool flag(std::size_t index = 0) const;
    [[nodiscard]] const std::string& oneOf(std::size_t index, Words words) const;
    template <class Meaning = std::string_view>
    [[nodiscard]] Meaning choice(std::size_t index, Table<Meaning> table) const {
        if (const std::optional<Meaning> meaning = lookUp(word(index), table)) return *meaning;
        std::vector<std::string> known;
        for (const Entry<Meaning>& entry : table) known.emplace_back(entry.word);
        failChoice(index, known);
    }
    [[nodiscard]] std::vector<double> numbers(std::size_t first = 0) const;

    [[nodiscard]] std::vector<const ScriptNode*> all(std::string_view childKeyword) const;
    /// A later line overrides an earlier one. Null if there is none.
    [[nodiscard]] const ScriptNode* last(std::string_view childKeyword) const;

    [[noreturn]] void failChoice(std::size_t index, const std::vector<std::string>& known) const;
};

/// By its extension.
[[nodiscard]] bool isOgreScriptPath(std::string_view path);

/// The whole file, as a block. Throws Error.
[[nodiscard]] ScriptNode parseScript(std::string_view text, const std::string& path);

/// Gives `derived` the lines, blocks and variables of `base`. Its own come later, and so override them.
void inherit(ScriptNode& derived, const ScriptNode& base);

/// Replaces each `$name` by the words that the nearest `set` gives it. Throws Error.
void expandVariables(ScriptNode& node, Variables outer);

/// Warns that the line is left out, unless its keyword is among those that change nothing.
void warnUnlessHarmless(const ScriptNode& line, Words harmless, Bundle& bundle);

} // namespace lacquer::importing
