#include "bake/read_model.hpp"

#include "bake/read_opacity.hpp"

#include <gltf/rig.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace lacquer::bake {
namespace {

using gltf::Entry;

enum Mode : std::uint8_t { Triangles = 4, TriangleStrip, TriangleFan };

bool hasFaces(const Entry& primitive) {
    const std::size_t mode = primitive["mode"].whole(Triangles);
    return primitive["attributes"]["POSITION"] && mode >= Triangles && mode <= TriangleFan;
}

std::size_t elementsOf(const Entry& reference) { return reference.follow("accessors")["count"].whole(); }

std::vector<glm::uvec3> readTriangles(const gltf::Document& document, const Entry& primitive, std::size_t count) {
    std::vector<double> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    if (primitive["indices"]) indices = document.numbersAt(primitive["indices"], 1);
    if (std::ranges::min(indices) < 0 || std::ranges::max(indices) >= static_cast<double>(count))
        primitive.refuse("has an index past its " + std::to_string(count) + " vertices");

    const std::size_t mode = primitive["mode"].whole(Triangles);
    std::vector<glm::uvec3> triangles;
    for (std::size_t last = 2; last < indices.size(); last += mode == Triangles ? 3 : 1) {
        glm::uvec3 triangle(indices[mode == TriangleFan ? 0 : last - 2], indices[last - 1], indices[last]);
        if (mode == TriangleStrip && last % 2 == 1) std::swap(triangle.x, triangle.y);
        triangles.push_back(triangle);
    }
    return triangles;
}

/// The positions or the normals, with the morph targets added. All are zero if the primitive has none.
std::vector<glm::dvec3> readMorphed(const gltf::Document& document, const Entry& primitive, const char* attribute,
                                    std::span<const double> weights) {
    const std::size_t count = elementsOf(primitive["attributes"]["POSITION"]);
    std::vector<glm::dvec3> vectors(count, glm::dvec3(0));
    const auto add = [&](const Entry& reference, double weight) {
        if (!reference || weight == 0) return;
        const std::vector<double> numbers = gltf::readAttribute(document, reference, 3, count);
        for (std::size_t vertex = 0; vertex < count; ++vertex)
            vectors[vertex] += weight * glm::make_vec3(&numbers[3 * vertex]);
    };
    add(primitive["attributes"][attribute], 1);
    for (std::size_t target = 0; const Entry& offsets : primitive["targets"].items())
        add(offsets[attribute], weights[target++]);
    return vectors;
}

/// Of unit length, or zero.
glm::vec3 turnedNormal(const glm::dmat3& transform, const glm::dvec3& normal) {
    // These cofactors are the inverse transpose times the determinant, and suit a transform that flattens too.
    const glm::dvec3 turned = glm::dmat3(glm::cross(transform[1], transform[2]), glm::cross(transform[2], transform[0]),
                                         glm::cross(transform[0], transform[1])) *
                              normal;
    const double length = glm::length(turned);
    return length > 0 ? turned / (glm::determinant(transform) < 0 ? -length : length) : glm::dvec3(0);
}

/// Makes a triangle that has been mirrored run anticlockwise again.
void rewind(Surface& surface, std::size_t triangle) {
    const auto swapCorners = [&](auto& list) {
        if (!list.empty()) std::swap(list[triangle][1], list[triangle][2]);
    };
    swapCorners(surface.triangles);
    swapCorners(surface.opacity.uvs);
    swapCorners(surface.opacity.vertexAlphas);
}

struct Box {
    glm::dvec3 low{std::numeric_limits<double>::max()};
    glm::dvec3 high{std::numeric_limits<double>::lowest()};

    void add(const glm::dvec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
};

class ModelReader {
public:
    explicit ModelReader(const gltf::Document& document)
        : document_(document), tree_(gltf::readTree(document)), skins_(gltf::readSkins(document)),
          opacities_(document) {}

