#include "scene/painter.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace lacquer::scene {
namespace {

/// A blended surface is solid where its alpha is at least this: there it hides what is behind it, and has depth.
constexpr float solidAlpha = 0.998F;
/// The water and the clouds repeat after this long, which keeps the shaders' numbers small.
constexpr double loopSeconds = 600;

/// The edges of the cube from 0 to 1.
Mesh boxEdges() {
    Mesh mesh{.paints = std::vector<Paint>(8), .topology = Topology::Lines, .hasNormals = false};
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        mesh.points.push_back({glm::vec3(corner & 1, (corner >> 1) & 1, corner >> 2)});
        for (const std::uint32_t axis : {1U, 2U, 4U})
            if ((corner & axis) == 0) mesh.indices.insert(mesh.indices.end(), {corner, corner | axis});
    }
    return mesh;
}

/// Whether the whole box lies beyond one side of the picture.
bool outOfSight(const Bounds& box, const glm::mat4& toClip) {
    const glm::mat4 rows = glm::transpose(toClip);
    const auto beyond = [&](const glm::vec4& plane) {
        const glm::vec3 innermost = glm::mix(box.low, box.high, glm::greaterThan(glm::vec3(plane), glm::vec3(0)));
        return glm::dot(plane, glm::vec4(innermost, 1)) < 0;
    };
    return beyond(rows[3] + rows[0]) || beyond(rows[3] - rows[0]) || beyond(rows[3] + rows[1]) ||
           beyond(rows[3] - rows[1]);
}

bool selects(const Pass& pass, Queue queue) { return pass.firstQueue <= queue && queue <= pass.lastQueue; }

void bind(int unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(target, texture);
}

void setPassUniforms(Program& program, const Pass& pass, const Environment& environment) {
    const CameraState& camera = pass.camera;
    const glm::mat4 cameraToWorld = glm::inverse(camera.view);
    const bool orthographic = camera.projection[2][3] == 0;
    program.set("worldToClip", camera.projection * camera.view);
    program.set("worldToSteadyClip", camera.unjitteredProjection * camera.view);
    program.set("worldToPreviousClip", camera.previousProjection * camera.previousView);
    program.set("worldToView", glm::mat3(camera.view));
    program.set("eye", cameraToWorld[orthographic ? 2 : 3]);
    program.set("loopPhase", static_cast<float>(std::fmod(pass.timeSeconds / loopSeconds, 1.0)));
    program.set("toSun", environment.toSun);
    program.set("sunlight", environment.sunlight);
    program.set("waterLevel", environment.waterLevel.value_or(0));
    program.set("worldToShadow", pass.worldToShadow);
    program.set("shadowTexel", pass.shadowTexel);
    program.set("monitorIsSrgb", pass.monitorIsSrgb ? 1.0F : 0.0F);
    program.set("occluders", pass.pose->occluders);
    std::array<glm::vec4, 2 * std::tuple_size_v<decltype(Pose::lamps)>> lamps{};
    for (std::size_t at = 0; const Lamp& lamp : pass.pose->lamps) {
        lamps[at++] = glm::vec4(lamp.position, 0);
        lamps[at++] = glm::vec4(lamp.intensity, 0);
    }
    program.set("lamps", lamps);
}

bool writesLight(const Pass& pass) { return pass.output == Output::Color || pass.output == Output::Emission; }

Features outputFeatures(const Pass& pass, const Environment& environment) {
    Features features;
    features[WritesColor] = pass.output == Output::Color;
    features[WritesNormals] = pass.output == Output::Normals;
    features[WritesVelocity] = pass.output == Output::Velocity;
    features[WritesIds] = pass.output == Output::Ids;
    features[WritesEmission] = pass.output == Output::Emission;
    features[IsOutdoors] = pass.output == Output::Color && environment.outdoors;
    return features;
}

} // namespace

Painter::Painter(const World& world) : world_(world), box_(boxEdges()) {
    for (const Mesh& mesh : world.meshes) {
        meshes_.emplace_back(mesh);
        meshBounds_.push_back(boundsOf(mesh.points));
    }
}

