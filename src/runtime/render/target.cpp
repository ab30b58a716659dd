#include "render/target.hpp"

#include "base/errors.hpp"
#include "render/scheduler.hpp"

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
    return {framebuffer_.framebuffer, texture(), !isScreen_, desc_.size, destination().space};
}

// True if the views that replace what lies beneath leave no pixel: one covers all, or together they tile it, in
// which case their areas add up to the whole, and only its four corners are the corner of an odd number of them.
bool Target::covered(std::span<const Job> jobs) {
    std::int64_t area = 0;
    corners_.clear();
    const auto addCorners = [this](const Rect& rect) {
        for (const int x : {rect.x, rect.x + rect.width})
            for (const int y : {rect.y, rect.y + rect.height}) corners_.emplace_back(x, y);
    };
    for (const Job& job : jobs) {
        const Rect rect = intersection(job.area, bounds());
        if (job.prepared->key.shape.blend != Blend{}) continue;
        if (rect == bounds()) return true;
        area += std::int64_t{rect.width} * rect.height;
        addCorners(rect);
    }
    addCorners(bounds());
    std::ranges::sort(corners_);
    for (std::size_t at = 0; at < corners_.size(); at += 2)
        if (corners_[at] != corners_[at + 1]) return false;
    return area == std::int64_t{desc_.size.width} * desc_.size.height;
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

void Target::planViews(std::span<Job> jobs) {
    for (Job& job : jobs) {
        job.area = job.view->area();
        if (job.area.size().empty()) continue;
        try {
            const std::shared_ptr<Prepared> prepared = job.view->plannedForFrame(engine_.frame.timeSeconds);
            job.view->activate(prepared);
            job.prepared = prepared;
        } catch (const Error& error) {
            engine_.fail(error);
        }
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
            // One that the host renders may be drawn from a callback, when this one is half done.
            seesItself |= sampled == this || (!sampled->automatic() && sampled->samples(*this));
            if (sampled->automatic()) sampled->shared_from_this()->drawInTurn();
        }
    }
    return seesItself;
}

