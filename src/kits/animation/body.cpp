#include "animation/body.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace lacquer::animation {
namespace {

/// The largest and the smallest eigenvalue of a symmetric matrix (Smith, "Eigenvalues of a symmetric 3 × 3 matrix",
/// 1961).
std::pair<double, double> eigenvalueRange(const glm::dmat3& matrix) {
    const double mean = (matrix[0][0] + matrix[1][1] + matrix[2][2]) / 3;
    const glm::dmat3 rest = matrix - glm::dmat3(mean);
    const double spread = std::sqrt((dot(rest[0], rest[0]) + dot(rest[1], rest[1]) + dot(rest[2], rest[2])) / 6);
    if (spread == 0) return {mean, mean};
    const double angle = std::acos(std::clamp(glm::determinant(rest / spread) / 2, -1.0, 1.0)) / 3;
    return {mean + 2 * spread * std::cos(angle), mean + 2 * spread * std::cos(angle + 2 * glm::pi<double>() / 3)};
}

std::vector<glm::vec3> asPoints(const std::vector<double>& numbers) {
    std::vector<glm::vec3> points(numbers.size() / 3);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = glm::make_vec3(&numbers[3 * i]);
    return points;
}

std::pair<glm::vec3, glm::vec3> boxAround(const Shape& shape, std::span<const std::uint32_t> points) {
    glm::vec3 low = shape.points[points.front()];
    glm::vec3 high = low;
    for (const std::uint32_t point : points) {
        low = glm::min(low, shape.points[point]);
        high = glm::max(high, shape.points[point]);
    }
    return {low, high};
}

Patch makePatch(const Shape& shape, std::span<const std::uint32_t> points) {
    const auto [low, high] = boxAround(shape, points);
    Patch patch{{points.begin(), points.end()}, {(glm::dvec3(low) + glm::dvec3(high)) / 2.0}};
    std::set<std::size_t> bones;
    for (const std::uint32_t point : points) {
        patch.bounds.radius =
            std::max(patch.bounds.radius, glm::distance(glm::dvec3(shape.points[point]), patch.bounds.center));
        for (const gltf::Influence& influence : shape.influencesOf(point)) bones.insert(influence.joint);
    }
    patch.bones.assign(bones.begin(), bones.end());
    for (std::size_t target = 0; target < shape.morphs.size(); ++target) {
        if (shape.morphs[target].empty()) continue;
        double furthest = 0;
        for (const std::uint32_t point : points)
            furthest = std::max(furthest, glm::length(glm::dvec3(shape.morphs[target][point])));
        if (furthest > 0) patch.morphs.emplace_back(target, furthest);
    }
    return patch;
}

/// Halves the points across their longest side until they are few.
void addPatches(Shape& shape, std::span<std::uint32_t> points) {
    constexpr std::size_t mostPoints = 48;
    if (points.size() <= mostPoints) {
        shape.patches.push_back(makePatch(shape, points));
        return;
    }
    const auto [low, high] = boxAround(shape, points);
    const glm::vec3 size = high - low;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::size_t half = points.size() / 2;
    std::nth_element(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(half), points.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return shape.points[a][axis] < shape.points[b][axis]; });
    addPatches(shape, points.first(half));
    addPatches(shape, points.subspan(half));
}

Shape readShape(const gltf::Document& document, const gltf::Entry& primitive, bool skinned) {
    Shape shape{asPoints(document.numbersAt(primitive["attributes"]["POSITION"], 3))};
    const std::size_t count = shape.points.size();
    for (const gltf::Entry& target : primitive["targets"].items())
        shape.morphs.push_back(asPoints(target["POSITION"] ? readAttribute(document, target["POSITION"], 3, count)
                                                           : std::vector<double>()));
    if (skinned) shape.influences = readInfluences(document, primitive, count);
    for (std::size_t point = 0; point < count && !skinned; ++point) shape.influences.push_back({point, 0, 1});

    shape.firstInfluence.resize(count + 1);
    for (const gltf::Influence& influence : shape.influences) ++shape.firstInfluence[influence.point + 1];
    std::partial_sum(shape.firstInfluence.begin(), shape.firstInfluence.end(), shape.firstInfluence.begin());

    std::map<std::size_t, std::vector<std::uint32_t>> byMainBone;
    for (std::uint32_t point = 0; point < count; ++point)
        if (const auto influences = shape.influencesOf(point); !influences.empty())
            byMainBone[std::ranges::max(influences, {}, &gltf::Influence::weight).joint].push_back(point);
    for (auto& [bone, points] : byMainBone) addPatches(shape, points);
    return shape;
}

} // namespace

double mostStretch(const glm::dmat3& matrix) { return std::sqrt(eigenvalueRange(transpose(matrix) * matrix).first); }

double leastStretch(const glm::dmat3& matrix) {
    return std::sqrt(std::max(eigenvalueRange(transpose(matrix) * matrix).second, 0.0));
}

