#include "render/chain_loader.hpp"

#include "render/target.hpp"

namespace lacquer::render {
namespace {

bool isReady(const std::future<std::function<void()>>& work) {
    return !work.valid() || work.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
}

} // namespace

ChainLoader::ChainLoader(Engine& engine, View& view, Target& target, std::vector<UseDesc> descs)
    : engine_(engine), view_(view), target_(target), descs_(std::move(descs)) {
    std::erase_if(engine.unwantedWork, isReady);
    if (model::Library::Preload work = engine.library->preload(descs_, engine.device.dialect))
        reading_ = std::async(std::launch::async | std::launch::deferred, std::move(work));
}

ChainLoader::~ChainLoader() {
    if (!isReady(reading_)) engine_.unwantedWork.push_back(std::move(reading_));
}

const plan::Pass* ChainLoader::currentPass() {
    const std::vector<plan::Pass>& passes = prepared->plan.passes;
    while (pass_ < passes.size() && !passes[pass_].hasProgram()) ++pass_;
    if (pass_ < passes.size()) return &passes[pass_];
    pass_ = 0;
    return nullptr;
}

ChainLoader::Stage ChainLoader::step() {
    if (stage_ == Stage::Reading) {
        if (!isReady(reading_)) return stage_;
        if (const std::function<void()> adopt = reading_.valid() ? reading_.get() : nullptr) adopt();
        uses = view_.load(descs_, 0);
        return Stage::Planning;
    }
    if (stage_ == Stage::Planning) {
        if (view_.area().size().empty()) return Stage::Done;
        prepared = view_.planFor(uses);
        return Stage::Compiling;
    }

    gl::Programs& programs = engine_.gpu().programs;
    const plan::Pass* pass = currentPass();
    if (!pass) {
        if (stage_ == Stage::Linking) prepared->compile(engine_.gpu());
        return static_cast<Stage>(static_cast<int>(stage_) + 1);
    }
    if (stage_ == Stage::Compiling) programs.begin(pass->program);
    if (stage_ == Stage::Linking && programs.isCompiling(pass->program)) return stage_;
    if (stage_ == Stage::Linking) (void)prepared->programOf(engine_.gpu(), *pass);
    if (stage_ == Stage::Rehearsing) target_.rehearse(view_, *prepared, pass_, pass_ + 1);
    ++pass_;
    return stage_;
}

bool ChainLoader::advance() { return (stage_ = step()) == Stage::Done; }

} // namespace lacquer::render
