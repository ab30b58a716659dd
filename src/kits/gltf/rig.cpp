#include <gltf/rig.hpp>

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace lacquer::gltf {
namespace {

glm::dquat unitQuaternion(std::span<const double> xyzw) {
    return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

std::size_t morphCount(const Entry& mesh) {
    std::size_t count = 0;
    for (const Entry& primitive : mesh["primitives"].items()) count = std::max(count, primitive["targets"].count());
    return count;
}

Node readNode(const Document& document, const Entry& source, const std::vector<std::vector<double>>& meshWeights) {
    Node node{.translation = glm::make_vec3(source["translation"].numbers({0, 0, 0}).data()),
              .rotation = unitQuaternion(source["rotation"].numbers({0, 0, 0, 1})),
              .scale = glm::make_vec3(source["scale"].numbers({1, 1, 1}).data())};
    if (source["matrix"].count() > 0)
        node.matrix = glm::make_mat4(source["matrix"].numbers(std::vector<double>(16)).data());
    if (!source["mesh"]) return node;

    const std::vector<double>& defaults = meshWeights[source["mesh"].index("meshes")];
    document.spend(defaults.size(), sizeof(double));
    node.weights = source["weights"].count() > 0 ? source["weights"].numbers() : defaults;
    node.weights.resize(defaults.size());
    return node;
}

std::optional<Property> propertyNamed(const std::string& path) {
    constexpr std::array names{"translation", "rotation", "scale", "weights"};
    const auto found = std::ranges::find(names, path);
    return found == names.end() ? std::nullopt : std::optional(static_cast<Property>(found - names.begin()));
}

/// The property has `width` numbers, of which an element of the accessor has `elementWidth`.
Curve readCurve(const Document& document, const Entry& sampler, std::size_t width, std::size_t elementWidth) {
    Curve curve{document.numbersAt(sampler["input"], 1), document.numbersAt(sampler["output"], elementWidth)};
    const std::string interpolation = sampler["interpolation"].text();
    const bool cubic = interpolation == "CUBICSPLINE";
    if (!std::ranges::is_sorted(curve.times)) sampler.refuse("has times that are out of order");
    if (curve.values.size() != curve.times.size() * width * (cubic ? 3 : 1))
        sampler.refuse("does not have one value for each time");
    if (interpolation == "STEP") curve.interpolation = Interpolation::Step;
    if (!cubic) return curve;

    curve.interpolation = Interpolation::Smooth;
    const std::vector<double> stored = std::exchange(curve.values, {}); // A slope, a value and a slope for each key.
    for (std::size_t i = 0; i < stored.size(); ++i)
        (i / width % 3 == 1 ? curve.values : curve.slopes).push_back(stored[i]);
    return curve;
}

} // namespace

glm::dmat4 Node::local() const {
    if (matrix) return *matrix;
    const glm::dmat3 turn = glm::mat3_cast(rotation);
    return {{turn[0] * scale.x, 0}, {turn[1] * scale.y, 0}, {turn[2] * scale.z, 0}, {translation, 1}};
}

void Tree::place(const glm::dmat4& root) {
    for (const std::size_t index : order) {
        Node& node = nodes[index];
        node.world = (node.parent ? nodes[*node.parent].world : root) * node.local();
    }
}

Tree readTree(const Document& document) {
    std::vector<std::vector<double>> meshWeights;
    for (const Entry& mesh : document["meshes"].items())
        meshWeights.emplace_back(mesh["weights"].numbers()).resize(morphCount(mesh));

    Tree tree;
    const std::vector<Entry> nodes = document["nodes"].items();
    for (const Entry& node : nodes) tree.nodes.push_back(readNode(document, node, meshWeights));
    for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
        for (const Entry& reference : nodes[parent]["children"].items()) {
            Node& child = tree.nodes[reference.index("nodes")];
            if (child.parent) reference.follow("nodes").refuse("has two parents");
            child.parent = parent;
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index)
        if (!tree.nodes[index].parent) tree.order.push_back(index);
    for (std::size_t done = 0; done < tree.order.size(); ++done)
        for (const Entry& child : nodes[tree.order[done]]["children"].items()) tree.order.push_back(child.whole());
    if (tree.order.size() != nodes.size()) document.refuse("a node is its own ancestor");
    tree.place();
    return tree;
}

std::vector<std::size_t> shownNodes(const Document& document, const Tree& tree) {
    if (document["scenes"].count() == 0) return tree.order;
    const Entry scene = document["scene"] ? document["scene"].follow("scenes") : document["scenes"].item(0);
    std::vector<bool> shown(tree.nodes.size());
    for (const Entry& root : scene["nodes"].items()) shown[root.index("nodes")] = true;
    std::vector<std::size_t> nodes;
    for (const std::size_t node : tree.order) {
        if (tree.nodes[node].parent && shown[*tree.nodes[node].parent]) shown[node] = true;
        if (shown[node]) nodes.push_back(node);
    }
    return nodes;
}

std::vector<Skin> readSkins(const Document& document) {
    std::vector<Skin> skins;
    for (const Entry& source : document["skins"].items()) {
        Skin& skin = skins.emplace_back();
        for (const Entry& joint : source["joints"].items()) skin.joints.push_back(joint.index("nodes"));
        skin.inverseBinds.assign(skin.joints.size(), glm::dmat4(1));
        if (!source["inverseBindMatrices"]) continue;
        const std::vector<double> numbers = document.numbersAt(source["inverseBindMatrices"], 16);
        if (numbers.size() < 16 * skin.joints.size()) source.refuse("has fewer inverseBindMatrices than joints");
        for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
            skin.inverseBinds[joint] = glm::make_mat4(&numbers[16 * joint]);
    }
    return skins;
}

std::vector<double> readAttribute(const Document& document, const Entry& reference, std::size_t width,
                                  std::size_t count) {
    std::vector<double> numbers = document.numbersAt(reference, width);
    if (numbers.size() != count * width) reference.refuse("does not have one element for each POSITION");
    return numbers;
}

std::vector<Influence> readInfluences(const Document& document, const Entry& primitive, std::size_t count) {
    const auto attribute = [&](const char* name, int set) {
        return primitive["attributes"][name + std::to_string(set)];
    };
    std::vector<Influence> all;
    std::vector<float> sums;
    for (int set = 0; attribute("JOINTS_", set) && attribute("WEIGHTS_", set); ++set) {
        const std::vector<double> joints = readAttribute(document, attribute("JOINTS_", set), 4, count);
        const std::vector<double> weights = readAttribute(document, attribute("WEIGHTS_", set), 4, count);
        document.spend(count, 4 * sizeof(Influence));
        sums.resize(count);
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (weights[i] <= 0) continue;
            all.push_back(
                {i / 4, static_cast<std::size_t>(std::clamp(joints[i], 0.0, 1e9)), static_cast<float>(weights[i])});
            sums[i / 4] += all.back().weight;
        }
    }
    for (Influence& influence : all) influence.weight /= sums[influence.point];
    std::ranges::sort(all, {}, [](const Influence& each) { return std::pair(each.point, each.joint); });
    return all;
}

void requireJoints(std::span<const Influence> influences, const Entry& primitive, const Entry& skin) {
    if (!influences.empty() && std::ranges::max(influences, {}, &Influence::joint).joint >= skin["joints"].count())
        primitive.refuse("uses a joint that " + skin.name() + " lacks");
}

std::vector<Track> readTracks(const Document& document, const Entry& animation, const Tree& tree) {
    std::vector<Track> tracks;
    for (std::size_t index = 0; index < animation["channels"].count(); ++index) {
        const Entry channel = animation["channels"].item(index);
        const std::optional<Property> property = propertyNamed(channel["target"]["path"].text());
        if (!property || !channel["target"]["node"]) continue;
        const std::size_t node = channel["target"]["node"].index("nodes");
        const std::size_t elementWidth = property == Property::Weights ? 1 : property == Property::Rotation ? 4 : 3;
        const std::size_t width = property == Property::Weights ? tree.nodes[node].weights.size() : elementWidth;
        if (width == 0) continue;
        const Entry sampler = animation["samplers"].item(channel["sampler"].whole());
        if (!sampler) channel.refuse("refers to " + sampler.name() + ", which is missing");
        tracks.push_back({node, *property, readCurve(document, sampler, width, elementWidth), index});
    }
    return tracks;
}

glm::dquat rotationAt(const Curve& curve, const Curve::Place& place) {
    if (curve.interpolation == Interpolation::Linear)
        return glm::normalize(
            glm::slerp(unitQuaternion(curve.key(place.from)), unitQuaternion(curve.key(place.to)), place.share));
    return unitQuaternion(std::array{curve.at(place, 0), curve.at(place, 1), curve.at(place, 2), curve.at(place, 3)});
}

void play(const Track& track, double seconds, Node& node) {
    const Curve::Place place = track.curve.placeOf(seconds);
    const auto vector = [&] {
        return glm::dvec3(track.curve.at(place, 0), track.curve.at(place, 1), track.curve.at(place, 2));
    };
    switch (track.property) {
    case Property::Translation: node.translation = vector(); break;
    case Property::Rotation: node.rotation = rotationAt(track.curve, place); break;
    case Property::Scale: node.scale = vector(); break;
    case Property::Weights:
        for (std::size_t i = 0; i < node.weights.size(); ++i) node.weights[i] = track.curve.at(place, i);
        break;
    }
}

} // namespace lacquer::gltf
