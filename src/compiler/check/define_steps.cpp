#include "check/define.hpp"

#include "base/errors.hpp"
#include "base/formats.hpp"
#include "model/motion.hpp"
#include "model/params.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::check {
namespace {

/// A subscript may hold subscripts of its own.
std::size_t closingBracket(std::string_view text, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < text.size(); ++at) {
        depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
        if (depth == 0) return at;
    }
    return std::string::npos;
}

void addShaderFiles(const std::vector<StepDesc>& steps, std::vector<ShaderFile>& files) {
    for (const StepDesc& step : steps) {
        if (!step.shader.empty()) files.push_back({step.shader, shader::Stage::Fragment});
        if (!step.vertex.empty()) files.push_back({step.vertex, shader::Stage::Vertex});
        if (!step.compute.empty()) files.push_back({step.compute, shader::Stage::Compute});
        addShaderFiles(step.steps, files);
    }
}

using Kind = Step::Kind;

constexpr std::array<const char*, 8> kindNames{"clear", "shader",  "callback", "compute",
                                               "copy",  "mipmaps", "use",      "steps"};

class StepDefiner {
public:
    StepDefiner(Definition& definition, Technique& technique, const Symbols& symbols, ShaderLibrary& library,
                Diagnostics& diagnostics)
        : definition_(definition), technique_(technique), symbols_(symbols), library_(library),
          diagnostics_(diagnostics), writers_(technique.targets.size()), attached_(technique.targets.size()) {
        for (int index = 0; index < std::ssize(technique.targets); ++index)
            names_[technique.targets[index].name].target = index;
        for (int index = 0; index < std::ssize(definition.desc.images); ++index)
            names_[definition.desc.images[index].name.text] = {.image = index};
    }

    void run(const std::vector<StepDesc>& steps) {
        for (const StepDesc& desc : steps) technique_.steps.push_back(step(desc));
        // Each frame begins by replacing `input`, so only an `age` could show its history.
        technique_.targets[InputTarget].history &= technique_.targets[InputTarget].oldestAge > 0;
        for (const auto& [target, read] : early_)
            if (technique_.targets[target].scope == Scope::Chain)
                technique_.inherits.emplace_back(technique_.targets[target].name, read.where);
            else if (technique_.targets[target].scope == Scope::Local || technique_.targets[target].written)
                error(read.where, read.text + " reads " + quote(technique_.targets[target].name) +
                                      ", which no earlier step writes" +
                                      (!technique_.targets[target].written
                                           ? ""
                                           : "; to read the last frame's, give it \"history\": true"));
        for (std::size_t target = 0; target < writers_.size(); ++target)
            if (static_cast<int>(target) != model::SceneDepth) // A `once` step draws against a copy of that.
                checkOnce(technique_.targets[target], writers_[target]);
        definition_.stepCount = std::max(definition_.stepCount, count_);
    }

private:
    void error(const Location& where, std::string message) { addError(diagnostics_, {where, std::move(message)}); }

    Expression compile(const Expr& source) { return parseExpression(source, symbols_, diagnostics_); }

    std::vector<Expression> compile(const std::vector<Expr>& sources) {
        std::vector<Expression> result;
        result.reserve(sources.size());
        for (const Expr& source : sources) result.push_back(compile(source));
        return result;
    }

    void checkOnce(const Target& target, const std::vector<const StepDesc*>& writers) {
        if (writers.size() > 1 && !target.history && std::ranges::any_of(writers, &StepDesc::once))
            error(writers[1]->where, "a 'once' step writes " + quote(target.name) +
                                         ", so other steps may write it only if it has 'history'");
    }

