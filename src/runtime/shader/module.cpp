#include "shader/module.hpp"

namespace lacquer::shader {
namespace {

std::string_view prefixOf(Scalar scalar) { return std::array{"", "i", "u", "b"}[static_cast<std::size_t>(scalar)]; }

} // namespace

std::string Shape::name() const {
    std::string result = std::array{"float", "int", "uint", "bool"}[static_cast<std::size_t>(scalar)];
    if (rows > 1) result = std::string(prefixOf(scalar)) + "vec" + std::to_string(rows);
    if (columns > 1) result = "mat" + std::to_string(columns) + (rows == columns ? "" : "x" + std::to_string(rows));
    return length > 0 ? result + "[" + std::to_string(length) + "]" : result;
}

std::string SamplerType::name() const {
    if (block != Block::None)
        return std::array{"", "uniform block", "storage block", "counter"}[static_cast<std::size_t>(block)];
    if (kind == TextureKind::Buffer) return "block";
    return std::string(prefixOf(scalar)) + "sampler" +
           std::array{"2D", "Cube", "2DArray", "3D"}[static_cast<std::size_t>(kind)] + (multisampled ? "MS" : "") +
           (shadow ? "Shadow" : "");
}

} // namespace lacquer::shader
