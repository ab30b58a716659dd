#include "check/define.hpp"

#include "base/errors.hpp"
#include "format/sources.hpp"
#include "glsl/preprocessor.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::check {
namespace {

using shader::Module;
using shader::Stage;

class Binder {
public:
    Binder(const Definition& definition, const Step& step, Diagnostics& diagnostics)
        : definition_(definition), step_(step), desc_(step.desc), diagnostics_(diagnostics) {}

    void run(Binding& binding) {
        for (const Module* module : {binding.module.get(), binding.vertex.get()}) {
            if (!module) continue;
            for (const shader::Sampler& each : module->samplers) sampler(each, binding);
            for (const shader::Uniform& each : module->uniforms) binding.uniforms.push_back(uniform(each));
            for (const shader::Sampler& each : module->unusedSamplers) samplers_.push_back(each.name);
            for (const shader::Uniform& each : module->unusedUniforms) {
                uniforms_.push_back(each.name.substr(0, each.name.find_first_of(".[")));
                uniforms_.push_back(each.name);
                if (indexOf(step_.uniforms, each.name) >= 0) (void)uniform(each);
            }
        }
        // Another value of a constant may declare what this one does not.
        if (std::ranges::none_of(definition_.desc.params, &ParamDesc::constant)) undeclared(*binding.module);
        reportMissing();
        if (step_.kind == Step::Kind::Shader) varyings(*binding.module, binding.vertex.get());
    }

private:
    void error(const Location& where, const std::string& message) {
        diagnostics_.push_back({where, "step " + quote(step_.name) + message});
    }

    void sampler(const shader::Sampler& sampler, Binding& binding) {
        samplers_.push_back(sampler.name);
        if (const int index = indexOf(step_.inputs, sampler.name); index >= 0) {
            binding.inputs.push_back(step_.inputs[index]);
            binding.types.push_back(sampler.type);
        } else if (!sampler.layout.members.empty()) {
            binding.inputs.push_back({.name = sampler.name, .upload = static_cast<int>(binding.uploads.size())});
            binding.types.push_back(sampler.type);
            binding.uploads.push_back(upload(sampler));
        } else {
            unbound_.push_back(sampler.name);
        }
    }

    // The root of a path such as "lights[3].color" is replaced if `uniforms` gives it another param.
    [[nodiscard]] std::optional<ParamPart> paramFor(const std::string& path) const {
        const std::size_t end = std::min(path.find_first_of(".["), path.size());
        const int given = indexOf(desc_.uniforms, path.substr(0, end));
        const bool isRenamed = given >= 0 && desc_.uniforms[given].components.size() == 1;
        return findParam(definition_.desc.params,
                         isRenamed ? desc_.uniforms[given].components[0].text + path.substr(end) : path);
    }

    // An array of no size is as long as the param or the list that fills it.
    [[nodiscard]] std::uint32_t tailLength(const shader::BlockLayout& layout) const {
        const shader::BlockMember& last = layout.members.back();
        const std::optional<ParamPart> param = paramFor(layout.tail);
        if (last.name != layout.tail) return param ? static_cast<std::uint32_t>(param->desc->length) : 1;
        const int given = indexOf(step_.uniforms, layout.tail);
        const std::size_t numbers = given >= 0 ? step_.uniforms[given].count() : param ? param->count : 1;
        return static_cast<std::uint32_t>(std::max<std::size_t>(numbers / last.shape.count(), 1));
    }

    Upload upload(const shader::Sampler& block) {
        const shader::BlockLayout& layout = block.layout;
        const std::uint32_t length = layout.tail.empty() ? 1 : tailLength(layout);
        const std::string firstElement = layout.tail + "[0]";
        Upload result{.bytes = block.type.bytes + (length - 1) * layout.tailStride};
        for (const shader::BlockMember& member : layout.members) {
            const bool repeats = !layout.tail.empty() && member.name.starts_with(firstElement);
            for (std::uint32_t element = 0; element < (repeats ? length : 1); ++element) {
                shader::BlockMember& placed = result.members.emplace_back(member);
                if (repeats)
                    placed.name.replace(0, firstElement.size(), layout.tail + "[" + std::to_string(element) + "]");
                if (member.name == layout.tail) placed.shape.length = static_cast<int>(length);
                placed.offset += element * layout.tailStride;
                shader::Uniform wanted{.name = placed.name, .shape = placed.shape};
                if (!member.used) wanted.initial.resize(placed.shape.count());
                result.uniforms.push_back(uniform(wanted));
            }
        }
        return result;
    }

