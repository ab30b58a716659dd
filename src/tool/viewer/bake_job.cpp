#include "viewer/bake_job.hpp"

#include <cassert>

namespace lacquer::viewer {

BakeJob::BakeJob(BakeOrder order, std::unique_ptr<BakeJob> earlier) : order_(std::move(order)) {
    assert(!earlier || earlier->ended());
    if (earlier && earlier->result() != nullptr) {
        BakeOrder extended = earlier->order_;
        extended.samples = std::max(extended.samples, order_.samples);
        if (extended == order_) {
            bake_ = std::move(earlier->bake_);
            news_ = earlier->news_;
        }
    }
    thread_ = std::async(std::launch::async, [this] { run(); });
}

BakeJob::~BakeJob() {
    cancel();
    thread_.wait();
}

BakeNews BakeJob::news() const {
    const std::scoped_lock lock(mutex_);
    return news_;
}

bool BakeJob::ended() const { return thread_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }

const bake::Bake* BakeJob::result() const { return ended() && news().light && bake_ ? &*bake_ : nullptr; }

void BakeJob::run() {
    const auto fail = [this](Diagnostics errors) {
        const std::scoped_lock lock(mutex_);
        news_ = {.diagnostics = std::move(errors)};
    };
    try {
        if (!bake_) bake_.emplace(order_.file, order_.settings);
        for (int done = news().samples; done < order_.samples && !cancelled_;) {
            const int next = std::min(done == 0 ? 2 : done + std::max(done / 2, 6), order_.samples);
            const auto progress = [&](double share) {
                share_ = (done + share * (next - done)) / order_.samples;
                return !cancelled_;
            };
            if (!bake_->refine(next, progress)) return;
            publish(done = next);
        }
    } catch (const Error& error) {
        fail(error.diagnostics());
    } catch (const std::bad_alloc&) {
        fail({{.message = "out of memory"}});
    }
}

void BakeJob::publish(int samples) {
    scene::BakedLight light{order_.file, *bake_->settings().toSun, bake_->maps()};
    for (Image& map : light.maps) map = map.converted(Format::Rgba8, map.space);
    for (const bake::Receiver& receiver : bake_->receivers())
        light.mapOfPart[{receiver.node, receiver.primitive}] = receiver.map;
    const std::scoped_lock lock(mutex_);
    news_ = {std::make_shared<scene::BakedLight>(std::move(light)), samples, bake_->settings(), bake_->warnings()};
}

} // namespace lacquer::viewer
