// A chain as one compositor.

#include "format/names.hpp"
#include "format/writer.hpp"

#include <lacquer/chain.hpp>

#include <set>

namespace lacquer {
namespace format {
namespace {

class ChainWriter : Writer {
public:
    ChainWriter(std::vector<const Use*> uses, const std::string& path)
        : Writer(path), uses_(std::move(uses)), input_(uses_.front()->compositor().inputSpace),
          output_(uses_.back()->compositor().outputSpace) {
        for (const Use* use : uses_) {
            for (const ParamDesc& param : use->compositor().params) innerNames_.insert(param.name.text);
            for (const ImageDesc& image : use->compositor().images) innerNames_.insert(image.name.text);
        }
    }

    [[nodiscard]] Json compositor() {
        std::vector<std::string> names;
        Json steps = list({});
        for (const Use* use : uses_) {
            names.push_back(use->name());
            steps.items.push_back(step(*use));
        }
        if (const int input = indexOf(uses_.front()->compositor().targets, "input");
            input >= 0 && !uses_.front()->compositor().targets[input].size.empty()) {
            Json atOwnSize;
            put(atOwnSize, "size", json(std::string("source")));
            put(targets_, "input", atOwnSize);
        }
        Json spaces;
        put(spaces, "input", json(nameOf(input_)));
        put(spaces, "output", json(nameOf(output_)));

        Json result;
        put(result, "version", json(static_cast<double>(formatVersion)));
        put(result, "description", json(join(names, ", then ")));
        put(result, "space", input_ == output_ ? json(nameOf(input_)) : spaces);
        if (uses_.front()->compositor().upscales) put(result, "upscales", json(true));
        putIfAny(result, "params", params_);
        putIfAny(result, "images", images_);
        putIfAny(result, "targets", targets_);
        put(result, "steps", steps);
        return result;
    }

private:
    static void putIfAny(Json& object, const char* key, const Json& members) {
        if (!members.items.empty()) put(object, key, members);
    }

    /// The inner name, or where two uses have that, one such as "bloom_intensity".
    std::string outerName(const Use& use, const std::string& inner) {
        std::string prefix = lowerCase(use.name());
        prefix.resize(std::min(prefix.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"), prefix.size()));
        if (prefix.ends_with('_')) prefix.pop_back();
        const bool isShared = innerNames_.count(inner) > 1 || outerNames_.contains(inner);
        const std::string stem = isShared && !prefix.empty() ? prefix + "_" + inner : inner;
        std::string name = stem;
        for (int number = 2; !outerNames_.insert(name).second; ++number) name = stem + "_" + std::to_string(number);
        return name;
    }

    [[nodiscard]] Json param(const Use& use, const ParamDesc& inner, const Value& initial) const {
        Json result;
        Json values = list({});
        for (const std::string& name : inner.values) values.items.push_back(json(name));
        put(result, "type", json(nameOf(inner.type)));
        putIfAny(result, "values", values);
        Json members;
        for (const ParamDesc& member : inner.members)
            put(members, member.name.text, param(use, member, member.initial));
        putIfAny(result, "members", members);
        if (inner.length > 1) put(result, "length", json(static_cast<double>(inner.length)));
        for (const NamedValue& given : {NamedValue{"default", initial}, {"min", inner.min}, {"max", inner.max}})
            if (!given.value.empty()) put(result, given.name.text, value(given));
        if (inner.step > 0) put(result, "step", json(inner.step));
        if (inner.widget != Widget::Plain) put(result, "widget", json(nameOf(inner.widget)));
        const std::string owner = uses_.size() > 1 ? use.name() : "";
        const std::string group = owner + (owner.empty() || inner.group.empty() ? "" : ": ") + inner.group;
        for (const auto& [key, text] :
             {std::pair{"group", group}, {"label", inner.label}, {"description", inner.description}})
            if (!text.empty()) put(result, key, json(text));
        return result;
    }

    [[nodiscard]] Json image(const ImageDesc& inner, const NamedValue& source) const {
        Json result;
        put(result, "file", value(source));
        if (inner.data) put(result, "space", json(std::string(inner.table ? "table" : "data")));
        if (inner.mipmaps) put(result, "mipmaps", json(true));
        if (inner.topDown) put(result, "origin", json(std::string("top_left")));
        return result;
    }

    [[nodiscard]] Json step(const Use& use) {
        const UseDesc desc = use.describe();
        const CompositorDesc& inner = use.compositor();
        Json params;
        for (const ParamDesc& each : inner.params) {
            const int set = indexOf(desc.params, each.name.text);
            const std::string name = outerName(use, each.name.text);
            put(params_, name, param(use, each, set >= 0 ? desc.params[set].value : each.initial));
            put(params, each.name.text, json(name));
        }
        Json inputs;
        for (const ImageDesc& each : inner.images) {
            const int set = indexOf(desc.params, each.name.text);
            if (set < 0) continue;
            const std::string name = outerName(use, each.name.text);
            put(images_, name, image(each, desc.params[set]));
            put(inputs, each.name.text, json(name));
        }

        Json result;
        put(result, "use", rebased(desc.use));
        put(result, "name", json(use.name()));
        // `output` holds the output space and any other target the input space, so this spares conversions.
        if (inner.outputSpace != output_) {
            put(result, "target", json(std::string(between)));
            if (targets_.find(between) == nullptr) put(targets_, between, {.type = Json::Type::Object});
        }
        putIfAny(result, "params", params);
        putIfAny(result, "inputs", inputs);
        return result;
    }

    static constexpr const char* between = "between";

    std::vector<const Use*> uses_;
    Space input_;
    Space output_;
    std::multiset<std::string> innerNames_;
    std::set<std::string> outerNames_{between, "input", "output"};
    Json params_;
    Json images_;
    Json targets_;
};

} // namespace
} // namespace format

std::string chainToCompositorJson(const Chain& chain, const std::string& path) {
    std::vector<const Use*> uses;
    for (std::size_t position = 0; position < chain.size(); ++position)
        if (chain.at(position).enabled()) uses.push_back(&chain.at(position));
    if (uses.empty()) throw Error(Error::Cause::BadRequest, "the chain has no effect that is switched on");
    return writeJson(format::ChainWriter(std::move(uses), path).compositor());
}

} // namespace lacquer