    UniformSource uniform(const shader::Uniform& uniform) {
        uniforms_.push_back(uniform.name);
        const std::string root = uniform.name.substr(0, uniform.name.find_first_of(".["));
        if (root != uniform.name) uniforms_.push_back(root);
        const std::size_t wanted = uniform.shape.count();
        UniformSource source{{uniform.name, desc_.where}};
        std::string from = "'uniforms'";
        if (const int given = indexOf(step_.uniforms, uniform.name); given >= 0) {
            source = step_.uniforms[given];
        } else if (const std::optional<ParamPart> param = paramFor(uniform.name)) {
            source = definition_.param(*param);
            source.name = {uniform.name, desc_.where};
            from = "the param of that name";
        } else if (const BuiltinUniform* builtin = builtinFor(uniform)) {
            source.builtin = builtin->builtin;
            from = "the built-in value of that name";
        } else if (uniform.initial.empty()) {
            // What one element of an array of structs lacks, all do.
            if (uniform.name.find('[') == std::string::npos || unset_.empty() || !unset_.back().starts_with(root + "["))
                unset_.push_back(uniform.name);
            return source;
        } else {
            for (const double number : uniform.initial) source.components.push_back({number});
        }

        if (source.color && wanted == 3 && source.components.size() == 4) source.components.pop_back();
        const std::size_t count = source.count();
        if (count != wanted && misshapen_.insert(root).second)
            error(source.name.where, ": the uniform " + quote(uniform.name) + " is " + uniform.shape.name() +
                                         ", which takes " + counted(wanted, "number") + ", but " + from + " has " +
                                         std::to_string(count));
        return source;
    }

    void undeclared(const Module& module) {
        const auto report = [&](const Text& name, const char* what, const std::vector<std::string>& declared,
                                std::vector<std::string>& missing) {
            if (std::ranges::count(declared, name.text) > 0) return;
            const std::string hint = suggestion(name.text, declared);
            error(name.where,
                  " sets " + quote(name.text) + ", but " + module.file + " declares no such " + what + hint);
            if (const std::string* meant = nearestName(name.text, declared)) std::erase(missing, *meant);
        };
        for (const InputDesc& input : desc_.inputs) report(input.name, "sampler", samplers_, unbound_);
        for (const BindingDesc& given : desc_.uniforms) report(given.name, "uniform", uniforms_, unset_);
    }

    void reportMissing() {
        std::vector<std::string> known = namesOf(definition_.desc.params);
        for (const BuiltinUniform& builtin : builtinUniforms()) known.emplace_back(builtin.name);
        for (const std::string& name : unbound_)
            error(desc_.where, " uses the sampler " + quote(name) + ", which its 'inputs' do not bind");
        for (const std::string& name : unset_) {
            const std::string hint = suggestion(name, known);
            error(desc_.where,
                  " uses the uniform " + quote(name) + ", which has no value" +
                      (hint.empty() ? "; give it a param, an entry in 'uniforms' or an initialiser" : hint));
        }
    }

    void varyings(const Module& fragment, const Module* vertex) {
        std::vector<shader::Port> given = vertex ? vertex->ports : std::vector<shader::Port>{};
        given.push_back({"uv", 0, {shader::Scalar::Float, 2}});
        for (const shader::Port& input : fragment.inputs) {
            const int port = shader::outputFor(input, given);
            const std::string what =
                ": " + fragment.file + " reads 'in " + input.shape.name() + " " + input.name + "', ";
            if (port < 0)
                error(desc_.where,
                      what + (vertex ? "which its vertex shader does not write" + suggestion(input.name, namesOf(given))
                                     : "but a quad gives only 'in vec2 uv'"));
            else if (given[port].shape != input.shape && (input.location < 0 || !given[port].fits(input)))
                error(desc_.where, what + "but is given " + given[port].shape.name());
        }
        for (const shader::Port& input : vertex ? vertex->inputs : std::vector<shader::Port>{}) {
            const shader::Shape vector{shader::Scalar::Float, input.shape.rows};
            if ((input.name != "position" && input.name != "texcoord") || input.shape != vector)
                error(desc_.where,
                      ": " + vertex->file + " reads " + quote(input.name) +
                          ", but a quad has only the float vectors 'position' and 'texcoord', at locations 0 and 1");
        }
    }

    const Definition& definition_;
    const Step& step_;
    const StepDesc& desc_;
    Diagnostics& diagnostics_;
    std::vector<std::string> samplers_; // Declared.
    std::vector<std::string> uniforms_;
    std::vector<std::string> unbound_; // Used, with no value.
    std::vector<std::string> unset_;
    std::set<std::string> misshapen_;
};

} // namespace

std::shared_ptr<const Binding> bindStep(const Definition& definition, const Step& step, const std::string& macros,
                                        ShaderLibrary& library, Diagnostics& diagnostics) {
    const StepDesc& desc = step.desc;
    const std::size_t known = diagnostics.size();
    std::string preamble = macros;
    for (const std::string& block : step.boundBlocks)
        preamble += "#pragma " + std::string(shader::boundBlockPragma) + " " + block + "\n";
    Binding binding;
    binding.module = step.kind == Step::Kind::Compute
                         ? library.module(desc.compute, Stage::Compute, preamble, diagnostics)
                         : library.module(desc.shader, Stage::Fragment, preamble, diagnostics);
    if (!desc.vertex.empty()) binding.vertex = library.module(desc.vertex, Stage::Vertex, preamble, diagnostics);
    // An importer's own lines are in no file that a user could open. The step has the place that it was made from.
    for (Diagnostic& found : std::span(diagnostics).subspan(known))
        if (format::isGenerated(found.where.file)) found.where = desc.where;
    if (diagnostics.size() > known) return nullptr;
    Binder(definition, step, diagnostics).run(binding);
    return diagnostics.size() > known ? nullptr : std::make_shared<const Binding>(std::move(binding));
}

} // namespace lacquer::check
