#include "targets.hpp"

#include "console/wire.hpp"
#include "image/codecs.hpp"
#include "model/pack.hpp"
#include "particles.hpp"
#include "suite/suite.hpp"
#include "support/scratch.hpp"

#include <lacquer/animation.hpp>
#include <lacquer/bake.hpp>
#include <lacquer/console.hpp>
#include <lacquer/detail/text.hpp>
#include <lacquer/import.hpp>
#include <lacquer/json.hpp>
#include <lacquer/lacquer.hpp>
#include <lacquer/pack.hpp>

#include <array>
#include <cstring>

namespace lacquer::fuzz {
namespace {

void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(std::string("broken promise: ") + promise);
}

std::string fragment(const std::string& declarations, const std::string& color) {
    return "#version 330 core\nin vec2 uv; layout(location = 0) out vec4 color;\n" + declarations +
           "\nvoid main() { color = " + color + "; }\n";
}

/// Small valid files for inputs to name, so that the time goes to the planner and not to glslang.
const std::map<std::string, std::string>& fixtures() {
    const std::string source = "uniform sampler2D source;";
    static const std::map<std::string, std::string> files{
        {"copy.frag", fragment(source, "texture(source, uv)")},
        {"fill.frag", fragment("uniform float time;", "vec4(uv, time, 1)")},
        {"gain.frag", fragment(source + "uniform float gain = 1; uniform vec3 tint = vec3(1);",
                               "texture(source, uv) * vec4(tint, gain)")},
        {"wide.frag", fragment(source + "uniform vec2 texelSize;", "texture(source, uv + texelSize)")},
        {"mix.frag", fragment("uniform sampler2D a, b;", "texture(a, uv) + texture(b, uv)")},
        {"split.frag", fragment("layout(location = 1) out vec4 second;", "second = uv.xyxy")},
        {"holes.frag",
         fragment("vec4 hole() { if (uv.x > 0.5) discard; return vec4(gl_FragDepth = uv.y); }", "hole()")},
        {"kinds.frag", fragment("uniform samplerCube cube; uniform sampler2DArray array; uniform sampler2DMS many;",
                                "texture(cube, uv.xyy) + texture(array, uv.xyy) + texelFetch(many, ivec2(0), 0)")},
        {"count.frag", "#version 330 core\nout uvec4 count; void main() { count = uvec4(1); }\n"},
        {"quad.vert", "#version 330 core\nin vec4 position; void main() { gl_Position = position; }\n"},
        {"fill.comp", "#version 430\nlayout(local_size_x = 8) in; layout(binding = 0, rgba16f) uniform image2D to;\n"
                      "void main() { imageStore(to, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }\n"},
        {"inner.json",
         R"({"space": "srgb", "params": {"gain": {"type": "float"}}, "images": {"art": {"color": "#102030"}},
            "targets": {"shared": {"scope": "chain"}},
            "steps": [{"shader": "gain.frag", "if": "gain > 0"}, {"copy": "art", "target": "shared"}]})"},
        {"views.json",
         R"({"views": [{"camera": {"fov": 30}, "chain": [{"use": "inner.json", "params": {"gain": "time"}}]}]})"},
        {"art.png", encodeImage(Image::blank({4, 2}, Format::Rgba8, Space::Srgb), "art.png")},
        {"pass.slang", "#version 450\n#pragma parameter gain \"Gain\" 1 0 2\n"
                       "layout(push_constant) uniform Push { mat4 MVP; float gain; };\n#pragma stage vertex\n"
                       "layout(location = 0) in vec4 Position; void main() { gl_Position = MVP * Position; }\n"
                       "#pragma stage fragment\nuniform sampler2D Source, User0; out vec4 color;\n"
                       "void main() { color = texture(Source, vec2(gain)) + texture(User0, vec2(0)); }\n"},
        {"old.frag", "uniform sampler2D scene; uniform float gain; uniform vec4 tint; varying vec2 at;\n"
                     "void main() { gl_FragColor = texture2D(scene, at) * gain * tint; }\n"},
        {"old.vert", "attribute vec4 vertex; attribute vec2 uv0; uniform mat4 transform; varying vec2 at;\n"
                     "void main() { gl_Position = transform * vertex; at = uv0; }\n"},
    };
    return files;
}

/// The current folder from now on. It holds the fixtures.
class Folder {
public:
    Folder() {
        for (const auto& [name, bytes] : fixtures()) scratch_.write(name, bytes);
        std::filesystem::current_path(pathFromUtf8(scratch_.path()));
    }
    ~Folder() { std::filesystem::current_path(before_); }

private:
    std::filesystem::path before_ = std::filesystem::current_path();
    testing::Scratch scratch_;
};

