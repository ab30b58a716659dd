#include "shader/program.hpp"

#include "base/formats.hpp"
#include "shader/pixel_code.hpp"

#include <lacquer/detail/text.hpp>

#include <utility>

namespace lacquer::shader {
namespace {

using std::to_string;

std::string vec4Of(Scalar scalar) { return Shape{scalar, 4}.name(); }
std::string textureName(int index) { return "lqTexture" + to_string(index); }
std::string usedName(int texture) { return "lqUsed" + to_string(texture); }
std::string resultName(int unit, int output) { return "lqResult" + to_string(unit) + "_" + to_string(output); }
std::string portName(const std::string& prefix, const Port& port) { return prefix + to_string(port.id); }

// An `out` that nothing writes is 0 on every device.
std::string declareZero(const Shape& shape, const std::string& name) {
    const std::string zero = Shape{shape.scalar, shape.rows, shape.columns}.name() + "(0)";
    const std::string value =
        shape.length == 0 ? zero : shape.name() + "(" + join(std::vector(shape.length, zero)) + ")";
    return shape.name() + " " + name + " = " + value + ";\n";
}

// One stage's text, gathered in its three parts.
class StageText {
public:
    StageText(Dialect dialect, const Translator& translator) : dialect_(dialect), translator_(translator) {}

    std::string globals;
    std::string main;

    /// Declares the module's ports, and gives its code.
    void addUnit(const Module& module, const UnitOptions& options) {
        for (const auto* ports : {&module.inputs, &module.ports})
            for (const Port& port : *ports) globals += declareZero(port.shape, portName(options.prefix, port));
        if (module.stage == Stage::Fragment) globals += "vec4 " + options.prefix + "fragCoord;\n";
        if (module.stage == Stage::Vertex)
            globals += "vec4 " + options.prefix + "position = vec4(0.0);\nfloat " + options.prefix + "pointSize;\n";
        if (options.discardToFlag) globals += "bool " + options.prefix + "discarded = false;\n";
        const std::shared_ptr<const Translation> text =
            module.body.empty() ? translator_(module, dialect_)
                                : std::make_shared<const Translation>(translateBody(module));
        globals += fillBlanks(text->code, module, options);
        extensions_.insert(text->extensions.begin(), text->extensions.end());
    }

    void require(const std::string& extension) { extensions_.insert(extension); }
    [[nodiscard]] const std::set<std::string>& extensions() const { return extensions_; }
    void line(const std::string& statement) { main += "    " + statement + ";\n"; }

    [[nodiscard]] std::string finish() const {
        std::string text = "#version " + to_string(dialect_.version) + (dialect_.es ? " es\n" : " core\n");
        for (const std::string& extension : extensions_) text += "#extension " + extension + " : require\n";
        if (dialect_.es) text += "precision highp float;\nprecision highp int;\n";
        return text + globals + "void main() {\n" + main + "}\n";
    }

private:
    Dialect dialect_;
    const Translator& translator_;
    std::set<std::string> extensions_;
};

std::string groupLayout(int x, int y, int z) {
    return "layout(local_size_x = " + to_string(x) + ", local_size_y = " + to_string(y) +
           ", local_size_z = " + to_string(z) + ") in;\n";
}

std::string declareSampler(const SamplerType& type, int index) {
    if (type.block != Block::None) return {}; // Each unit declares its own.
    return "uniform highp " + type.name() + " " + textureName(index) + ";\n";
}

// At worst, each vector or column takes four components. One more vector for each unit may carry its depth.
int varyingComponents(std::span<const UnitSpec> units) {
    int vectors = 0;
    for (const UnitSpec& unit : units) {
        if (!unit.vertex) continue;
        vectors += &unit == &units.back() ? 0 : 1;
        for (const Port& input : unit.module->inputs) vectors += input.shape.columns * std::max(input.shape.length, 1);
    }
    return 4 * vectors;
}

class Generator {
public:
    Generator(const ProgramSpec& spec, Dialect dialect, const Translator& translator)
        : spec_(spec), dialect_(dialect), vertex_(dialect, translator), pixel_(dialect, translator) {}