void Painter::draw(const Pass& pass) {
    current_ = nullptr;
    if (pass.output == Output::Color) keepBake(pass.baked);
    for (GLuint unit = 0; unit < UnitCount; ++unit) glBindSampler(unit, 0);
    bind(ShadowUnit, GL_TEXTURE_2D, pass.shadowMap);
    bind(ProbeUnit, GL_TEXTURE_CUBE_MAP, pass.probe);
    bind(MirrorUnit, GL_TEXTURE_2D, pass.mirror);
    bind(MonitorUnit, GL_TEXTURE_2D, pass.monitor);
    gather(pass);

    const bool backdrop = (pass.output == Output::Color || pass.output == Output::Velocity) &&
                          (pass.mask & Setting) != 0 && selects(pass, BackdropQueue);
    // Where depth is kept, drawing the backdrop late spares the pixels that objects cover.
    const bool keepsDepth = glIsEnabled(GL_DEPTH_TEST) != GL_FALSE && depthWrites();
    if (backdrop && !keepsDepth) drawBackdrop(pass, false);
    for (const Item& item : items_) drawObject(pass, item.object, Coverage::Solid);
    if (backdrop && keepsDepth) drawBackdrop(pass, true);
    if (pass.output == Output::Color && pass.boxes && selects(pass, BoxesQueue)) drawBoxes(pass);
    if (writesLight(pass)) drawBlended(pass);
}

void Painter::keepBake(const std::shared_ptr<const BakedLight>& baked) {
    if (std::exchange(baked_, baked) == baked) return;
    textures_.erase(textures_.lower_bound({static_cast<int>(world_.images.size())}), textures_.end());
}

const Image& Painter::imageAt(std::size_t index) const {
    return index < world_.images.size() ? world_.images[index] : baked_->maps[index - world_.images.size()];
}

Bounds Painter::localBounds(const Object& object) const {
    return object.deformed.empty() ? meshBounds_[object.mesh] : boundsOf(object.deformed);
}

void Painter::gather(const Pass& pass) {
    items_.clear();
    for (std::size_t index = 0; index < pass.pose->objects.size(); ++index) {
        const Object& object = pass.pose->objects[index];
        const Material& material = world_.materials[object.material];
        if ((pass.mask & object.layer) == 0 || (pass.output == Output::Depth && !object.castsShadow)) continue;
        if (!selects(pass, material.alphaMode == AlphaMode::Blend ? BlendedQueue : OpaqueQueue)) continue;
        const bool isWater = material.shading == Shading::Water;
        const Bounds box = localBounds(object);
        const glm::mat4 toView = pass.camera.view * object.transform;
        if (box.empty() || outOfSight(box, pass.camera.projection * toView)) continue;
        // Everything stands on the water, so it is drawn last.
        const float distance = isWater ? std::numeric_limits<float>::max() : -(toView * glm::vec4(box.center(), 1)).z;
        if (!std::isnan(distance)) items_.push_back({index, distance});
    }
    std::ranges::sort(items_, {}, [](const Item& item) { return std::pair(item.distance, item.object); });
}

