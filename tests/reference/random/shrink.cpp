#include "shrink.hpp"

#include <ranges>
#include <set>

namespace lacquer::reference {
namespace {

// Without its name, a step or a view would be lost to the reference. Numbers in a list only make sense together.
bool canGo(const Json& parent, const Json& item) {
    if (parent.type == Json::Type::List)
        return item.type == Json::Type::Object && (parent.key.text != "views" || parent.items.size() > 1);
    static const std::set<std::string> needed{"name",   "value",    "level", "type", "default",
                                              "values", "constant", "min",   "max",  "from"};
    return !needed.contains(item.key.text) && (!parent.find("do") || item.key.text == "set");
}

// Whether anything went. Later items are tried first, since less depends on them.
bool shrinkWithin(Json& script, Json& node, const std::function<bool(const Json&)>& stillFails) {
    bool smaller = false;
    for (auto at = static_cast<std::ptrdiff_t>(node.items.size()); at-- > 0;) {
        if (!canGo(node, node.items[at])) continue;
        const std::vector<Json> before = node.items;
        node.items.erase(node.items.begin() + at);
        bool fails = stillFails(script);
        // A group may give way to its steps.
        if (const Json* inner = before[at].find("steps"); !fails && inner && node.key.text == "steps") {
            node.items.insert(node.items.begin() + at, inner->items.begin(), inner->items.end());
            fails = stillFails(script);
        }
        if (!fails) node.items = before;
        smaller |= fails;
    }
    for (Json& item : node.items | std::views::reverse) smaller |= shrinkWithin(script, item, stillFails);
    return smaller;
}

} // namespace

Json shrunk(Json script, const std::function<bool(const Json&)>& stillFails) {
    for (bool smaller = true; smaller;) smaller = shrinkWithin(script, script, stillFails);
    return script;
}

} // namespace lacquer::reference
