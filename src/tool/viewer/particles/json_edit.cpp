#include "viewer/particles/json_edit.hpp"

#include <lacquer/json.hpp>

#include <algorithm>
#include <cassert>

namespace lacquer::viewer {
namespace {

constexpr const char* blanks = " \t\r\n";
constexpr const char* lineEnds = "\r\n";

bool startsComment(std::string_view text, std::size_t at) { return at < text.size() && text[at] == '/'; }

/// The end of the comment, string, bare word or mark that starts there.
std::size_t tokenEnd(std::string_view text, std::size_t at) {
    if (text.substr(at).starts_with("//")) return std::min(text.find_first_of(lineEnds, at), text.size());
    if (text.substr(at).starts_with("/*")) return text.find("*/", at + 2) + 2;
    if (text[at] != '"') return std::clamp(text.find_first_of(" \t\r\n,:/[]{}", at), at + 1, text.size());
    for (++at; text[at] != '"'; ++at)
        if (text[at] == '\\') ++at;
    return at + 1;
}

std::size_t pastSpaces(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(blanks, at), text.size());
}

/// Past spaces and comments.
std::size_t nextToken(std::string_view text, std::size_t at) {
    at = pastSpaces(text, at);
    while (startsComment(text, at)) at = pastSpaces(text, tokenEnd(text, at));
    return at;
}

std::size_t valueEnd(std::string_view text, std::size_t at) {
    for (int depth = 0;; at = nextToken(text, at)) {
        depth += text[at] == '{' || text[at] == '[' ? 1 : text[at] == '}' || text[at] == ']' ? -1 : 0;
        at = tokenEnd(text, at);
        if (depth == 0) return at;
    }
}

bool breaksLine(std::string_view text, std::size_t from, std::size_t to) {
    return text.find_first_of(lineEnds, from) < to;
}

/// The first comment that starts a line, or else the next token.
std::size_t leadFrom(std::string_view text, std::size_t at) {
    for (;;) {
        const std::size_t next = pastSpaces(text, at);
        if (!startsComment(text, next) || breaksLine(text, at, next)) return next;
        at = tokenEnd(text, next);
    }
}

/// Whether a string, in its quotes, stands for that key. Only one with an escape is parsed, which takes far longer.
bool spells(std::string_view quoted, const std::string& key) {
    if (quoted.find('\\') == std::string_view::npos) return quoted.substr(1, quoted.size() - 2) == key;
    Diagnostics none;
    return parseJson(std::string(quoted), {}, none).string == key;
}

KeyPath withoutLast(const KeyPath& path) { return {path.begin(), path.end() - 1}; }

} // namespace

std::size_t JsonEdit::rootBegin() const { return nextToken(text_, text_.starts_with("\xEF\xBB\xBF") ? 3 : 0); }

std::vector<JsonEdit::Member> JsonEdit::membersAt(std::size_t objectBegin) const {
    assert(text_[objectBegin] == '{');
    std::vector<Member> members;
    // `mark` is the brace or the comma before each member.
    for (std::size_t mark = objectBegin; text_[mark] != '}'; mark = nextToken(text_, members.back().end)) {
        const std::size_t key = nextToken(text_, mark + 1);
        if (text_[key] == '}') break;
        const std::size_t keyEnd = tokenEnd(text_, key);
        const std::size_t value = nextToken(text_, nextToken(text_, keyEnd) + 1);
        members.push_back({leadFrom(text_, mark + 1), key, keyEnd, value, valueEnd(text_, value)});
    }
    return members;
}

std::optional<JsonEdit::Member> JsonEdit::find(const KeyPath& path) const {
    std::optional<Member> found = Member{.begin = rootBegin()};
    for (const std::string& key : path) {
        const std::vector<Member> members = membersAt(found->begin);
        const auto member = std::ranges::find_if(members, [&](const Member& each) {
            return spells(std::string_view(text_).substr(each.keyBegin, each.keyEnd - each.keyBegin), key);
        });
        if (member == members.end()) return std::nullopt;
        found = *member;
    }
    return found;
}

/// The file's kind of line end, and the indent of the line that holds that offset.
std::string JsonEdit::lineBreakLike(std::size_t at) const {
    const std::size_t line = text_.find_last_of(lineEnds, at) + 1;
    return (text_.find("\r\n") != std::string::npos ? "\r\n" : "\n") +
           text_.substr(line, text_.find_first_not_of(" \t", line) - line);
}

/// Each ends its line.
std::string JsonEdit::commentsBetween(std::size_t begin, std::size_t end) const {
    std::string comments;
    for (std::size_t at = begin; at < end; at = pastSpaces(text_, tokenEnd(text_, at)))
        if (startsComment(text_, at)) comments += text_.substr(at, tokenEnd(text_, at) - at) + lineBreakLike(begin);
    return comments;
}