    Ref resolve(const Text& text, const Step& step, const char* verb) {
        const std::size_t bracket = std::min(text.text.find('['), text.text.size());
        const std::string name = text.text.substr(0, bracket);
        const auto found = names_.find(name);
        if (found == names_.end()) {
            std::vector<std::string> known = namesOf(technique_.targets);
            for (const ImageDesc& image : definition_.desc.images) known.push_back(image.name.text);
            const std::string hint = suggestion(name, known);
            // An empty name has been reported by the reader, unless it came from C++.
            if (!name.empty() || text.where.line == 0)
                error(text.where,
                      step.title() + " " + verb + " " + quote(name) + ", which is no target or image" + hint);
            // Going on with what was meant spares the errors that would follow.
            const std::string* meant = nearestName(name, known);
            return meant ? resolve({*meant, text.where}, step, verb) : Ref{};
        }
        const auto refuse = [&](const char* why) {
            error(text.where, quote(text.text) + why);
            return Ref{};
        };
        Ref ref = found->second;
        ref.where = text.where;
        for (std::size_t open = bracket; open < text.text.size();) {
            const std::size_t close = closingBracket(text.text, open);
            if (text.text[open] != '[' || close == std::string::npos)
                return refuse(" must be a name, then [subscripts]");
            ref.subscripts.push_back(compile(Expr{text.text.substr(open + 1, close - open - 1), text.where}));
            open = close + 1;
        }
        if (ref.subscripts.size() > (ref.target >= 0 ? technique_.targets[ref.target].dimensions() : 0))
            return refuse(" has too many subscripts: a target takes one for 'layers', and one for 'levels'");
        return ref;
    }

    Ref resolveWritten(const Text& text, const Step& step) {
        Ref ref = resolve(text, step, "writes");
        const bool isHosts = ref.target >= 0 && technique_.targets[ref.target].isHostBuffer();
        if (ref.image < 0 && !isHosts && (!isSceneBuffer(ref.target) || ref.target == SceneDepth)) return ref;
        error(text.where, step.title() + " writes " + quote(text.text) + ", which can only be read");
        return {};
    }

    void identify(Step& step, const StepDesc& desc) {
        const std::array<std::string, 8> named{"",
                                               stemOf(desc.shader.text),
                                               desc.callback.text,
                                               stemOf(desc.compute.text),
                                               desc.copy ? "copy" : "",
                                               desc.mipmaps.empty() ? "" : "mipmaps",
                                               stemOf(desc.use.text),
                                               desc.steps.empty() ? "" : "steps"};
        for (std::size_t kind = 1; kind < named.size(); ++kind) {
            if (named[kind].empty()) continue;
            if (step.kind != Kind::Clear) {
                error(desc.where, "a step cannot have both " + quote(kindNames[static_cast<std::size_t>(step.kind)]) +
                                      " and " + quote(kindNames[kind]));
                continue;
            }
            step.kind = static_cast<Kind>(kind);
            step.name = named[kind];
        }
        if (!desc.name.empty()) step.name = desc.name;
        if (step.name.empty()) step.name = "clear";
        if (step.kind == Kind::Clear && desc.clear.empty() && !desc.depth.clear &&
            !(desc.stencil && desc.stencil->clear))
            error(desc.where, "a step needs one of " + join({kindNames.begin(), kindNames.end()}));
    }

