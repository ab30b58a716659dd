#pragma once

#include "format/names.hpp"

#include <lacquer/layout.hpp>

namespace lacquer::format {

/// What compositor and layout files have in common. `read` takes a value by the type of its destination.
class Reader : public JsonReader {
public:
    using JsonReader::JsonReader;

    void read(const Json& json, bool& into) { into = boolean(json); }
    void read(const Json& json, double& into) { into = number(json); }
    void read(const Json& json, float& into) { into = static_cast<float>(number(json, -1e30, 1e30)); }
    void read(const Json& json, std::string& into) { into = text(json).text; }
    void read(const Json& json, Text& into);
    void read(const Json& json, Value& into) { into = value(json); }
    void read(const Json& json, Blend& into);

    template <class Enum>
        requires std::is_enum_v<Enum>
    void read(const Json& json, Enum& into) {
        into = static_cast<Enum>(choice(json, names(into)));
    }

    template <class Item>
    void read(const Json& json, std::optional<Item>& into) {
        read(json, into.emplace());
    }

    template <class Item>
    void read(const Json& json, std::vector<Item>& into) {
        for (const Json& item : list(json)) read(item, into.emplace_back());
    }

    template <class Destination>
    Field field(const char* key, Destination& into) {
        return {key, [this, &into](const Json& json) { read(json, into); }};
    }

    Field field(const char* key, int& into, int least, int most) {
        return {key, [=, this, &into](const Json& json) { into = integer(json, least, most); }};
    }

    /// A key whose text is for people or editors alone.
    Field remark(const char* key) {
        return {key, [this](const Json& json) { text(json); }};
    }

    Field versionField() {
        return {"version", [this](const Json& json) { version(json, formatVersion); }};
    }
};

[[nodiscard]] CompositorDesc readCompositor(const Json& json, Diagnostics& diagnostics);
[[nodiscard]] bool isLayout(const Json& json);
[[nodiscard]] LayoutDesc readLayout(const Json& json, Diagnostics& diagnostics);

} // namespace lacquer::format
