#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lacquer::viewer {

/// The keys that lead from the outermost object to a member.
using KeyPath = std::vector<std::string>;

/// Changes the members of objects in valid JSON text, and leaves all else as its author wrote it: comments, spacing,
/// order, line ends and any byte-order mark.
class JsonEdit {
public:
    explicit JsonEdit(std::string text) : text_(std::move(text)) {}
    [[nodiscard]] const std::string& text() const { return text_; }

    /// The text of the member's value.
    [[nodiscard]] std::optional<std::string> get(const KeyPath& path) const;
    /// Adds the member, and the objects that lead to it, if need be. Comments inside an old value go before the new.
    void set(const KeyPath& path, const std::string& valueText);
    /// These do nothing if there is no such member.
    void remove(const KeyPath& path);
    void rename(const KeyPath& path, const std::string& key);
    /// Two members of one object change places, with the comments above them and any that end their lines.
    void exchange(const KeyPath& first, const KeyPath& second);

private:
    /// Offsets in the text.
    struct Member {
        std::size_t lead; ///< Of the comments on the lines above it, or else of its key.
        std::size_t keyBegin;
        std::size_t keyEnd;
        std::size_t begin; ///< Of its value.
        std::size_t end;
    };

    struct Stretch {
        std::size_t begin;
        std::size_t end;
    };

    [[nodiscard]] std::size_t rootBegin() const;
    [[nodiscard]] std::vector<Member> membersAt(std::size_t objectBegin) const;
    [[nodiscard]] std::optional<Member> find(const KeyPath& path) const;
    [[nodiscard]] std::string lineBreakLike(std::size_t at) const;
    [[nodiscard]] std::string commentsBetween(std::size_t begin, std::size_t end) const;
    [[nodiscard]] std::optional<Stretch> restOfLine(const Member& member) const;
    void append(std::size_t objectBegin, const std::string& memberText);

    std::string text_;
};

} // namespace lacquer::viewer
