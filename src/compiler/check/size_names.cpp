#include "check/size_names.hpp"

#include <algorithm>
#include <utility>

namespace lacquer::check {

bool hasOwnSize(const TargetDesc& desc) { return !desc.size.empty() || !desc.scale.empty() || !desc.of.empty(); }

SizeNames::SizeNames(model::Definition& definition) : definition_(definition) { enter({}); }

void SizeNames::enter(const TechniqueDesc& technique) {
    positions_ = {{"input", 0}, {"output", 0}};
    for (const ImageDesc& image : definition_.desc.images) positions_[image.name.text] = 0;
    int position = 0;
    for (const auto* targets : {&std::as_const(definition_.desc.targets), &technique.targets})
        for (const TargetDesc& target : *targets) {
            const std::string& name = target.name.text;
            if (name != "input" && (name != "output" || hasOwnSize(target))) positions_[name] = ++position;
        }
}

std::optional<int> SizeNames::slotOf(const std::string& name) {
    const std::size_t dot = std::min(name.find('.'), name.size());
    const std::string owner = name.substr(0, dot);
    const std::string side = name.substr(dot);
    if (!positions_.contains(owner) || (side != ".width" && side != ".height")) return std::nullopt;
    const auto [entry, isNew] = slots_.try_emplace(owner, static_cast<int>(definition_.defaults.size()));
    const int width = entry->second;
    if (isNew) {
        definition_.defaults.insert(definition_.defaults.end(), {1, 1});
        definition_.sizes.push_back({owner, width});
        namesBehind_[width] = namesBehind_[width + 1] = {owner};
    }
    return side == ".width" ? width : width + 1;
}

void SizeNames::addLet(const model::Wire& let) {
    std::set<std::string> names;
    for (const int slot : let.value.slots)
        if (const auto found = namesBehind_.find(slot); found != namesBehind_.end())
            names.insert(found->second.begin(), found->second.end());
    if (names.empty()) return;
    // Only the last can come too late; or `output`, which a technique may give a size.
    const std::string last =
        *std::ranges::max_element(names, {}, [this](const auto& name) { return positions_.at(name); });
    std::erase_if(names, [&](const std::string& name) { return name != last && name != "output" && name != "input"; });
    namesBehind_[let.slot] = std::move(names);
}

bool SizeNames::readsOwnPicture(const model::Expression& expression) const {
    return std::ranges::any_of(expression.slots, [this](int slot) {
        const auto found = namesBehind_.find(slot);
        return found != namesBehind_.end() && (found->second.contains("input") || found->second.contains("output"));
    });
}

const std::string* SizeNames::laterThan(const model::Target& target) const {
    const std::string* later = nullptr;
    const auto consider = [&](const std::string& name) {
        const auto found = positions_.find(name);
        if (found != positions_.end() && found->second >= positions_.at(target.name)) later = &found->first;
    };
    if (target.of.target == model::OutputTarget) consider("output");
    target.forEachExpression([&](const model::Expression& expression) {
        for (const int slot : expression.slots)
            if (const auto found = namesBehind_.find(slot); found != namesBehind_.end())
                std::ranges::for_each(found->second, consider);
    });
    return later;
}

} // namespace lacquer::check
