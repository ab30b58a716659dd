// One frame of a render target's views: planning them, clearing what they leave, and running them.

#include "render/scheduler.hpp"
#include "render/target.hpp"

namespace lacquer::render {

void Target::planViews(std::span<Job> jobs) {
    for (Job& job : jobs) {
        job.view->advanceLoading();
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

// Their areas add up to the whole, and only its four corners are the corner of an odd number of them.
bool Target::isTiledBy(std::span<const Job> jobs) {
    std::int64_t area = 0;
    corners_.clear();
    const auto addCorners = [this](const Rect& rect) {
        for (const int x : {rect.x, rect.x + rect.width})
            for (const int y : {rect.y, rect.y + rect.height}) corners_.emplace_back(x, y);
    };
    for (const Job& job : jobs) {
        const Rect rect = intersection(job.area, bounds());
        if (job.prepared->key.shape.blend != Blend{}) return false;
        area += std::int64_t{rect.width} * rect.height;
        addCorners(rect);
    }
    addCorners(bounds());
    std::ranges::sort(corners_);
    for (std::size_t at = 0; at < corners_.size(); at += 2)
        if (corners_[at] != corners_[at + 1]) return false;
    return area == std::int64_t{desc_.size.width} * desc_.size.height;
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

// No clear is needed if the first view covers the target, or if the views tile it.
void Target::clearUncovered(std::span<Job> jobs, const Surface& into) {
    if (!jobs.empty() && isTiledBy(jobs.first(1))) jobs = jobs.first(1);
    if (!isTiledBy(jobs)) return clear(bounds(), into);
    for (Job& job : jobs) job.sparesClear = true;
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
        const bool starts = first == jobs_.begin();
        if (starts) keepLastFrame(jobs, seesItself || next != jobs_.end());
        keepOverwritten(jobs, {next, jobs_.end()});
        const Surface into = surface();
        if (starts) clearUncovered(jobs, into);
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

void Target::rehearse(View& view, Prepared& prepared, std::size_t firstPass, std::size_t endPass) {
    if (!isScreen_ && desc_.size.empty()) return;
    if (!engine_.drawing()) findFramebuffer();
    const Surface into = surface();
    Scheduler(engine_, view, prepared, into, view.area()).rehearse(firstPass, endPass);
}

void Target::runJobs(std::span<Job> jobs, const Surface& into) {
    Gpu& gpu = engine_.gpu();
    const auto scheduler = [&](const Job& job) { return Scheduler(engine_, *job.view, *job.prepared, into, job.area); };
    std::size_t passes = 0;
    for (Job& job : jobs) {
        job.running = !job.view->removed && scheduler(job).begin();
        if (job.running)
            passes = std::max(passes, job.prepared->plan.passes.size());
        else if (job.sparesClear)
            clear(job.area, into);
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
    for (Job& job : jobs) {
        if (!std::exchange(job.running, false)) continue;
        scheduler(job).finish();
        if (const auto listener = job.view->after) {
            gpu.finishDispatches();
            (*listener)(*job.view);
            gpu.state.forget();
        }
    }
}

} // namespace lacquer::render
