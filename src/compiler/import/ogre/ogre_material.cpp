#include "import/ogre/ogre_material.hpp"

#include <lacquer/types.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

// What changes nothing on a screen quad.
const Words harmlessInMaterial = {"technique",  "set_texture_alias", "receive_shadows", "transparency_casts_shadows",
                                  "lod_values", "lod_distances",     "lod_strategy"};
const Words harmlessInTechnique = {"pass", "scheme", "lod_index", "shadow_caster_material", "shadow_receiver_material"};
const Words harmlessInPass = {"ambient",
                              "diffuse",
                              "specular",
                              "emissive",
                              "shading",
                              "cull_hardware",
                              "cull_software",
                              "polygon_mode_overrideable",
                              "fog_override",
                              "max_lights",
                              "start_light",
                              "light_mask",
                              "light_scissor",
                              "light_clip_planes",
                              "illumination_stage",
                              "normalise_normals",
                              "transparent_sorting",
                              "depth_bias",
                              "iteration_depth_bias",
                              "alpha_to_coverage",
                              "point_size",
                              "point_sprites",
                              "point_size_min",
                              "point_size_max",
                              "point_size_attenuation",
                              "line_width",
                              "shadow_caster_vertex_program_ref",
                              "shadow_caster_fragment_program_ref",
                              "shadow_receiver_vertex_program_ref",
                              "shadow_receiver_fragment_program_ref"};
const Words harmlessInUnit = {"tex_coord_set", "max_anisotropy", "binding_type", "unordered_access_mip"};

const Table<> blendFactors = {{"one", "one"},
                              {"zero", "zero"},
                              {"src_colour", "src_color"},
                              {"dest_colour", "dst_color"},
                              {"src_alpha", "src_alpha"},
                              {"dest_alpha", "dst_alpha"},
                              {"one_minus_src_colour", "one_minus_src_color"},
                              {"one_minus_dest_colour", "one_minus_dst_color"},
                              {"one_minus_src_alpha", "one_minus_src_alpha"},
                              {"one_minus_dest_alpha", "one_minus_dst_alpha"}};
using BlendFactors = std::array<std::string_view, 2>;
const Table<BlendFactors> blendKinds = {{"replace", {"one", "zero"}},
                                        {"add", {"one", "one"}},
                                        {"modulate", {"dst_color", "zero"}},
                                        {"colour_blend", {"src_color", "one_minus_src_color"}},
                                        {"alpha_blend", {"src_alpha", "one_minus_src_alpha"}}};
const Table<> blendOperations = {
    {"add", "add"}, {"subtract", "subtract"}, {"reverse_subtract", "reverse_subtract"}, {"min", "min"}, {"max", "max"}};
const Table<> addressModes = {{"wrap", "repeat"}, {"clamp", "clamp"}, {"mirror", "mirror"}, {"border", "border"}};

/// `scene_blend` or `scene_blend_op`. With `separate_` before it, a line gives the colour's values, then alpha's.
void readBlend(const ScriptNode& line, MaterialPass& pass) {
    const bool separate = line.keyword.starts_with("separate_");
    for (BlendEquation* equation : {&pass.colorBlend, &pass.alphaBlend}) {
        const std::size_t index = separate && equation == &pass.alphaBlend ? 1 : 0;
        if (line.keyword.ends_with("_op")) {
            equation->back() = line.choice(index, blendOperations);
            continue;
        }
        const BlendFactors factors =
            line.values.size() > (separate ? 2 : 1)
                ? BlendFactors{line.choice(2 * index, blendFactors), line.choice(2 * index + 1, blendFactors)}
                : line.choice(index, blendKinds);
        std::ranges::copy(factors, equation->begin());
    }
}

std::string channelsOf(const ScriptNode& line) {
    std::string channels;
    for (std::size_t index = 0; index < 4; ++index)
        if (line.flag(line.values.size() > 1 ? index : 0)) channels += "rgba"[index];
    return channels.empty() ? "none" : channels;
}

class MaterialReader {
public:
    MaterialReader(const ScriptNode& material, const OgreResources& resources, Bundle& bundle)
        : material_(material), resources_(resources), bundle_(bundle) {}

