#include "particles/gather.hpp"
#include "particles/painter.hpp"

#include <list>

namespace lacquer::particles {

/// An effect that has instances.
struct InUse {
    std::shared_ptr<const Effect> effect;
    std::size_t instances = 0;
    std::vector<Batch> batches{}; ///< One for each node.
};

class System::Impl {
public:
    explicit Impl(Loader loader) : loader_(std::move(loader)) {}

    InstanceId start(const std::shared_ptr<const Effect>& effect, InstanceDesc desc) {
        if (!effect) throw Error(Error::Cause::BadRequest, "there is no effect to start");
        requireFinite(desc.seconds);
        const Load load{load_.particles + effect->load.particles, load_.pieces + effect->load.pieces};
        if (const std::string excess = excessOf(load); !excess.empty())
            throw Error(Error::Cause::BadRequest, "with one more instance, the system could have " + excess);
        InUse& use = useOf(effect);
        ++use.instances;
        for (Batch& batch : use.batches) batch.makeRoom(use.instances);
        load_ = load;
        gathered_.reset();
        const Route route(desc.seconds, desc.transform);
        return instances_.emplace_back(Instance{InstanceId{++lastId_}, effect.get(), std::move(desc), route}).id;
    }

    void move(InstanceId id, double seconds, const glm::mat4& transform) {
        requireFinite(seconds);
        Instance* instance = change(id);
        if (instance == nullptr) return;
        Route& route = instance->route;
        // Frames that were drawn since its last move showed it standing, and their particles must stay there.
        if (route.lastSeconds() < drawnSeconds_ && drawnSeconds_ < seconds)
            route.add(drawnSeconds_, route.at(drawnSeconds_));
        route.add(seconds, transform);
        // The path of the oldest particle starts up to one step before its birth.
        route.forgetBefore(seconds - 1.1 * instance->effect->tree->nodes.front().tailSeconds - 1);
    }

    void stop(InstanceId id, double seconds) {
        requireFinite(seconds);
        if (Instance* instance = change(id)) instance->stopSeconds = std::min(instance->stopSeconds, seconds);
    }

    template <class Test>
    void removeIf(const Test& isGone) {
        const std::size_t removed = std::erase_if(instances_, [&](const Instance& instance) {
            if (!isGone(instance)) return false;
            --findUse(instance.effect)->instances;
            return true;
        });
        if (removed == 0) return;
        gathered_.reset();
        if (std::erase_if(uses_, [](const InUse& use) { return use.instances == 0; }) > 0) listBatches();
        load_ = {};
        for (const InUse& use : uses_) {
            load_.particles += static_cast<double>(use.instances) * use.effect->load.particles;
            load_.pieces += static_cast<double>(use.instances) * use.effect->load.pieces;
        }
    }

    DrawStats draw(const DrawContext& at, Output output) {
        // A frame's views and buffers all show the same moment.
        if (const Moment moment{at.timeSeconds, at.deltaSeconds}; gathered_ != moment) {
            gathered_.reset();
            for (InUse& use : uses_) std::ranges::for_each(use.batches, &Batch::clear);
            for (const Instance& instance : instances_) gather(instance, moment, findUse(instance.effect)->batches);
            gathered_ = moment;
        }
        drawnSeconds_ = at.timeSeconds;
        if (!painter) painter.emplace(loader_);
        return painter->draw(at, output, light, drawn_);
    }

    [[nodiscard]] std::size_t instanceCount() const { return instances_.size(); }

    Light light;
    std::optional<Painter> painter;

private:
    static void requireFinite(double seconds) {
        if (!std::isfinite(seconds)) throw Error(Error::Cause::BadRequest, "a time must be a finite number");
    }

    /// Null if the instance has been removed.
    Instance* change(InstanceId id) {
        gathered_.reset();
        const auto found = std::ranges::lower_bound(instances_, id, {}, &Instance::id);
        return found != instances_.end() && found->id == id ? &*found : nullptr;
    }

    std::list<InUse>::iterator findUse(const Effect* effect) {
        return std::ranges::find(uses_, effect, [](const InUse& use) { return use.effect.get(); });
    }

    InUse& useOf(const std::shared_ptr<const Effect>& effect) {
        if (const auto found = findUse(effect.get()); found != uses_.end()) return *found;
        InUse& use = uses_.emplace_back(InUse{effect});
        for (const Node& node : effect->tree->nodes) use.batches.push_back({&node});
        listBatches();
        return use;
    }

    void listBatches() {
        drawn_.clear();
        for (const InUse& use : uses_) {
            const auto first = std::ssize(drawn_);
            for (const Batch& batch : use.batches)
                if (batch.node->isDrawn()) drawn_.push_back(&batch);
            std::ranges::sort(drawn_.begin() + first, drawn_.end(), {},
                              [](const Batch* batch) { return batch->node->rank; });
        }
    }

    Loader loader_;
    std::vector<Instance> instances_; ///< In the order of their ids.
    std::uint64_t lastId_ = 0;
    std::list<InUse> uses_;
    std::vector<const Batch*> drawn_; ///< In the order of drawing.
    Load load_;
    std::optional<Moment> gathered_; ///< What the batches hold, unless the instances have changed since.
    double drawnSeconds_ = -forever;
};

System::System(Loader loader) : impl_(std::make_unique<Impl>(std::move(loader))) {}
System::System(System&&) noexcept = default;
System& System::operator=(System&&) noexcept = default;
System::~System() = default;

void System::abandonContext() {
    if (impl_->painter) impl_->painter->abandonContext();
}

InstanceId System::start(const std::shared_ptr<const Effect>& effect, InstanceDesc desc) {
    return impl_->start(effect, std::move(desc));
}

void System::move(InstanceId instance, double seconds, const glm::mat4& transform) {
    impl_->move(instance, seconds, transform);
}

void System::stop(InstanceId instance, double seconds) { impl_->stop(instance, seconds); }

void System::remove(InstanceId instance) {
    impl_->removeIf([&](const Instance& each) { return each.id == instance; });
}

void System::removeFinished(double seconds) {
    impl_->removeIf([&](const Instance& each) { return each.lastSeconds() < seconds; });
}

std::size_t System::instanceCount() const { return impl_->instanceCount(); }
Light& System::light() { return impl_->light; }
DrawStats System::draw(const DrawContext& at, Output output) { return impl_->draw(at, output); }

} // namespace lacquer::particles