GLuint Target::colorTexture() {
    if (!isScreen_ || framebuffer_.framebuffer == 0) return texture().id;
    Gpu& gpu = engine_.gpu();
    gpu.state.bindFramebuffer(framebuffer_.framebuffer);
    const auto query = [&](GLenum parameter) {
        GLint value = 0;
        gpu.gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, parameter, &value);
        return static_cast<GLuint>(value);
    };
    return query(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_TEXTURE ? query(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
                                                                      : 0;
}

// A host may apply a chain in place.
Texture Target::readAndOverwritten(std::span<const Job> jobs) {
    for (const Job& job : jobs)
        for (const plan::External& external : job.prepared->plan.graph.externals) {
            const Texture read = job.view->hostTexture(external);
            if (read.id != 0 && read.kind == TextureKind::Flat && read.levels == 1 && read.id == colorTexture())
                return read;
        }
    return {};
}

void Target::keepLastFrame(const Texture& texture, gl::Owner owner) {
    if (lastFrame_) return;
    lastFrame_ = engine_.gpu().pool.acquire(TextureDesc::of(texture), "last frame");
    engine_.gpu().blit(texture, owner, lastFrame_.texture());
}

bool Target::needsClear(std::span<const Job> jobs) {
    const auto blends = [](const Job& job) { return job.prepared->key.shape.blend != Blend{}; };
    return !covered(std::ranges::any_of(jobs, blends) ? jobs.first(1) : jobs);
}

void Target::clear(const Rect& area, const Surface& into) {
    if (removed || (isScreen_ && !framebuffer_.clear)) return;
    Gpu& gpu = engine_.gpu();
    gpu.finishDispatches();
    if (isScreen_)
        gpu.state.bindFramebuffer(into.framebuffer);
    else
        gpu.drawInto(into.texture);
    gpu.clear({.scissor = intersection(area, bounds())}, 0, Format::Rgba16F, {});
}

// A view's listener may change anything, so the views from it on are planned only once it has run.
void Target::drawViews() {
    Gpu& gpu = engine_.gpu();
    examine();
    for (const auto& view : views_) jobs_.push_back({view});
    auto next = jobs_.begin();
    do {
        const auto first = next;
        if (const auto listener = first != jobs_.end() && first->view->active() && !first->view->removed
                                      ? first->view->before
                                      : nullptr) {
            gpu.finishDispatches();
            (*listener)(*first->view);
            gpu.state.forget();
        }
        next = std::find_if(first == jobs_.end() ? first : first + 1, jobs_.end(),
                            [](const Job& job) { return job.view->before != nullptr; });
        planViews({first, next});
        const std::span<Job> jobs(first, std::remove_if(first, next, [](const Job& job) { return !job.prepared; }));
        const bool seesItself = drawSampled(jobs);
        Surface into = surface();
        const bool starts = first == jobs_.begin();
        if (starts && !isScreen_ && (seesItself || (next != jobs_.end() && samples(*this))))
            keepLastFrame(into.texture, gl::Owner::Pool);
        if (const Texture read = readAndOverwritten(jobs); read.id != 0) {
            keepLastFrame(read, gl::Owner::Host);
            into.overwritten = read.id;
            into.lastFrame = lastFrame_.texture().id;
        }
        if (starts && needsClear(jobs)) clear(bounds(), into);
        if (runsTogether(jobs))
            runJobs(jobs, into);
        else
            for (Job& job : jobs) runJobs({&job, 1}, into);
    } while (next != jobs_.end());
}

// Where quads are dispatched, going from drawing to dispatching drains the GPU, and so does each barrier. Views that
// cannot see one another can share both, by taking each step together. As they do not overlap, their textures then
// add up to no more than one view over the whole target would take.
bool Target::runsTogether(std::span<const Job> jobs) const {
    constexpr std::size_t manyViews = 8; // Then it pays for draws too, as the destination is bound once.
    // In a target this small, changing framebuffers is all of the cost on any device, and memory none of it.
    const bool tiny =
        engine_.gpuOrNull && desc_.size.width * desc_.size.height <= 128 * 128 && jobs.size() >= manyViews;
    const bool dispatches = engine_.device.prefersCompute && engine_.settings.compute == ComputePolicy::ByDevice;
    if (jobs.size() < 2 || !(tiny || dispatches)) return false;
    for (const Job& job : jobs) {
        const plan::ViewShape& shape = job.prepared->key.shape;
        if (!(shape.dispatch == plan::Dispatch::Always || (shape.optimize && jobs.size() >= manyViews)) ||
            job.view->after || (job.view->before && &job != jobs.data()) || !job.prepared->plan.selfContained)
            return false;
        for (const Job* other = jobs.data(); other != &job; ++other)
            if (!intersection(job.area, other->area).size().empty()) return false;
    }
    return true;
}

void Target::runJobs(std::span<Job> jobs, const Surface& into) {
    Gpu& gpu = engine_.gpu();
    const auto scheduler = [&](const Job& job) { return Scheduler(engine_, *job.view, *job.prepared, into, job.area); };
    std::size_t passes = 0;
    for (Job& job : jobs) {
        job.running = !job.view->removed && scheduler(job).begin();
        if (job.running)
            passes = std::max(passes, job.prepared->plan.passes.size());
        else if (job.prepared->key.shape.blend == Blend{})
            clear(job.area, into); // It was counted on to cover that.
    }
    {
        const std::string& name = jobs[0].view->settings().name;
        const gl::DebugGroup group(gpu.gl, jobs.size() > 1 ? "views" : name.empty() ? "view" : name.c_str());
        for (std::size_t pass = 0; pass < passes; ++pass) {
            gpu.finishDispatches();
            for (const Job& job : jobs)
                if (job.running) scheduler(job).runPass(pass);
        }
    }
    for (const Job& job : jobs) {
        if (!job.running) continue;
        scheduler(job).finish();
        if (const auto listener = job.view->after) {
            gpu.finishDispatches();
            (*listener)(*job.view);
            gpu.state.forget();
        }
    }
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
        report.remembers |= job.prepared->plan.remembers;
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
        for (const Job& job : jobs_)
            if (job.prepared) job.prepared->slots.clear();
        jobs_.clear();
        lastFrame_ = {};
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