    std::vector<MaterialPass> read(const ScriptNode& technique) {
        std::vector<MaterialPass> passes;
        for (const ScriptNode* pass : technique.all("pass")) passes.push_back(readPass(*pass));
        for (const ScriptNode& line : technique.children) warnUnlessHarmless(line, harmlessInTechnique, bundle_);
        for (const ScriptNode& line : material_.children) warnUnlessHarmless(line, harmlessInMaterial, bundle_);
        return passes;
    }

private:
    MaterialPass readPass(const ScriptNode& node) {
        MaterialPass pass{.where = node.where};
        bool depthCheck = true;
        for (const ScriptNode& line : node.children) {
            const std::string& keyword = line.keyword;
            if (keyword == "vertex_program_ref")
                readProgram(line, pass.vertex);
            else if (keyword == "fragment_program_ref")
                readProgram(line, pass.fragment);
            else if (keyword == "compute_program_ref")
                readProgram(line, pass.compute);
            else if (keyword.ends_with("_program_ref") && !keyword.starts_with("shadow_"))
                fail(line.where, "a step has only vertex, fragment and compute shaders, so " + quote(keyword) +
                                     " cannot be imported");
            else if (keyword == "texture_unit")
                pass.units.push_back(readUnit(line));
            else if (isOneOf(keyword,
                             {"scene_blend", "scene_blend_op", "separate_scene_blend", "separate_scene_blend_op"}))
                readBlend(line, pass);
            else if (keyword == "colour_write")
                pass.channels = channelsOf(line);
            else if (keyword == "iteration" && line.values.size() == 1 && line.word() != "once_per_light")
                pass.iterations = line.word() == "once" ? std::nullopt : std::optional(line.count(0, limits::repeat));
            else if (keyword == "depth_check")
                depthCheck = line.flag();
            else if (keyword == "depth_write")
                pass.depthWrite = line.flag();
            else if (keyword == "depth_func")
                pass.depthTest = line.choice(0, comparisons);
            else if (keyword == "lighting")
                pass.lighting = line.flag();
            else if (keyword == "alpha_rejection")
                pass.alphaRejection = line;
            else if (keyword != "polygon_mode" || line.word() != "solid")
                warnUnlessHarmless(line, harmlessInPass, bundle_);
        }
        if (!depthCheck) pass.depthTest = "always";
        return pass;
    }

    TextureUnit readUnit(const ScriptNode& node) {
        TextureUnit unit{.name = node.name(), .where = node.where};
        std::string alias = node.name();
        bool levels = true;
        for (const ScriptNode& line : node.children) {
            if (line.keyword == "texture") {
                unit.texture = line.word();
                unit.gamma = std::ranges::count(line.values, "gamma") > 0;
                levels = std::ranges::count(line.values, "0") == 0;
            } else if (line.keyword == "texture_alias") {
                alias = line.word();
            } else if (line.keyword == "content_type" && line.word() != "shadow") {
                if (line.word() == "compositor") unit.compositorTexture = line;
            } else if (line.keyword == "sampler_ref") {
                const ScriptNode sampler = resources_.get("sampler", line.word(), line.where);
                for (const ScriptNode& each : sampler.children) readSampling(each, unit);
            } else if (isOneOf(line.keyword, {"colour_op", "colour_op_ex", "alpha_op_ex"})) {
                unit.operations.push_back(line);
            } else {
                readSampling(line, unit);
            }
        }
        unit.mipmaps &= levels;
        const std::vector<double> border = unit.border ? unit.border->numbers() : std::vector<double>{0, 0, 0};
        if ((unit.wrapX == "border" || unit.wrapY == "border") && border != std::vector<double>(4))
            bundle_.warn(unit.border ? unit.border->where : node.where,
                         "a border is always transparent black, which OGRE's is not here");
        for (const ScriptNode* line : material_.all("set_texture_alias"))
            if (line->word(0) == alias) unit.texture = line->word(1);
        return unit;
    }

    void readSampling(const ScriptNode& line, TextureUnit& unit) {
        if (line.keyword == "tex_address_mode") {
            unit.wrapX = line.choice(0, addressModes);
            unit.wrapY = line.choice(line.values.size() > 1 ? 1 : 0, addressModes);
        } else if (line.keyword == "filtering" && line.values.size() < 3) {
            const std::string& filter =
                line.oneOf(0, {"none", "point", "bilinear", "linear", "trilinear", "anisotropic"});
            unit.nearest = isOneOf(filter, {"none", "point"});
            unit.mipmaps = !unit.nearest;
            unit.blendsLevels = isOneOf(filter, {"trilinear", "anisotropic"});
        } else if (line.keyword == "filtering") {
            // For minifying, for magnifying, and between levels.
            const auto isSharp = [&](std::size_t index) {
                return isOneOf(line.oneOf(index, {"none", "point", "linear", "anisotropic"}), {"none", "point"});
            };
            unit.nearest = isSharp(1);
            unit.mipmaps = line.word(2) != "none";
            unit.blendsLevels = !isSharp(2);
            if (isSharp(0) != isSharp(1))
                bundle_.warn(line.where,
                             "an input has one filter, so the one for magnifying is also used for minifying");
        } else if (line.keyword == "tex_border_colour") {
            unit.border = line;
        } else {
            warnUnlessHarmless(line, harmlessInUnit, bundle_);
        }
    }

