// A glTF file as a world: its tree of nodes, and a camera that frames it.

#include "scene/gltf_file.hpp"
#include "scene/rig.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>

namespace lacquer::scene {
namespace {

struct Choice {
    std::optional<std::size_t> animation{};
    std::optional<std::size_t> cameraNode{};
    bool framed = false;
};

Choice choose(const GltfFile& file, std::span<const std::string> names) {
    const tinygltf::Model& model = file.model();
    std::vector<std::string> known{"framed"};
    Choice choice{.framed = std::ranges::count(names, known.front()) > 0};
    const auto offer = [&](const std::string& name, std::size_t index, std::optional<std::size_t>& chosen) {
        if (name.empty()) return;
        known.push_back(name);
        if (std::ranges::count(names, name) > 0) chosen = index;
    };
    for (std::size_t i = 0; i < model.animations.size(); ++i) offer(model.animations[i].name, i, choice.animation);
    for (std::size_t i = 0; i < model.nodes.size(); ++i) {
        if (model.nodes[i].camera == -1) continue;
        offer(model.nodes[i].name, i, choice.cameraNode);
        offer(file.at(model.cameras, model.nodes[i].camera, "cameras", entryName("nodes", i)).name, i,
              choice.cameraNode);
    }
    for (const std::string& name : names) {
        if (std::ranges::count(known, name) > 0) continue;
        throw Error(Error::Cause::BadRequest,
                    "the file has no animation or camera named " + quote(name) + "; the choices are #" +
                        join(known, " #"),
                    {file.path()});
    }
    return choice;
}

Node readNode(GltfFile& file, const tinygltf::Node& source, const std::string& name) {
    const glm::dvec4 turn = file.vector(source.rotation, 4, {0, 0, 0, 1}, name + ".rotation");
    Node node{.translation = file.vector(source.translation, 3, glm::vec4(0), name + ".translation"),
              .rotation = {turn.w, turn.x, turn.y, turn.z},
              .scale = file.vector(source.scale, 3, glm::vec4(1), name + ".scale")};
    if (!source.matrix.empty()) {
        if (source.matrix.size() != 16) file.refuse(name + ".matrix needs 16 numbers");
        node.matrix.emplace();
        for (int i = 0; i < 16; ++i) (*node.matrix)[i / 4][i % 4] = file.inRange(source.matrix[i], name + ".matrix");
    }
    if (source.mesh == -1) return node;

    const tinygltf::Mesh& mesh = file.at(file.model().meshes, source.mesh, "meshes", name);
    std::size_t morphs = 0;
    for (const tinygltf::Primitive& primitive : mesh.primitives) morphs = std::max(morphs, primitive.targets.size());
    const std::vector<double>& weights = source.weights.empty() ? mesh.weights : source.weights;
    file.spend(std::max(morphs, weights.size()), sizeof(float));
    node.weights.assign(weights.begin(), weights.end());
    node.weights.resize(morphs);
    return node;
}

void readTree(GltfFile& file, Rig& rig) {
    const std::vector<tinygltf::Node>& nodes = file.model().nodes;
    for (const tinygltf::Node& node : nodes)
        rig.nodes.push_back(readNode(file, node, entryName("nodes", rig.nodes.size())));
    for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
        for (const int index : nodes[parent].children) {
            Node& child = rig.nodes[file.checked(index, nodes.size(), "nodes", entryName("nodes", parent))];
            if (child.parent) file.refuse(entryName("nodes", index) + " has two parents");
            child.parent = parent;
        }
    }
    for (std::size_t index = 0; index < nodes.size(); ++index)
        if (!rig.nodes[index].parent) rig.order.push_back(index);
    for (std::size_t done = 0; done < rig.order.size(); ++done)
        for (const int child : nodes[rig.order[done]].children) rig.order.push_back(child);
    if (rig.order.size() != nodes.size()) file.refuse("a node is its own ancestor");
}

Skin readSkin(GltfFile& file, const tinygltf::Skin& source, const std::string& name) {
    Skin skin{.inverseBinds = std::vector(source.joints.size(), glm::dmat4(1))};
    for (const int joint : source.joints)
        skin.joints.push_back(file.checked(joint, file.model().nodes.size(), "nodes", name));
    if (source.inverseBindMatrices == -1) return skin;
    const std::vector<double> numbers = file.numbers(source.inverseBindMatrices, 16, name);
    if (numbers.size() < 16 * skin.joints.size()) file.refuse(name + " has fewer inverseBindMatrices than joints");
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint)
        for (int i = 0; i < 16; ++i) skin.inverseBinds[joint][i / 4][i % 4] = numbers[16 * joint + i];
    return skin;
}