    ProgramText run() {
        const bool draws = spec_.kind == ProgramSpec::Kind::Draw;
        const std::shared_ptr<const Module>& last = spec_.units.back().module;
        if (spec_.ownVertices) firstAtCorners_ = hadBetterDrawCorners(spec_) ? 0 : spec_.units.size() - 1;
        if (draws && !(last && last->rasterState))
            relayRoom_ = dialect_.relayed - varyingComponents(std::span(spec_.units).subspan(firstAtCorners_));
        interpolates_ = relayRoom_ > 0 && !spec_.ownVertices;
        declareUniform("lqOrigin", {Scalar::Int, 2}, PassUniform::Origin);
        declareUniform("lqSize", {Scalar::Int, 2}, PassUniform::Size);
        declareUniform("lqQuad", {Scalar::Float, 4}, PassUniform::Quad);
        declareUniform("lqClip", {Scalar::Int, 4}, PassUniform::Clip);
        for (int index = 0; index < std::ssize(spec_.textures); ++index) {
            text_.samplers.push_back(textureName(index));
            pixel_.globals += declareSampler(spec_.textures[index].type, index);
            if (spec_.textures[index].partial)
                declareUniform(usedName(index), {Scalar::Float, 4}, UsedUniform{.index = index});
        }
        if (std::ranges::any_of(spec_.textures, &TextureSpec::partial) ||
            std::ranges::any_of(spec_.units[0].results, &ResultSpec::partial))
            for (StageText* stage : {&vertex_, &pixel_}) stage->globals += partialFunctions();
        if (spec_.kind == ProgramSpec::Kind::Compute)
            compute(spec_.units.front());
        else
            quad();
        if (draws) text_.stages.emplace_back(Stage::Vertex, vertex_.finish());
        text_.stages.emplace_back(draws ? Stage::Fragment : Stage::Compute, pixel_.finish());
        return std::move(text_);
    }

private:
    [[nodiscard]] bool runsAtCorners(int unit) const {
        return spec_.units[unit].vertex && std::cmp_greater_equal(unit, firstAtCorners_);
    }

    // Gives the pixel stage a global of that name, fed through a flat varying, if that is faster and there is room.
    bool relay(const UniformDecl& uniform) {
        const auto& [name, shape, source] = uniform;
        const int components = shape.columns * (shape.rows == 3 ? 4 : shape.rows);
        if (shape.length > 0 || components > relayRoom_) return false;
        relayRoom_ -= components;
        const std::string carrier =
            Shape{shape.scalar == Scalar::Bool ? Scalar::Int : shape.scalar, shape.rows, shape.columns}.name();
        vertex_.globals +=
            "uniform " + shape.name() + " " + name + "Given;\nflat out " + carrier + " " + name + "Relayed;\n";
        vertex_.line(name + "Relayed = " + carrier + "(" + name + "Given)");
        pixel_.globals += "flat in " + carrier + " " + name + "Relayed;\n" + shape.name() + " " + name + ";\n";
        pixel_.line(name + " = " + shape.name() + "(" + name + "Relayed)");
        text_.uniforms.push_back({name + "Given", shape, source});
        return true;
    }

    void declareUniform(const std::string& name, const Shape& shape, UniformRole source) {
        if (relay({name, shape, source})) return;
        pixel_.globals += "uniform " + shape.name() + " " + name + ";\n";
        text_.uniforms.push_back({name, shape, source});
    }

    // gl_FragCoord hides two uniforms, which flip it. Rounded to its pixel, the varying is exactly the same.
    std::string interpolatedCentre() {
        const std::string qualifier = dialect_.es ? "" : "noperspective ";
        vertex_.globals += qualifier + "out vec2 lqPlace;\n";
        vertex_.line("lqPlace = lqQuadGiven.xy + lqUv * lqQuadGiven.zw");
        pixel_.globals += qualifier + "in vec2 lqPlace;\n";
        return "floor(lqPlace) + 0.5";
    }

    void compute(const UnitSpec& unit) {
        const auto [x, y, z] = unit.module->groupSize;
        pixel_.globals += groupLayout(x, y, z);
        UnitOptions given = options("u0_", *unit.module, unit.sources, {0, 0});
        for (int at = 0; const ResultSpec& result : unit.results) {
            const std::string used = result.partial ? "lqImageUsed" + to_string(at) : "";
            if (result.partial) declareUniform(used, {Scalar::Float, 4}, UsedUniform{UsedUniform::Of::Image, at});
            given.images.push_back({.used = used, .slot = result.slot});
            ++at;
        }
        pixel_.addUnit(*unit.module, given);
        pixel_.line("u0_main()");
    }

