#include "import/ogre/ogre_script.hpp"

#include <algorithm>
#include <cmath>

namespace lacquer::importing {
namespace {

class Parser {
public:
    Parser(std::string_view text, Location start) : text_(text), where_(std::move(start)) {}

    void readBlock(ScriptNode& block, int depth) {
        constexpr int deepest = 32;
        if (depth > deepest) fail(where_, "blocks are nested over " + std::to_string(deepest) + " deep");
        for (char next = skip(true); next != (depth > 0 ? '}' : end); next = skip(true)) {
            if (next == end) fail(block.where, "the block of " + quote(block.keyword) + " is never closed");
            if (next == '{' || next == '}') fail(where_, std::string("unexpected '") + next + "'");
            ScriptNode node{.where = where_};
            const std::vector<Word> words = readLine();
            node.block = skip(true) == '{';
            fill(node, words);
            if (node.block) {
                step();
                readBlock(node, depth + 1);
                step();
            }
            if (node.keyword == "set" && !node.block)
                block.variables[node.word(0)] = node.word(1);
            else
                block.children.push_back(std::move(node));
        }
    }

    struct Word {
        std::string text;
        bool quoted = false;
    };

    std::vector<Word> readLine() {
        std::vector<Word> words;
        while (!endsWord(skip(false))) {
            Word& word = words.emplace_back(Word{"", peek() == '"'});
            if (!word.quoted) {
                while (!endsWord(peek())) word.text += step();
                continue;
            }
            const Location start = where_;
            for (step(); peek() != '"'; word.text += step()) {
                if (peek() == end) fail(start, "the quotation is never closed");
                if (text_.substr(at_, 2) == "\\\"") step();
            }
            step();
        }
        return words;
    }

private:
    static constexpr char end = '\0';

    static bool endsWord(char next) {
        return next == end || std::string_view(" \t\n{}").find(next) != std::string_view::npos;
    }

    /// A block's line is `[abstract] keyword values [: bases]`.
    static void fill(ScriptNode& node, const std::vector<Word>& words) {
        std::vector<std::string>* into = &node.values;
        for (const Word& word : words) {
            if (word.quoted || !node.block) {
                into->push_back(word.text);
                continue;
            }
            for (const std::string& piece : split(replaceAll(word.text, ":", " : "))) {
                if (piece == ":")
                    into = &node.bases;
                else
                    into->push_back(piece);
            }
        }
        node.abstract = node.name() == "abstract" && node.values.size() > 1;
        if (node.values.empty()) fail(node.where, "the block has no keyword");
        node.keyword = node.values[node.abstract ? 1 : 0];
        node.values.erase(node.values.begin(), node.values.begin() + (node.abstract ? 2 : 1));
    }

    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : end; }

    char step() {
        const char taken = text_[at_++];
        where_.line += taken == '\n' ? 1 : 0;
        where_.column = taken == '\n' ? 1 : where_.column + 1;
        return taken;
    }

    /// Past spaces and comments. Gives the next character.
    char skip(bool lines) {
        while (true) {
            const std::size_t after = endOfComment(text_, at_);
            if (after == at_ && peek() != ' ' && peek() != '\t' && (!lines || peek() != '\n')) return peek();
            do step();
            while (at_ < after);
        }
    }

    std::string_view text_;
    std::size_t at_ = 0;
    Location where_;
};

/// `*` in the pattern stands for any text.
bool matches(std::string_view name, std::string_view pattern) {
    const std::vector<std::string> parts = split(pattern, "*");
    std::size_t at = 0;
    for (const std::string& part : parts) {
        at = name.find(part, at);
        if (at == std::string_view::npos) return false;
        at += part.size();
    }
    return (pattern.starts_with('*') || name.starts_with(parts.front())) &&
           (pattern.ends_with('*') || name.ends_with(parts.back()));
}

/// The word after a compositor's `pass` is its kind, not a name to match by.
std::string nameWithin(const ScriptNode& parent, const ScriptNode& child) {
    return isOneOf(parent.keyword, {"target", "target_output"}) ? "" : child.name();
}

/// Each block whose name has a `*` becomes one block for each of the base's that it matches.
void expandWildcards(ScriptNode& derived, const ScriptNode& base) {
    std::vector<ScriptNode> children;
    for (ScriptNode& child : derived.children) {
        if (!child.block || child.name().find('*') == std::string::npos) {
            children.push_back(std::move(child));
            continue;
        }
        for (const ScriptNode* other : base.all(child.keyword))
            if (matches(other->name(), child.name())) children.emplace_back(child).values = other->values;
    }
    derived.children = std::move(children);
}

void expandWord(const std::string& word, const Variables& variables, const Location& where, int depth,
                std::vector<std::string>& words) {
    if (word.size() < 2 || word[0] != '$') {
        words.push_back(word);
        return;
    }
    const auto found = variables.find(word);
    if (found == variables.end()) fail(where, "the variable " + quote(word) + " is not set");
    constexpr int deepest = 4;
    constexpr std::size_t mostWords = 65536;
    if (depth > deepest || words.size() > mostWords)
        fail(where, "the variable " + quote(word) + " expands without end");
    for (const Parser::Word& each : Parser(found->second, where).readLine())
        expandWord(each.text, variables, where, depth + 1, words);
}

} // namespace

