// A glTF file as a world: its tree of nodes, and a camera that frames it.

#include "scene/gltf_file.hpp"
#include "scene/rig.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <set>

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
    for (std::size_t i = 0; const gltf::Entry& clip : file["animations"].items())
        offer(clip["name"].text(), i++, choice.animation);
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

/// The animation of that index; or else each that moves nothing that an earlier one does.
std::vector<Clip> readClips(const GltfFile& file, std::optional<std::size_t> chosen, const gltf::Tree& tree) {
    std::vector<Clip> playing;
    std::set<std::pair<std::size_t, gltf::Property>> moved;
    const auto isMoved = [&](const gltf::Track& track) { return moved.contains({track.node, track.property}); };
    for (const gltf::Entry& animation :
         chosen ? std::vector{file["animations"].item(*chosen)} : file["animations"].items()) {
        Clip clip{readTracks(file, animation, tree)};
        if (std::ranges::any_of(clip.tracks, isMoved)) continue;
        for (const gltf::Track& track : clip.tracks) {
            moved.emplace(track.node, track.property);
            clip.period = std::max(clip.period, track.curve.times.back());
        }
        playing.push_back(std::move(clip));
    }
    return playing;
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
        const tinygltf::Mesh& source = file.at(model.meshes, node.mesh, "meshes", entryName("nodes", index));
        for (std::size_t part = 0; const tinygltf::Primitive& primitive : source.primitives) {
            const gltf::Entry entry = file["meshes"].item(node.mesh)["primitives"].item(part++);
            const std::string& name = entry.name();
            if (!primitive.attributes.contains("POSITION")) continue;
            const auto [mesh, isNew] = meshes.try_emplace(&primitive, world.meshes.size());
            if (isNew) {
                world.meshes.push_back(readMesh(file, primitive, name));
                const glm::vec3 pivot = bringHome(world.meshes.back());
                rig.deformers.push_back(readDeformer(file, primitive, world.meshes.back(), entry));
                rig.deformers.back().pivot = pivot;
            }
            const Deformer& deformer = rig.deformers[mesh->second];
            Attachment attachment{index};
            if (node.skin != -1 && !deformer.influences.empty()) {
                attachment.skin = file.checked(node.skin, rig.skins.size(), "skins", entryName("nodes", index));
                requireJoints(deformer.influences, entry, file["skins"].item(node.skin));
            }
            constexpr std::size_t posesKept = 3;
            file.spend(posesKept, sizeof(Object) + deformer.rest.size() * sizeof(Point));
            rig.attachments.push_back(attachment);
            world.rest.objects.push_back(
                {mesh->second, primitive.material == -1
                                   ? model.materials.size()
                                   : file.checked(primitive.material, model.materials.size(), "materials", name)});
            world.rest.objects.back().part = {index, part - 1};
            world.rest.objects.back().id = index + 1;
        }
    }
    if (world.rest.objects.empty()) file.refuse("its scene has no mesh to show");
}

/// Of everything, throughout the animation. It leaves the rig at time 0.
Bounds sweptBounds(const World& world, Rig& rig) {
    std::vector<Bounds> meshBounds(world.meshes.size());
    std::ranges::transform(world.meshes, meshBounds.begin(), [](const Mesh& mesh) { return boundsOf(mesh.points); });
    const double period = rig.clips.empty() ? 0 : std::ranges::max_element(rig.clips, {}, &Clip::period)->period;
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

    World world{.file = path};
    Rig rig{.tree = gltf::readTree(file), .skins = gltf::readSkins(file)};
    rig.clips = readClips(file, choice.animation, rig.tree);
    const std::vector<std::size_t> shown = shownNodes(file, rig.tree);
    addObjects(file, shown, world, rig);
    readMaterials(file, world);
    for (const Object& object : world.rest.objects)
        world.environment.toSun = world.materials[object.material].bakedSun.value_or(world.environment.toSun);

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
    world.camera = readCamera(file, model.nodes[node].camera, shared->tree.nodes[node].world, world.bounds);
    world.moveCamera = [shared, node, lens = world.camera, bounds = world.bounds](double seconds) {
        shared->poseNodes(seconds);
        return placed(lens, shared->tree.nodes[node].world, bounds);
    };
    return world;
}

} // namespace lacquer::scene
