#include "render/specialiser.hpp"

#include "render/prepared.hpp"

#include <bit>

namespace lacquer::render {
namespace {

// A plan is specialised once it has run for so many frames, and done about as much work as compiling takes.
constexpr std::uint64_t fewestFrames = 60;
constexpr double leastWork = 1e10; // Instructions.
// A register is steady if it has not changed for so many frames. One that was not gets another chance after the second.
constexpr std::uint64_t framesToSettle = 30;
constexpr std::uint64_t framesToRest = 600;

bool isDone(const std::shared_future<plan::Plan>& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

// Both plans come from the same lowering, so they have the same registers and guards.
bool takesRegisters(Prepared& special, const Prepared& general) {
    special.registers = general.registers;
    return special.registers.steadyOnesHold(special.plan.graph);
}

} // namespace

std::shared_ptr<Prepared> Specialiser::ready(const Prepared& general) const {
    return ready_ && takesRegisters(*ready_, general) ? ready_ : nullptr;
}

void Specialiser::noteChanges(const Prepared& general) {
    const std::vector<double>& now = general.registers.values;
    changedIn_.resize(now.size());
    ++frames_;
    for (std::size_t at = 0; at < seen_.size(); ++at)
        if (std::bit_cast<std::uint64_t>(seen_[at]) != std::bit_cast<std::uint64_t>(now[at])) changedIn_[at] = frames_;
    seen_ = now;
}

std::vector<std::size_t> Specialiser::changedSince(std::uint64_t frame) const {
    std::vector<std::size_t> registers;
    for (std::size_t at = 0; at < changedIn_.size(); ++at)
        if (changedIn_[at] >= frame) registers.push_back(at);
    return registers;
}

template <class Work>
bool Specialiser::attempt(const Work& work) {
    try {
        work();
    } catch (const Error&) {
        *this = {};
        hasGivenUp_ = true;
    }
    return !hasGivenUp_;
}

void Specialiser::makeAtOnce(const Prepared& general, const Start& start) {
    if (!ready_ || !ready_->hasRun) seen_.clear(); // No frame has shown those values.
    noteChanges(general);
    attempt([&] { ready_ = std::make_shared<Prepared>(start(changedSince(1))(), general.key, general.uses); });
}

bool Specialiser::compile(Gpu& gpu) {
    return attempt([&] { ready_->compile(gpu); });
}

bool Specialiser::isDue(const Prepared& general) const {
    const std::uint64_t waited = frames_ - waitingSince_;
    const auto hasRested = [&](std::size_t at) { return frames_ - changedIn_[at] >= framesToRest; };
    if (ready_) return std::ranges::any_of(changing_, hasRested);
    return waited >= fewestFrames && general.plan.work * static_cast<double>(waited) >= leastWork;
}

// One program a frame, in case the driver has no threads of its own.
void Specialiser::compileSome(const Prepared& general, Gpu& gpu) {
    const std::vector<plan::Pass>& passes = compiling_->plan.passes;
    if (programsBegun_ < passes.size()) {
        const plan::Pass& pass = passes[programsBegun_++];
        if (pass.hasProgram()) gpu.programs.begin(pass.program);
        return;
    }
    const auto isCompiling = [&](const plan::Pass& pass) {
        return pass.hasProgram() && gpu.programs.isCompiling(pass.program);
    };
    if (std::ranges::any_of(passes, isCompiling)) return;
    compiling_->compile(gpu);
    if (takesRegisters(*compiling_, general)) ready_ = compiling_;
    compiling_.reset();
}

bool Specialiser::advance(const Prepared& general, Engine& engine) {
    if (hasGivenUp_) return false;
    noteChanges(general);
    if (ready_ && !ready(general)) {
        ready_.reset();
        waitingSince_ = frames_;
    }
    if (!compiling_ && !planning_.valid())
        return isDue(general) && (!engine.planning.valid() || isDone(engine.planning));
    attempt([&] {
        if (compiling_) return compileSome(general, engine.gpu());
        if (!isDone(planning_)) return;
        compiling_ = std::make_shared<Prepared>(std::exchange(planning_, {}).get(), general.key, general.uses);
        programsBegun_ = 0;
    });
    return false;
}

void Specialiser::planInBackground(Engine& engine, const Start& start) {
    waitingSince_ = frames_;
    changing_ = changedSince(frames_ - framesToSettle);
    attempt([&] { engine.planning = planning_ = std::async(std::launch::async, start(changing_)); });
}

} // namespace lacquer::render
