#include <lacquer/detail/file_kind.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

#include <nlohmann/json.hpp>

#include <array>
#include <set>

namespace lacquer {
namespace {

using namespace std::string_view_literals;

/// In the order of FileKind.
constexpr auto wantedNames = std::to_array<std::string_view>(
    {"a compositor", "a layout", "a suite", "a compositor, a layout or a suite", "a picture", "a glTF model",
     "a vertex shader", "a fragment shader", "a compute shader", "an effect that can be imported"});

template <class... Kinds>
constexpr unsigned kindSet(Kinds... kinds) {
    return (0U | ... | (1U << static_cast<unsigned>(kinds)));
}

/// What Lacquer can do with some files.
struct Purpose {
    unsigned fits = 0; ///< The kinds that such a file can stand for.
    std::string_view advice{};
};

namespace purposes {
using enum FileKind;
constexpr Purpose none;
constexpr Purpose compositor{kindSet(Compositor, AnyJson)};
constexpr Purpose layout{kindSet(Layout, AnyJson)};
constexpr Purpose suite{kindSet(Suite, AnyJson), "run it with 'lacquer test'"};
constexpr Purpose records{kindSet(AnyJson)};
constexpr Purpose picture{kindSet(Picture), "give it with --input, or as one of a compositor's images"};
constexpr Purpose foreignPicture{0, "Lacquer does not read that kind, so convert it to PNG or EXR"};
constexpr Purpose toolPicture{0, "only --input reads that kind, so convert it to PNG or EXR"};
constexpr Purpose table{0, "the effect 'lut' applies one whose name ends in .cube"};
constexpr Purpose model{kindSet(Model), "--scene shows one whose name ends in .gltf or .glb"};
constexpr Purpose foreignModel{0, "export it as glTF, and give that with --scene"};
constexpr Purpose video{0, "--input plays one whose name ends in .mp4, .gif or the like"};
constexpr Purpose vertex{kindSet(VertexShader), "a step takes it as its 'vertex'"};
constexpr Purpose fragment{kindSet(FragmentShader), "it can stand in a chain, or be a step's 'shader'"};
constexpr Purpose compute{kindSet(ComputeShader), "a step takes it as its 'compute'"};
constexpr Purpose glsl{kindSet(VertexShader, FragmentShader, ComputeShader),
                       "to stand in a chain, a fragment shader needs a name that ends in .frag"};
constexpr Purpose foreignShader{0, "Lacquer's shaders are GLSL source"};
constexpr Purpose isf{kindSet(Importable),
                      "one whose name ends in .fs can stand in a chain, and 'lacquer import' converts it"};
constexpr Purpose ogre{kindSet(Importable),
                       "a .compositor script can stand in a chain, and 'lacquer import' converts it"};
constexpr Purpose mpv{kindSet(Importable), "one whose name ends in .hook or .glsl can stand in a chain"};
constexpr Purpose retroArch{kindSet(Importable), "it can stand in a chain, and 'lacquer import' converts it"};
constexpr Purpose oldRetroArch{0, "Lacquer runs the slang presets, whose names end in .slangp"};
constexpr Purpose archive{0, "unpack it first"};
constexpr Purpose lfs{0, "run 'git lfs pull'"};
constexpr Purpose page{0, "if it was downloaded, fetch the raw file"};
} // namespace purposes

struct Recognised {
    std::string_view name;
    Purpose purpose;
};

struct Signature {
    std::string_view bytes;
    Recognised file;
    std::size_t offset = 0;
};

constexpr auto signatures = std::to_array<Signature>({
    {"\x89PNG", {"a PNG picture", purposes::picture}},
    {"\xFF\xD8\xFF", {"a JPEG picture", purposes::picture}},
    {"v/1\x01", {"an EXR picture", purposes::picture}},
    {"#?R", {"an HDR picture", purposes::picture}},
    {"BM", {"a BMP picture", purposes::picture}},
    {"DDS ", {"a DDS picture", purposes::picture}},
    {"GIF8", {"a GIF picture", purposes::video}},
    {"WEBP", {"a WebP picture", purposes::toolPicture}, 8},
    {"II*\0"sv, {"a TIFF picture", purposes::toolPicture}},
    {"MM\0*"sv, {"a TIFF picture", purposes::toolPicture}},
    {"8BPS", {"a Photoshop picture", purposes::foreignPicture}},
    {"\xABKTX", {"a KTX picture", purposes::foreignPicture}},
    {"ftypavi", {"an AVIF picture", purposes::foreignPicture}, 4},
    {"ftyphei", {"a HEIC picture", purposes::foreignPicture}, 4},
    {"ftyp", {"a video", purposes::video}, 4},
    {"AVI ", {"a video", purposes::video}, 8},
    {"\x1A\x45\xDF\xA3", {"a video", purposes::video}},
    {"glTF", {"a glTF model", purposes::model}},
    {"Kaydara FBX", {"an FBX model", purposes::foreignModel}},
    {"BLENDER", {"a Blender file", purposes::foreignModel}},
    {"\x03\x02\x23\x07", {"a compiled SPIR-V shader", purposes::foreignShader}},
    {"PK\x03\x04", {"a zip archive", purposes::archive}},
    {"\x1F\x8B", {"a gzip archive", purposes::archive}},
    {"%PDF", {"a PDF document", purposes::none}},
    {"\177ELF", {"a program", purposes::none}},
    {"version https://git-lfs", {"a Git LFS pointer", purposes::lfs}},
});

/// Kinds that only their names tell apart.
struct Endings {
    std::string_view extensions;
    Recognised file;
};

constexpr auto endings = std::to_array<Endings>({
    {".frag", {"a fragment shader", purposes::fragment}},
    {".vert", {"a vertex shader", purposes::vertex}},
    {".comp", {"a compute shader", purposes::compute}},
    {".glsl .vs .fsh .vsh .fp .vp", {"a GLSL shader", purposes::glsl}},
    {".fs", {"a GLSL shader with no ISF header", purposes::glsl}},
    {".hlsl .fx .cg", {"an HLSL or Cg shader", purposes::foreignShader}},
    {".wgsl", {"a WGSL shader", purposes::foreignShader}},
    {".metal", {"a Metal shader", purposes::foreignShader}},
    {".compositor .material .program", {"an OGRE script", purposes::ogre}},
    {".slangp .slang", {"a RetroArch preset or shader", purposes::retroArch}},
    {".glslp .cgp", {"a RetroArch preset for GLSL or Cg", purposes::oldRetroArch}},
    {".tga", {"a TGA picture", purposes::picture}},
    {".svg", {"an SVG picture", purposes::foreignPicture}},
    {".ppm .pgm .pfm", {"a Netpbm picture", purposes::foreignPicture}},
    {".obj .fbx .stl .ply .dae .usd .usda", {"a model that is not glTF", purposes::foreignModel}},
});

constexpr Recognised isfFile{"an ISF file", purposes::isf};
constexpr std::string_view compositorName = wantedNames[0];

std::optional<Recognised> byKeys(const std::set<std::string>& keys) {
    if (keys.contains("device") && keys.contains("picture")) return {{"a baseline's step record", purposes::records}};
    if (keys.contains("steps") || keys.contains("techniques")) return {{compositorName, purposes::compositor}};
    if (keys.contains("views")) return {{"a layout", purposes::layout}};
    if (keys.contains("cases")) return {{"a suite", purposes::suite}};
    if (keys.contains("asset")) return {{"a glTF model", purposes::model}};
    return std::nullopt;
}

/// The keys of the outermost object, as far as the text is JSON.
std::set<std::string> outerKeys(std::string_view text) {
    using Event = nlohmann::json::parse_event_t;
    std::set<std::string> keys;
    const auto note = [&](int depth, Event event, const nlohmann::json& parsed) {
        if (depth == 1 && event == Event::key) keys.insert(parsed.get<std::string>());
        return depth == 0; // Nothing else is kept.
    };
    const nlohmann::json unused = nlohmann::json::parse(text, note, false, true);
    return keys;
}

std::optional<Recognised> byText(std::string_view text, const std::string& extension) {
    const auto has = [&](std::string_view words) { return text.find(words) != std::string_view::npos; };
    if (const std::set<std::string> keys = outerKeys(text); !keys.empty()) return byKeys(keys);
    const std::string_view start = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()), 16);
    const bool declaresInputs = has("uniform ") && extension != ".fs";
    if (start.starts_with("/*") && (has("\"ISFVSN\"") || has("\"INPUTS\"")) && !declaresInputs) return isfFile;
    if (const std::string tag = lowerCase(std::string(start));
        tag.starts_with("<!doctype html") || tag.starts_with("<html"))
        return {{"a web page", purposes::page}};
    if (start.starts_with("//!HOOK") || has("\n//!HOOK")) return {{"an mpv shader", purposes::mpv}};
    for (const Endings& each : endings)
        if (std::ranges::count(split(each.extensions), extension) > 0) return each.file;
    if (start.starts_with("#version") || has("\n#version") || has("void main"))
        return {{"a GLSL shader", purposes::glsl}};
    if (has("LUT_3D_SIZE") || has("LUT_1D_SIZE")) return {{"a colour table", purposes::table}};
    return std::nullopt;
}

