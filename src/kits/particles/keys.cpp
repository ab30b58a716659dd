#include <lacquer/detail/particle_keys.hpp>

#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

#include <cassert>
#include <cmath>

namespace lacquer::particles {
namespace {

template <auto... path>
Slot member(ElementDesc& element) {
    auto& value = (element.*....*path);
    if constexpr (std::is_enum_v<std::remove_reference_t<decltype(value)>>)
        return Choice{reinterpret_cast<std::uint8_t*>(&value)};
    else
        return &value;
}

constexpr unsigned bitOf(Type type) { return 1U << static_cast<unsigned>(type); }

std::vector<Key> makeKeys() {
    using E = ElementDesc;
    constexpr unsigned all = ~0U;
    constexpr unsigned emitter = bitOf(Type::Emitter);
    constexpr unsigned ribbon = bitOf(Type::Ribbon);
    constexpr unsigned quads = emitter | ribbon | bitOf(Type::Billboard);
    constexpr unsigned textured = quads | bitOf(Type::Decal);
    constexpr unsigned drawn = textured | bitOf(Type::Model);
    constexpr std::string_view overLife = Key::overLifeGroup;
    constexpr Triple plain = Triple::Vector;
    // clang-format off
    return {
        {"description", "Element", all, member<&E::description>, "For people"},
        {"enabled", "Element", all, member<&E::enabled>, "Off, it is left out, with its children"},
        {"parent", "Element", all, member<&E::parent>, "The element in whose space and time it lies"},
        {"on", "Element", all, member<&E::on>,
         "Under an emitter: whether it goes along with each particle, or starts where each dies", 0, 0, plain,
         {"life", "death"}},
        {"start", "Element", all, member<&E::start>, "Seconds after its parent starts", 0, longestDuration},
        {"duration", "Element", all, member<&E::duration>,
         "Seconds. By default it ends with its parent; or, on a death, after 1", shortestDuration, longestDuration},
        {"file", "Element", bitOf(Type::Model) | bitOf(Type::Effect), member<&E::file>,
         "The glTF model, or the other effect"},

        {"position", "Pose", all, member<&E::pose, &Pose::position>, "In its parent's space"},
        {"rotation", "Pose", all, member<&E::pose, &Pose::rotation>, "Degrees about x, y and z"},
        {"scale", "Pose", all, member<&E::pose, &Pose::scale>, "A billboard and a decal are 1 across before this",
         -1e4, 1e4, Triple::Factors},
        {"color", "Pose", all, member<&E::pose, &Pose::color>, "Tints it and its children", 0, 1, Triple::Color},
        {"opacity", "Pose", all, member<&E::pose, &Pose::opacity>, "Fades it and its children", 0, 1, Triple::Number},

        {"rate", "Emission", emitter, member<&E::rate>, "Particles a second", 0, 1e8},
        {"bursts", "Emission", emitter, member<&E::bursts>, "Each is [seconds, count]", 0, longestDuration},
        {"shape", "Emission", emitter, member<&E::shape>, "Where particles are born. A disc lies flat", 0, 0, plain,
         {"point", "sphere", "disc", "box"}},
        {"extent", "Emission", emitter, member<&E::extent>, "How far the shape reaches from its middle", 0, 1e6,
         Triple::Factors},
        {"hollow", "Emission", emitter, member<&E::hollow>, "The share of a sphere's or disc's radius that is empty",
         0, 1},
        {"aim", "Emission", emitter, member<&E::aim>, "Along the element's y, or away from its middle", 0, 0, plain,
         {"up", "outward"}},
        {"spread", "Emission", emitter, member<&E::spread>, "Degrees by which a particle may miss that aim", 0, 180},

        {"life", "Particle", emitter, member<&E::life>, "Seconds", shortestDuration, 3600},
        {"speed", "Particle", emitter, member<&E::speed>, "Units a second, at birth"},
        {"size", "Particle", emitter, member<&E::size>, "From side to side", 0, 1e6},
        {"angle", "Particle", emitter, member<&E::angle>, "Degrees that it is turned by, at birth"},
        {"spin", "Particle", emitter, member<&E::spin>, "Degrees a second"},
        {"tints", "Particle", emitter, member<&E::tints>, "Each particle takes one of these, and so do its children",
         0, 1, Triple::Color},
        {"stretch", "Particle", emitter, member<&E::stretch>, "Draws it out along the way that it came in these seconds",
         0, 10},
        {"gravity", "Particle", emitter, member<&E::gravity>, "Units a second squared, along the world's axes"},
        {"drag", "Particle", emitter, member<&E::drag>, "Its speed falls as exp(-drag * age)", 0, 1000},
        {"turbulence", "Particle", emitter, member<&E::turbulence>, "Units a second by which eddies may carry it off",
         0, 1000},
        {"eddySize", "Particle", emitter, member<&E::eddySize>, "The distance from one eddy to the next", 0.01, 1e6},

        {"length", "Ribbon", ribbon, member<&E::length>, "Seconds of its path that it covers", shortestDuration, 3600},
        {"width", "Ribbon", ribbon, member<&E::width>, "From edge to edge", 0, 1e6},
        {"segments", "Ribbon", ribbon, member<&E::segments>, "How many straight pieces it has", 1, 1024},

        {"texture", "Look", textured, member<&E::texture>, "A picture file, or a built-in texture"},
        {"sheet", "Look", textured, member<&E::sheet>, "The texture's columns and rows of cells", 1, 64},
        {"sheetPlay", "Look", textured, member<&E::sheetPlay>,
         "Once over its life, in a loop, or one cell at random", 0, 0, plain, {"once", "loop", "random"}},
        {"fps", "Look", textured, member<&E::fps>, "Cells a second, in a loop", 0, 1000},
        {"blend", "Look", drawn, member<&E::blend>,
         "It glows, lies over what is behind, is solid, or brightens what is behind as a lamp would", 0, 0, plain,
         {"add", "alpha", "opaque", "light"}},
        {"intensity", "Look", drawn, member<&E::intensity>, "Multiplies its light. Above 1, it blooms", 0, 1e4},
        {"soft", "Look", quads | bitOf(Type::Model), member<&E::soft>,
         "It fades out over this distance in front of the scene", 0, 1e6},
        {"facing", "Look", quads, member<&E::facing>,
         "The camera; the camera, but standing on the element's y; or the element's z", 0, 0, plain,
         {"camera", "upright", "fixed"}},
        {"target", "Look", drawn, member<&E::target>, "It is drawn only by a step whose args name this target"},

        {"position", overLife, emitter | ribbon, member<&E::overLife, &Pose::position>, "Is added to its place"},
        {"rotation", overLife, emitter, member<&E::overLife, &Pose::rotation>,
         "Is added to its angle. A sprite turns only about z"},
        {"scale", overLife, emitter | ribbon, member<&E::overLife, &Pose::scale>,
         "Multiplies its size. A ribbon's width takes x", 0, 1e4, Triple::Factors},
        {"color", overLife, emitter | ribbon, member<&E::overLife, &Pose::color>, "Tints it", 0, 1, Triple::Color},
        {"opacity", overLife, emitter | ribbon, member<&E::overLife, &Pose::opacity>, "Fades it", 0, 1, Triple::Number},
    };
    // clang-format on
}

/// Writes the value in each kind of slot.
struct ValueWriter {
    const Key& key;