    void quad() {
        pixel_.globals += pixelFunctions();
        if (spec_.readsTarget) pixel_.require("GL_EXT_shader_framebuffer_fetch");
        if (spec_.kind == ProgramSpec::Kind::Dispatch) {
            pixel_.globals += groupLayout(dispatchGroup[0], dispatchGroup[1], 1);
            pixel_.line("ivec2 lqPixel = ivec2(gl_GlobalInvocationID.xy) + lqClip.xy");
            pixel_.line("if (any(greaterThanEqual(lqPixel, lqClip.zw))) return");
            pixel_.line("vec2 lqCentre = vec2(lqPixel) + 0.5");
        } else {

            // One triangle covers the viewport with no seam; an author's vertex shader gets the real corners.
            vertex_.line(std::string("vec2 lqUv = vec2(gl_VertexID & 1, gl_VertexID >> 1)") +
                         (spec_.ownVertices ? "" : " * 2.0"));
            vertex_.line(std::string("gl_Position = vec4(lqUv * 2.0 - 1.0, ") + (spec_.reversedDepth ? "-1.0" : "1.0") +
                         ", 1.0)");
            pixel_.line("vec2 lqCentre = " +
                        (interpolates_ ? interpolatedCentre() : "gl_FragCoord.xy - vec2(lqOrigin)"));
            pixel_.line("ivec2 lqPixel = ivec2(lqCentre)");
        }
        // A division, unlike a product with the inverse, is exact where it can be: the middle pixel is at 0.5.
        pixel_.line(spec_.rectangle ? "vec2 lqUv = (lqCentre - lqQuad.xy) / lqQuad.zw"
                                    : "vec2 lqUv = lqCentre / lqQuad.zw");
        for (int index = 0; index < std::ssize(spec_.units); ++index) unit(index);
        for (int index = 0; index < std::ssize(spec_.outputs); ++index) output(index);
    }

    void output(int index) {
        const Source& from = spec_.outputs[index];
        const FormatInfo& format = info(spec_.units[from.index].results[from.output].format);
        const Scalar scalar = scalarOf(format.format);
        const std::string name = "lqOutput" + to_string(index);
        if (spec_.display.signal == Display::Signal::Hdr10) pixel_.globals += hdr10Function();
        const std::string value = forDisplay(resultName(from.index, from.output), spec_.display);
        if (format.isDepth()) {
            pixel_.line("gl_FragDepth = " + value + ".r");
        } else if (spec_.kind == ProgramSpec::Kind::Draw) {
            pixel_.globals += "layout(location = " + to_string(index) + (spec_.readsTarget ? ") inout " : ") out ") +
                              vec4Of(scalar) + " " + name + ";\n";
            // Mesa drops a store of what was just fetched, and llvmpipe then writes rubbish. The origin is 0 here.
            pixel_.line(name + " = " + value + (spec_.readsTarget ? " + float(lqOrigin.x)" : ""));
        } else {
            const std::string type = vec4Of(scalar).substr(0, scalar == Scalar::Float ? 0 : 1) + "image2D ";
            pixel_.globals += "layout(binding = " + to_string(index) + ", " + std::string(format.imageLayout) +
                              ") writeonly uniform " + type + name + ";\n";
            pixel_.line("imageStore(" + name + ", lqPixel + lqOrigin, " + value + ")");
        }
    }

    // Alpha that only passed through from a target of the same format is already on one of its levels.
    [[nodiscard]] std::string storedResult(const Source& source) const {
        const UnitSpec& unit = spec_.units[source.index];
        const Format format = unit.results[source.output].format;
        const std::string name = resultName(source.index, source.output);
        const bool passes =
            unit.module && unit.module->alphaFrom >= 0 && unit.results[0].base.kind == Source::Kind::None;
        const Source alpha = passes ? unit.sources[unit.module->alphaFrom] : Source{};
        if (alpha.kind != Source::Kind::Result || spec_.units[alpha.index].results[alpha.output].format != format)
            return stored(name, format);
        return masked(stored(name, format), name, colorChannels);
    }

