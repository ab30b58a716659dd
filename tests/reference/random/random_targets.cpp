#include "random_targets.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {

std::string Slot::json() const {
    Keys keys;
    keys.add(layout.size).add(layout.levels).add(layout.layers);
    if (layout.multisampled) keys.add("samples", "4");
    if (!format.empty()) keys.addText("format", format);
    if (!scope.empty()) keys.addText("scope", scope);
    if (history) keys.add("history", "true");
    if (data) keys.addText("space", "data");
    return keys.json();
}

std::string randomFormat(Dice& dice, const Device& device, Holds holds) {
    if (holds == Holds::Color && !dice.maybe("formats", 85)) return dice.pick({"", "", "rgba16f", "rgba8", "rgba32f"});
    std::vector<Format> fitting;
    for (const Format format : device.formats) {
        const Encoding encoding = factsOf(format).encoding;
        if (holds == (encoding == Encoding::Unsigned ? Holds::Unsigned
                      : encoding == Encoding::Signed ? Holds::Signed
                      : encoding == Encoding::Depth  ? Holds::Depth
                                                     : Holds::Color))
            fitting.push_back(format);
    }
    return std::string(formatName(dice.among(fitting)));
}

std::string randomSize(Dice& dice, const std::vector<std::string>& relatives) {
    const std::string size = dice.pick({"'scale': 0.5", "'scale': [1, 0.4]", "'scale': 1.5", "'scale': 'zoom'",
                                        "'size': [7, 5]", "'size': [1, 1]", "'size': ['count + 3', 'height / 2 + 1']",
                                        "'of': '$', 'scale': 0.7", "'of': '$'", "'size': ['$.width + 1', '$.height']"});
    return replaceAll(size, "$", dice.among(relatives));
}

Slot randomTarget(Dice& dice, const Device& device, Holds holds, const std::vector<std::string>& relatives,
                  const std::string& scope) {
    Slot slot{.name = dice.name("t"), .holds = holds, .format = randomFormat(dice, device, holds), .scope = scope};
    TargetLayout& layout = slot.layout;
    const bool global = scope == "global";
    if (global || dice.maybe("sizes", 60)) layout.size = global ? "'size': [7, 5]" : randomSize(dice, relatives);
    if (dice.maybe("layers", 35)) {
        layout.layers = "'layers': " + (global ? dice.pick({"2", "'cube'"})
                                               : dice.pick({"2", "3", "'count + 2'", "'cube'", "'cube'"}));
        if (layout.layers.ends_with("'cube'"))
            layout.size = global ? "'size': [3, 3]" : dice.pick({"", "'scale': 0.5", "'size': [4, 4]"});
    }
    if (dice.maybe("levels", 40))
        layout.levels = "'levels': " + (global ? "2" : dice.pick({"2", "3", "'all'", "'count + 2'"}));
    layout.multisampled = !slot.hasParts() && device.multisamples && dice.maybe("samples", 40);
    slot.history = dice.maybe("history", 45);
    slot.data = holds == Holds::Color && dice.maybe("data", 30);
    slot.readable = slot.history || global;
    return slot;
}

Holds randomHolds(Dice& dice) {
    if (!dice.chance(dice.has("integers") ? 45 : 15)) return Holds::Color;
    return dice.chance(50) ? Holds::Unsigned : Holds::Signed;
}

} // namespace lacquer::reference
