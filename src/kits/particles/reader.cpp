#include "particles/reader.hpp"

#include <lacquer/detail/keys_text.hpp>
#include <lacquer/detail/particle_keys.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>
#include <lacquer/particles.hpp>

#include <glm/geometric.hpp>

namespace lacquer::particles {
namespace {

/// Reads a JSON value into each kind of slot.
struct ValueReader {
    JsonReader& in;
    const Key& key;
    const Json& json;

    [[nodiscard]] double number(const Json& given) const { return in.number(given, key.least, key.most); }

    /// The value of a key of a curve. Messages about it name the element's key, such as 'opacity', and not 'keys'.
    [[nodiscard]] glm::dvec3 keyedValue(Json given) const {
        given.key.text = key.name;
        for (Json& item : given.items) item.key.text = key.name;
        return triple(given);
    }

    [[nodiscard]] glm::dvec3 hexColor(const Json& given) const {
        const std::string_view text = given.string;
        const auto levels =
            text.size() == 7 && text[0] == '#' ? parseInteger<unsigned>(text.substr(1), 16) : std::nullopt;
        if (levels) return glm::dvec3(*levels >> 16, (*levels >> 8) & 255, *levels & 255) / 255.0;
        in.mismatch(given, "a colour, as \"#rrggbb\" or a list of 3");
        return {};
    }

    [[nodiscard]] glm::dvec3 triple(const Json& given) const {
        if (key.triple == Triple::Number || (key.triple == Triple::Factors && given.type == Json::Type::Number))
            return glm::dvec3(number(given));
        if (key.triple == Triple::Color && given.type != Json::Type::List) return hexColor(given);
        glm::dvec3 value(0);
        for (int axis = 0; const Json& item : in.list(given, 3, 3)) value[axis++] = number(item);
        return value;
    }

    void readKeys(const Json& given, Curve& curve) const {
        for (const Json& item : in.list(given, 1)) {
            const std::span<const Json> pair = in.list(item, 2, 2);
            if (pair.empty()) continue;
            const double time = in.number(pair[0], 0, longestDuration);
            if (key.isOverLife() && time > 1)
                in.error(pair[0].where, "a key over a life lies between 0, the birth, and 1, the death");
            if (!curve.times.empty() && time <= curve.times.back())
                in.error(pair[0].where, "each key must be later than the one before it");
            const glm::dvec3 value = keyedValue(pair[1]);
            curve.times.push_back(time);
            curve.values.insert(curve.values.end(), &value.x, &value.x + (key.triple == Triple::Number ? 1 : 3));
        }
    }

    void operator()(bool* flag) const { *flag = in.boolean(json); }
    void operator()(int* count) const { *count = in.integer(json, key.least, key.most); }
    void operator()(double* value) const { *value = number(json); }
    void operator()(std::optional<double>* value) const { *value = number(json); }
    void operator()(glm::dvec3* value) const { *value = triple(json); }
    void operator()(Choice choice) const { *choice.index = in.choice(json, key.choices); }
    void operator()(Text* text) const { *text = in.text(json); }

    void operator()(Range* range) const {
        if (json.type == Json::Type::Number) {
            range->low = range->high = number(json);
        } else if (json.type == Json::Type::List && json.items.size() == 2) {
            *range = {number(json.items[0]), number(json.items[1])};
            if (range->low > range->high) in.error(json.where, quote(key.name) + " must give its lower number first");
        } else {
            in.mismatch(json, "a number, or a range as [lowest, highest]");
        }
    }

    void operator()(std::optional<glm::ivec2>* cells) const {
        if (const std::span<const Json> sides = in.list(json, 2, 2); !sides.empty())
            *cells = {in.integer(sides[0], key.least, key.most), in.integer(sides[1], key.least, key.most)};
    }

    void operator()(std::vector<Burst>* bursts) const {
        for (const Json& item : in.list(json)) {
            if (item.type == Json::Type::List && item.items.size() == 2)
                bursts->push_back({number(item.items[0]), in.integer(item.items[1], 1, limits::particles)});
            else
                return in.error(item.where, "each burst must be [seconds, count], as in \"bursts\": [[0, 50]]");
        }
    }

