#include "cli/command.hpp"
#include "cli/walk.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/json.hpp>

#include <map>

namespace lacquer::cli {
namespace {

struct NewArguments {
    std::string name;
    std::string from;
    bool particles = false;
};

/// Paths relative to the new effect's folder, to their bytes.
using Files = std::map<std::string, std::string>;

constexpr std::string_view schemaName = "lacquer.schema.json";
constexpr std::string_view particleSchemaName = "particles.schema.json";

constexpr std::string_view starterParticles = R"({
  "description": "A fountain of sparks",
  "elements": {
    "sparks": {
      "type": "emitter",
      "rate": 200,
      "spread": 15,
      "life": [1, 1.5],
      "speed": [3, 4],
      "size": [0.04, 0.08],
      "gravity": [0, -5, 0],
      "intensity": 8,
      "overLife": {
        "color": { "keys": [[0, "#ffd080"], [1, "#ff4010"]] },
        "opacity": { "keys": [[0.6, 1], [1, 0]] }
      }
    }
  }
}
)";

constexpr std::string_view starterJson = R"({
  "description": "Tints the picture, more towards its edges",
  "params": {
    "tint": { "type": "color", "default": "#ff9040", "description": "What white becomes" },
    "amount": { "type": "float", "default": 0.8, "min": 0, "max": 1, "description": "How strong the tint is" }
  },
  "steps": [
    { "shader": "starter.frag" }
  ]
}
)";

constexpr std::string_view starterShader = R"(#version 330 core

uniform sampler2D source; // The picture so far, in linear light.
uniform vec3 tint;        // A param sets the uniform of its name.
uniform float amount;

in vec2 uv; // 0 to 1, from the bottom left.
out vec4 color;

void main() {
    color = texture(source, uv);
    float edge = smoothstep(0.0, 0.7, distance(uv, vec2(0.5)));
    color.rgb *= mix(vec3(1.0), tint, amount * edge);
}
)";

void repoint(std::string& json, const std::string& oldPath, const std::string& newPath) {
    json = replaceAll(json, jsonString(oldPath), jsonString(newPath));
}

std::string withSchema(std::string json, std::string_view schema = schemaName) {
    const std::string key = "\n  \"$schema\": ";
    if (const std::size_t old = json.find(key); old != std::string::npos)
        json.erase(old, json.find('\n', old + 1) - old);
    const std::size_t brace = json.starts_with('{') ? 0 : json.find("\n{") + 1;
    return json.insert(brace + 1, key + jsonString(schema) + ",");
}

/// Copies a built-in shader, and what it includes from beside itself. The include library is found from anywhere.
void copyShader(const std::string& path, const std::string& folder, Files& files) {
    const std::optional<std::string_view> source = builtinFile("shaders/" + path);
    if (!source || !files.emplace(folder + "/" + path, *source).second) return;
    for (const std::string& line : split(*source, "\n")) {
        if (!line.starts_with("#include \"")) continue;
        const std::size_t start = line.find('"') + 1;
        const std::string name = line.substr(start, line.find('"', start) - start);
        const std::string beside = pathToUtf8((pathFromUtf8(path).parent_path() / name).lexically_normal());
        if (beside != name) copyShader(beside, folder, files);
    }
}

Files starter(const std::string& stem) {
    std::string json(starterJson);
    repoint(json, "starter.frag", stem + ".frag");
    return {{stem + ".json", withSchema(json)}, {stem + ".frag", std::string(starterShader)}};
}

Files copyOf(const std::string& builtin, const std::string& stem) {
    const std::string path = "compositors/" + builtin + ".json";
    const std::optional<std::string_view> original = builtinFile(path);
    std::vector<std::string> names = builtinNames();
    std::ranges::copy(particles::builtinEffects(), std::back_inserter(names));
    if (!original) refuse("no built-in is called '" + builtin + "'" + suggestion(builtin, names));
    std::string json(*original);
    Files files;
    if (Renderer renderer{Loader{}}; !renderer.loadLayout(builtin))
        forEachStep(*renderer.loadCompositor(builtin), [&](const StepDesc& step) {
            for (const Text* shader : {&step.shader, &step.vertex, &step.compute}) {
                if (!builtinFile("shaders/" + shader->text)) continue;
                copyShader(shader->text, stem, files);
                repoint(json, shader->text, stem + "/" + shader->text);
            }
        });
    files[stem + ".json"] = withSchema(json);
    return files;
}

Files compositorFiles(const std::string& from, const std::string& stem) {
    Files files = from.empty() ? starter(stem) : copyOf(from, stem);
    files.emplace(schemaName, builtinFile("assets/" + std::string(schemaName)).value());
    return files;
}

Files particleFiles(const std::string& from, const std::string& stem) {
    const std::optional<std::string_view> json = from.empty() ? starterParticles : particles::builtinEffectText(from);
    if (!json)
        refuse("no built-in particle effect is called " + quote(from) + "; they are " +
               join(particles::builtinEffects()));
    return {{stem + ".json", withSchema(std::string(*json), particleSchemaName)},
            {std::string(particleSchemaName), particles::schema()}};
}

int startEffect(const NewArguments& arguments) {
    std::string name = replaceAll(arguments.name, "\\", "/");
    if (name.ends_with(".json")) name.resize(name.rfind('.'));
    const std::string folder = name.substr(0, name.rfind('/') + 1);
    const std::string stem = name.substr(folder.size());
    if (stem.find_first_not_of('.') == std::string::npos || stem + ".json" == schemaName ||
        stem + ".json" == particleSchemaName)
        refuse("'" + arguments.name + "' cannot be the name of an effect");

    const bool isParticles = arguments.particles || particles::builtinEffectText(arguments.from);
    Files files = isParticles ? particleFiles(arguments.from, stem) : compositorFiles(arguments.from, stem);
    if (const std::string schema(isParticles ? particleSchemaName : schemaName); isTaken(folder + schema))
        files.erase(schema);
    FileContents placed;
    Diagnostics clashes;
    for (auto& [path, bytes] : files) {
        if (isTaken(folder + path)) clashes.push_back({{folder + path}, "this exists already, so nothing was written"});
        placed[folder + path] = std::move(bytes);
    }
    if (!clashes.empty()) throw Error(clashes, Error::Cause::BadRequest);

    writeFiles(placed);
    for (const auto& file : placed) print("Wrote " + file.first + "\n");
    print("Open " + name + ".json with 'lacquer view'; it reloads whenever you save.\n");
    return exitFine;
}

} // namespace

Command newCommand() {
    const auto arguments = std::make_shared<NewArguments>();
    return {
        .name = "new",
        .summary = "Start an effect of your own; overwrites nothing",
        .examples = {"lacquer new glow", "lacquer new effects/my_bloom --from bloom", "lacquer new sparks --particles"},
        .options = {{.names = "NAME",
                     .value = &arguments->name,
                     .help = "Writes NAME.json, its shaders, and the schema for editors",
                     .required = true},
                    {"--from", &arguments->from, "Start from a copy of this built-in", "BUILTIN", Completion::Builtin},
                    {"--particles", &arguments->particles, "Start a particle effect, and not a compositor"}},
        .run = [arguments] { return startEffect(*arguments); },
    };
}

} // namespace lacquer::cli
