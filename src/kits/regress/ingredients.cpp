#include "regress/ingredients.hpp"

#include <lacquer/detail/text.hpp>

#include <algorithm>
#include <set>

namespace lacquer::regress {
namespace {

/// A recipe's key for each ingredient. Where several would share one, the later ones are numbered.
std::vector<std::string> recipeKeys(const std::vector<Ingredient>& ingredients) {
    std::map<std::string, int> counts;
    std::vector<std::string> keys;
    for (const Ingredient& each : ingredients) {
        const std::string name = each.isFile() ? pathToUtf8(pathFromUtf8(each.name).filename()) : each.name;
        const std::string key = std::string(kindName(each.kind)) + " " + name;
        const int count = ++counts[key];
        keys.push_back(count == 1 ? key : key + " (" + std::to_string(count) + ")");
    }
    return keys;
}

} // namespace

bool Reach::holds(const StepOutcome& outcome) const {
    return (use.empty() || outcome.step.starts_with(use + ".")) && (step.file.empty() || step == outcome.where);
}

bool Ingredient::affects(const StepOutcome& step) const {
    return std::ranges::any_of(reaches, [&](const Reach& reach) { return reach.holds(step); });
}

const char* kindName(Change::Kind kind) {
    constexpr const char* names[] = {"shader", "include", "JSON", "picture", "scene", "param", "setting"};
    return names[static_cast<std::size_t>(kind)];
}

Recipe recipeOf(const std::vector<Ingredient>& ingredients) {
    const std::vector<std::string> keys = recipeKeys(ingredients);
    Recipe recipe;
    for (std::size_t index = 0; index < keys.size(); ++index)
        if (!ingredients[index].value.empty()) recipe[keys[index]] = ingredients[index].value;
    return recipe;
}

std::vector<Change> changesSince(const Recipe& recipe, const std::vector<Ingredient>& ingredients,
                                 const StepOutcome* step) {
    std::set<std::string> oldValues;
    for (const auto& [key, value] : recipe) oldValues.insert(value);
    const std::vector<std::string> keys = recipeKeys(ingredients);

    std::vector<Change> changes;
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const Ingredient& now = ingredients[index];
        if (now.value.empty()) continue;
        const bool suspect = step == nullptr || now.affects(*step);
        if (const auto was = recipe.find(keys[index]); was != recipe.end()) {
            if (was->second != now.value) changes.push_back({now.kind, now.name, was->second, now.value, suspect});
            continue;
        }
        // A use that was added brings many new params and files, which say no more than the chain does.
        const bool renamed = oldValues.contains(now.value);
        if (now.isFile() && suspect && !renamed) changes.push_back({now.kind, now.name, {}, now.value, suspect});
    }
    return changes;
}

} // namespace lacquer::regress