std::optional<Recognised> recognise(std::string_view bytes, const std::string& path) {
    for (const Signature& each : signatures)
        if (bytes.size() > each.offset && bytes.substr(each.offset).starts_with(each.bytes)) return each.file;
    if (bytes.empty()) return {{"an empty file", purposes::none}};
    constexpr std::size_t mostBytesRead = std::size_t{1} << 20;
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return byText(bytes.substr(0, mostBytesRead), lowerCase(path.substr(std::min(path.rfind('.'), path.size()))));
}

std::optional<Diagnostic> mismatch(const std::optional<Recognised>& found, const std::string& path, FileKind wanted) {
    if (!found || (found->purpose.fits & kindSet(wanted)) != 0) return std::nullopt;
    // To say that a WebP picture is "not a picture" would puzzle.
    const bool unread = found->name.ends_with(" picture") && wanted == FileKind::Picture;
    std::string message = "this is " + std::string(found->name);
    if (!unread) message.append(", not ").append(wantedNames[static_cast<std::size_t>(wanted)]);
    if (!found->purpose.advice.empty()) message.append("; ").append(found->purpose.advice);
    return Diagnostic{{path}, std::move(message)};
}

} // namespace

std::optional<Diagnostic> otherKind(std::string_view bytes, const std::string& path, FileKind wanted) {
    return mismatch(recognise(bytes, path), path, wanted);
}

void refuseOtherKind(std::string_view bytes, const std::string& path, FileKind wanted) {
    if (const std::optional<Diagnostic> error = otherKind(bytes, path, wanted)) throw Error({*error});
}

void refuseOtherKind(const Json& root, std::string_view wanted) {
    const auto name = std::ranges::find(wantedNames, wanted);
    if (name == wantedNames.end()) return;
    std::set<std::string> keys;
    for (const Json& member : root.items) keys.insert(member.key.text);
    const auto kind = static_cast<FileKind>(name - wantedNames.begin());
    if (const std::optional<Diagnostic> error = mismatch(byKeys(keys), root.where.file, kind)) throw Error({*error});
}

} // namespace lacquer