double leastScale(const gltf::Node& node) {
    const glm::dvec3 sizes = glm::abs(node.scale);
    return node.matrix ? leastStretch(*node.matrix) : std::min({sizes.x, sizes.y, sizes.z});
}

std::vector<Sphere> capsuleAround(std::span<const Sphere> spheres) {
    glm::dvec3 mean{0};
    for (const Sphere& sphere : spheres) mean += sphere.center / static_cast<double>(spheres.size());
    glm::dmat3 spread{0};
    for (const Sphere& sphere : spheres) spread += glm::outerProduct(sphere.center - mean, sphere.center - mean);
    glm::dvec3 axis = glm::normalize(glm::dvec3(0.53, 0.61, 0.59)); // Any axis is safe. The longest is tightest.
    for (int round = 0; round < 24 && glm::length(spread * axis) > 0; ++round) axis = glm::normalize(spread * axis);

    const auto along = [&](const Sphere& sphere) { return glm::dot(sphere.center - mean, axis); };
    const auto aside = [&](const Sphere& sphere) { return glm::length(glm::cross(sphere.center - mean, axis)); };
    double radius = 0;
    for (const Sphere& sphere : spheres) radius = std::max(radius, aside(sphere) + sphere.radius);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Sphere& sphere : spheres) {
        const double slack = std::sqrt(std::max(std::pow(radius - sphere.radius, 2) - std::pow(aside(sphere), 2), 0.0));
        low = std::min(low, along(sphere) + slack);
        high = std::max(high, along(sphere) - slack);
    }
    if (low >= high) return {{mean + axis * (low + high) / 2.0, radius}};
    return {{mean + axis * low, radius}, {mean + axis * high, radius}};
}

std::vector<bool> movedNodes(const gltf::Tree& tree, std::span<const Clip> clips) {
    std::vector<bool> moved(tree.nodes.size());
    for (const Clip& clip : clips)
        for (const gltf::Track& track : clip) moved[track.node] = true;
    for (const std::size_t node : tree.order)
        if (const auto parent = tree.nodes[node].parent; parent && moved[*parent]) moved[node] = true;
    return moved;
}

std::vector<double> peakScales(const gltf::Tree& tree, const Clip& clip) {
    std::vector<double> peaks;
    peaks.reserve(tree.nodes.size());
    for (const gltf::Node& node : tree.nodes) peaks.push_back(mostStretch(node.local()));
    for (const gltf::Track& track : clip) {
        if (track.property != gltf::Property::Scale || tree.nodes[track.node].matrix) continue;
        const auto [low, high] = std::ranges::minmax(track.curve.values);
        peaks[track.node] = std::max(-low, high);
    }
    for (const std::size_t node : tree.order)
        if (const auto parent = tree.nodes[node].parent) peaks[node] *= peaks[*parent];
    return peaks;
}

Body readBody(const gltf::Document& document, gltf::Tree tree, std::span<const Clip> clips) {
    const std::vector<bool> moved = movedNodes(tree, clips);
    const std::vector<gltf::Skin> skins = readSkins(document);
    std::map<std::pair<std::string, bool>, std::shared_ptr<const Shape>> shapes;
    Body body{std::move(tree)};
    for (const gltf::Entry& node : document["nodes"].items()) {
        const std::size_t index = body.shells.size();
        body.shells.push_back(node["camera"] || node["extensions"]["KHR_lights_punctual"] ? aimRadius : shellRadius);
        body.unknowable.push_back(bool(node["extensions"]["EXT_mesh_gpu_instancing"]));
        if (!node["mesh"]) continue;
        for (const gltf::Entry& primitive : node["mesh"].follow("meshes")["primitives"].items()) {
            const bool skinned = node["skin"] && primitive["attributes"]["JOINTS_0"];
            Part part{.node = index,
                      .bones = skinned ? skins[node["skin"].index("skins")] : gltf::Skin{{index}, {glm::dmat4(1)}}};
            const bool moves =
                moved[index] || std::ranges::any_of(part.bones.joints, [&](std::size_t joint) { return moved[joint]; });
            if (!moves || !primitive["attributes"]["POSITION"]) continue;
            document.spend(part.bones.joints.size() + 1, 2 * sizeof(glm::dmat4));
            std::shared_ptr<const Shape>& shape = shapes[{primitive.name(), skinned}];
            if (!shape) shape = std::make_shared<const Shape>(readShape(document, primitive, skinned));
            if (skinned) requireJoints(shape->influences, primitive, node["skin"].follow("skins"));
            part.shape = shape;
            body.parts.push_back(std::move(part));
        }
    }
    for (auto node = body.tree.order.rbegin(); node != body.tree.order.rend(); ++node)
        if (const auto parent = body.tree.nodes[*node].parent; parent && body.unknowable[*node])
            body.unknowable[*parent] = true;
    return body;
}

} // namespace lacquer::animation
