#include "random_keys.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {

const char* const commonParams = R"('params': {
    'gain': {'type': 'float', 'default': 0.6, 'min': 0, 'max': 1}, 'zoom': {'type': 'float', 'default': 0.75},
    'count': {'type': 'int', 'default': 1}, 'on': {'type': 'bool', 'default': true},
    'spot': {'type': 'vec4', 'default': [0.3, 0.9, 0.5, 0.7]}, 'paint': {'type': 'color', 'default': [0.9, 0.7, 0.8, 0.9]},
    'mode': {'type': 'enum', 'values': ['low', 'mid', 'high']}, 'FLIP': {'type': 'bool', 'constant': true}},
    'let': {'rest': '1 - gain', 'late': 'time > 1.2'})";

std::string randomCondition(Dice& dice, bool hasIndex) {
    if (hasIndex && dice.chance(40)) return dice.pick({"index != 1", "index > 0", "index < time"});
    return dice.pick({"on", "!on", "gain > 0.5", "count == 1 || mode == mode.high", "width > 9", "time > 0.5", "late",
                      "time < 1.2", "time % 2 < 1", "on && time > 0.5", "time > 0.5", "time != 2"});
}

std::string randomValue(Dice& dice, bool hasIndex) {
    if (hasIndex && dice.chance(50)) return "['index / 3', 0.2, 0.8, 0.6]";
    return dice.pick({"[0.9, 0.2, 0.4, 0.7]", "[0.1, 0.8, 0.6, 0.3]", "[0.5, 0.1, 1, 1]", "'spot'", "'paint'",
                      "['gain', 0.3, 'rest', 0.8]", "['time / 4', 'spot.y', 'count / 3', 0.5]"});
}

std::string randomInput(Dice& dice, const std::string& from, Keys keys) {
    if (!dice.maybe("sampling", 60))
        return keys.members().empty() ? "'" + from + "'" : keys.addText("from", from).json();
    keys.addText("from", from).add(dice.pick({"", "'filter': 'nearest'", "'filter': 'bilinear'"}));
    return keys.add("wrap", dice.pick({"'clamp'", "'repeat'", "'mirror'", "'border'", "['repeat', 'border']"})).json();
}

std::string randomBlend(Dice& dice) {
    if (dice.chance(65)) return dice.pick({"'add'", "'multiply'", "'alpha'", "'alpha'"});
    const auto equation = [&] {
        std::vector<std::string> words(3);
        for (int side = 0; side < 2; ++side)
            words[side] = dice.pick({"'zero'", "'one'", "'src_color'", "'dst_color'", "'src_alpha'", "'dst_alpha'",
                                     "'one_minus_src_color'", "'one_minus_dst_color'", "'one_minus_src_alpha'",
                                     "'one_minus_dst_alpha'"});
        words[2] = dice.pick({"'add'", "'add'", "'subtract'", "'reverse_subtract'", "'min'", "'max'"});
        return "[" + join(words) + "]";
    };
    Keys keys;
    keys.add("color", equation());
    if (dice.chance(50)) keys.add("alpha", equation());
    return keys.json();
}

std::string randomTest(Dice& dice) {
    return dice.pick(
        {"less", "less", "less_equal", "greater", "greater_equal", "equal", "not_equal", "always", "never"});
}

std::string randomStencil(Dice& dice, bool writes) {
    Keys keys;
    if (!writes || dice.chance(50)) keys.addText("test", randomTest(dice));
    keys.add("reference", dice.pick({"0", "1", "2"}));
    if (dice.chance(20)) keys.add("readMask", "1");
    if (!writes) return keys.json();
    const auto actions = [&] {
        Keys some;
        for (const char* when : {"pass", "fail", "depthFail"})
            if (some.members().empty() || dice.chance(40))
                some.addText(when, dice.pick({"keep", "zero", "replace", "increment", "increment_wrap", "decrement",
                                              "decrement_wrap", "invert"}));
        return some;
    };
    keys.add(actions().members());
    if (dice.chance(30)) keys.add("back", actions().json());
    if (dice.chance(20)) keys.add("writeMask", "3");
    if (dice.chance(25)) keys.add("clear", "1");
    return keys.json();
}

std::pair<std::string, std::string> randomParam(Dice& dice) {
    static const std::vector<std::pair<std::string, std::vector<std::string>>> values{
        {"gain", {"0.2", "0.45", "0.6", "0.8"}},
        {"gain", {"0.3", "0.7"}},
        {"count", {"0", "1", "2", "3"}},
        {"count", {"0", "2"}},
        {"on", {"true", "false"}},
        {"on", {"false"}},
        {"zoom", {"0.4", "0.75", "1"}},
        {"spot", {"[0.8, 0.1, 0.2, 0.4]", "[0.1, 0.3, 0.9, 1]"}},
        {"paint", {"[0.5, 1, 0.6, 0.8]"}},
        {"mode", {"'low'", "'mid'", "'high'"}},
        {"FLIP", {"true", "false"}},
    };
    const auto [name, choices] = dice.among(values);
    return {name, dice.among(choices)};
}

std::string randomFilter(Dice& dice) {
    return dice.pick({"turn", "turn", "stretch", "stretch", "tint", "constant", "trail", "holes", "shift", "blur",
                      "warp", "soften", "stripes"}) +
           ".frag";
}

} // namespace lacquer::reference
