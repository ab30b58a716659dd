// The view as a chain: loading, ordering and reloading its uses.

#include "base/errors.hpp"
#include "render/view.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::render {

std::vector<std::shared_ptr<ChainUse>> View::load(std::span<const UseDesc> descs, std::size_t position) {
    if (position + descs.size() > limits::steps)
        throw Error(Error::Cause::BadRequest, "a chain has at most " + counted(limits::steps, "compositor"));
    engine_.refreshLibrary();
    std::vector chain(uses_.begin(), uses_.begin() + static_cast<std::ptrdiff_t>(position));
    Diagnostics diagnostics;
    bool filesAreFine = true;
    for (const UseDesc& desc : descs) {
        try {
            Diagnostics params;
            const auto isTexture = [this](const std::string& name) { return engine_.isTextureName(name); };
            chain.push_back(std::make_shared<ChainUse>(engine_, this, desc, engine_.library->compositor(desc.use),
                                                       isTexture, params));
            if (!params.empty()) throwErrors(params, causeAt(params[0].where));
            checkHost(*chain.back(), chain);
        } catch (const Error& error) {
            append(diagnostics, error.diagnostics());
            filesAreFine &= error.cause() != Error::Cause::InvalidFile;
        }
    }
    throwErrors(diagnostics, filesAreFine ? Error::Cause::BadRequest : Error::Cause::InvalidFile);
    std::vector loaded(chain.begin() + static_cast<std::ptrdiff_t>(position), chain.end());
    if (std::ranges::any_of(
            loaded, [](const auto& use) { return !use->loaded.definition->techniques.front().inherits.empty(); })) {
        checkInheritance(chain, position, diagnostics);
        throwErrors(diagnostics);
    }
    return loaded;
}

Use& View::insert(std::size_t position, const UseDesc& use) {
    position = std::min(position, uses_.size());
    const std::shared_ptr<ChainUse> added = load({&use, 1}, position).front();
    uses_.insert(uses_.begin() + static_cast<std::ptrdiff_t>(position), added);
    setupChanged();
    return *added;
}

void View::replaceChain(std::vector<std::shared_ptr<ChainUse>> uses) {
    for (const auto& old : std::exchange(uses_, std::move(uses))) {
        forget(*old);
        old->detach();
    }
    dropPlans();
}

void View::assign(const std::vector<UseDesc>& uses) {
    replaceChain(load(uses, 0));
    loader_.reset();
}

void View::assignInBackground(const std::vector<UseDesc>& uses) {
    loader_ = std::make_unique<ChainLoader>(engine_, *this, target_, uses);
}

void View::advanceLoading() {
    if (!loader_ || std::exchange(loadAdvancedIn_, engine_.serial) == engine_.serial) return;
    try {
        if (!loader_->advance()) return;
        replaceChain(std::move(loader_->uses));
        if (loader_->prepared) plans_.push_front(loader_->prepared);
    } catch (const Error& error) {
        engine_.fail(error);
    }
    loader_.reset();
}

std::size_t View::positionOf(const Use& use) const {
    const auto found = std::ranges::find_if(uses_, [&](const auto& each) { return each.get() == &use; });
    if (found == uses_.end()) throw Error(Error::Cause::BadRequest, "that use is not in this chain");
    return static_cast<std::size_t>(found - uses_.begin());
}

void View::remove(const Use& use) {
    const auto position = uses_.begin() + static_cast<std::ptrdiff_t>(positionOf(use));
    forget(**position);
    (*position)->detach();
    uses_.erase(position);
    dropPlans();
}

void View::move(const Use& use, std::size_t position) {
    const auto from = uses_.begin() + static_cast<std::ptrdiff_t>(positionOf(use));
    const auto to = uses_.begin() + static_cast<std::ptrdiff_t>(std::min(position, uses_.size() - 1));
    if (from < to)
        std::rotate(from, from + 1, to + 1);
    else
        std::rotate(to, from, from + 1);
    setupChanged();
}

Use& View::at(std::size_t position) const {
    if (position >= uses_.size())
        throw Error(Error::Cause::BadRequest, "the chain has only " + counted(uses_.size(), "use"));
    return *uses_[position];
}

Use* View::find(std::string_view name) const {
    const auto found = std::ranges::find_if(uses_, [&](const auto& use) { return use->name() == name; });
    return found == uses_.end() ? nullptr : found->get();
}

void View::reload(Diagnostics& diagnostics) {
    if (loader_) assignInBackground(loader_->descs()); // It may have read a file that has changed.
    Diagnostics found;
    std::vector<ChainUse::Loaded> others;
    for (const auto& use : uses_) {
        std::shared_ptr<const model::Definition> definition = engine_.library->load(use->source(), found);
        others.push_back(definition ? use->carriedTo(definition) : use->loaded);
        // One that needs what the host lacks does not hold up the others.
        std::swap(use->loaded, others.back());
        try {
            checkHost(*use);
            std::swap(use->loaded, others.back());
        } catch (const Error& error) {
            append(found, error.diagnostics());
            use->loaded = others.back();
        }
    }
    // Takes up these uses, unless the view then cannot be planned.
    const auto takeUp = [&](std::size_t first, std::size_t end) {
        std::list<std::shared_ptr<Prepared>> otherPlans;
        const auto swap = [&] {
            for (std::size_t at = first; at < end; ++at) std::swap(uses_[at]->loaded, others[at]);
            plans_.swap(otherPlans);
            setupChanged();
        };
        swap();
        try {
            if (active_) prepare();
            return true;
        } catch (const Error& error) {
            append(found, error.diagnostics());
            swap();
            return false;
        }
    };
    if (!takeUp(0, uses_.size()) && uses_.size() > 1)
        for (std::size_t at = 0; at < uses_.size(); ++at)
            if (others[at].definition != uses_[at]->loaded.definition) takeUp(at, at + 1);
    append(diagnostics, found);
}

} // namespace lacquer::render