    Model read() {
        const std::vector<std::size_t> shown = gltf::shownNodes(document_, tree_);
        for (const std::size_t node : shown) reserveFor(nodeAt(node));
        for (const std::size_t node : shown) {
            addLight(node);
            if (nodeAt(node)["mesh"]) addMesh(node);
        }
        roundPositions();
        if (document_["animations"].count() > 0)
            warn("the model is baked at rest, and its shadows will not follow its animation");
        return std::move(model_);
    }

private:
    [[nodiscard]] Entry nodeAt(std::size_t node) const { return document_["nodes"].item(node); }
    [[nodiscard]] static Entry copiesOf(const Entry& node) {
        return node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
    }
    [[nodiscard]] static std::size_t copyCount(const Entry& node) {
        for (const char* key : {"TRANSLATION", "ROTATION", "SCALE"})
            if (copiesOf(node)[key]) return elementsOf(copiesOf(node)[key]);
        return 1;
    }

    void warn(const std::string& message) {
        model_.warnings.push_back({{document_.path()}, message, Severity::Warning});
    }

    /// A scene that is too large is refused before any of it is read.
    void reserveFor(const Entry& node) const {
        constexpr std::size_t bytesPerCorner = 40; // With Embree's share.
        if (!node["mesh"]) return;
        for (const Entry& primitive : node["mesh"].follow("meshes")["primitives"].items()) {
            if (!hasFaces(primitive)) continue;
            const std::size_t vertices = elementsOf(primitive["attributes"]["POSITION"]);
            const std::size_t corners = std::max(vertices, primitive["indices"] ? elementsOf(primitive["indices"]) : 0);
            document_.spend(copyCount(node), sizeof(Surface));
            document_.spend(corners, copyCount(node) * bytesPerCorner);
        }
    }

    void addLight(std::size_t node) {
        const Entry light = nodeAt(node)["extensions"]["KHR_lights_punctual"]["light"];
        const Entry lights = document_["extensions"]["KHR_lights_punctual"]["lights"];
        if (model_.toSun || !light || lights.item(light.whole())["type"].text() != "directional") return;
        const glm::dvec3 backward = tree_.nodes[node].world[2];
        if (std::isnormal(glm::length(backward))) model_.toSun = glm::normalize(backward);
    }

    /// Where the node puts its mesh: in one place, unless it has GPU instances.
    [[nodiscard]] std::vector<glm::dmat4> placesOf(std::size_t node) const {
        const std::size_t count = copyCount(nodeAt(node));
        const auto attribute = [&](const char* key, std::size_t width) {
            const Entry reference = copiesOf(nodeAt(node))[key];
            return reference ? gltf::readAttribute(document_, reference, width, count) : std::vector<double>();
        };
        const std::vector<double> moves = attribute("TRANSLATION", 3);
        const std::vector<double> turns = attribute("ROTATION", 4);
        const std::vector<double> scales = attribute("SCALE", 3);
        std::vector<glm::dmat4> places(count, tree_.nodes[node].world);
        for (std::size_t copy = 0; copy < count; ++copy) {
            glm::dmat4& place = places[copy];
            if (!moves.empty()) place = glm::translate(place, glm::make_vec3(&moves[3 * copy]));
            if (!turns.empty())
                place *=
                    glm::mat4_cast(glm::normalize(glm::dquat(turns[4 * copy + 3], glm::make_vec3(&turns[4 * copy]))));
            if (!scales.empty()) place = glm::scale(place, glm::make_vec3(&scales[3 * copy]));
        }
        return places;
    }

    /// A transform for each vertex, or none if the primitive has no skin.
    [[nodiscard]] std::vector<glm::dmat4> skinning(const Entry& node, const Entry& primitive, std::size_t count) const {
        if (!node["skin"]) return {};
        const std::vector<gltf::Influence> influences = gltf::readInfluences(document_, primitive, count);
        gltf::requireJoints(influences, primitive, node["skin"].follow("skins"));
        const gltf::Skin& skin = skins_[node["skin"].index("skins")];
        std::vector<glm::dmat4> transforms(influences.empty() ? 0 : count, glm::dmat4(0));
        for (const auto& [vertex, joint, weight] : influences)
            transforms[vertex] += tree_.nodes[skin.joints[joint]].world * skin.inverseBinds[joint] * double{weight};
        return transforms;
    }

