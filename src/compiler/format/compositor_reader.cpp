#include "format/reader.hpp"

namespace lacquer::format {
namespace {

class CompositorReader : Reader {
public:
    using Reader::Reader;

    CompositorDesc compositor(const Json& json) {
        CompositorDesc desc{.where = json.where};
        object(json, "a compositor",
               {remark("$schema"),
                versionField(),
                field("description", desc.description),
                {"space", [&](const Json& given) { spaces(given, desc); }},
                field("jitter", desc.jitter),
                field("upscales", desc.upscales),
                named("params", desc.params, &CompositorReader::param),
                named("let", desc.lets, &CompositorReader::let),
                named("images", desc.images, &CompositorReader::image),
                named("buffers", desc.buffers, &CompositorReader::buffer),
                named("targets", desc.targets, &CompositorReader::target),
                listed("steps", desc.steps, &CompositorReader::step),
                listed("techniques", desc.techniques, &CompositorReader::technique)});
        if (!json.find("techniques")) require(json, "a compositor", "steps");
        return desc;
    }

private:
    template <class Item>
    Field named(const char* key, std::vector<Item>& into, Item (CompositorReader::*readOne)(const Json&)) {
        return {key, [this, &into, readOne](const Json& json) {
                    for (const Json& member : members(json)) into.push_back((this->*readOne)(member));
                }};
    }

    template <class Item>
    Field listed(const char* key, std::vector<Item>& into, Item (CompositorReader::*readOne)(const Json&)) {
        return {key, [this, &into, readOne](const Json& json) {
                    for (const Json& item : list(json)) into.push_back((this->*readOne)(item));
                }};
    }

    Expr expression(const Json& json) {
        if (json.type == Json::Type::Number || json.type == Json::Type::Bool)
            return {Value(json.number).toString(), json.where};
        if (json.type == Json::Type::String && !json.string.empty()) return {json.string, json.where};
        mismatch(json, "a number or an expression");
        return {"1", json.where};
    }

    Field expression(const char* key, Expr& into) {
        return {key, [this, &into](const Json& json) { into = expression(json); }};
    }

    /// A list of `fewest` to `most`; where one is enough, it needs no list.
    Field expressions(const char* key, std::vector<Expr>& into, std::size_t fewest, std::size_t most) {
        return {key, [=, this, &into](const Json& json) {
                    if (fewest == 1 && json.type != Json::Type::List) return into.push_back(expression(json));
                    for (const Json& item : list(json, fewest, most)) into.push_back(expression(item));
                    if (into.empty()) into.assign(fewest, {"1", json.where});
                }};
    }

    void spaces(const Json& json, CompositorDesc& desc) {
        if (json.type == Json::Type::Object)
            return object(json, "'space'", {field("input", desc.inputSpace), field("output", desc.outputSpace)});
        read(json, desc.inputSpace);
        desc.outputSpace = desc.inputSpace;
    }

    ParamDesc param(const Json& json) {
        ParamDesc desc{.name = json.key};
        const std::string what = "param " + quote(desc.name.text);
        require(json, what, "type");
        object(json, what,
               {field("type", desc.type),
                {"default", [&](const Json& given) { desc.initial = paramValue(given); }},
                field("min", desc.min),
                field("max", desc.max),
                field("values", desc.values),
                named("members", desc.members, &CompositorReader::param),
                field("length", desc.length, 1, 1024),
                field("constant", desc.constant),
                field("description", desc.description),
                field("label", desc.label),
                field("group", desc.group),
                field("widget", desc.widget),
                {"step", [&](const Json& given) { desc.step = number(given, 0); }}});
        return desc;
    }

    LetDesc let(const Json& json) { return {json.key, expression(json)}; }

    ImageDesc image(const Json& json) {
        ImageDesc desc{.name = json.key};
        if (json.type == Json::Type::String)
            read(json, desc.file);
        else
            object(
                json, "image " + quote(desc.name.text),
                {field("file", desc.file),
                 field("color", desc.color),
                 {"space",
                  [&](const Json& given) {
                      desc.data = true;
                      desc.table = choice(given, {"data", "table"}) == 1;
                  }},
                 field("mipmaps", desc.mipmaps),
                 {"origin", [&](const Json& given) { desc.topDown = choice(given, {"bottom_left", "top_left"}) == 1; }},
                 field("description", desc.description)});
        return desc;
    }

    TargetDesc target(const Json& json) {
        TargetDesc desc{.name = json.key};
        const auto size = [&](const Json& given) {
            if (given.type == Json::Type::String && given.string == "source") return desc.size.push_back(text(given));
            expressions("size", desc.size, 2, 2).read(given);
        };
        object(json, "target " + quote(desc.name.text),
               {expressions("scale", desc.scale, 1, 2),
                {"size", size},
                field("of", desc.of),
                field("format", desc.format),
                expression("samples", desc.samples),
                expression("levels", desc.levels),
                expression("layers", desc.layers),
                expression("slices", desc.slices),
                field("supplies", desc.supplies),
                field("history", desc.history),
                field("scope", desc.scope),
                {"space", [&](const Json& given) { desc.data = choice(given, {"data"}) == 0; }},
                remark("description")});
        return desc;
    }

    BufferDesc buffer(const Json& json) {
        BufferDesc desc{.name = json.key};
        object(json, "buffer " + quote(desc.name.text),
               {expression("bytes", desc.bytes), expression("counters", desc.counters), field("history", desc.history),
                field("scope", desc.scope), remark("description")});
        return desc;
    }