void Painter::drawBackdrop(const Pass& pass, bool behindDepth) {
    Program& program = useProgram(pass, outputFeatures(pass, world_.environment).set(IsBackdrop));
    const CameraState& camera = pass.camera;
    program.set("clipToRay", glm::mat4(glm::inverse(glm::mat3(camera.view))) * glm::inverse(camera.projection));
    program.set("farClip", !camera.reversedDepth ? 1.0F : camera.zeroToOneDepth ? 0.0F : -1.0F);

    GLint test = GL_LESS;
    glGetIntegerv(GL_DEPTH_FUNC, &test);
    glDepthFunc(camera.reversedDepth ? GL_GEQUAL : GL_LEQUAL);
    glDepthMask(GL_FALSE);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(noVertices_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDepthFunc(static_cast<GLenum>(test));
    glDepthMask(behindDepth ? GL_TRUE : GL_FALSE);
}

void Painter::drawBlended(const Pass& pass) {
    const bool stepBlends = glIsEnabled(GL_BLEND) != GL_FALSE;
    if (!stepBlends) {
        glEnable(GL_BLEND);
        glBlendEquation(GL_FUNC_ADD);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    }
    glDepthMask(GL_FALSE);
    for (std::size_t i = items_.size(); i-- > 0;) drawObject(pass, items_[i].object, Coverage::SeeThrough);
    setEnabled(GL_BLEND, stepBlends);
}

void Painter::drawBoxes(const Pass& pass) {
    Program& program = useProgram(pass, Features().set(WritesColor));
    setMaterial(program, {}, {.color = {0.1F, 1, 0.2F, 1}});
    for (const Item& item : items_) {
        const Object& object = pass.pose->objects[item.object];
        const Bounds box = localBounds(object);
        program.set("model", glm::scale(glm::translate(object.transform, box.low), box.high - box.low));
        box_.draw();
    }
}

Material Painter::materialOf(const Pass& pass, const Object& object) const {
    Material material = world_.materials[object.material];
    if (pass.baked && pass.baked->mapOfPart.contains(object.part)) {
        const glm::mat3 fromTop(1, 0, 0, 0, -1, 0, 0, 1, 1);
        material.maps[OcclusionMap] = {static_cast<int>(world_.images.size() + pass.baked->mapOfPart.at(object.part)),
                                       1,
                                       fromTop,
                                       {Filter::Linear, Wrap::Clamp, Wrap::Clamp}};
        material.bakedSun = pass.baked->toSun;
    }
    if (pass.textures) return material;

    Material plain{.color = material.color,
                   .alphaMode = material.alphaMode,
                   .alphaCutoff = material.alphaCutoff,
                   .doubleSided = material.doubleSided,
                   .bakedSun = material.bakedSun};
    plain.maps[OcclusionMap] = material.maps[OcclusionMap];
    if (material.alphaMode != AlphaMode::Opaque) plain.maps[ColorMap] = material.maps[ColorMap];
    return plain;
}

Features Painter::featuresOf(const Pass& pass, const Mesh& mesh, const Material& material, Coverage coverage) const {
    const bool color = pass.output == Output::Color;
    const bool hasFaces = mesh.topology >= Topology::Triangles;
    const auto is = [&](Shading shading) { return color && material.shading == shading; };
    const bool lit = pass.lighting && (is(Shading::Lit) || is(Shading::Polished) || is(Shading::ByNormal)) &&
                     (hasFaces || mesh.hasNormals);
    const bool needsNormal = lit || pass.output == Output::Normals;

    Features features = outputFeatures(pass, world_.environment);
    features[IsOutdoors] = features[IsOutdoors] && pass.lighting;
    features[IsLit] = lit;
    features[IsPlain] = color && !pass.textures;
    features[HasBakedShadow] =
        lit && material.bakedSun == world_.environment.toSun && material.maps[OcclusionMap].image >= 0;
    features[IsShadowed] = lit && pass.shadowMap != 0 && !features[HasBakedShadow];
    features[IsPolished] = lit && is(Shading::Polished) && pass.probe != 0;
    features[IsCoated] = lit && material.coat > 0;
    features[IsByNormal] = is(Shading::ByNormal);
    features[IsWater] = is(Shading::Water) && pass.mirror != 0;
    features[IsMonitor] = writesLight(pass) && material.shading == Shading::Monitor && pass.monitor != 0;
    features[IsGlowing] = pass.output == Output::Emission && material.shading == Shading::Glowing;
    features[IsBlended] = coverage == Coverage::SeeThrough;
    features[IsMasked] = coverage == Coverage::Solid && material.alphaMode != AlphaMode::Opaque;
    features[IsFaceted] = needsNormal && hasFaces && !mesh.hasNormals;
    const std::array<bool, MapSlotCount> needed{color || features[IsMasked] || features[IsBlended], writesLight(pass),
                                                lit, needsNormal && hasFaces, lit};
    for (std::size_t slot = 0; slot < MapSlotCount; ++slot)
        features[slot] = needed[slot] && material.maps[slot].image >= 0;
    return features;
}

void Painter::drawObject(const Pass& pass, std::size_t index, Coverage coverage) {
    const Object& object = pass.pose->objects[index];
    const Material material = materialOf(pass, object);
    const bool blends = material.alphaMode == AlphaMode::Blend;
    if (coverage == Coverage::SeeThrough ? !blends : blends && material.color.a < solidAlpha) return;

    const Features features = featuresOf(pass, world_.meshes[object.mesh], material, coverage);
    const Object& before = pass.previousPose != nullptr ? pass.previousPose->objects[index] : object;
    Program& program = useProgram(pass, features);
    setMaterial(program, features, material);
    program.set("model", object.transform);
    program.set("previousModel", before.transform);
    program.set("normalMatrix", normalMatrix(object.transform));
    program.set("objectId", static_cast<float>(object.id));
    drawMesh(pass, object, before, coverage);
}

void Painter::drawMesh(const Pass& pass, const Object& object, const Object& before, Coverage coverage) {
    const glm::mat4& projection = pass.camera.projection;
    const bool mirrored = (glm::determinant(glm::mat3(pass.camera.view * object.transform)) < 0) !=
                          (projection[0][0] * projection[1][1] < 0);
    glFrontFace(mirrored ? GL_CW : GL_CCW);
    const auto drawWithout = [&](GLenum culled) {
        setEnabled(GL_CULL_FACE, culled != GL_NONE);
        if (culled != GL_NONE) glCullFace(culled);
        meshes_[object.mesh].draw(object.deformed, &before != &object ? before.deformed : std::span<const Point>());
    };
    const bool doubleSided = world_.materials[object.material].doubleSided;
    const bool backFirst =
        doubleSided && coverage == Coverage::SeeThrough && world_.meshes[object.mesh].topology >= Topology::Triangles;
    if (backFirst) drawWithout(GL_FRONT);
    drawWithout(doubleSided && !backFirst ? GL_NONE : GL_BACK);
}

Program& Painter::useProgram(const Pass& pass, Features features) {
    Program& program = programs_.try_emplace(features, features).first->second;
    if (current_ != &program) {
        current_ = &program;
        program.use();
        setPassUniforms(program, pass, world_.environment);
    }
    return program;
}

void Painter::setMaterial(Program& program, Features features, const Material& material) {
    program.set("baseColor", material.color);
    program.set("emissive", material.emissive);
    program.set("finish", glm::vec3(material.metallic, material.roughness, material.coat));
    program.set("alphaCutoff", material.alphaMode == AlphaMode::Blend ? solidAlpha : material.alphaCutoff);
    program.set("normalScale", material.normalScale);
    program.set("occlusionStrength", material.occlusionStrength);

    std::array<glm::vec4, 2 * std::size_t{MapSlotCount}> placements{};
    for (int slot = 0; slot < MapSlotCount; ++slot) {
        if (!features[slot]) continue;
        const Map& map = material.maps[slot];
        const glm::mat3 rows = glm::transpose(map.transform);
        for (int row = 0; row < 2; ++row) placements[2 * slot + row] = glm::vec4(rows[row], map.uvSet);

        const Space space = slot == ColorMap || slot == EmissiveMap ? Space::Srgb : Space::Data;
        const std::array key{map.image,
                             static_cast<int>(space),
                             static_cast<int>(map.sampling.filter),
                             static_cast<int>(map.sampling.wrapX),
                             static_cast<int>(map.sampling.wrapY),
                             static_cast<int>(map.mipmaps)};
        glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(slot));
        if (!textures_.contains(key)) textures_.emplace(key, uploadMap(imageAt(map.image), map, space));
        glBindTexture(GL_TEXTURE_2D, textures_.at(key).id());
    }
    program.set("placements", placements);
}

} // namespace lacquer::scene