    void checkKeys(const Step& step) {
        const StepDesc& desc = step.desc;
        const auto allow = [&](const char* key, bool present, std::initializer_list<Kind> kinds) {
            if (present && std::ranges::find(kinds, step.kind) == kinds.end())
                error(desc.where, quote(key) + " has no meaning in a " +
                                      quote(kindNames[static_cast<std::size_t>(step.kind)]) + " step");
        };
        using enum Step::Kind;
        const bool hasDepth = !desc.depth.target.empty() || desc.depth.test || desc.depth.write || desc.depth.clear;
        allow("vertex", !desc.vertex.empty(), {Shader});
        allow("inputs", !desc.inputs.empty(), {Shader, Compute, Callback, Use});
        allow("uniforms", !desc.uniforms.empty(), {Shader, Compute, Callback});
        allow("camera", !desc.camera.empty(), {Shader, Compute, Callback});
        allow("params", !desc.params.empty(), {Use});
        allow("target", !desc.targets.empty(), {Clear, Shader, Compute, Callback, Copy, Use});
        allow("target: []", desc.depthOnly, {Clear, Shader, Callback});
        allow("clear", !desc.clear.empty(), {Clear, Shader, Compute, Callback, Copy});
        allow("once", desc.once, {Clear, Shader, Compute, Callback, Copy});
        allow("blend", desc.blend != Blend{}, {Shader, Callback, Copy});
        allow("channels", !desc.channels.empty(), {Shader, Callback, Copy});
        allow("rect", !desc.rect.empty(), {Clear, Shader, Callback, Copy});
        allow("depth", hasDepth, {Clear, Shader, Callback, Copy});
        allow("stencil", desc.stencil.has_value(), {Clear, Shader, Callback, Copy});
        allow("groups", !desc.groups.empty(), {Compute});
        allow("args", desc.args.has_value(), {Callback});
        if (desc.depth.target.empty() && (desc.depthOnly || (step.kind != Callback && (hasDepth || desc.stencil))))
            error(desc.where, step.title() + " needs a depth target: \"depth\": {\"target\": …}");
        if ((!desc.clear.empty() && desc.clear.size() != 4) || (!desc.rect.empty() && desc.rect.size() != 4))
            error(desc.where, "'clear' and 'rect' have four numbers");
        if (desc.targets.size() > 1 && (step.kind == Copy || step.kind == Use))
            error(desc.where, step.title() + " can have only one target");
    }

    unsigned channels(const Text& text) {
        if (text.empty()) return allChannels;
        unsigned mask = 0;
        if (text.text == "none") return mask;
        for (const char letter : text.text)
            mask |= 1U << std::min<std::size_t>(std::string_view("rgba").find(letter), 4);
        if (mask > allChannels)
            error(text.where, "'channels' must be letters of \"rgba\", or \"none\", not " + quote(text.text));
        return mask & allChannels;
    }

    UniformSource source(const BindingDesc& desc) {
        const std::optional<ParamPart> param =
            desc.components.size() == 1 ? findParam(definition_.desc.params, desc.components[0].text) : std::nullopt;
        // In an expression, a subscript of a plain array chooses one number.
        const bool isWholeOrMember = param && (param->desc->name.text == desc.components[0].text ||
                                               !definition_.desc.params[param->param].members.empty());
        UniformSource result =
            isWholeOrMember ? definition_.param(*param) : UniformSource{.components = compile(desc.components)};
        result.name = desc.name;
        return result;
    }

    /// As `source`, but it may also name a built-in uniform that is no name in expressions, or that of a named
    /// camera, as in "sun.viewMatrix".
    UniformSource uniformSource(const BindingDesc& desc) {
        const std::string name = desc.components.size() == 1 ? desc.components[0].text : std::string();
        const std::size_t dot = name.rfind('.');
        const std::string camera = dot == std::string::npos ? "" : name.substr(0, dot);
        const int builtin = indexOf(builtinUniforms(), name.substr(dot + 1));
        if (builtin < 0 || (dot != std::string::npos && !builtinUniforms()[builtin].isOfCamera()) ||
            symbols_.slots.contains(name) || findParam(definition_.desc.params, name))
            return source(desc);
        return {.name = desc.name, .builtin = builtinUniforms()[builtin].builtin, .camera = camera};
    }

    void wire(Step& step, const BindingDesc& desc) {
        const std::vector<ParamDesc>& params = step.used->desc.params;
        const int index = indexOf(params, desc.name.text);
        if (index < 0)
            return error(desc.name.where, quote(step.desc.use.text) + " has no param " + quote(desc.name.text) +
                                              suggestion(desc.name.text, namesOf(params)));
        const ParamDesc& param = params[index];
        std::vector<std::string> texts;
        bool literal = true;
        for (const Expr& component : desc.components) {
            texts.push_back(component.text);
            literal &= parseNumber(component.text) || component.text.starts_with('#') ||
                       std::ranges::count(param.values, component.text) > 0;
        }
        std::vector<double> numbers(param.numberCount());
        std::vector<Expression> values;
        if (literal) {
            const std::optional<double> enumIndex =
                param.type == ParamType::Enum && texts.size() == 1 ? parseNumber(texts[0]) : std::nullopt;
            if (const auto problem =
                    assignParam(param, enumIndex ? Value(*enumIndex) : Value(join(texts, ",")), numbers))
                return error(desc.name.where, *problem);
            for (const double number : numbers) values.push_back({number});
        } else
            values = source(desc).components;
        if (param.type == ParamType::Color && values.size() == 3) values.push_back({1});
        if (values.size() != numbers.size())
            return error(desc.name.where, "param " + quote(param.name.text) + " takes " +
                                              counted(numbers.size(), "number") + ", not " +
                                              std::to_string(values.size()));
        for (int at = 0; at < std::ssize(values); ++at)
            step.wires.push_back({step.used->paramSlots[index] + at, values[at]});
    }