    InputDesc input(const Json& json) {
        InputDesc desc{.name = json.key};
        if (json.type != Json::Type::Object) {
            read(json, desc.from);
            return desc;
        }
        const auto wrap = [&](const Json& given) {
            const std::span<const Json> axes =
                given.type == Json::Type::List ? list(given, 2, 2) : std::span(&given, 1);
            if (axes.empty()) return;
            read(axes.front(), desc.sampling.wrapX);
            if (axes.size() == 1)
                desc.sampling.wrapY = desc.sampling.wrapX;
            else
                read(axes.back(), desc.sampling.wrapY);
        };
        const std::string what = "input " + quote(desc.name.text);
        if (desc.name.text != "source") require(json, what, "from");
        object(json, what,
               {field("from", desc.from),
                field("filter", desc.sampling.filter),
                {"wrap", wrap},
                field("age", desc.age, 0, limits::age),
                field("mipmaps", desc.mipmaps)});
        return desc;
    }

    void components(const Json& json, std::vector<Expr>& into) {
        if (json.type != Json::Type::List) return into.push_back(expression(json));
        for (const Json& item : list(json, 1)) components(item, into);
    }

    BindingDesc binding(const Json& json) {
        BindingDesc desc{.name = json.key};
        components(json, desc.components);
        return desc;
    }

    void depth(const Json& json, DepthDesc& desc) {
        if (json.type == Json::Type::Bool)
            desc.none = json.number == 0;
        else if (json.type == Json::Type::String)
            read(json, desc.target);
        else
            object(json, "'depth'",
                   {field("target", desc.target),
                    field("test", desc.test),
                    field("write", desc.write),
                    {"clear", [&](const Json& given) { desc.clear = number(given, 0, 1); }}});
    }

    std::vector<Field> actions(StencilOps& ops) {
        return {field("fail", ops.fail), field("depthFail", ops.depthFail), field("pass", ops.pass)};
    }

    void stencil(const Json& json, StencilDesc& desc) {
        std::vector<Field> fields = actions(desc.front);
        fields.insert(fields.end(),
                      {field("test", desc.test),
                       field("reference", desc.reference, 0, 255),
                       field("readMask", desc.readMask, 0, 255),
                       field("writeMask", desc.writeMask, 0, 255),
                       {"clear", [&](const Json& given) { desc.clear = integer(given, 0, 255); }},
                       {"back", [&](const Json& given) { object(given, "'back'", actions(desc.back.emplace())); }}});
        object(json, "'stencil'", fields);
    }

    void arguments(const Json& json, DrawArguments& args) {
        for (const Json& member : members(json)) {
            if (member.key.text == "mask")
                args.mask = static_cast<std::uint32_t>(number(member, 0, 0xffffffff));
            else if (member.key.text == "scheme")
                read(member, args.scheme);
            else if (member.key.text != "queues")
                args.values.push_back({member.key, value(member)});
            else if (const std::span<const Json> range = list(member, 2, 2); !range.empty()) {
                args.firstQueue = integer(range[0], 0, std::numeric_limits<int>::max());
                args.lastQueue = integer(range[1], args.firstQueue, std::numeric_limits<int>::max());
            }
        }
    }

    StepDesc step(const Json& json) {
        StepDesc desc{.where = json.where};
        const auto targets = [&](const Json& given) {
            if (given.type != Json::Type::List) return read(given, desc.targets.emplace_back());
            read(given, desc.targets);
            desc.depthOnly = desc.targets.empty();
        };
        object(json, "a step",
               {field("name", desc.name),
                remark("description"),
                field("shader", desc.shader),
                field("vertex", desc.vertex),
                field("callback", desc.callback),
                field("compute", desc.compute),
                {"copy", [&](const Json& given) { desc.copy = input(given); }},
                field("mipmaps", desc.mipmaps),
                field("use", desc.use),
                listed("steps", desc.steps, &CompositorReader::step),
                named("inputs", desc.inputs, &CompositorReader::input),
                named("uniforms", desc.uniforms, &CompositorReader::binding),
                named("params", desc.params, &CompositorReader::binding),
                {"target", targets},
                expressions("clear", desc.clear, 4, 4),
                field("blend", desc.blend),
                field("channels", desc.channels),
                expressions("rect", desc.rect, 4, 4),
                {"depth", [&](const Json& given) { depth(given, desc.depth); }},
                {"stencil", [&](const Json& given) { stencil(given, desc.stencil.emplace()); }},
                expressions("groups", desc.groups, 1, 3),
                field("camera", desc.camera),
                {"args", [&](const Json& given) { arguments(given, desc.args.emplace()); }},
                expression("if", desc.condition),
                expression("repeat", desc.repeat),
                field("once", desc.once)});
        return desc;
    }

    TechniqueDesc technique(const Json& json) {
        TechniqueDesc desc{.where = json.where};
        require(json, "a technique", "steps");
        object(json, "a technique",
               {remark("description"), field("quality", desc.quality), field("extensions", desc.extensions),
                named("targets", desc.targets, &CompositorReader::target),
                listed("steps", desc.steps, &CompositorReader::step)});
        return desc;
    }
};

} // namespace

CompositorDesc readCompositor(const Json& json, Diagnostics& diagnostics) {
    return CompositorReader(diagnostics).compositor(json);
}

} // namespace lacquer::format