struct FixtureFiles : FileSystem {
    std::optional<std::string> read(const std::string& path, std::size_t /*limit*/) override {
        const auto found = fixtures().find(path);
        return found == fixtures().end() ? std::nullopt : std::optional(found->second);
    }
};

/// A renderer with no views, in which "fuzz.json" has these bytes. It is kept for a while, for its compiled shaders.
Renderer& rendererWith(const std::string& bytes) {
    static std::optional<Renderer> renderer;
    static int runs = 0;
    if (runs++ % 20'000 == 0) renderer.emplace(Loader{}, RendererDesc{.files = std::make_shared<FixtureFiles>()});
    while (renderer->screen().viewCount() > 0) renderer->screen().removeView(renderer->screen().view(0));
    for (const RenderTarget* target : renderer->targets()) renderer->removeTarget(*target);
    renderer->screen().resize({64, 36});
    renderer->addFile("fuzz.json", bytes);
    if (Diagnostics found = renderer->check("fuzz.json"); hasErrors(found)) throw Error(std::move(found));
    return *renderer;
}

void giveScene(RenderView& view) {
    view.settings().cameras.try_emplace("side");
    for (const char* name : {"scene", "scene.normals", "scene.velocity", "glass"})
        view.onDraw(name, [](const DrawContext&) {});
}

void planBothWays(Renderer& renderer) {
    for (const bool optimize : {true, false}) {
        renderer.settings().optimize = optimize;
        (void)renderer.plan(optimize ? 0 : 1.5);
    }
}

void compositor(const std::string& bytes) {
    Renderer& renderer = rendererWith(bytes);
    Chain& chain = renderer.screen().addView({}, giveScene).chain();
    chain.add("fuzz.json");
    planBothWays(renderer);
    chain.add("fuzz.json");
    renderer.screen().resize({1, 3});
    planBothWays(renderer);
}

void layout(const std::string& bytes) {
    Renderer& renderer = rendererWith(bytes);
    const std::optional<LayoutDesc> desc = renderer.loadLayout("fuzz.json");
    if (!desc) throw Error(Error::Cause::InvalidFile, "this is no layout");

    const std::string saved = layoutToJson(*desc, "saved.json");
    renderer.addFile("saved.json", saved);
    require(!hasErrors(renderer.check("saved.json")), "a saved layout loads");
    require(layoutToJson(renderer.loadLayout("saved.json").value(), "saved.json") == saved, "it saves the same again");

    renderer.addLayout(*desc, renderer.screen(), [](RenderView& view, const ViewDesc&) { giveScene(view); });
    planBothWays(renderer);
}

void suite(const std::string& bytes) {
    require(regress::parseSuite(bytes, "suite.json").cases.size() <= regress::mostCases, "cases are limited");
}

void cube(const std::string& bytes) {
    const Image table = decodeCube({bytes, "fuzz.cube", ReadAs::Table});
    (void)table.at(table.size.width - 1, table.size.height * table.depth - 1);
}

void import(const std::string& file, const std::string& bytes) {
    writeFile(file, bytes);
    const Imported imported = importEffect({.file = file, .output = "out/fx.json"});
    if (hasErrors(imported.diagnostics)) throw Error(imported.diagnostics);
    for (const auto& [path, content] : imported.files)
        require(path == "fx.json" || pathFromUtf8(path).lexically_normal().parent_path() == "fx_files",
                "an import stays in its folder");
    Diagnostics found;
    try {
        (void)parseJson(imported.files.at(imported.main), "fx.json", found);
    } catch (const Error& error) {
        found = error.diagnostics();
    }
    require(found.empty(), "an import is valid JSON");
}

[[maybe_unused]] void bakeModel(const std::string& bytes) {
    writeFile("fuzz.gltf", bytes);
    bake::Bake bake("fuzz.gltf", {.size = 8});
    bake.refine(2);
    bake.save("baked.glb");
}

/// A preset's paths need no quotes, so any slash could lead out of the folder.
void slangPreset(const std::string& bytes) {
    import("fuzz.slangp", replaceAll(replaceAll(bytes, "/", "_"), "\\", "_"));
}

void model(const std::string& bytes) {
    constexpr double tolerance = 0.01;
    writeFile("fuzz.gltf", bytes);
    for (const animation::ClipReport& clip : animation::reduce({"fuzz.gltf", "reduced.glb", tolerance}))
        require(clip.worstMetres <= tolerance && clip.after.bytes <= clip.before.bytes,
                "a clip is no worse and no larger");
}

void consoleLine(const std::string& line) {
    require(line.empty() || console::split(console::quote(line)) == console::Words{line}, "a quoted word reads back");
    std::string wire;
    console::putMessage(wire, console::tag::run, line);
    require(console::takeMessage(wire).value().text == line && wire.empty(), "a message reads back");
    for (wire = line; console::takeMessage(wire);) {
    }

    bool flag = false;
    int count = 0;
    float gain = 0;
    std::string title;
    console::Console console;
    console.add(console::variable("flag", "", flag));
    console.add(console::variable("count", "", count));
    console.add(console::variable("glow.gain", "", gain));
    console.add(console::variable("\xE6\xA0\x87 \xE9\xA2\x98", "", title));
    console.add({.name = "echo",
                 .arguments = "FIRST [MORE...]",
                 .run = [](console::Arguments words) { return words[0]; },
                 .complete = [](console::Arguments) { return console::Words{"a b", "a'\"", "\xC3\xA9", "\xC3\xA8"}; }});
    console.log(line);
    (void)console::extend(line, console.complete(line));
    if (const console::Reply reply = console.execute(line); reply.status != console::Status::Done)
        throw Error(Error::Cause::BadRequest, reply.text);
}

/// Whether some text in it might be an absolute path or climb out of the current folder.
bool leavesFolder(const std::string& bytes) {
    for (std::size_t at = 1; at < bytes.size(); ++at)
        if ((bytes[at] == '/' || bytes[at] == '\\') && std::string_view("\"<>}").find(bytes[at - 1]) != bytes.npos)
            return true;
    return bytes.find("..") != bytes.npos || bytes.find("\\u002") != bytes.npos || bytes.find("\\u005") != bytes.npos;
}

void particleEffect(const std::string& bytes) {
    static particles::Library library(std::make_shared<FixtureFiles>());
    require(playsWithinItsLoad(*library.read(bytes, "fuzz.json")), "an effect stays within its load");
}

// A pack's bytes belong to one build, so the input edits a fresh one: each four bytes are a place and what to put
// there. The checksum is then mended, or the reader would look no further.
void editedPack(const std::string& edits) {
    constexpr std::size_t checksumAt = model::packMagic.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);
    constexpr std::size_t bodyAt = checksumAt + sizeof(std::uint64_t);
    static const std::string sound =
        makePack({"inner.json", "views.json"}, {.files = std::make_shared<FixtureFiles>()});
    std::string bytes = sound;
    for (std::size_t at = 0; at + 4 <= edits.size(); at += 4) {
        std::uint32_t edit = 0;
        std::memcpy(&edit, &edits[at], sizeof edit);
        bytes[(edit >> 8) % bytes.size()] = static_cast<char>(edit);
    }
    const std::uint64_t checksum = model::packChecksum(std::string_view(bytes).substr(bodyAt));
    std::memcpy(&bytes[checksumAt], &checksum, sizeof checksum);
    Renderer renderer(Loader{});
    renderer.addPack(std::move(bytes));
    (void)renderer.loadCompositor("inner.json");
    (void)renderer.loadLayout("views.json");
}