    /// The program itself, or what a unified one delegates to, in order. Each has the params of those above it last.
    void gather(const ScriptNode& program, int depth, std::vector<ScriptNode>& found) const {
        constexpr int deepest = 4;
        constexpr std::size_t most = 256;
        if (depth > deepest || found.size() > most)
            fail(program.where, quote(program.name()) + " delegates without end");
        if (program.word(1) != "unified") {
            found.push_back(program);
            return;
        }
        const std::size_t first = found.size();
        for (const ScriptNode* line : program.all("delegate"))
            if (const std::optional<ScriptNode> delegate = resources_.find(program.keyword, line->word(), line->where))
                gather(*delegate, depth + 1, found);
        for (std::size_t index = first; index < found.size(); ++index)
            for (const ScriptNode* params : program.all("default_params")) found[index].children.push_back(*params);
    }

    void readProgram(const ScriptNode& reference, std::optional<OgreProgram>& into) {
        const std::string keyword = replaceAll(reference.keyword, "_ref", "");
        std::vector<ScriptNode> programs;
        gather(resources_.get(keyword, reference.word(), reference.where), 0, programs);
        for (const char* language : {"glsl", "glslang", "glsles"})
            for (const ScriptNode& program : programs) {
                if (std::count(program.values.begin() + 1, program.values.end(), language) == 0) continue;
                const ScriptNode* source = program.last("source");
                if (source == nullptr) fail(program.where, quote(program.name()) + " has no 'source'");
                into = {.path = resources_.file(source->word(), "shader", source->where)};
                for (const ScriptNode& line : program.children) {
                    if (line.keyword == "default_params")
                        readParams(line, *into);
                    else if (line.keyword == "preprocessor_defines")
                        into->defines = join(line.values, " ");
                    else
                        warnUnlessHarmless(line,
                                           {"source", "syntax", "entry_point", "target", "profiles",
                                            "has_sampler_binding", "use_optimiser"},
                                           bundle_);
                }
                readParams(reference, *into);
                return;
            }
        std::vector<std::string> languages;
        for (const ScriptNode& program : programs)
            for (std::size_t index = 1; index < program.values.size(); ++index)
                if (std::ranges::count(languages, program.values[index]) == 0)
                    languages.push_back(program.values[index]);
        fail(reference.where,
             "the " + keyword + " " + quote(reference.word()) + " has no GLSL version" +
                 (languages.empty() ? ": no script defines its delegates"
                                    : ", only " + join(languages, " and ") + "; Cg and HLSL are not translated"));
    }

    void readParams(const ScriptNode& block, OgreProgram& program) {
        for (const ScriptNode& line : block.children) {
            if (isOneOf(line.keyword, {"param_named", "param_named_auto", "shared_param_named"}))
                program.params.push_back(line);
            else if (line.keyword == "shared_params_ref" && block.keyword != "shared_params")
                readParams(resources_.get("shared_params", line.word(), line.where), program);
            else
                warnUnlessHarmless(line, {}, bundle_);
        }
    }

    const ScriptNode& material_;
    const OgreResources& resources_;
    Bundle& bundle_;
};

} // namespace

std::vector<MaterialPass> readMaterial(const std::string& name, const Location& from, const OgreResources& resources,
                                       Bundle& bundle) {
    const ScriptNode material = resources.get("material", name, from);
    std::vector<const ScriptNode*> techniques; // Those of the default scheme first.
    for (const bool wanted : {true, false})
        for (const ScriptNode* technique : material.all("technique"))
            if (const ScriptNode* scheme = technique->last("scheme");
                (scheme == nullptr || scheme->name() == "Default") == wanted)
                techniques.push_back(technique);
    if (techniques.empty()) fail(material.where, "the material " + quote(name) + " has no technique");
    Diagnostics reasons;
    for (const ScriptNode* technique : techniques) {
        try {
            std::vector<MaterialPass> passes = MaterialReader(material, resources, bundle).read(*technique);
            for (const Diagnostic& reason : reasons)
                bundle.warn(reason.where, "a later technique of " + quote(name) + " is used, as " + reason.message);
            return passes;
        } catch (const Error& error) {
            append(reasons, error.diagnostics());
        }
    }
    throw Error(std::move(reasons));
}

} // namespace lacquer::importing