    void wireAnimatedDefaults(Step& step) {
        for (std::size_t index = 0; const ParamDesc& param : step.used->desc.params) {
            const int slot = step.used->paramSlots[index++];
            const std::shared_ptr<const Motion> motion = defaultMotion(param);
            if (!motion || indexOf(step.desc.params, param.name.text) >= 0) continue;
            for (std::size_t at = 0; at < param.numberCount(); ++at)
                step.wires.push_back({slot + static_cast<int>(at), motion->expressionFor(param, at), true});
        }
    }

    void use(Step& step) {
        step.used = library_.load(step.desc.use, diagnostics_);
        step.broken |= !step.used;
        if (!step.used) return;
        definition_.hasHistory |= step.used->hasHistory;
        definition_.hasOnce |= step.used->hasOnce;
        definition_.affectsCameras |= step.used->affectsCameras;
        definition_.useDepth = std::max(definition_.useDepth, step.used->useDepth + 1);
        if (step.used->useDepth >= limits::useDepth)
            error(step.desc.use.where, "'use' is nested deeper than " + std::to_string(limits::useDepth));
        for (const SharedTarget& target : step.used->shared) addShared(definition_, target);
        count(step.used->stepCount, step.desc);
        for (const BindingDesc& desc : step.desc.params) wire(step, desc);
        wireAnimatedDefaults(step);
        std::vector<std::string> known = namesOf(step.used->desc.images);
        known.emplace_back("source");
        for (const InputDesc& input : step.desc.inputs) {
            if (std::ranges::count(known, input.name.text) == 0)
                error(input.name.where, quote(step.desc.use.text) + " has no image " + quote(input.name.text) +
                                            suggestion(input.name.text, known));
            else if (input.name.text != "source" && input.sampling != Sampling{})
                diagnostics_.push_back({input.name.where,
                                        "'filter' and 'wrap' change nothing here: the steps of " +
                                            quote(step.desc.use.text) + " decide how they read " +
                                            quote(input.name.text),
                                        Severity::Warning});
        }
        for (const Text& name : step.used->techniques.front().inherits) {
            const int own = indexOf(technique_.targets, name.text);
            if ((own < 0 || !attached_[own]) && !shared_.contains(name.text)) technique_.inherits.push_back(name);
        }
        for (const Target& target : step.used->techniques.front().targets)
            if (target.scope == Scope::Chain) shared_.insert(target.name);
    }

    // These two are for the step's last input.

    void readEarlierFrame(const InputDesc& input, Step& step) {
        Ref& ref = step.inputs.back().from;
        Target* target = ref.target < 0 ? nullptr : &technique_.targets[ref.target];
        if (input.from.empty() || !target || !target->history || target->scope != Scope::Local)
            return error(ref.where, step.title() + ": 'age' needs 'from' to name a local target that has 'history'");
        if (input.age < 0 || input.age > limits::age)
            return error(ref.where, step.title() + ": 'age' runs from 0 to " + std::to_string(limits::age));
        ref.age = input.age;
        target->oldestAge = std::max(target->oldestAge, input.age);
    }

