// The GL calls of each kind of pass.

#include "gl/sampling.hpp"
#include "render/scheduler.hpp"
#include "render/target.hpp"

#include <cmath>

namespace lacquer::render {
namespace {

using plan::Attachment;
using plan::Home;
using plan::Pass;
using plan::ValueId;

Compare mirrored(Compare test) {
    switch (test) {
    case Compare::Less: return Compare::Greater;
    case Compare::LessEqual: return Compare::GreaterEqual;
    case Compare::Greater: return Compare::Less;
    case Compare::GreaterEqual: return Compare::LessEqual;
    default: return test;
    }
}

std::array<double, 4> asNumbers(const Rect& rect) {
    return {1.0 * rect.x, 1.0 * rect.y, 1.0 * rect.width, 1.0 * rect.height};
}

// Its vertices come from the camera's projection, so they follow the camera's range of depth.
bool projects(const plan::Graph& graph, const plan::Node& node) {
    const plan::Quad* quad = node.as<plan::Quad>();
    if (!quad || !quad->ownVertices) return node.is<plan::Callback>();
    return std::ranges::any_of(graph.uniformsOf(node).subspan(quad->module->uniforms.size()), [](const auto& uniform) {
        return uniform.builtin == plan::Builtin::Projection || uniform.builtin == plan::Builtin::PreviousProjection;
    });
}

GLuint groupsFor(int pixels, int group) { return static_cast<GLuint>((pixels + group - 1) / group); }

} // namespace

Texture Scheduler::texture(ValueId id) const {
    const Home home = plan_.homes[id];
    Texture result = surface_.texture;
    if (home.kind == Home::Kind::Pool) result = prepared_.slots[home.index].texture();
    if (home.kind == Home::Kind::External) result = prepared_.externals[static_cast<plan::ExternalId>(home.index)];
    if (home.inCell()) result = standIns_ ? standIns_->at(home).texture() : frame_.texture(home);
    result.space = graph_[id].space;
    return result;
}

gl::Owner Scheduler::ownerOf(ValueId id) const {
    return plan_.homes[id].kind == Home::Kind::External ? gl::Owner::Host : gl::Owner::Pool;
}

bool Scheduler::toDestination(const Pass& pass) const {
    return plan_.homes[pass.attachments[0].value].kind == Home::Kind::Destination;
}

GLuint Scheduler::bindTargets(const Pass& pass) {
    GLuint framebuffer = surface_.framebuffer;
    if (!toDestination(pass) || surface_.texture.id != 0) {
        gl::Attachments attachments;
        for (std::size_t at = 0; at < pass.attachments.size(); ++at)
            attachments.add(texture(pass.attachments[at].value), at);
        framebuffer = gpu_.pool.framebuffer(attachments, ownerOf(pass.attachments.back().value));
    }
    gpu_.state.bindFramebuffer(framebuffer);
    return framebuffer;
}

// A view's viewport and crop apply to its last write alone.
gl::DrawState Scheduler::areaOf(const Pass& pass) {
    const plan::Node& root = plan_.root(pass);
    const std::vector<plan::ExpressionId>& given = root.raster.rect;
    const Extent size = sizeOf(root.firstTarget());
    const Rect whole{0, 0, size.width, size.height};
    if (toDestination(pass) && given.empty())
        return {.viewport = area_,
                .scissor = intersection(area_, {0, 0, surface_.size.width, surface_.size.height}),
                .firstBufferOnly = surface_.framebuffer != 0,
                .srgb = surface_.encodes};
    if (given.empty())
        return {.viewport = whole,
                .scissor = size == graph_[root.firstTarget()].desc.size ? std::nullopt : std::optional(whole)};
    const auto side = [&](std::size_t at) {
        return std::clamp(frame_.registers.evaluate(graph_, {given[at], root.step->instance, root.step->index}), -1e3,
                          1e3);
    };
    Rect rect = Viewport{side(0), side(1), side(2), side(3)}.pixels(size);
    if (rect.size().empty()) rect = {};
    return {.viewport = rect, .scissor = intersection(rect, whole)};
}

gl::DrawState Scheduler::stateOf(const Pass& pass) {
    const plan::Node& root = plan_.root(pass);
    const plan::Raster& raster = root.raster;
    gl::DrawState state = areaOf(pass);
    if (root.mergedBy == plan::MergedBy::Hardware) {
        state.blend = raster.blend;
        state.channels = raster.channels;
    }
    state.zeroToOneDepth = projects(graph_, root) && cameraOf(root).zeroToOneDepth;
    if (!plan_.depth(pass)) return state;
    state.depthTest = true;
    state.depthCompare = reversedDepth_ ? mirrored(raster.depthTest) : raster.depthTest;
    state.depthWrite = raster.depthWrite;
    state.stencil = raster.stencil ? &*raster.stencil : nullptr;
    return state;
}

std::array<double, 4> Scheduler::clearValue(plan::NodeId fill, Format format) {
    std::array<double, 4> value{};
    if (info(format).isDepth()) {
        const auto [depth, stencil] = *graph_.nodes[fill].as<plan::Fill>();
        value = {!depth ? -1 : reversedDepth_ ? 1 - *depth : *depth, 1.0 * stencil.value_or(-1)};
    } else if (!graph_.uniformsOf(graph_.nodes[fill]).empty()) {
        std::ranges::copy(numbers(fill, 0), value.begin());
    }
    return value;
}

void Scheduler::clear(const Pass& pass) {
    const TextureDesc& desc = graph_[pass.attachments[0].value].desc;
    const std::array<double, 4> value = clearValue(pass.nodes.back(), desc.format);
    if (desc.kind != TextureKind::Flat) return gpu_.fill(texture(pass.attachments[0].value), value);
    bindTargets(pass);
    gpu_.clear(areaOf(pass), 0, desc.format, value);
}

void Scheduler::start(const Pass& pass, const Attachment& attachment, const plan::Start& start) {
    if (start.by == plan::Start::By::Copying)
        gpu_.blit(texture(start.from), ownerOf(start.from), texture(attachment.value));
    if (start.by != plan::Start::By::Clearing) return;
    const Format format = graph_[attachment.value].desc.format;
    const std::array<double, 4> value = clearValue(std::get<plan::NodeId>(graph_[start.from].source), format);
    // A pass that does not run may have attachments that stand for nothing, and a compute step's make no framebuffer.
    if (!frame_.runs(plan_.root(pass).region) || pass.kind == Pass::Kind::Compute ||
        graph_[attachment.value].desc.kind != TextureKind::Flat)
        return gpu_.fill(texture(attachment.value), value);
    bindTargets(pass);
    gpu_.clear({}, static_cast<int>(&attachment - pass.attachments.data()), format, value);
}

void Scheduler::bindInputs(const Pass& pass, gl::Program& program) {
    gpu_.state.useProgram(program.id());
    for (int unit = 0; unit < std::ssize(pass.textures); ++unit) {
        const plan::TextureRead& read = pass.textures[unit];
        if (read.type.block != shader::Block::None) {
            gpu_.state.bindBlock(read.type.block, pass.program.textures[unit].slot, buffer(read.value));
            continue;
        }
        const TextureDesc& desc = graph_[read.value].desc;
        gl::SamplerDesc sampler{.sampling = read.sampling, .mipmaps = desc.levels > 1};
        if (read.type.shadow) sampler.shadowTest = reversedDepth_ ? Compare::GreaterEqual : Compare::LessEqual;
        gpu_.state.bindTexture(unit, gl::bindingOf(desc.kind, desc.samples), texture(read.value).id,
                               gpu_.pool.sampler(sampler));
    }
}

void Scheduler::bindImages(const Pass& pass) {
    for (std::size_t at = 0; at < pass.attachments.size(); ++at) {
        const ValueId value = pass.attachments[at].value;
        if (graph_[value].desc.kind != TextureKind::Buffer) {
            gpu_.state.bindImage(static_cast<int>(at), texture(value));
            continue;
        }
        gpu_.state.bindBlock(plan_.root(pass).module()->images[at].type.block, pass.program.units[0].results[at].slot,
                             buffer(value));
        gpu_.wroteBuffers = true;
    }
}

void Scheduler::drawQuad(const Pass& pass, const gl::DrawState& state) {
    gpu_.state.apply(state);
    if (pass.program.ownVertices)
        gpu_.gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    else
        gpu_.gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

void Scheduler::runProgram(const Pass& pass, gl::Program& program) {
    requireBuffers(pass); // A callback may have changed one.
    bindInputs(pass, program);
    program.setUsedUniforms([&](const shader::UsedUniform& which) {
        const ValueId value = which.of == shader::UsedUniform::Of::Image ? pass.attachments[which.index].value
                                                                         : pass.textures[which.index].value;
        const Extent used = sizeOf(value);
        const Extent room = graph_[value].desc.size;
        return std::array{1.0 * used.width, 1.0 * used.height, 1.0 / room.width, 1.0 / room.height};
    });
    setUniforms(pass, program);

    const gl::DrawState state = stateOf(pass);
    const Extent size = sizeOf(plan_.root(pass).firstTarget());
    const Rect target = toDestination(pass) ? area_ : Rect{0, 0, size.width, size.height};
    const std::array<double, 4> place = asNumbers(target);
    program.set(shader::PassUniform::Origin, std::span(place).first(2));
    program.set(shader::PassUniform::Size, std::span(place).last(2));
    program.set(shader::PassUniform::Quad, asNumbers({state.viewport.x - target.x, state.viewport.y - target.y,
                                                      state.viewport.width, state.viewport.height}));
    if (pass.kind != Pass::Kind::Draw) return dispatch(pass, program, state);
    bindTargets(pass);
    drawQuad(pass, state);
}

void Scheduler::dispatch(const Pass& pass, gl::Program& program, const gl::DrawState& state) {
    bindImages(pass);
    const Rect clip = state.scissor.value_or(state.viewport);
    const int left = clip.x - state.viewport.x;
    const int bottom = clip.y - state.viewport.y;
    program.set(shader::PassUniform::Clip, asNumbers({left, bottom, left + clip.width, bottom + clip.height}));
    const std::array<GLuint, 3> groups =
        pass.kind == Pass::Kind::Compute ? frame_.registers.workGroups(graph_, plan_.root(pass))
                                         : std::array<GLuint, 3>{groupsFor(clip.width, shader::dispatchGroup[0]),
                                                                 groupsFor(clip.height, shader::dispatchGroup[1]), 1};
    if (gpu_.gl.overtakes) gpu_.gl.Finish();
    // Its stores could overtake an earlier draw that samples the same texture (OpenGL 4.6, section 7.13.2).
    if (gpu_.state.takeDrawn()) gpu_.gl.MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gpu_.gl.DispatchCompute(groups[0], groups[1], groups[2]);
    gpu_.dispatched = true;
}

void Scheduler::runCallback(const Pass& pass) {
    const plan::NodeId id = pass.nodes.back();
    const plan::Node& node = graph_.nodes[id];
    const auto& [name, args, ownReads] = *node.as<plan::Callback>();
    const std::shared_ptr<const View::Callback> callback = view_.callback(name);
    if (!callback) return; // An earlier callback of this frame took it away.
    prepared_.callbackInputs.clear();
    for (const plan::Read& read : node.reads)
        prepared_.callbackInputs.push_back({read.name, texture(read.value), sizeOf(read.value)});
    std::span<NamedValue> values;
    if (const std::span<const plan::UniformSource> uniforms = graph_.uniformsOf(node); !uniforms.empty()) {
        std::vector<NamedValue>& held = prepared_.callbackValues[id];
        while (held.size() < uniforms.size()) held.push_back({uniforms[held.size()].name});
        for (std::size_t at = 0; at < held.size(); ++at) held[at].value = numbers(id, at);
        values = held;
    }

    const CameraState camera = cameraOf(node);
    const gl::DrawState state = stateOf(pass);
    gl::OwnSampling sampling(gpu_.gl, gpu_.state);
    for (const plan::Read& read : std::span(node.reads).first(ownReads))
        if (graph_[read.value].desc.kind != TextureKind::Buffer) sampling.set(texture(read.value), read.sampling);
    const GLuint framebuffer = bindTargets(pass);
    gpu_.state.apply(state);
    gpu_.state.handOver();
    const Frame& frame = engine_.frame;
    callback->draw({view_, camera, args, node.step ? node.step->name : node.name, framebuffer, state.viewport,
                    frame.timeSeconds, *frame.deltaSeconds, *frame.index, node.step ? node.step->index : 0,
                    node.step ? node.step->viewpoint.layer : 0, prepared_.callbackInputs, values});
    returnFromHost();
}

void Scheduler::gather(const Pass& pass) {
    const Texture whole = texture(pass.attachments[0].value);
    const bool makesLevels = pass.kind == Pass::Kind::Mipmaps;
    const int levelsGiven = makesLevels ? 1 : whole.levels;
    for (int part = 0; part < std::ssize(pass.textures); ++part) {
        const ValueId from = pass.textures[part].value;
        gpu_.blit(texture(from), ownerOf(from), whole,
                  gl::Part{.level = part % levelsGiven, .layer = part / levelsGiven});
    }
    if (makesLevels) gpu_.makeMipmaps(whole);
}

void Scheduler::probe(const Pass& pass) {
    const plan::Node& node = plan_.root(pass);
    const plan::Probe::Tells tells = node.as<plan::Probe>()->tells;
    if (tells == plan::Probe::Tells::ListenerOfDraw) return announce(pass.nodes.back());
    if (tells == plan::Probe::Tells::ListenerBefore)
        return tellListener(pass.nodes.back(), &ChainUse::Listeners::before);
    if (tells == plan::Probe::Tells::ListenerAfter) return tellListener(pass.nodes.back(), &ChainUse::Listeners::after);
    const std::shared_ptr<const View::Inspector> inspector = view_.inspector;
    gpu_.state.handOver();
    if (inspector) (*inspector)({node.name, node.reads[0].name, node.where(), texture(node.reads[0].value)});
    gpu_.state.forget();
}

// A tiled GPU then need not write a depth buffer that nothing reads back to memory.
void Scheduler::invalidate(const Pass& pass) {
    const Attachment* depth = plan_.depth(pass);
    if (!gpu_.gl.invalidates || !depth || depth->use != Attachment::Use::Scratch) return;
    const GLenum point =
        info(graph_[depth->value].desc.format).hasStencil() ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    bindTargets(pass);
    gpu_.gl.InvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, 1, &point);
}

} // namespace lacquer::render