    void addMesh(std::size_t node) {
        const Entry mesh = nodeAt(node)["mesh"].follow("meshes");
        for (std::size_t index = 0; index < mesh["primitives"].count(); ++index) {
            const Entry primitive = mesh["primitives"].item(index);
            if (hasFaces(primitive)) addPrimitive(primitive, {.name = mesh.title(), .node = node, .primitive = index});
        }
    }

    void addPrimitive(const Entry& primitive, Surface surface) {
        const Entry node = nodeAt(surface.node);
        const std::vector<double>& weights = tree_.nodes[surface.node].weights;
        const std::vector<glm::dvec3> positions = readMorphed(document_, primitive, "POSITION", weights);
        surface.triangles = readTriangles(document_, primitive, positions.size());
        if (surface.triangles.empty()) return;
        surface.opacity = opacities_.read(primitive, positions.size(), surface.triangles);
        surface.doubleSided = primitive["material"] && primitive["material"].follow("materials")["doubleSided"].flag();

        std::vector<glm::dvec3> normals;
        if (const Entry second = primitive["attributes"]["TEXCOORD_1"]; second && copiesOf(node)) {
            warn(surface.name + " only casts, since its GPU instances share one material; export them as nodes");
        } else if (second) {
            const std::vector<double> uvs = gltf::readAttribute(document_, second, 2, positions.size());
            for (std::size_t at = 0; at < uvs.size(); at += 2) surface.mapUvs.emplace_back(uvs[at], uvs[at + 1]);
            normals = readMorphed(document_, primitive, "NORMAL", weights);
        }
        const std::vector<glm::dmat4> skinned = skinning(node, primitive, positions.size());
        for (const glm::dmat4& place : placesOf(surface.node))
            addPlaced(surface, positions, normals, skinned.empty() ? std::span(&place, 1) : std::span(skinned));
    }

    /// There is one transform for each vertex, or one for all.
    void addPlaced(Surface surface, std::vector<glm::dvec3> positions, std::span<const glm::dvec3> normals,
                   std::span<const glm::dmat4> transforms) {
        const auto transformOf = [&](std::size_t vertex) {
            return transforms[std::min(vertex, transforms.size() - 1)];
        };
        for (std::size_t vertex = 0; vertex < positions.size(); ++vertex) {
            const glm::dmat4 transform = transformOf(vertex);
            positions[vertex] = transform * glm::dvec4(positions[vertex], 1);
            if (surface.receives()) surface.normals.push_back(turnedNormal(transform, normals[vertex]));
        }
        for (std::size_t triangle = 0; triangle < surface.triangles.size(); ++triangle)
            if (glm::determinant(glm::dmat3(transformOf(surface.triangles[triangle].x))) < 0) rewind(surface, triangle);
        model_.surfaces.push_back(std::move(surface));
        positions_.push_back(std::move(positions));
    }

    /// Floats are finest near zero, so zero goes amid the receivers. A model at map coordinates then bakes as well as
    /// any other.
    void roundPositions() {
        constexpr double farthest = 1e12; // Embree multiplies three lengths together.
        Box everything;
        Box receivers;
        for (std::size_t index = 0; index < positions_.size(); ++index) {
            for (const glm::dvec3& position : positions_[index]) {
                if (!(glm::length(position) < farthest)) document_.refuse("its positions are too large to trace");
                everything.add(position);
                if (model_.surfaces[index].receives()) receivers.add(position);
            }
        }
        model_.diagonal = glm::distance(everything.low, everything.high);
        const glm::dvec3 middle = (receivers.low + receivers.high) / 2.0;
        for (std::size_t index = 0; index < positions_.size(); ++index)
            for (const glm::dvec3& position : std::exchange(positions_[index], {}))
                model_.surfaces[index].positions.emplace_back(position - middle);
    }

    const gltf::Document& document_;
    gltf::Tree tree_;
    std::vector<gltf::Skin> skins_;
    OpacityReader opacities_;
    Model model_;
    std::vector<std::vector<glm::dvec3>> positions_; ///< Of each surface, until they are rounded.
};

} // namespace

Model readModel(const gltf::Document& document) { return ModelReader(document).read(); }

} // namespace lacquer::bake