    void readWithMipmaps(Step& step) {
        Input& input = step.inputs.back();
        const auto refuse = [&](const char* why) { error(input.from.where, step.title() + ": 'mipmaps' " + why); };
        if (step.kind == Kind::Copy || step.kind == Kind::Use)
            return refuse("is for the inputs of shaders and callbacks");
        if (input.from.image >= 0) return refuse("belongs in the image's own declaration");
        const FormatInfo& format = info(technique_.targets[input.from.target].format);
        if (format.isDepth() || format.isInteger() || input.from.target == SceneDepth)
            return refuse("cannot average depth or integers");
        if (technique_.targets[input.from.target].slices) return refuse("is not for volumes");
        input.mipmaps = true;
    }

    void inputs(Step& step) {
        const StepDesc& desc = step.desc;
        Ref previous = previous_;
        previous.where = desc.where;
        for (const InputDesc& input : desc.copy ? std::span(&*desc.copy, 1) : std::span(desc.inputs)) {
            const bool byDefault = input.from.empty() && input.name.text == "source";
            step.inputs.push_back(
                {input.name.text, byDefault ? previous : resolve(input.from, step, "reads"), input.sampling});
            step.broken |= !step.inputs.back().from.valid();
            if (step.broken) continue;
            if (const int target = step.inputs.back().from.target;
                target >= 0 && technique_.targets[target].isBuffer && isIdentifier(input.name.text))
                step.boundBlocks.push_back(input.name.text);
            if (input.age != 0) readEarlierFrame(input, step);
            if (input.mipmaps) readWithMipmaps(step);
        }
        if ((step.hasShader() || step.kind == Kind::Use) && indexOf(step.inputs, "source") < 0)
            step.inputs.push_back({"source", previous, {}, true});
        step.broken |= !previous.valid() && indexOf(step.inputs, "source") >= 0;
    }

    void targets(Step& step) {
        const StepDesc& desc = step.desc;
        for (const Text& name : desc.targets) step.targets.push_back(resolveWritten(name, step));
        if (step.kind == Kind::Mipmaps) step.targets = {resolveWritten(desc.mipmaps, step)};
        const bool clearsDepthAlone = step.kind == Kind::Clear && desc.clear.empty();
        if (step.targets.empty() && !desc.depthOnly && !clearsDepthAlone)
            step.targets = {{.target = OutputTarget, .where = desc.where}};
        if (!desc.depth.target.empty()) step.depth = resolveWritten(desc.depth.target, step);
        step.broken |=
            !std::ranges::all_of(step.targets, &Ref::valid) || (!desc.depth.target.empty() && !step.depth.valid());
        if (step.broken) return;
        // A compute shader's images come before its blocks.
        std::ranges::stable_partition(step.targets,
                                      [this](const Ref& ref) { return !technique_.targets[ref.target].isBuffer; });
        if (step.kind == Kind::Compute && technique_.targets[step.targets[0].target].isBuffer && desc.groups.empty())
            error(desc.where, step.title() + " writes only buffers, so it needs 'groups'");
        step.keepsStencil = step.kind == Kind::Copy && !step.targets.empty() &&
                            info(technique_.targets[step.targets[0].target].format).hasStencil();
        if (step.kind != Kind::Mipmaps) return;
        if (!technique_.targets[step.targets[0].target].levels || !step.targets[0].subscripts.empty())
            error(desc.mipmaps.where, "'mipmaps' needs the name of a target that has 'levels'");
    }

    void noteRead(const Step& step, const Ref& ref) {
        if (ref.target == SceneDepth) addShared(definition_, {Scope::Chain, reservedTargets[SceneDepth]});
        if (ref.target < FirstOwnTarget || technique_.targets[ref.target].history ||
            technique_.targets[ref.target].isHostBuffer() || attached_[ref.target])
            return;
        const bool cleared = !step.desc.clear.empty() && std::ranges::count(step.targets, ref.target, &Ref::target) > 0;
        if (!cleared && !shared_.contains(technique_.targets[ref.target].name))
            early_.emplace_back(ref.target, Text{step.title(), ref.where});
    }