constexpr auto all = std::to_array<Target>({
    {.name = "compositor", .run = compositor, .json = true, .namesFiles = true},
    {.name = "layout", .run = layout, .json = true, .namesFiles = true},
    {.name = "suite", .run = suite, .json = true, .namesFiles = true},
    {.name = "cube", .run = cube},
    {.name = "picture", .run = [](const std::string& bytes) { (void)decodeImage(bytes, "fuzz.png"); }},
    {.name = "isf", .run = [](const std::string& bytes) { import("fuzz.fs", bytes); }, .namesFiles = true},
    {.name = "mpv", .run = [](const std::string& bytes) { import("fuzz.hook", bytes); }, .namesFiles = true},
    {.name = "ogre", .run = [](const std::string& bytes) { import("fuzz.compositor", bytes); }},
#if LACQUER_EMBREE
    {.name = "bake", .run = bakeModel, .json = true, .namesFiles = true},
#endif
    {.name = "shadertoy", .run = [](const std::string& bytes) { import("fuzz.glsl", bytes); }, .namesFiles = true},
    {.name = "shadertoy_export",
     .run = [](const std::string& bytes) { import("fuzz.json", bytes); },
     .json = true,
     .namesFiles = true},
    {.name = "slang", .run = [](const std::string& bytes) { import("fuzz.slang", bytes); }, .namesFiles = true},
    {.name = "slangp", .run = slangPreset},
    {.name = "gltf", .run = model, .json = true, .namesFiles = true},
    {.name = "particles", .run = particleEffect, .json = true},
    {.name = "pack", .run = editedPack},
    {.name = "console", .run = consoleLine},
});

} // namespace

std::span<const Target> targets() { return all; }

std::optional<std::string> refusal(const Target& target, const std::string& bytes) {
    static const Folder folder;
    if (target.namesFiles && leavesFolder(bytes)) return "it may name a file outside the scratch folder";
    try {
        target.run(bytes);
        return std::nullopt;
    } catch (const Error& error) {
        require(hasErrors(error.diagnostics()), "a refusal gives its cause");
        return error.what();
    }
}

} // namespace lacquer::fuzz
