#pragma once

#include <nlohmann/json_fwd.hpp>

#include <optional>
#include <string>
#include <vector>

namespace lacquer::gltf {

class Document;

/// "nodes[3]", as messages name a part of the file.
[[nodiscard]] std::string entryName(const char* list, std::size_t index);

/// One value in a document's JSON, or the place where one is absent. A value of the wrong type, or an index that is out
/// of range, throws an Error that names the place. Editing the JSON ends the life of every Entry.
///
///     for (const Entry& node : document["nodes"].items())
///         if (node["mesh"]) names.push_back(node["mesh"].follow("meshes")["name"].text());
class Entry {
public:
    Entry(const Document& document, const nlohmann::json* value, std::string name);

    /// Whether it is there.
    explicit operator bool() const { return value_ != nullptr; }
    /// As in "nodes[3].mesh".
    [[nodiscard]] const std::string& name() const { return name_; }
    /// As in "'Tree' (meshes[3])", for an item that may have a `name` of its own.
    [[nodiscard]] std::string title() const;
    /// `problem` goes on from the name, as in "is empty".
    [[noreturn]] void refuse(const std::string& problem) const;

    /// For `extras`, which may be anything.
    [[nodiscard]] bool isObject() const;
    /// What is absent has only absent members, and no items.
    [[nodiscard]] Entry operator[](const std::string& key) const;
    [[nodiscard]] std::vector<Entry> items() const;
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] Entry item(std::size_t index) const;

    /// Without `otherwise`, it must be there.
    [[nodiscard]] std::size_t whole(std::optional<std::size_t> otherwise = {}) const;
    /// Any that a float can hold.
    [[nodiscard]] double number(std::optional<double> otherwise = {}) const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::string text(const std::string& otherwise = {}) const;
    /// If `otherwise` is not empty, the list must be as long as that.
    [[nodiscard]] std::vector<double> numbers(const std::vector<double>& otherwise = {}) const;

    /// This number as an index in the file's list of that name, and the item that it names.
    [[nodiscard]] std::size_t index(const char* list) const;
    [[nodiscard]] Entry follow(const char* list) const;

private:
    void require(bool holds, const char* kind) const;

    const Document* document_;
    const nlohmann::json* value_;
    std::string name_;
};

} // namespace lacquer::gltf