/// The nodes of the file's default scene, or all of them if it has no scenes, parents first.
std::vector<std::size_t> shownNodes(const GltfFile& file, const Rig& rig) {
    const tinygltf::Model& model = file.model();
    if (model.scenes.empty()) return rig.order;
    std::vector<bool> shown(rig.nodes.size());
    const int scene = std::max(model.defaultScene, 0);
    for (const int root : file.at(model.scenes, scene, "scenes", "'scene'").nodes)
        shown[file.checked(root, shown.size(), "nodes", entryName("scenes", scene))] = true;
    std::vector<std::size_t> nodes;
    for (const std::size_t node : rig.order) {
        if (rig.nodes[node].parent && shown[*rig.nodes[node].parent]) shown[node] = true;
        if (shown[node]) nodes.push_back(node);
    }
    return nodes;
}

/// Whether the box is so far from the origin, for its size, that floats would not place its points to within a pixel.
bool isFarOut(const Bounds& box) {
    constexpr double mostRadii = 256;
    return glm::length(glm::dvec3(box.center())) > mostRadii * box.radius();
}

/// Moves a mesh that is far from its own origin to it. Gives where its middle was.
glm::vec3 bringHome(Mesh& mesh) {
    const Bounds box = boundsOf(mesh.points);
    if (!isFarOut(box)) return glm::vec3(0);
    for (Point& point : mesh.points) point.position -= box.center();
    return box.center();
}

void addObjects(GltfFile& file, const std::vector<std::size_t>& shown, World& world, Rig& rig) {
    const tinygltf::Model& model = file.model();
    std::map<const tinygltf::Primitive*, std::size_t> meshes;
    for (const std::size_t index : shown) {
        const tinygltf::Node& node = model.nodes[index];
        if (node.mesh == -1) continue;
        for (std::size_t part = 0; const tinygltf::Primitive& primitive : model.meshes[node.mesh].primitives) {
            const std::string name = entryName("meshes", node.mesh) + entryName(".primitives", part++);
            if (!primitive.attributes.contains("POSITION")) continue;
            const auto [mesh, isNew] = meshes.try_emplace(&primitive, world.meshes.size());
            if (isNew) {
                world.meshes.push_back(readMesh(file, primitive, name));
                const glm::vec3 pivot = bringHome(world.meshes.back());
                rig.deformers.push_back(readDeformer(file, primitive, world.meshes.back(), name));
                rig.deformers.back().pivot = pivot;
            }
            const Deformer& deformer = rig.deformers[mesh->second];
            Attachment attachment{index};
            if (node.skin != -1 && !deformer.influences.empty()) {
                attachment.skin = file.checked(node.skin, rig.skins.size(), "skins", entryName("nodes", index));
                if (std::ranges::max(deformer.influences, {}, &Influence::joint).joint >=
                    rig.skins[node.skin].joints.size())
                    file.refuse(name + " uses a joint that " + entryName("skins", node.skin) + " lacks");
            }
            constexpr std::size_t posesKept = 3;
            file.spend(posesKept, sizeof(Object) + deformer.rest.size() * sizeof(Point));
            rig.attachments.push_back(attachment);
            world.rest.objects.push_back(
                {mesh->second, primitive.material == -1
                                   ? model.materials.size()
                                   : file.checked(primitive.material, model.materials.size(), "materials", name)});
        }
    }
    if (world.rest.objects.empty()) file.refuse("its scene has no mesh to show");
}

/// Of everything, throughout the animation. It leaves the rig at time 0.
Bounds sweptBounds(const World& world, Rig& rig) {
    std::vector<Bounds> meshBounds(world.meshes.size());
    std::ranges::transform(world.meshes, meshBounds.begin(), [](const Mesh& mesh) { return boundsOf(mesh.points); });
    const double period = rig.tracks.empty() ? 0 : std::ranges::max_element(rig.tracks, {}, &Track::period)->period;
    constexpr int moments = 32;
    Bounds bounds;
    Pose pose = world.rest;
    for (int moment = period > 0 ? moments : 0; moment >= 0; --moment) {
        rig.animate(period * 0.9999 * moment / moments, pose);
        for (const Object& object : pose.objects)
            bounds.add(object.deformed.empty() ? meshBounds[object.mesh] : boundsOf(object.deformed), object.transform);
    }
    return bounds;
}

