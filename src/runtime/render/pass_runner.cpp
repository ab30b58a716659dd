// The GL calls of each kind of pass.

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

ValueId firstTarget(const Pass& pass) { return pass.colors.empty() ? pass.depth->value : pass.colors[0].value; }

std::array<double, 4> asNumbers(const Rect& rect) {
    return {1.0 * rect.x, 1.0 * rect.y, 1.0 * rect.width, 1.0 * rect.height};
}

GLuint groupsFor(int pixels, int group) { return static_cast<GLuint>((pixels + group - 1) / group); }

} // namespace

Texture Scheduler::texture(ValueId id) const {
    const plan::GraphValue& value = graph_[id];
    Texture result = surface_.texture;
    if (value.home.kind == Home::Kind::External)
        result = prepared_.externals[value.home.index];
    else if (value.home.kind == Home::Kind::Pool)
        result = prepared_.slots[value.home.index].texture();
    else if (value.home.kind == Home::Kind::Front)
        result = prepared_.stores[value.home.index]->front.texture();
    else if (value.home.kind == Home::Kind::Back)
        result = prepared_.stores[value.home.index]->back.texture();
    result.space = value.space;
    return result;
}

gl::Owner Scheduler::ownerOf(ValueId id) const {
    return graph_[id].home.kind == Home::Kind::External ? gl::Owner::Host : gl::Owner::Pool;
}

bool Scheduler::toDestination(const Pass& pass) const {
    return graph_[firstTarget(pass)].home.kind == Home::Kind::Destination;
}

GLuint Scheduler::bindTargets(const Pass& pass) {
    GLuint framebuffer = surface_.framebuffer;
    if (!toDestination(pass) || surface_.texture.id != 0) {
        gl::Attachments attachments;
        std::size_t count = 0;
        Pass::forEachAttachment(pass, [&](const Attachment& each) { attachments.add(texture(each.value), count++); });
        framebuffer = gpu_.pool.framebuffer(attachments);
    }
    gpu_.state.bindFramebuffer(framebuffer);
    return framebuffer;
}

// A view's viewport and crop apply to its last write alone.
gl::DrawState Scheduler::areaOf(const Pass& pass) {
    const plan::Node& root = plan_.root(pass);
    const Extent size = graph_[firstTarget(pass)].desc.size;
    const Rect whole{0, 0, size.width, size.height};
    if (toDestination(pass) && root.rect.empty())
        return {.viewport = area_,
                .scissor = intersection(area_, {0, 0, surface_.size.width, surface_.size.height}),
                .firstBufferOnly = surface_.framebuffer != 0,
                .srgb = surface_.encodes};
    if (root.rect.empty()) return {.viewport = whole};
    const auto side = [&](std::size_t at) {
        return std::clamp(graph_.evaluate({&root.rect[at], root.instance, root.index}), -1e3, 1e3);
    };
    Rect rect = Viewport{side(0), side(1), side(2), side(3)}.pixels(size);
    if (rect.size().empty()) rect = {};
    return {.viewport = rect, .scissor = intersection(rect, whole)};
}

gl::DrawState Scheduler::stateOf(const Pass& pass) {
    const plan::Node& root = plan_.root(pass);
    gl::DrawState state = areaOf(pass);
    if (!root.inShader) {
        state.blend = root.blend;
        state.channels = root.channels;
    }
    if (!pass.depth) return state;
    state.depthTest = true;
    state.depthCompare = prepared_.shape.reversedDepth ? mirrored(root.depthState.test) : root.depthState.test;
    state.depthWrite = root.depthState.write;
    state.stencil = root.depthState.stencil;
    return state;
}

void Scheduler::fill(const plan::Node& node, gl::DrawState area, int index, Format format) {
    std::array<double, 4> value{};
    if (info(format).isDepth()) {
        const std::optional<double> depth = node.depthState.clear;
        value = {!depth                          ? -1
                 : prepared_.shape.reversedDepth ? 1 - *depth
                                                 : *depth,
                 1.0 * node.depthState.clearStencil.value_or(-1)};
    } else if (node.channels == 0)
        return;
    else if (!node.uniforms.empty())
        std::ranges::copy(numbers(node, node.uniforms[0]), value.begin());
    gpu_.clear(area, index, format, value);
}

void Scheduler::load(const Pass& pass, bool running) {
    int index = 0;
    Pass::forEachAttachment(pass, [&](const Attachment& each) {
        const int attachment = index++;
        if (each.overdrawn && running) return;
        if (each.load == Attachment::Load::Copy) {
            gpu_.blit(texture(each.base), ownerOf(each.base), texture(each.value));
        } else if (each.load == Attachment::Load::Clear) {
            bindTargets(pass);
            fill(*graph_.plainFill(each.base), {}, attachment, graph_[each.value].desc.format);
        }
    });
}