    static std::string number(double value) { return Value(value).toString(); }
    static std::string list(const std::vector<std::string>& items) { return "[" + join(items) + "]"; }

    static std::optional<std::string> hexColor(const glm::dvec3& color) {
        std::string text = "#";
        for (int channel = 0; channel < 3; ++channel) {
            const long level = std::lround(color[channel] * 255);
            if (static_cast<double>(level) / 255 != color[channel]) return std::nullopt;
            text += {"0123456789abcdef"[(level / 16) & 15], "0123456789abcdef"[level & 15]};
        }
        return jsonString(text);
    }

    [[nodiscard]] std::string triple(const glm::dvec3& value) const {
        const bool allEqual = value.x == value.y && value.x == value.z;
        if (key.triple == Triple::Number || (key.triple == Triple::Factors && allEqual)) return number(value.x);
        const std::string numbers = list({number(value.x), number(value.y), number(value.z)});
        return key.triple == Triple::Color ? hexColor(value).value_or(numbers) : numbers;
    }

    std::string operator()(const bool* flag) const { return *flag ? "true" : "false"; }
    std::string operator()(const int* count) const { return std::to_string(*count); }
    std::string operator()(const double* value) const { return number(*value); }
    std::string operator()(const std::optional<double>* value) const { return *value ? number(**value) : ""; }
    std::string operator()(const glm::dvec3* value) const { return triple(*value); }
    std::string operator()(Choice choice) const { return jsonString(key.choices[*choice.index]); }
    std::string operator()(const Text* text) const { return text->empty() ? "" : jsonString(text->text); }
    std::string operator()(const Range* range) const {
        return range->low == range->high ? number(range->low) : list({number(range->low), number(range->high)});
    }
    std::string operator()(const std::optional<glm::ivec2>* cells) const {
        return *cells ? list({number((*cells)->x), number((*cells)->y)}) : "";
    }
    std::string operator()(const std::vector<Burst>* bursts) const {
        std::vector<std::string> items;
        for (const Burst& burst : *bursts) items.push_back(list({number(burst.seconds), std::to_string(burst.count)}));
        return items.empty() ? "" : list(items);
    }
    std::string operator()(const std::vector<glm::dvec3>* colors) const {
        std::vector<std::string> items;
        for (const glm::dvec3& color : *colors) items.push_back(triple(color));
        return items.empty() ? "" : list(items);
    }
    std::string operator()(const Track* track) const {
        if (!track->keys) return triple(track->value);
        const Curve& curve = *track->keys;
        std::vector<std::string> keys;
        for (std::size_t at = 0; at < curve.times.size(); ++at) {
            const std::span<const double> value = curve.key(at);
            keys.push_back(list({number(curve.times[at]), triple({value[0], value[value.size() / 2], value.back()})}));
        }
        std::string text = "{ \"keys\": " + list(keys);
        if (curve.interpolation != Interpolation::Linear)
            text += ", \"interpolation\": " + jsonString(interpolationNames[static_cast<int>(curve.interpolation)]);
        return text + (curve.loop ? ", \"loop\": true }" : " }");
    }
};

} // namespace

const std::vector<std::string>& typeNames() {
    static const std::vector<std::string> names{"group", "emitter", "billboard", "ribbon", "decal", "model", "effect"};
    return names;
}

ElementDesc defaultElement(Type type) {
    ElementDesc element{.type = type};
    if (type == Type::Model) element.blend = Blending::Opaque;
    if (type == Type::Ribbon) element.texture = "streak";
    return element;
}

const std::vector<Key>& elementKeys() {
    static const std::vector<Key> keys = makeKeys();
    return keys;
}

const Key& elementKey(std::string_view name) {
    const int index = indexOf(elementKeys(), name);
    assert(index >= 0);
    return elementKeys()[index];
}

std::string valueJson(const Key& key, ElementDesc element) { return std::visit(ValueWriter{key}, key.slot(element)); }

} // namespace lacquer::particles