    void operator()(std::vector<glm::dvec3>* colors) const {
        for (const Json& item : in.list(json, 1, limits::tints)) colors->push_back(triple(item));
    }

    void operator()(Track* track) const {
        if (json.type != Json::Type::Object) {
            track->value = triple(json);
            return;
        }
        Curve& curve = track->keys.emplace();
        const auto readInterpolation = [&](const Json& given) {
            curve.interpolation =
                static_cast<Interpolation>(in.choice(given, {interpolationNames.begin(), interpolationNames.end()}));
        };
        in.require(json, "a keyed value", "keys");
        in.object(json, "a keyed value",
                  {{"keys", [&](const Json& given) { readKeys(given, curve); }},
                   {"interpolation", readInterpolation},
                   {"loop", [&](const Json& given) { curve.loop = in.boolean(given); }}});
    }
};

/// The longest that an element can play: its own duration, unless what it lies in ends sooner. Parents must be valid.
double secondsOf(const ElementDesc& element, const EffectDesc& effect) {
    if (element.on == On::Death) return element.ownSeconds();
    double room = effect.duration.value_or(std::numeric_limits<double>::infinity());
    if (!element.parent.empty()) {
        const ElementDesc& parent = effect.elements[indexOf(effect.elements, element.parent.text)];
        room = parent.type == Type::Emitter ? parent.life.high : secondsOf(parent, effect);
    }
    return std::min(element.ownSeconds(), room - element.start);
}

class EffectReader {
public:
    explicit EffectReader(Diagnostics& diagnostics) : diagnostics_(diagnostics), in_(diagnostics) {}

    EffectDesc read(const Json& root) {
        EffectDesc effect;
        const auto readLoop = [&](const Json& json) {
            effect.loop = in_.boolean(json);
            if (effect.loop && !effect.duration) in_.error(json.where, "an effect that loops needs a 'duration'");
        };
        in_.require(root, "a particle effect", "elements");
        in_.object(
            root, "a particle effect",
            {{"$schema", [&](const Json& json) { in_.text(json); }},
             {"version", [&](const Json& json) { in_.version(json, 1); }},
             {"description", [&](const Json& json) { effect.description = in_.text(json).text; }},
             {"duration",
              [&](const Json& json) { effect.duration = in_.number(json, shortestDuration, longestDuration); }},
             {"loop", readLoop},
             {"seed", [&](const Json& json) { effect.seed = in_.integer(json, 0, std::numeric_limits<int>::max()); }},
             {"camera", [&](const Json& json) { readCamera(json, effect.camera); }},
             {"elements", [&](const Json& json) { readElements(json, effect.elements); }}});
        if (!hasErrors(diagnostics_))
            for (const ElementDesc& element : effect.elements) warnIfIdle(element, effect);
        return effect;
    }

private:
    void warn(const Location& where, std::string message) {
        diagnostics_.push_back({where, std::move(message), Severity::Warning});
    }

    void readCamera(const Json& json, Camera& camera) {
        const auto point = [&](const Json& given) {
            return ValueReader{in_, elementKey("position"), given}.triple(given);
        };
        in_.object(json, "a camera",
                   {{"position", [&](const Json& given) { camera.position = point(given); }},
                    {"lookAt", [&](const Json& given) { camera.lookAt = point(given); }}});
        if (!std::isnormal(glm::length(glm::cross(camera.position - camera.lookAt, camera.up))))
            in_.error(json.where, "the camera must not stand on its 'lookAt', nor straight above or below it");
    }

    void readElements(const Json& json, std::vector<ElementDesc>& elements) {
        const std::span<const Json> members = in_.members(json);
        if (std::ssize(members) > limits::elements)
            return in_.error(json.where, "an effect can have at most " + counted(limits::elements, "element"));
        for (const Json& each : members) elements.push_back(readElement(each));
        const std::vector<std::string> names = namesOf(elements);
        for (std::size_t at = 0; at < elements.size(); ++at) {
            checkParent(elements[at], elements, names, members[at]);
            if (elements[at].type == Type::Decal && elements[at].blend == Blending::Opaque)
                in_.error(members[at].where, quote(names[at]) + " is a decal, whose 'blend' cannot be opaque");
        }
    }