    [[nodiscard]] std::string read(const Source& source) const {
        if (source.kind == Source::Kind::Result) return storedResult(source);
        if (source.kind == Source::Kind::Target) return "lqOutput0";
        if (source.kind == Source::Kind::Sampled) {
            const std::string place =
                spec_.textures[source.index].partial ? "lqAt(lqUv, " + usedName(source.index) + ", vec2(0.0))" : "lqUv";
            return "textureLod(" + textureName(source.index) + ", " + place + ", 0.0)";
        }
        std::vector<std::string> samples(spec_.textures[source.index].samples);
        for (std::size_t sample = 0; sample < samples.size(); ++sample)
            samples[sample] = "texelFetch(" + textureName(source.index) + ", lqPixel, " + to_string(sample) + ")";
        return samples.size() == 1 ? samples[0]
                                   : "((" + join(samples, " + ") + ") / " + to_string(samples.size()) + ".0)";
    }

    std::string usedAtCorners(const std::string& prefix, int texture, std::size_t sampler) {
        std::string name = prefix + "used" + to_string(sampler);
        vertex_.globals += "uniform vec4 " + name + ";\n";
        text_.uniforms.push_back({name, {Scalar::Float, 4}, UsedUniform{.index = texture}});
        return name;
    }

    // `next` names the module's first uniform.
    UnitOptions options(const std::string& prefix, const Module& module, std::span<const Source> sources,
                        UnitUniform next) {
        UnitOptions result{prefix};
        const bool inPixelStage = module.stage != Stage::Vertex || !runsAtCorners(next.unit);
        for (std::size_t at = 0; at < module.samplers.size(); ++at) {
            SamplerBinding& binding = result.samplers.emplace_back();
            if (sources[at].sameSize && module.stage != Stage::Vertex) binding.size = "lqSize";
            if (sources[at].kind == Source::Kind::Sampled) {
                const TextureSpec& texture = spec_.textures[sources[at].index];
                binding.texture = textureName(sources[at].index);
                binding.slot = texture.slot;
                if (texture.partial)
                    binding.used =
                        inPixelStage ? usedName(sources[at].index) : usedAtCorners(prefix, sources[at].index, at);
                if (texture.type.block == Block::Uniform)
                    text_.uniformBlocks.emplace_back(prefix + "block" + to_string(at), texture.slot);
                continue;
            }
            binding.value = prefix + "read" + to_string(at);
            pixel_.globals += "vec4 " + binding.value + ";\n";
            pixel_.line(binding.value + " = " + read(sources[at]));
        }
        for (const Uniform& uniform : module.uniforms) {
            const UniformDecl declared{prefix + to_string(uniform.id) + uniform.member, uniform.shape, next};
            ++*next.uniform;
            if (inPixelStage && uniform.member.empty() && relay(declared))
                result.declared.insert(uniform.id);
            else
                text_.uniforms.push_back(declared);
        }
        return result;
    }

    void vertexShader(StageText& stage, const Module& module, const UnitOptions& unit) {
        stage.addUnit(module, unit);
        for (const Port& input : module.inputs) {
            const std::string value =
                input.name == "position" ? "vec4(lqUv * 2.0 - 1.0, 0.0, 1.0)" : "vec4(lqUv, 0.0, 1.0)";
            stage.line(portName(unit.prefix, input) + " = " + input.shape.name() + "(" + value + ")");
        }
        stage.line(unit.prefix + "main()");
    }

    // ES has no `noperspective`. A varying that is multiplied by w at the corners, and divided by it again, is the
    // same.
    std::string withoutPerspective(const std::string& name, const Shape& shape) {
        std::vector<std::string> parts;
        for (int element = 0; element < std::max(shape.length, 1); ++element) {
            const std::string part = name + (shape.length > 0 ? "[" + to_string(element) + "]" : "");
            vertex_.line(part + " *= gl_Position.w");
            parts.push_back(part + " * gl_FragCoord.w");
        }
        return shape.name() + "(" + join(parts) + ")";
    }

