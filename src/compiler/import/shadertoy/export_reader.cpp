// The site's JSON. Its export button and its API differ in a few keys, and in whether ids are text or numbers.

#include "import/shadertoy/pass_shader.hpp"
#include "import/shadertoy/shadertoy.hpp"
#include "import/shadertoy/toy.hpp"

namespace lacquer::importing::shadertoy {
namespace {

constexpr std::size_t mostPasses = 64;

/// The objects that have passes: the root, or those that it wraps.
std::vector<const Json*> shadersIn(const Json& json) {
    if (json.find("steps") || json.find("techniques") || json.find("views")) return {};
    if (json.find("renderpass")) return {&json};
    for (const char* key : {"Shader", "shaders"})
        if (const Json* inner = json.find(key)) return shadersIn(*inner);
    std::vector<const Json*> shaders;
    if (json.type == Json::Type::List)
        for (const Json& item : json.items)
            for (const Json* shader : shadersIn(item)) shaders.push_back(shader);
    return shaders;
}

/// The first of these members that the object has, as text. The site writes some numbers and bools in quotes.
std::string textOf(const Json* object, Words keys) {
    for (const std::string_view key : keys) {
        const Json* member = object ? object->find(key) : nullptr;
        if (member == nullptr) continue;
        if (member->type == Json::Type::Bool) return member->number != 0 ? "true" : "false";
        return member->type == Json::Type::Number ? numberText(member->number) : member->string;
    }
    return {};
}

std::span<const Json> listOf(const Json& object, std::string_view key) {
    const Json* list = object.find(key);
    if (list == nullptr) return {};
    if (list->type != Json::Type::List) fail(list->where, quote(key) + " must be a list");
    return list->items;
}

Channel readChannel(const Json& input, Bundle& bundle) {
    using enum Channel::Kind;
    const std::string type = textOf(&input, {"ctype", "type"});
    const std::optional<Channel::Kind> kind = lookUp<Channel::Kind>(type, {{"buffer", Buffer},
                                                                           {"texture", Texture},
                                                                           {"cubemap", Cube},
                                                                           {"volume", Volume},
                                                                           {"video", Input},
                                                                           {"webcam", Input},
                                                                           {"music", Sound},
                                                                           {"musicstream", Sound},
                                                                           {"mic", Sound},
                                                                           {"keyboard", Keyboard}});
    if (!kind) bundle.warn(input.where, "an input of the type " + quote(type) + " is not known, and reads as black");
    if (kind == Input) bundle.warn(input.where, "the chain's input stands in for this " + type);

    const Json* sampler = input.find("sampler");
    const std::string filter = textOf(sampler, {"filter"});
    const std::string wrap = textOf(sampler, {"wrap"});
    if (textOf(sampler, {"srgb"}) == "true") bundle.warn(input.where, "this input is not decoded from sRGB");
    Channel channel{.kind = kind.value_or(Nothing),
                    .id = textOf(&input, {"id"}),
                    .media = textOf(&input, {"src", "filepath"}),
                    .filter = filter == "nearest"  ? Channel::Filter::Nearest
                              : filter == "mipmap" ? Channel::Filter::Mipmap
                                                   : Channel::Filter::Linear,
                    .wrap = isOneOf(wrap, {"repeat", "mirror"}) ? wrap : "clamp",
                    .topDown = textOf(sampler, {"vflip"}) == "false",
                    .where = input.where};
    if (channel.kind == Cube && channel.media.find("/previz/") != std::string::npos) channel.kind = CubeBuffer;
    return channel;
}

/// A tab's code has no lines of its own in the JSON, so errors name the tab and count as the site's editor does.
std::string codeOf(const Json& pass, const std::string& tab, const Bundle& bundle) {
    const Json* code = pass.find("code");
    if (code == nullptr || code->type != Json::Type::String) fail(pass.where, "this pass has no 'code'");
    const std::string place = bundle.request().file + "[" + tab + "]";
    return bundle.lineDirective(place, 1) + withoutSiteUniforms(withPlainSpaces(normalizeText(code->string, place))) +
           "\n";
}

Pass readPass(const Json& json, Pass::Kind kind, Bundle& bundle) {
    Pass pass{.kind = kind, .where = json.where};
    for (const Json& output : listOf(json, "outputs")) pass.output = textOf(&output, {"id"});
    for (const Json& input : listOf(json, "inputs")) {
        const std::optional<std::size_t> index = parseInteger<std::size_t>(textOf(&input, {"channel"}));
        if (!index || *index >= pass.channels.size()) fail(input.where, "an input needs a 'channel' from 0 to 3");
        pass.channels[*index] = readChannel(input, bundle);
    }
    // Tabs could once be renamed, so their names are taken from their ids.
    const auto buffer = lookUp(pass.output, {{"257", "A"},
                                             {"258", "B"},
                                             {"259", "C"},
                                             {"260", "D"},
                                             {"4dXGR8", "A"},
                                             {"XsXGR8", "B"},
                                             {"4sXGR8", "C"},
                                             {"XdfGR8", "D"}});
    const std::string tab = kind == Pass::Kind::Image  ? "Image"
                            : kind == Pass::Kind::Cube ? "Cube A"
                            : buffer                   ? "Buffer " + std::string(*buffer)
                                                       : "Buffer " + toIdentifier(pass.output.substr(0, 32));
    pass.name = lowerCase(toIdentifier(tab));
    pass.code = codeOf(json, tab, bundle);
    return pass;
}

} // namespace

Toy readExport(const std::string& text, Bundle& bundle) {
    Diagnostics repeatedKeys;
    const Json root = parseJson(text, bundle.request().file, repeatedKeys);
    const std::vector<const Json*> shaders = shadersIn(root);
    if (shaders.size() != 1)
        fail(root.where, "this export holds " + counted(shaders.size(), "shader") + "; save each in a file of its own");
    const Json& shader = *shaders[0];

    Toy toy{.description = textOf(shader.find("info"), {"name"})};
    if (const std::string author = textOf(shader.find("info"), {"username"}); !author.empty())
        toy.description += ", by " + author;
    const std::span<const Json> passes = listOf(shader, "renderpass");
    if (passes.size() > mostPasses) fail(shader.where, "there are more than " + std::to_string(mostPasses) + " passes");
    for (const Json& pass : passes) {
        using enum Pass::Kind;
        const std::string type = textOf(&pass, {"type"});
        if (type == "common")
            toy.common += codeOf(pass, "Common", bundle);
        else if (const auto kind = lookUp<Pass::Kind>(type, {{"image", Image}, {"buffer", Buffer}, {"cubemap", Cube}}))
            toy.passes.push_back(readPass(pass, *kind, bundle));
        else
            bundle.warn(pass.where, "the " + quote(type) + " pass is left out");
    }
    std::ranges::stable_sort(toy.passes, {}, &Pass::kind);
    if (std::ranges::count(toy.passes, Pass::Kind::Image, &Pass::kind) != 1)
        fail(shader.where, "a shader needs one pass of the type 'image'");
    return toy;
}

} // namespace lacquer::importing::shadertoy

namespace lacquer::importing {

bool isShadertoyExport(std::string_view bytes) {
    if (bytes.find("\"renderpass\"") == std::string_view::npos) return false;
    try {
        Diagnostics repeatedKeys;
        return !shadertoy::shadersIn(parseJson(std::string(bytes), {}, repeatedKeys)).empty();
    } catch (const Error&) {
        return false; // Reading it as a compositor will say where the JSON is wrong.
    }
}

} // namespace lacquer::importing