void Scheduler::runProgram(const Pass& pass, gl::Program& program) {
    gpu_.state.useProgram(program.id());
    for (int unit = 0; unit < std::ssize(pass.textures); ++unit) {
        const plan::TextureRead& read = pass.textures[unit];
        const plan::TextureDesc& desc = graph_[read.value].desc;
        gl::SamplerDesc sampler{.sampling = read.sampling, .mipmaps = desc.levels > 1};
        if (read.type.shadow)
            sampler.shadowTest = prepared_.shape.reversedDepth ? Compare::GreaterEqual : Compare::LessEqual;
        gpu_.state.bindTexture(unit, gl::bindingOf(desc.kind, desc.samples), texture(read.value).id,
                               gpu_.pool.sampler(sampler));
    }
    std::size_t uniform = shader::PassUniformCount;
    for (const int index : pass.nodes) {
        const plan::Node& node = graph_.nodes[index];
        if (!node.switches.empty()) program.set(uniform++, std::array{graph_.allTrue(node.switches) ? 1.0 : 0.0});
        if (node.op == plan::Node::Op::Fill && node.uniforms.empty()) program.set(uniform++, {});
        for (const plan::UniformSource& source : node.uniforms) {
            if (program.uses(uniform)) program.set(uniform, numbers(node, source));
            ++uniform;
        }
    }

    const gl::DrawState state = stateOf(pass);
    const Extent size = graph_[firstTarget(pass)].desc.size;
    const Rect target = toDestination(pass) ? area_ : Rect{0, 0, size.width, size.height};
    const std::array<double, 4> place = asNumbers(target);
    program.set(shader::OriginUniform, std::span(place).first(2));
    program.set(shader::SizeUniform, std::span(place).last(2));
    program.set(shader::QuadUniform, asNumbers({state.viewport.x - target.x, state.viewport.y - target.y,
                                                state.viewport.width, state.viewport.height}));
    if (pass.kind != Pass::Kind::Draw) return dispatch(pass, program, state);
    bindTargets(pass);
    gpu_.state.apply(state);
    if (pass.program.ownVertices)
        gpu_.gl.DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    else
        gpu_.gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

void Scheduler::dispatch(const Pass& pass, gl::Program& program, const gl::DrawState& state) {
    for (int unit = 0; unit < std::ssize(pass.colors); ++unit) {
        const Texture image = texture(pass.colors[unit].value);
        gpu_.state.bindImage(unit, image.id, image.format);
    }
    const Rect clip = state.scissor.value_or(state.viewport);
    const int left = clip.x - state.viewport.x;
    const int bottom = clip.y - state.viewport.y;
    program.set(shader::ClipUniform, asNumbers({left, bottom, left + clip.width, bottom + clip.height}));
    const std::array<GLuint, 3> groups =
        pass.kind == Pass::Kind::Compute ? graph_.workGroups(plan_.root(pass))
                                         : std::array<GLuint, 3>{groupsFor(clip.width, shader::dispatchGroup[0]),
                                                                 groupsFor(clip.height, shader::dispatchGroup[1]), 1};
    if (gpu_.gl.overtakes) gpu_.gl.Finish();
    gpu_.gl.DispatchCompute(groups[0], groups[1], groups[2]);
    gpu_.dispatched = true;
}

void Scheduler::runCallback(const Pass& pass) {
    static const DrawArguments none;
    const plan::Node& node = plan_.root(pass);
    const std::shared_ptr<const View::Callback> callback = view_.callback(node.callback);
    if (!callback) return; // An earlier callback of this frame took it away.
    prepared_.callbackInputs.clear();
    for (const plan::Read& read : node.reads) prepared_.callbackInputs.push_back({read.name, texture(read.value)});
    std::span<NamedValue> values;
    if (!node.uniforms.empty()) {
        std::vector<NamedValue>& held = prepared_.callbackValues[pass.nodes.back()];
        while (held.size() < node.uniforms.size()) held.push_back({node.uniforms[held.size()].name});
        for (std::size_t at = 0; at < held.size(); ++at) held[at].value = numbers(node, node.uniforms[at]);
        values = held;
    }

    const CameraState camera = cameraOf(node);
    gl::DrawState state = stateOf(pass);
    state.zeroToOneDepth = camera.zeroToOneDepth;
    const GLuint framebuffer = bindTargets(pass);
    gpu_.state.apply(state);
    gpu_.state.handOver();
    const Frame& frame = engine_.frame;
    callback->draw({view_, camera, node.step && node.step->desc->args ? *node.step->desc->args : none,
                    node.step ? node.step->name : node.name, framebuffer, state.viewport, frame.timeSeconds,
                    *frame.deltaSeconds, *frame.index, node.index, node.layer, prepared_.callbackInputs, values});
    gpu_.state.forget();
}

void Scheduler::gather(const Pass& pass) {
    const Texture whole = texture(pass.colors[0].value);
    for (int part = 0; part < std::ssize(pass.textures); ++part) {
        const ValueId from = pass.textures[part].value;
        gpu_.blit(texture(from), ownerOf(from), whole,
                  gl::Part{.level = part % whole.levels, .layer = part / whole.levels});
    }
}

void Scheduler::probe(const Pass& pass) {
    const plan::Node& node = plan_.root(pass);
    const std::shared_ptr<const View::Inspector> inspector = view_.inspector;
    gpu_.state.handOver();
    if (inspector) (*inspector)({node.name, node.reads[0].name, node.where(), texture(node.reads[0].value)});
    gpu_.state.forget();
}

// A tiled GPU then need not write a depth buffer that nothing reads back to memory.
void Scheduler::invalidate(const Pass& pass) {
    if (!gpu_.gl.invalidates || !pass.depth || !pass.depth->discarded) return;
    const GLenum point =
        info(graph_[pass.depth->value].desc.format).hasStencil() ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    bindTargets(pass);
    gpu_.gl.InvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, 1, &point);
}

} // namespace lacquer::render
