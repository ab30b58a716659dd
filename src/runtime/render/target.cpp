#include "render/target.hpp"

#include "base/errors.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {

Rect intersection(const Rect& a, const Rect& b) {
    const int x = std::max(a.x, b.x);
    const int y = std::max(a.y, b.y);
    return {x, y, std::max(std::min(a.x + a.width, b.x + b.width) - x, 0),
            std::max(std::min(a.y + a.height, b.y + b.height) - y, 0)};
}

Target::Target(Engine& engine, const TextureTargetDesc& desc) : engine_(engine), desc_(desc) {
    const FormatInfo& format = info(desc.format);
    if (format.isDepth() || format.isInteger() || !engine.device.has(desc.format))
        throw Error(Error::Cause::BadRequest,
                    "a texture target needs a normalised or float format that the device has, not " +
                        quote(format.name),
                    desc.name.where);
    desc_.space = sampledSpace(desc.format, desc.space);
    desc_.views.clear();
    desc_.size = {};
    resize(desc.size);
}

RenderView& Target::addView(const ViewDesc& desc, const std::function<void(RenderView&)>& setUp) {
    const auto view = std::make_shared<View>(engine_, *this, desc);
    if (setUp) setUp(*view);
    for (const Text& input : view->settings().inputs)
        if (!engine_.isTextureName(input.text))
            throw Error(causeAt(input.where),
                        "the view samples " + quote(input.text) + ", which is no texture target or host texture",
                        input.where);
    if (!desc.chain.empty()) view->assign(desc.chain);
    return *views_.emplace_back(view);
}

void Target::removeView(const RenderView& view) {
    const auto found = std::ranges::find_if(views_, [&](const auto& each) { return each.get() == &view; });
    if (found == views_.end()) throw Error(Error::Cause::BadRequest, "that view is not on this render target");
    (*found)->removed = true;
    views_.erase(found);
    engine_.trimNow = true;
}

RenderView& Target::view(std::size_t position) const {
    if (position >= views_.size())
        throw Error(Error::Cause::BadRequest, "the render target has only " + counted(views_.size(), "view"));
    return *views_[position];
}

void Target::resize(Extent size) {
    if (std::max(size.width, size.height) > engine_.device.side)
        throw Error(Error::Cause::BadRequest,
                    "a render target cannot be " + sizeText(size) + "; a side can be at most " +
                        std::to_string(engine_.device.side),
                    desc_.name.where);
    if (size.empty()) size = {};
    if (size == desc_.size) return;
    if (drawing_) throw Error(Error::Cause::BadRequest, "a render target cannot be resized while it is being drawn");
    desc_.size = size;
    lease_ = {};
    engine_.trimNow = true;
}

Texture Target::texture() const {
    if (isScreen_) return {};
    return {desc_.texture != 0 ? desc_.texture
            : lease_           ? lease_.texture().id
                               : 0,
            desc_.size, desc_.format, desc_.space};
}

plan::Destination Target::destination() const {
    if (!isScreen_) return {desc_.format, desc_.space, true, storable_};
    if (framebuffer_.display.signal != Display::Signal::Standard)
        return {.space = Space::Linear, .display = framebuffer_.display};
    return {.space = encodes_ && framebuffer_.space == Space::Srgb ? Space::Linear : framebuffer_.space};
}

void Target::allocate() {
    if (isScreen_ || desc_.texture != 0 || lease_) return;
    lease_ = engine_.gpu().pool.acquire({desc_.size, desc_.format}, name().empty() ? "texture target" : name());
    engine_.gpu().blank(lease_.texture());
}

Texture Target::forSampling() {
    allocate();
    Texture result = texture();
    if (lastFrame_) result.id = lastFrame_.texture().id;
    return result;
}

Surface Target::surface() {
    allocate();
    return {framebuffer_.framebuffer,
            texture(),
            !isScreen_,
            desc_.size,
            destination().space,
            overwritten_,
            overwritten_ != 0 ? lastFrame_.texture().id : 0};
}

void Target::findFramebuffer() {
    if (described_.framebuffer == boundFramebuffer)
        framebuffer_.framebuffer = static_cast<GLuint>(engine_.gpu().gl.integer(GL_DRAW_FRAMEBUFFER_BINDING));
}

void Target::examine() {
    Gpu& gpu = engine_.gpu();
    // Its name may have been another texture's.
    if (desc_.texture != 0 && !std::exchange(examined_, true)) gpu.pool.forget(desc_.texture);
    // A store does nothing, without a word, if the texture lacks mips that its own filter wants, or has an unsized
    // format.
    if (desc_.texture != 0 && engine_.device.compute &&
        (engine_.device.prefersCompute || engine_.settings.compute == ComputePolicy::WherePossible)) {
        std::array<GLint, 3> found{};
        gpu.state.bindTexture(0, GL_TEXTURE_2D, desc_.texture, 0);
        gpu.gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &found[0]);
        gpu.gl.GetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, &found[1]);
        gpu.gl.GetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &found[2]);
        const auto [immutable, filter, format] = found;
        storable_ = (immutable != 0 || filter == GL_NEAREST || filter == GL_LINEAR) &&
                    static_cast<GLenum>(format) == info(desc_.format).glInternal;
    }
    // ES encodes whatever is written to an sRGB format, so there such a screen is given linear values.
    if (isScreen_ && gpu.gl.es) {
        GLint encoding = GL_LINEAR;
        gpu.state.bindFramebuffer(framebuffer_.framebuffer);
        gpu.gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER,
                                                   framebuffer_.framebuffer == 0 ? GL_BACK : GL_COLOR_ATTACHMENT0,
                                                   GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, &encoding);
        encodes_ = encoding == GL_SRGB;
    }
}

