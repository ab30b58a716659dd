#include "particles/painter.hpp"

#include <glm/matrix.hpp>

namespace lacquer::particles {
namespace {

bool isOpaque(const ElementDesc& desc) { return desc.blend == Blending::Opaque; }
bool isSoft(const ElementDesc& desc) { return !isOpaque(desc) && desc.type != Type::Decal && desc.soft > 0; }

bool isWanted(const ElementDesc& desc, Output output, std::string_view target) {
    if (desc.target.text != target) return false;
    if (desc.blend == Blending::Light) return output == Output::Color;
    if (output == Output::Normals) return isOpaque(desc);
    return output != Output::Velocity || desc.type != Type::Decal; // A decal moves as what it lies on.
}

/// The most that a batch can take up in the records.
std::size_t mostBytes(const Batch& batch) {
    const Needs& needs = batch.node->needs;
    const std::size_t sorted = batch.node->desc.blend == Blending::Alpha ? needs.particles + needs.placements : 0;
    const std::size_t forInstance = needs.runs * sizeof(motion::Run) + needs.frames * sizeof(glm::mat4x3) +
                                    needs.placements * sizeof(Placement) + needs.ribbonPoints * sizeof(RibbonPoint) +
                                    sorted * sizeof(std::uint32_t);
    return batch.instances * forInstance + (batch.node->life.size() + 1) * sizeof(LifeSample);
}

void setView(Program& program, const DrawContext& at, const Light& light) {
    const CameraState& camera = at.camera;
    program.set("worldToView", camera.view);
    program.set("viewToWorld", glm::inverse(camera.view));
    program.set("viewToClip", camera.projection);
    program.set("clipToView", glm::inverse(camera.projection));
    program.set("worldToSteadyClip", camera.unjitteredProjection * camera.view);
    program.set("worldToLastClip", camera.previousProjection * camera.previousView);
    program.set("depthToClip", camera.zeroToOneDepth ? glm::vec2(1, 0) : glm::vec2(2, -1));
    program.set("farDepth", camera.reversedDepth ? 0.0F : 1.0F);
    program.set("viewport", glm::vec4(at.viewport.x, at.viewport.y, at.viewport.width, at.viewport.height));
    program.set("deltaSeconds", at.deltaSeconds);
    program.set("toSun", light.toSun);
    program.set("sunlight", light.sun);
    program.set("ambient", light.ambient);
}

void setLook(Program& program, const Node& node) {
    const ElementDesc& desc = node.desc;
    program.set("sheet", glm::vec2(node.sheet));
    program.set("sheetPlay", static_cast<int>(desc.sheetPlay));
    program.set("fps", desc.fps);
    program.set("facing", static_cast<int>(desc.facing));
    program.set("intensity", desc.intensity);
    program.set("hiding", desc.blend == Blending::Alpha || isOpaque(desc) ? 1.0F : 0.0F);
    program.set("soft", desc.soft);
    program.set("segments", desc.segments);
    program.set("ribbonSeconds", desc.length);
}

void setEmitter(Program& program, const Node& node) {
    const motion::Emitter& emitter = node.emitter;
    program.set("emitter.shape", emitter.shape);
    program.set("emitter.extent", emitter.extent);
    program.set("emitter.hollow", emitter.hollow);
    program.set("emitter.outward", emitter.outward);
    program.set("emitter.cosSpread", emitter.cosSpread);
    program.set("emitter.speed", emitter.speed);
    program.set("emitter.life", emitter.life);
    program.set("emitter.size", emitter.size);
    program.set("emitter.angle", emitter.angle);
    program.set("emitter.spin", emitter.spin);
    program.set("emitter.gravity", emitter.gravity);
    program.set("emitter.drag", emitter.drag);
    program.set("emitter.turbulence", emitter.turbulence);
    program.set("emitter.eddiesPerUnit", emitter.eddiesPerUnit);
    program.set("tints", node.tints);
    program.set("tintCount", static_cast<int>(node.tints.size()));
    program.set("stretch", node.desc.stretch);
    program.set("lifeSteps", static_cast<int>(node.life.size()) - 1);
}

} // namespace

DrawStats Painter::draw(const DrawContext& at, Output output, const Light& light,
                        std::span<const Batch* const> batches) {
    Pass pass{at, output, light};
    uploads_.tidy();
    pack(pass, batches);
    DrawStats stats;
    if (draws_.empty()) return stats;
    records_.upload(RecordsUnit);
    const auto drawThose = [&](const auto& isAmongThem) {
        for (const Draw& each : draws_)
            if (isAmongThem(each.batch->node->desc)) submit(pass, each, stats);
    };
    const bool testsDepth = gl_.integer(GL_DEPTH_TEST) != 0;
    const bool writesDepth = gl_.integer(GL_DEPTH_WRITEMASK) != 0;

    gl_.Disable(GL_CULL_FACE);
    gl_.Disable(GL_BLEND);
    drawThose(isOpaque);

    const auto readsDepth = [](const Draw& each) {
        return isSoft(each.batch->node->desc) || each.batch->node->desc.type == Type::Decal;
    };
    pass.hasDepth = std::ranges::any_of(draws_, readsDepth) && depth_.bind(at, DepthUnit);
    gl_.setEnabled(GL_BLEND, output != Output::Velocity);
    gl_.BlendEquation(GL_FUNC_ADD);
    gl_.DepthMask(GL_FALSE);
    gl_.Disable(GL_DEPTH_TEST);
    drawThose([&](const ElementDesc& desc) { return desc.type == Type::Decal && pass.hasDepth; });
    gl_.setEnabled(GL_DEPTH_TEST, testsDepth);
    drawThose([](const ElementDesc& desc) { return desc.type != Type::Decal && !isOpaque(desc); });
    gl_.DepthMask(writesDepth ? GL_TRUE : GL_FALSE);
    return stats;
}

void Painter::pack(const Pass& pass, std::span<const Batch* const> batches) {
    std::size_t bytes = 0;
    for (const Batch* batch : batches) {
        bytes += mostBytes(*batch);
        if (batch->node->desc.blend == Blending::Alpha) sorter_.makeRoom(*batch);
    }
    records_.clear(bytes);
    draws_.clear();
    draws_.reserve(batches.size());
    const std::string& target = pass.at.value("target").text();
    for (const Batch* batch : batches) {
        if (batch->empty() || !isWanted(batch->node->desc, pass.output, target)) continue;
        if (const Draw packed = pack(pass, *batch); packed.count > 0) draws_.push_back(packed);
    }
}

Painter::Draw Painter::pack(const Pass& pass, const Batch& batch) {
    const ElementDesc& desc = batch.node->desc;
    if (desc.type == Type::Ribbon) {
        const int ribbons = static_cast<int>(batch.ribbonPoints.size()) / (desc.segments + 1);
        return {.batch = &batch, .count = ribbons * desc.segments, .items = records_.add(batch.ribbonPoints)};
    }
    Draw draw{.batch = &batch};
    if (desc.type == Type::Emitter) {
        draw.count = batch.particleCount();
        draw.items = records_.add(batch.runs);
        draw.frames = records_.add(batch.frames);
        draw.life = records_.add(batch.node->life);
    } else {
        draw.count = static_cast<int>(batch.placements.size());
        draw.items = records_.add(batch.placements);
    }
    // Decals keep their order, or two that overlap would swap as the camera moves.
    if (desc.blend == Blending::Alpha && desc.type != Type::Decal && draw.count > 1) {
        const std::span<const std::uint32_t> order = sorter_.sort(batch, pass.at.camera.view);
        draw.count = static_cast<int>(order.size());
        draw.order = records_.add(order);
    }
    return draw;
}

void Painter::submit(const Pass& pass, const Draw& draw, DrawStats& stats) {
    const Node& node = *draw.batch->node;
    const ElementDesc& desc = node.desc;
    // Only a lit surface has light that it does not give off itself.
    const bool isLit = node.mesh && isOpaque(desc);
    const Variant variant{.type = desc.type,
                          .output = pass.output == Output::Emission && !isLit ? Output::Color : pass.output,
                          .opaque = isOpaque(desc),
                          .soft = isSoft(desc) && pass.hasDepth,
                          .sheet = node.sheet != glm::ivec2(1)};
    Program& program = programs_.try_emplace(variant, gl_, variant).first->second;
    program.use();
    setView(program, pass.at, pass.light);
    setLook(program, node);
    program.set("itemCount", draw.count);
    program.set("itemsAt", draw.items);
    program.set("orderAt", draw.order);
    if (desc.type == Type::Emitter) {
        setEmitter(program, node);
        program.set("runCount", static_cast<int>(draw.batch->runs.size()));
        program.set("framesAt", draw.frames);
        program.set("lifeAt", draw.life);
        stats.particles += draw.count;
    }

    gl_.BlendFunc(desc.blend == Blending::Light ? GL_DST_COLOR : GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    ++stats.draws;
    if (node.mesh) {
        uploads_.bindSprite(node.mesh->picture, PictureUnit, GL_REPEAT);
        uploads_.bindMesh(node.mesh);
        gl_.DrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(node.mesh->indices.size()), GL_UNSIGNED_INT,
                                  nullptr, draw.count);
        return;
    }
    constexpr int quads = Uploads::quadsInInstance;
    uploads_.bindSprite(node.sprite, PictureUnit, GL_CLAMP_TO_EDGE);
    uploads_.bindQuads();
    gl_.DrawElementsInstanced(GL_TRIANGLES, 6 * std::min(draw.count, quads), GL_UNSIGNED_INT, nullptr,
                              (draw.count + quads - 1) / quads);
}

} // namespace lacquer::particles