const std::string& ScriptNode::word(std::size_t index) const {
    if (index >= values.size()) fail(where, quote(keyword) + " needs " + (index == 0 ? "a value" : "more values"));
    return values[index];
}

double ScriptNode::number(std::size_t index) const {
    const std::optional<double> value = toNumber(word(index));
    if (!value) fail(where, quote(keyword) + " needs a number, not " + quote(word(index)));
    return *value;
}

std::size_t ScriptNode::count(std::size_t index, std::size_t most) const {
    const double value = number(index);
    if (value < 0 || value > static_cast<double>(most) || value != std::floor(value))
        fail(where,
             quote(keyword) + " needs a whole number from 0 to " + std::to_string(most) + ", not " + word(index));
    return static_cast<std::size_t>(value);
}

bool ScriptNode::flag(std::size_t index) const {
    return choice<bool>(index,
                        {{"on", true}, {"off", false}, {"true", true}, {"false", false}, {"yes", true}, {"no", false}});
}

const std::string& ScriptNode::oneOf(std::size_t index, Words words) const {
    if (!isOneOf(word(index), words)) failChoice(index, std::vector<std::string>(words.begin(), words.end()));
    return word(index);
}

void ScriptNode::failChoice(std::size_t index, const std::vector<std::string>& known) const {
    fail(where, quote(keyword) + " cannot be " + quote(word(index)) + "; it takes " + join(known));
}

std::vector<double> ScriptNode::numbers(std::size_t first) const {
    std::vector<double> result;
    for (std::size_t index = first; index < values.size(); ++index) result.push_back(number(index));
    return result;
}

std::vector<const ScriptNode*> ScriptNode::all(std::string_view childKeyword) const {
    std::vector<const ScriptNode*> found;
    for (const ScriptNode& child : children)
        if (child.keyword == childKeyword) found.push_back(&child);
    return found;
}

const ScriptNode* ScriptNode::last(std::string_view childKeyword) const {
    const std::vector<const ScriptNode*> found = all(childKeyword);
    return found.empty() ? nullptr : found.back();
}

bool isOgreScriptPath(std::string_view path) {
    return isOneOf(extensionOf(path), {".compositor", ".material", ".program", ".os"});
}

ScriptNode parseScript(std::string_view text, const std::string& path) {
    ScriptNode file{.where = {path, 1, 1}, .block = true};
    Parser(withPlainSpaces(text), file.where).readBlock(file, 0);
    return file;
}

// A block overrides the base's block of its name; those without names pair up in order. The base's other blocks
// keep their order among these.
void inherit(ScriptNode& derived, const ScriptNode& base) {
    derived.variables.insert(base.variables.begin(), base.variables.end());
    expandWildcards(derived, base);
    std::vector<ScriptNode>& own = derived.children;
    std::vector<bool> paired(own.size());
    std::vector<ScriptNode> lines;
    std::vector<std::vector<ScriptNode>> before(own.size() + 1);
    std::size_t place = 0;
    for (const ScriptNode& inherited : base.children) {
        const auto overrides = [&](std::size_t index) {
            return own[index].block && !paired[index] && own[index].keyword == inherited.keyword &&
                   nameWithin(derived, own[index]) == nameWithin(derived, inherited);
        };
        std::size_t match = inherited.block ? 0 : own.size();
        while (match < own.size() && !overrides(match)) ++match;
        if (match == own.size()) {
            (inherited.block ? before[place] : lines).push_back(inherited);
            continue;
        }
        inherit(own[match], inherited);
        paired[match] = true;
        place = match + 1;
    }
    for (std::size_t index = 0; index < before.size(); ++index) {
        std::ranges::move(before[index], std::back_inserter(lines));
        if (index < own.size()) lines.push_back(std::move(own[index]));
    }
    own = std::move(lines);
}

void expandVariables(ScriptNode& node, Variables outer) {
    for (const auto& [name, value] : node.variables) outer[name] = value;
    std::vector<std::string> words;
    for (const std::string& value : node.values) expandWord(value, outer, node.where, 0, words);
    node.values = std::move(words);
    for (ScriptNode& child : node.children) expandVariables(child, outer);
}

void warnUnlessHarmless(const ScriptNode& line, Words harmless, Bundle& bundle) {
    if (!isOneOf(line.keyword, harmless)) bundle.warn(line.where, quote(line.keyword) + " is not imported");
}

} // namespace lacquer::importing