// Directly, or through other targets.
bool Target::samples(const Target& other) { return reaches(other, ++engine_.searches); }

bool Target::reaches(const Target& other, std::uint64_t search) {
    if (std::exchange(searchedIn_, search) == search) return false;
    bool found = false;
    for (const auto& view : views_) {
        // A listener may yet switch it on.
        for (const Text& input : view->settings().inputs) found = found || engine_.findTarget(input.text) == &other;
        if (found || view->area().size().empty()) continue;
        try {
            const std::shared_ptr<Prepared> prepared = view->planned(engine_.frame.timeSeconds);
            for (const plan::External& external : prepared->plan.graph.externals)
                if (Target* sampled = engine_.findTarget(external))
                    found = found || sampled == &other || sampled->reaches(other, search);
        } catch (const Error&) {
            continue; // Drawing it will say why.
        }
    }
    return found;
}

// Of targets that see one another, the one that begins is drawn last. That must be the one that was declared first.
void Target::drawInTurn() {
    const auto waits = [this](const auto& other) { return other->automatic() && other->drawnIn_ != engine_.serial; };
    const auto earlier =
        std::ranges::subrange(engine_.targets.begin(), std::ranges::find(engine_.targets, shared_from_this()));
    if (waits(this) && std::ranges::any_of(earlier, waits) && samples(*this)) {
        const auto first = std::ranges::find_if(
            earlier, [&](const auto& other) { return waits(other) && samples(*other) && other->samples(*this); });
        if (first != earlier.end()) std::shared_ptr(*first)->drawOnce();
    }
    drawOnce();
}

bool Target::drawSampled(std::span<const Job> jobs) {
    bool seesItself = false;
    for (const Job& job : jobs) {
        // The order of targets decides which view draws a global one, so it must not depend on what the plan reads.
        for (const Text& input : job.view->settings().inputs)
            if (Target* named = engine_.findTarget(input.text); named && named->automatic())
                named->shared_from_this()->drawInTurn();
        for (const plan::External& external : job.prepared->plan.graph.externals) {
            Target* sampled = engine_.findTarget(external);
            if (!sampled) continue;
            seesItself |= sampled == this;
            if (sampled->automatic()) sampled->shared_from_this()->drawInTurn();
        }
    }
    return seesItself;
}

std::vector<Target*> Target::sampled(double time) const {
    std::vector<Target*> found;
    for (const auto& view : views_) {
        if (view->area().size().empty()) continue;
        const std::shared_ptr<Prepared> prepared = view->planned(time);
        for (const plan::External& external : prepared->plan.graph.externals)
            if (Target* target = engine_.findTarget(external)) found.push_back(target);
    }
    return found;
}

void Target::report(double time, PlanReport& report, plan::Memory& memory, plan::DrawnGlobals& drawn) const {
    std::vector<Job> jobs;
    for (const auto& view : views_)
        if (!view->area().size().empty()) jobs.push_back({view, view->planned(time), view->area()});
    std::vector<const plan::Plan*> plans;
    for (const Job& job : jobs) {
        PassTimer& timer = job.prepared->timer;
        if (engine_.gpuOrNull && engine_.settings.timing) timer.collect(engine_.gpu().gl);
        ViewReport& entry =
            report.views.emplace_back(plan::report(job.prepared->plan, job.prepared->registers, drawn,
                                                   [&](std::size_t pass) { return timer.milliseconds(pass); }));
        entry.name = job.view->settings().name;
        entry.target = name();
        entry.viewport = job.area;
        report.declaredBytes += job.prepared->plan.graph.declaredBytes;
        // At another time, a texture target may sample itself, or one that is drawn after it.
        report.remembers |= job.prepared->plan.remembers || (job.prepared->plan.variesWithTime && !name().empty());
        plans.push_back(&job.prepared->plan);
    }
    if (runsTogether(jobs)) return memory.add(plans);
    for (const plan::Plan* plan : plans) memory.add({plan});
}

void Target::draw() {
    if (drawing_)
        throw Error(Error::Cause::BadRequest, "a render target cannot be drawn from one of its own callbacks");
    drawnIn_ = engine_.serial;
    if (desc_.size.empty() || (isScreen_ && views_.empty() && !engine_.targets.empty())) return;
    const std::shared_ptr<Target> alive = shared_from_this();
    const auto finish = [this] {
        drawing_ = false;
        for (const Job& job : jobs_) {
            if (job.running) job.prepared->frame.abandon();
            if (job.prepared) job.prepared->slots.clear();
        }
        jobs_.clear();
        lastFrame_ = {};
        overwritten_ = 0;
    };
    drawing_ = true;
    try {
        drawViews();
    } catch (...) {
        finish();
        throw;
    }
    finish();
}

void Target::drawOnce() {
    if (drawnIn_ != engine_.serial) draw();
}

} // namespace lacquer::render