    void noteWrites(const Step& step, const StepDesc& desc) {
        for (const Ref& ref : step.attached()) {
            if (!ref.valid()) continue;
            Target& target = technique_.targets[ref.target];
            const bool writes = &ref != &step.depth || step.changesDepthTarget(step.binding.get());
            attached_[ref.target] = true;
            target.written |= writes;
            // The levels that `mipmaps` fills follow from what the others wrote.
            std::vector<const StepDesc*>& writers = writers_[ref.target];
            if (writes && step.kind != Kind::Mipmaps && (writers.empty() || writers.back() != &desc))
                writers.push_back(&desc);
            if (ref.target == SceneDepth) addShared(definition_, {Scope::Chain, target.name, writes && !desc.once});
        }
        if (!step.targets.empty() &&
            (step.targets[0].target < 0 || !technique_.targets[step.targets[0].target].isOneWhole()))
            previous_ = {.target = step.targets[0].target, .lastWritten = !step.targets[0].subscripts.empty()};
    }

    void count(int steps, const StepDesc& desc) {
        count_ += steps;
        if (count_ > limits::steps)
            throw Error(Error::Cause::InvalidFile,
                        "with the compositors that it uses written out, there are more than " +
                            counted(limits::steps, "step"),
                        desc.where);
    }

    Step step(const StepDesc& desc) {
        count(1, desc);
        const std::size_t known = diagnostics_.size();
        Step step{.desc = desc};
        step.desc.steps = {};
        identify(step, desc);
        step.key = step.name + "@" + std::to_string(++namesakes_[step.name]);
        checkKeys(step);
        if (!desc.condition.empty()) step.condition = compile(desc.condition);
        if (!desc.repeat.empty()) step.repeat = compile(desc.repeat);
        if (step.repeat && step.repeat->slots.empty() && (*step.repeat)({}, 0) < 0)
            error(desc.repeat.where, "'repeat' cannot be negative");
        for (const StepDesc& inner : desc.steps) step.steps.push_back(this->step(inner));
        if (step.kind == Kind::Group) return step;

        definition_.hasOnce |= desc.once;
        definition_.affectsCameras |= step.kind == Kind::Callback && !desc.camera.empty();
        if (!desc.clear.empty()) step.clear = {{.components = compile(desc.clear)}};
        step.rect = compile(desc.rect);
        step.groups = compile(desc.groups);
        step.channels = channels(desc.channels);
        for (const BindingDesc& uniform : desc.uniforms) step.uniforms.push_back(uniformSource(uniform));
        inputs(step);
        targets(step);
        if (step.kind == Kind::Use) use(step);
        if (step.hasShader())
            step.binding = bindStep(definition_, step, definition_.defaultMacros, library_, diagnostics_);
        const Binding* binding = step.binding.get();
        for (const Input& input : binding ? binding->inputs : step.inputs)
            if (binding || !step.hasShader() || !input.implied) noteRead(step, input.from);
        if (step.kind == Kind::Mipmaps) noteRead(step, step.targets[0]);
        noteWrites(step, desc);
        step.broken |= (step.hasShader() && !binding) ||
                       hasErrors({diagnostics_.begin() + static_cast<std::ptrdiff_t>(known), diagnostics_.end()});
        return step;
    }

    Definition& definition_;
    Technique& technique_;
    const Symbols& symbols_;
    ShaderLibrary& library_;
    Diagnostics& diagnostics_;
    std::map<std::string, Ref> names_;
    std::vector<std::vector<const StepDesc*>> writers_; // So far, for each target.
    std::vector<bool> attached_;                        // For each target: a step has written it, or tested against it.
    std::vector<std::pair<int, Text>> early_;           // Reads before any write: the target, and the step's title.
    std::set<std::string> shared_;                      // Chain targets of the compositors used so far.
    Ref previous_{.target = InputTarget};
    std::map<std::string, int> namesakes_;
    int count_ = 0;
};

} // namespace

void defineSteps(Definition& definition, Technique& technique, const std::vector<StepDesc>& steps,
                 const Symbols& symbols, ShaderLibrary& library, Diagnostics& diagnostics) {
    std::vector<ShaderFile> files;
    addShaderFiles(steps, files);
    library.loadAhead(files, definition.defaultMacros);
    StepDefiner(definition, technique, symbols, library, diagnostics).run(steps);
}

} // namespace lacquer::check