Camera framing(const Bounds& bounds) {
    constexpr float fovDegrees = 35;
    const float distance = bounds.radius() / std::sin(glm::radians(fovDegrees / 2));
    return {.position = bounds.center() + distance * glm::normalize(glm::vec3(0.5F, 0.35F, 1)),
            .lookAt = bounds.center(),
            .fovDegrees = fovDegrees,
            .nearPlane = distance / 50,
            .farPlane = distance * 20};
}

/// It looks at the point ahead that is level with the subject, which is the one to orbit.
Camera placed(Camera camera, const glm::mat4& place, const Bounds& bounds) {
    const glm::vec3 ahead = -glm::normalize(glm::vec3(place[2]));
    camera.position = place[3];
    camera.lookAt =
        camera.position + ahead * std::max(glm::dot(bounds.center() - camera.position, ahead), bounds.radius() / 4);
    camera.up = glm::normalize(glm::vec3(place[1]));
    return camera;
}

Camera readCamera(const GltfFile& file, int index, const glm::mat4& place, const Bounds& bounds) {
    const tinygltf::Camera& source = file.model().cameras[index];
    Camera camera = placed({}, place, bounds);
    const auto setPlanes = [&](const auto& lens) {
        camera.nearPlane = static_cast<float>(lens.znear);
        camera.farPlane = lens.zfar > 0 ? static_cast<float>(lens.zfar) // Otherwise it is infinite.
                                        : 10 * (glm::distance(camera.position, bounds.center()) + bounds.radius());
    };
    bool valid = false;
    if (source.type == "orthographic") {
        setPlanes(source.orthographic);
        camera.orthoHeight = static_cast<float>(2 * std::abs(source.orthographic.ymag));
        valid = camera.orthoHeight > 0;
    } else {
        setPlanes(source.perspective);
        camera.fovDegrees = static_cast<float>(glm::degrees(source.perspective.yfov));
        valid = camera.nearPlane > 0 && camera.fovDegrees > 0 && camera.fovDegrees < 180;
    }
    if (!valid || !(camera.farPlane > camera.nearPlane) ||
        !(glm::length(glm::cross(camera.lookAt - camera.position, camera.up)) > 0))
        file.refuse(entryName("cameras", index) +
                    " can see nothing: check its field of view, its planes and its node's scale");
    return camera;
}

} // namespace

World gltfWorld(const std::string& path, std::span<const std::string> choices) {
    GltfFile file(path);
    const tinygltf::Model& model = file.model();
    Choice choice = choose(file, choices);

    World world;
    Rig rig;
    readTree(file, rig);
    for (const tinygltf::Skin& skin : model.skins)
        rig.skins.push_back(readSkin(file, skin, entryName("skins", rig.skins.size())));
    std::vector<std::size_t> morphCounts(rig.nodes.size());
    std::ranges::transform(rig.nodes, morphCounts.begin(), [](const Node& node) { return node.weights.size(); });
    rig.tracks = readTracks(file, choice.animation, morphCounts);
    const std::vector<std::size_t> shown = shownNodes(file, rig);
    addObjects(file, shown, world, rig);
    readMaterials(file, world);

    world.bounds = sweptBounds(world, rig);
    // The bounds are floats, so the first middle is rough, and may itself be far from a small model.
    for (int round = 0; round < 3 && !world.bounds.empty() && isFarOut(world.bounds); ++round) {
        world.origin = rig.origin += world.bounds.center();
        world.bounds = sweptBounds(world, rig);
    }
    if (world.bounds.empty() || !std::isfinite(world.bounds.radius()))
        file.refuse("its positions are too large to draw");
    if (world.bounds.radius() == 0) world.bounds = {world.bounds.low - 1.0F, world.bounds.high + 1.0F};
    world.environment.shadowed = world.bounds;

    for (const std::size_t node : shown)
        if (!choice.cameraNode && model.nodes[node].camera != -1) choice.cameraNode = node;
    const auto shared = std::make_shared<Rig>(std::move(rig));
    world.animate = [shared](double seconds, Pose& pose) { shared->animate(seconds, pose); };
    world.camera = framing(world.bounds);
    if (choice.framed || !choice.cameraNode) return world;

    const std::size_t node = *choice.cameraNode;
    world.camera = readCamera(file, model.nodes[node].camera, shared->nodes[node].world, world.bounds);
    world.moveCamera = [shared, node, lens = world.camera, bounds = world.bounds](double seconds) {
        shared->poseNodes(seconds);
        return placed(lens, shared->nodes[node].world, bounds);
    };
    return world;
}

} // namespace lacquer::scene