    /// The keys that an element can have depend on its type, so with a wrong one nothing more is read.
    ElementDesc readElement(const Json& json) {
        if (json.key.empty()) in_.error(json.key.where, "an element needs a name");
        const Json* type = json.find("type");
        if (json.type != Json::Type::Object)
            in_.mismatch(json, "an object");
        else if (type == nullptr)
            in_.error(json.where, "an element needs a 'type': one of " + join(typeNames()));
        const std::size_t index = type != nullptr ? in_.choice(*type, typeNames()) : 0;
        ElementDesc element = defaultElement(static_cast<Type>(index));
        element.name = json.key;
        if (type == nullptr || type->string != typeNames()[index]) return element;

        std::vector<JsonReader::Field> fields{{"type", [](const Json&) {}}};
        std::vector<JsonReader::Field> overLife;
        for (const Key& key : elementKeys()) {
            if (!key.fits(element.type)) continue;
            const auto readKey = [&](const Json& given) {
                std::visit(ValueReader{in_, key, given}, key.slot(element));
            };
            (key.isOverLife() ? overLife : fields).push_back({key.name.c_str(), readKey});
        }
        if (!overLife.empty())
            fields.push_back({"overLife", [&](const Json& given) { in_.object(given, "'overLife'", overLife); }});
        const std::string what = (type->string.starts_with('e') ? "an " : "a ") + type->string;
        in_.object(json, what, fields);
        if (elementKey("file").fits(element.type)) in_.require(json, what, "file");
        return element;
    }

    void checkParent(const ElementDesc& element, const std::vector<ElementDesc>& elements,
                     const std::vector<std::string>& names, const Json& json) {
        const Text& parent = element.parent;
        int above = parent.empty() ? -1 : indexOf(elements, parent.text);
        if (!parent.empty() && above < 0)
            return in_.error(parent.where,
                             "there is no element " + quote(parent.text) + suggestion(parent.text, names));
        if (const Json* on = json.find("on"); on && (above < 0 || elements[above].type != Type::Emitter))
            in_.error(on->where, "'on' is for an element whose 'parent' is an emitter");
        for (int depth = 1; above >= 0; ++depth) {
            if (&elements[above] == &element)
                return in_.error(parent.where, quote(element.name.text) + " cannot lie inside itself");
            if (depth == limits::treeDepth)
                return in_.error(parent.where, "elements can lie at most " + std::to_string(depth) + " deep");
            above = elements[above].parent.empty() ? -1 : indexOf(elements, elements[above].parent.text);
        }
    }

    void warnIfIdle(const ElementDesc& element, const EffectDesc& effect) {
        const std::string name = quote(element.name.text);
        const double lasts = secondsOf(element, effect);
        if (lasts <= 0)
            return warn(element.name.where, name + " never plays, since " +
                                                (element.parent.empty() ? "the effect" : quote(element.parent.text)) +
                                                " is over by its 'start'");
        if (element.type != Type::Emitter) return;
        if (element.rate == 0 && element.bursts.empty())
            warn(element.name.where, name + " emits nothing; give it a 'rate' or 'bursts'");
        const auto late = [&](const Burst& burst) { return burst.seconds > lasts + 1e-9; };
        if (std::ranges::any_of(element.bursts, late))
            warn(element.name.where, name + " ends before one of its bursts, which so never comes");
    }

    Diagnostics& diagnostics_;
    JsonReader in_;
};

} // namespace

EffectDesc readEffect(const std::string& text, const std::string& path, Diagnostics& warnings) {
    Diagnostics found;
    const Json root = parseJson(text, path, found);
    EffectDesc effect = EffectReader(found).read(root);
    if (hasErrors(found)) throw Error(found);
    append(warnings, found);
    return effect;
}

bool isEffectText(const std::string& text) {
    if (text.find("\"elements\"") == std::string::npos) return false;
    try {
        Diagnostics ignored;
        return parseJson(text, {}, ignored).find("elements") != nullptr;
    } catch (const Error&) {
        return text.find("\"steps\"") == std::string::npos; // A compositor may have a param of that name.
    }
}

} // namespace lacquer::particles
