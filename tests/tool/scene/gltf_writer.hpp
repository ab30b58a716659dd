#pragma once

#include "support/scratch.hpp"

#include <map>
#include <vector>

namespace lacquer::testing {

/// Builds a small glTF file. It starts as one node with a square, from -1 to 1 in x and y, that faces +z.
class GltfWriter {
public:
    GltfWriter() {
        accessor<float>("VEC3", {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0});
        accessor<std::uint16_t>("SCALAR", {0, 1, 2, 0, 2, 3});
        primitive("");
    }

    /// Top-level keys, and their JSON.
    std::map<std::string, std::string> parts{{"asset", R"({"version": "2.0"})"}, {"nodes", R"([{"mesh": 0}])"}};

    /// Rewrites the square's primitive, with further attributes and further keys. Each begins with a comma.
    void primitive(const std::string& attributes, const std::string& keys = "") {
        parts["meshes"] =
            R"([{"primitives": [{"indices": 1, "attributes": {"POSITION": 0)" + attributes + "}" + keys + "}]}]";
    }

    /// Gives the square this material, and glTF's uv: (0, 0) at the top left.
    void material(const std::string& json, const std::string& attributes = "") {
        parts["materials"] = "[" + json + "]";
        primitive(R"(, "TEXCOORD_0": )" + accessor<float>("VEC2", {0, 1, 1, 1, 1, 0, 0, 0}) + attributes,
                  R"(, "material": 0)");
    }

    /// Makes a node's `path` follow these keys.
    void animate(const std::string& path, const std::vector<float>& times, const std::string& type,
                 const std::vector<float>& values, const std::string& interpolation = "LINEAR", int node = 0) {
        const std::string input = accessor("SCALAR", times);
        const std::string output = accessor(type, values);
        append("animations", R"({"name": "clip)" + std::to_string(counts_["animations"]) +
                                 R"(", "channels": [{"sampler": 0, "target": {"node": )" + std::to_string(node) +
                                 R"(, "path": ")" + path + R"("}}], "samplers": [{"input": )" + input +
                                 R"(, "output": )" + output + R"(, "interpolation": ")" + interpolation + R"("}]})");
    }

    /// These give the new entry's index.
    std::string view(std::string_view bytes, const std::string& keys = "") {
        const std::string offset = std::to_string(buffer_.size());
        buffer_ += bytes;
        buffer_.resize((buffer_.size() + 3) / 4 * 4);
        return append("bufferViews", R"({"buffer": 0, "byteOffset": )" + offset + R"(, "byteLength": )" +
                                         std::to_string(bytes.size()) + keys + "}");
    }

    template <class Number>
    std::string view(const std::vector<Number>& numbers, const std::string& keys = "") {
        return view({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)}, keys);
    }

    template <class Number>
    std::string accessor(const std::string& type, const std::vector<Number>& numbers, const std::string& keys = "") {
        const std::size_t width = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
        const char* component = sizeof(Number) == 1 ? "5121" : sizeof(Number) == 2 ? "5123" : "5126";
        return append("accessors", R"({"bufferView": )" + view(numbers) + R"(, "componentType": )" + component +
                                       R"(, "type": ")" + type + R"(", "count": )" +
                                       std::to_string(numbers.size() / width) + keys + "}");
    }

    std::string append(const std::string& list, const std::string& json) {
        std::string& text = parts[list];
        text = (text.empty() ? "[" : text.substr(0, text.size() - 1) + ",\n") + json + "]";
        return std::to_string(counts_[list]++);
    }

    [[nodiscard]] const std::string& buffer() const { return buffer_; }

    /// With no `uri`, as in a .glb file.
    [[nodiscard]] std::string json(const std::string& uri) const {
        std::string text = R"({"buffers": [{"byteLength": )" + std::to_string(buffer_.size()) +
                           (uri.empty() ? "" : R"(, "uri": ")" + uri + '"') + "}]";
        for (const auto& [key, value] : parts) text += ",\n\"" + key + "\": " + value;
        return text + "}";
    }

    [[nodiscard]] std::string glb() const {
        std::string text = json("");
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t number) {
            const auto narrow = static_cast<std::uint32_t>(number);
            return std::string(reinterpret_cast<const char*>(&narrow), 4);
        };
        return "glTF" + word(2) + word(28 + text.size() + buffer_.size()) + word(text.size()) + "JSON" + text +
               word(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
    }

    /// Gives the path.
    [[nodiscard]] std::string write(const Scratch& scratch) const { return scratch.write("model.glb", glb()); }

private:
    std::string buffer_;
    std::map<std::string, int> counts_;
};

} // namespace lacquer::testing