    // Gives the value of the fragment shader's input, through a real varying if there is a real vertex stage.
    std::string varying(const Port& input, const UnitSpec& unit, const std::string& vertexPrefix, bool real) {
        const int port = unit.vertex ? outputFor(input, unit.vertex->ports) : -1;
        std::string value = port >= 0 ? portName(vertexPrefix, unit.vertex->ports[port]) : "lqUv";
        if (port >= 0 && unit.vertex->ports[port].shape != input.shape) value = input.shape.name() + "(" + value + ")";
        if (!real) return value;
        std::string name = vertexPrefix + "varying" + to_string(input.id);
        const std::string qualifier = dialect_.es && input.interpolation != "flat " ? "" : input.interpolation;
        vertex_.globals += qualifier + "out " + input.shape.name() + " " + name + ";\n";
        pixel_.globals += qualifier + "in " + input.shape.name() + " " + name + ";\n";
        vertex_.line(name + " = " + value);
        const bool isLast = &unit == &spec_.units.back();
        return dialect_.es && isLast && input.interpolation == "noperspective " ? withoutPerspective(name, input.shape)
                                                                                : name;
    }

    // Gives the shader's colours.
    std::vector<std::string> shader(const UnitSpec& unit, int index, bool flagged) {
        const Module& module = *unit.module;
        const std::string prefix = "u" + to_string(index) + "_";
        const std::string vertexPrefix = "v" + to_string(index) + "_";
        const bool last = index + 1 == std::ssize(spec_.units);
        const bool real = runsAtCorners(index);
        UnitOptions fragment = options(prefix, module, unit.sources, {index, 0});
        fragment.discardToFlag = flagged;
        std::string depth = spec_.reversedDepth ? "0.0, 1.0" : "1.0, 1.0";
        if (unit.vertex) {
            const std::span<const Source> sources = std::span(unit.sources).subspan(module.samplers.size());
            for (const Source& source : sources)
                if (real && vertexTextures_.insert(source.index).second)
                    vertex_.globals += declareSampler(spec_.textures[source.index].type, source.index);
            vertexShader(real ? vertex_ : pixel_, *unit.vertex,
                         options(vertexPrefix, *unit.vertex, sources, {index, module.uniforms.size()}));
            depth = vertexPrefix + "position.z * 0.5 + 0.5, 1.0";
            if (real && last) {
                vertex_.line("gl_Position = " + vertexPrefix + "position");
                depth = "gl_FragCoord.zw";
            } else if (real) { // It leaves the quad in place, but the pass has the depth of its last unit.
                const std::string name = vertexPrefix + "depth";
                vertex_.globals += "flat out vec2 " + name + ";\n";
                pixel_.globals += "flat in vec2 " + name + ";\n";
                vertex_.line(name + " = vec2(" + depth + ")");
                depth = name;
            }
        }
        pixel_.addUnit(module, fragment);
        for (const Port& input : module.inputs)
            pixel_.line(portName(prefix, input) + " = " + varying(input, unit, vertexPrefix, real));
        pixel_.line(prefix + "fragCoord = vec4(lqCentre, " + depth + ")");
        pixel_.line((unit.switched ? "if (" + prefix + "on) " : "") + prefix + "main()");

        std::vector<std::string> colors;
        for (std::size_t at = 0; at < unit.results.size(); ++at) {
            const Output& output = module.outputs[at];
            const Port& port = module.ports[output.port];
            const std::string value =
                portName(prefix, port) + (output.element < 0 ? "" : "[" + to_string(output.element) + "]");
            colors.push_back(vec4Of(port.shape.scalar) + "(" + value +
                             std::array{", 0, 0, 1", ", 0, 1", ", 1", ""}[port.shape.rows - 1] + ")");
        }
        return colors;
    }

    [[nodiscard]] std::string mean(const UnitSpec& unit) {
        if (!std::exchange(hasMean_, true)) pixel_.globals += meanFunction();
        // A rectangle may be far larger than its target, and than the function's whole numbers allow.
        if (spec_.rectangle) pixel_.line("vec2 lqShrink = floor(lqQuad.zw / 32768.0) + 1.0");
        const int texture = unit.sources[0].index;
        return "lqMean(" + textureName(texture) + ", " +
               (spec_.textures[texture].partial ? "ivec2(" + usedName(texture) + ")" : "ivec2(0)") +
               (spec_.rectangle ? ", ivec2((lqCentre - lqQuad.xy) / lqShrink), ivec2(lqQuad.zw / lqShrink), "
                                : ", lqPixel, ivec2(lqQuad.zw), ") +
               (unit.copying == Copying::MeanByAlpha ? "true)" : "false)");
    }

