#include "import/ogre/ogre_shader.hpp"

namespace lacquer::importing {
namespace {

/// `A` and `B` stand for the two sources, and `F` for the factor.
const Table<> operations = {{"source1", "A"},
                            {"source2", "B"},
                            {"modulate", "A*B"},
                            {"modulate_x2", "A*B*2.0"},
                            {"modulate_x4", "A*B*4.0"},
                            {"add", "A+B"},
                            {"add_signed", "A+B-0.5"},
                            {"add_smooth", "A+B-A*B"},
                            {"subtract", "A-B"},
                            {"blend_diffuse_alpha", "A"},
                            {"blend_diffuse_colour", "A"},
                            {"blend_texture_alpha", "mix(B,A,texel.a)"},
                            {"blend_current_alpha", "mix(B,A,color.a)"},
                            {"blend_manual", "mix(B,A,F)"},
                            {"dotproduct", "vec4(4.0*dot(A.rgb-0.5,B.rgb-0.5))"}};
/// The one with no GLSL takes numbers from the line.
const Table<> operandSources = {{"src_current", "color"},
                                {"src_texture", "texel"},
                                {"src_diffuse", "vec4(1.0)"},
                                {"src_specular", "vec4(0.0)"},
                                {"src_manual", ""}};
const Table<> simpleOperations = {{"replace", "texel"},
                                  {"add", "color+texel"},
                                  {"modulate", "color*texel"},
                                  {"alpha_blend", "mix(color,texel,texel.a)"}};

/// `operation source1 source2 [factor] [constant1] [constant2]`, as a `vec4`.
std::string combination(const ScriptNode& line, std::size_t constantSize) {
    std::size_t next = 3;
    std::string value(line.choice(0, operations));
    if (line.word(0) == "blend_manual") value = replaceAll(value, "F", numberText(line.number(next++)));
    for (const auto& [index, placeholder] : {std::pair{1U, "A"}, {2U, "B"}}) {
        std::string source(line.choice(index, operandSources));
        if (source.empty()) {
            for (std::size_t part = 0; part < 4; ++part)
                source += (part == 0 ? "vec4(" : ", ") + numberText(line.number(next + part % constantSize));
            source += ")";
            next += constantSize;
        }
        value = replaceAll(value, placeholder, source);
    }
    return value;
}

} // namespace

OgreShader fixedFunctionFragment(const MaterialPass& pass, Bundle& bundle) {
    std::string samplers;
    std::string body;
    bool lit = pass.lighting;
    for (std::size_t index = 0; index < pass.units.size(); ++index) {
        const std::string number = std::to_string(index);
        std::string color = "color * texel";
        std::string alpha = color;
        for (const ScriptNode& line : pass.units[index].operations) {
            if (line.keyword == "colour_op")
                color = line.choice(0, simpleOperations);
            else if (line.keyword == "colour_op_ex")
                color = combination(line, 3);
            else
                alpha = combination(line, 1);
        }
        lit &= color != "texel";
        samplers += "layout(binding = " + number + ") uniform sampler2D unit" + number + ";\n";
        body += "    texel = texture(unit" + number + ", at);\n    color = clamp(" +
                (color == alpha ? color : "vec4((" + color + ").rgb, (" + alpha + ").a)") + ", 0.0, 1.0);\n";
    }
    if (lit)
        bundle.warn(pass.where,
                    "the pass has no fragment program, and OGRE would light it; it is drawn as with 'lighting off'");
    // One texture is copied as it is, so that values above 1 pass.
    if (pass.units.size() == 1 && pass.units[0].operations.empty()) body = "    color = texture(unit0, at);\n";
    return {Stage::Fragment, "fixed_function",
            samplers + "in vec2 at;\nout vec4 color;\nvoid main() {\n    vec4 texel;\n    color = vec4(1.0);\n" + body +
                "}\n"};
}

OgreShader fixedFunctionVertex(const OgreShader& fragment) {
    std::string outputs;
    std::string body;
    for (const Global& input : fragment.globals()) {
        if (input.role != Global::Role::Input || !input.used) continue;
        if (input.name == "fixed_TexCoord") {
            for (int set = 0; set < input.length; ++set)
                body += "    gl_TexCoord[" + std::to_string(set) + "] = gl_MultiTexCoord0;\n";
        } else {
            outputs += "out " + input.type + " " + input.name + ";\n";
            body += "    " + input.name + " = " + input.type + "(gl_MultiTexCoord0);\n";
        }
    }
    return {Stage::Vertex, "fixed_function",
            outputs + "void main() {\n    gl_Position = ftransform();\n" + body + "}\n"};
}

} // namespace lacquer::importing