/// What follows the member and its comma on their line. Nothing if that is more than spaces and a `//` comment.
std::optional<JsonEdit::Stretch> JsonEdit::restOfLine(const Member& member) const {
    const std::size_t next = text_.find_first_not_of(" \t", member.end);
    const std::size_t begin = text_[next] == ',' ? next + 1 : member.end;
    const std::size_t first = text_.find_first_not_of(" \t", begin);
    const std::size_t end = text_.find_first_of(lineEnds, begin);
    if (first != end && text_.compare(first, 2, "//") != 0) return std::nullopt;
    return Stretch{begin, end};
}

std::optional<std::string> JsonEdit::get(const KeyPath& path) const {
    const std::optional<Member> member = find(path);
    return member ? std::optional(text_.substr(member->begin, member->end - member->begin)) : std::nullopt;
}

void JsonEdit::set(const KeyPath& path, const std::string& valueText) {
    const std::optional<Member> old = find(path);
    if (!old) {
        if (!find(withoutLast(path))) set(withoutLast(path), "{}");
        return append(find(withoutLast(path))->begin, jsonString(path.back()) + ": " + valueText);
    }
    text_.replace(old->begin, old->end - old->begin, commentsBetween(old->begin, old->end) + valueText);
}

void JsonEdit::append(std::size_t objectBegin, const std::string& memberText) {
    const std::vector<Member> members = membersAt(objectBegin);
    const std::size_t brace = valueEnd(text_, objectBegin) - 1;
    const std::size_t afterLast = text_.find_last_not_of(blanks, brace - 1) + 1; // Comments count too.
    if (members.empty()) {
        const std::string lineBreak = lineBreakLike(objectBegin);
        text_.replace(afterLast, brace - afterLast, lineBreak + "  " + memberText + lineBreak);
        return;
    }
    const bool onLines = breaksLine(text_, afterLast, brace);
    text_.insert(afterLast, (onLines ? lineBreakLike(members.back().keyBegin) : " ") + memberText);
    text_.insert(members.back().end, ",");
}

void JsonEdit::remove(const KeyPath& path) {
    const std::optional<Member> member = find(path);
    if (!member) return;
    const std::vector<Member> members = membersAt(find(withoutLast(path))->begin);
    const std::size_t next = nextToken(text_, member->end);
    const bool isLast = text_[next] == '}';
    if (!isLast) text_.erase(next, 1);

    // A member that has its lines to itself takes them along. Any other takes the spaces on one side.
    const std::size_t before = text_.find_last_not_of(" \t", member->keyBegin - 1) + 1;
    const std::size_t after = text_.find_first_not_of(" \t", member->end);
    const bool startsLine = breaksLine(text_, before - 1, before);
    if (const std::string comments = commentsBetween(member->keyBegin, member->begin); !comments.empty())
        text_.replace(member->keyBegin, member->end - member->keyBegin, comments);
    else if (startsLine && breaksLine(text_, after, after + 1))
        text_.erase(before, after + (text_.compare(after, 2, "\r\n") == 0 ? 2 : 1) - before);
    else if (startsLine)
        text_.erase(member->keyBegin, after - member->keyBegin);
    else
        text_.erase(before, member->end - before);
    if (isLast && members.size() > 1) text_.erase(nextToken(text_, members[members.size() - 2].end), 1);
}

void JsonEdit::rename(const KeyPath& path, const std::string& key) {
    if (const std::optional<Member> member = find(path))
        text_.replace(member->keyBegin, member->keyEnd - member->keyBegin, jsonString(key));
}

void JsonEdit::exchange(const KeyPath& first, const KeyPath& second) {
    const std::optional<Member> one = find(first);
    const std::optional<Member> other = find(second);
    if (!one || !other || first == second) return;
    if (other->lead < one->lead) return exchange(second, first);
    const std::optional<Stretch> oneRest = restOfLine(*one);
    const std::optional<Stretch> otherRest = restOfLine(*other);
    const std::string old = text_;
    const auto put = [&](const Stretch& place, const Stretch& source) {
        text_.replace(place.begin, place.end - place.begin, old, source.begin, source.end - source.begin);
    };
    // From the last to the first, so that the offsets hold.
    if (oneRest && otherRest) put(*otherRest, *oneRest);
    put({other->lead, other->end}, {one->lead, one->end});
    if (oneRest && otherRest) put(*oneRest, *otherRest);
    put({one->lead, one->end}, {other->lead, other->end});
}

} // namespace lacquer::viewer