    // A plain copy into a format with the same levels rounds what it is given anyway.
    [[nodiscard]] std::string copied(const UnitSpec& unit) {
        const Source& from = unit.sources[0];
        if (unit.copying == Copying::Mean || unit.copying == Copying::MeanByAlpha)
            return converted(mean(unit), unit.conversion);
        if (unit.copying == Copying::FirstSample) return "texelFetch(" + textureName(from.index) + ", lqPixel, 0)";
        if (unit.copying == Copying::Changes)
            pixel_.line("if (" + read(from) + ".r == " + read(unit.sources[1]) + ".r) discard");
        const bool plain = from.kind == Source::Kind::Result && unit.conversion == Conversion::None &&
                           unit.blend == Blend{} && unit.results[0].base.kind == Source::Kind::None;
        if (plain) {
            const FormatInfo& held = info(spec_.units[from.index].results[from.output].format);
            const FormatInfo& written = info(unit.results[0].format);
            if (held.kind == written.kind && held.bits == written.bits)
                return masked(resultName(from.index, from.output), "vec4(0.0, 0.0, 0.0, 1.0)",
                              (1U << held.channels) - 1);
        }
        return converted(read(from), unit.conversion);
    }

    void unit(int index) {
        const UnitSpec& unit = spec_.units[index];
        const std::string prefix = "u" + to_string(index) + "_";
        const bool overBase = !unit.results.empty() && unit.results[0].base.kind != Source::Kind::None;
        const bool flagged = overBase && unit.module && unit.module->discards;
        if (unit.switched) declareUniform(prefix + "on", {Scalar::Bool}, UnitUniform{index});
        std::vector<std::string> colors;
        if (unit.op == UnitSpec::Op::Shader) colors = shader(unit, index, flagged);
        if (unit.op == UnitSpec::Op::Copy) colors = {copied(unit)};
        if (unit.op == UnitSpec::Op::Fill) {
            declareUniform(prefix + "color", {Scalar::Float, 4}, UnitUniform{index, 0});
            colors = {prefix + "color"};
        }
        for (int at = 0; at < std::ssize(unit.results); ++at) {
            const ResultSpec& result = unit.results[at];
            const std::string name = resultName(index, at);
            pixel_.line(vec4Of(scalarOf(result.format)) + " " + name + " = " + colors[at]);
            if (!overBase) continue;
            const std::string base = name + "base";
            pixel_.line("vec4 " + base + " = " + read(result.base));
            pixel_.line(name + " = " + masked(blended(name, base, unit.blend, result.format), base, unit.channels));
            if (unit.switched) pixel_.line("if (!" + prefix + "on) " + name + " = " + base);
            if (flagged) pixel_.line("if (" + prefix + "discarded) " + name + " = " + base);
        }
    }

    const ProgramSpec& spec_;
    Dialect dialect_;
    StageText vertex_;
    StageText pixel_; // The fragment or compute stage.
    ProgramText text_;
    std::size_t firstAtCorners_ = spec_.units.size(); // From this unit on, vertex shaders run in the vertex stage.
    std::set<int> vertexTextures_;
    int relayRoom_ = 0;
    bool interpolates_ = false;
    bool hasMean_ = false;
};

} // namespace

bool hadBetterDrawCorners(const ProgramSpec& spec) {
    constexpr int fewestComponents = 60; // What OpenGL 3.3 and ES 3.0 promise between stages.
    const int components = varyingComponents(spec.units);
    return spec.kind == ProgramSpec::Kind::Draw && components > 0 && components <= fewestComponents;
}

ProgramText generate(const ProgramSpec& spec, Dialect dialect, const Translator& translator) {
    return Generator(spec, dialect, translator).run();
}

Translation standalone(const Module& module, Dialect dialect, const Translator& translator) {
    StageText stage(dialect, translator);
    if (module.stage == Stage::Compute) stage.globals += std::apply(groupLayout, module.groupSize);
    UnitOptions options{.prefix = "u_", .images = std::vector<SamplerBinding>(module.images.size())};
    for (const Sampler& sampler : module.samplers) {
        stage.globals += declareSampler(sampler.type, static_cast<int>(options.samplers.size()));
        options.samplers.push_back({textureName(static_cast<int>(options.samplers.size()))});
    }
    stage.addUnit(module, options);
    return {stage.finish(), {stage.extensions().begin(), stage.extensions().end()}};
}

} // namespace lacquer::shader
