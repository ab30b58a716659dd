#include "import/mpv/pass_list.hpp"

#include <ranges>

namespace lacquer::importing::mpv {
namespace {

constexpr std::size_t mostPasses = 4096;
/// In the condition of a pass that needs a texture which nothing saves.
constexpr const char* never = "false";

std::string allOf(const Names& condition) {
    return condition.empty() ? "true" : join({condition.begin(), condition.end()}, " && ");
}

bool implies(const Names& known, const Names& condition) { return std::ranges::includes(known, condition); }

std::string choose(const Names& condition, const std::string& ifTrue, const std::string& otherwise) {
    return condition.empty() || ifTrue == otherwise ? ifTrue : allOf(condition) + " ? " + ifTrue + " : " + otherwise;
}

std::string sideOf(const std::string& target, std::size_t axis) { return target + (axis == 0 ? ".width" : ".height"); }

JsonOut describeParam(const Param& param) {
    JsonOut json;
    setOrigin(json, param.name.where);
    if (param.values.empty()) {
        json["type"] = param.glslType == "float" ? "float" : "int";
        json["default"] = param.initial;
        if (param.min || param.glslType == "uint") json["min"] = param.min.value_or(0);
        if (param.max) json["max"] = *param.max;
    } else {
        json["type"] = "enum";
        json["values"] = param.values;
    }
    if (param.form != Param::Form::Uniform) json["constant"] = true;
    if (!param.description.empty()) json["description"] = param.description;
    return json;
}

/// The texture, if the pass asks for just its width and its height.
std::optional<Text> sameSizeAs(const Pass& pass) {
    const std::vector<RpnWord>& width = pass.size[0].words;
    const std::vector<RpnWord>& height = pass.size[1].words;
    if (width.size() != 1 || height.size() != 1 || width[0].kind != RpnWord::Kind::Width ||
        height[0].kind != RpnWord::Kind::Height || width[0].text != height[0].text)
        return std::nullopt;
    return Text{width[0].text, pass.size[0].where};
}

/// Whether the pass's text would suit a `//!TEXTURE` of that name, which has none of the macros for sizes and places.
bool mayReadAsLut(const Pass& pass, const std::string& texture) {
    const Names words = wordsOf(pass.body.text);
    return words.contains(texture) ||
           std::ranges::none_of(Words{"_raw", "_pos", "_pt", "_size", "_texOff", "_gather", "_map"},
                                [&](std::string_view macro) { return words.contains(texture + std::string(macro)); });
}

} // namespace

PassList::PassList(std::span<const HookFile> files, Bundle& bundle) : files_(files), bundle_(bundle) {
    for (const std::string_view name : reservedNames()) names_.reserve(std::string(name));
    compositor_ = {{"space", "srgb"}, {"params", nullptr}, {"images", nullptr}, {"let", nullptr}};
    compositor_["targets"]["input"]["size"] = "source";
    for (const HookFile& file : files) declareParams(file);
    for (std::size_t file = 0; file < files.size(); ++file) declareLuts(file);
    textures_[inputName] = {{"input", "input"}};
}

void PassList::declareParams(const HookFile& file) {
    std::vector<NamedParam>& named = params_.emplace_back();
    for (const Param& param : file.params) {
        named.push_back({&param, names_.addTarget(param.name.text)});
        compositor_["params"][named.back().name] = describeParam(param);
    }
}

void PassList::declareLuts(std::size_t file) {
    for (const Lut& lut : files_[file].luts) {
        luts_.push_back({&lut, file, names_.addTarget(lut.name.text)});
        compositor_["images"][luts_.back().image] = {{"file", bundle_.addFile(lut.name.text, "dds", lutAsDds(lut))},
                                                     {"space", "data"}};
    }
}

// The pass's own file comes first.
const PassList::NamedLut* PassList::findLut(const std::string& name, std::optional<std::size_t> file) const {
    const NamedLut* found = nullptr;
    for (const NamedLut& each : luts_)
        if (each.lut->name.text == name && (found == nullptr || each.file == file)) found = &each;
    return found;
}

std::string PassList::let(const std::string& wanted, const std::string& expression) {
    if (expression == "0") return expression;
    const auto [entry, isNew] = letsByExpression_.try_emplace(expression);
    if (isNew) compositor_["let"][entry->second = names_.addTarget(wanted)] = expression;
    return entry->second;
}

std::string PassList::addTarget(const std::string& wanted, JsonOut target) {
    std::string name = names_.addTarget(wanted.starts_with("lacquer_") ? wanted.substr(wanted.find('_') + 1) : wanted);
    target["space"] = "data"; // Alpha is a channel like any other.
    compositor_["targets"][name] = std::move(target);
    return name;
}

void PassList::addCopy(const Version& from, const std::string& to, const std::string& condition) {
    JsonOut step = copyStep(from.target, to);
    step["if"] = condition;
    steps_.push_back({std::move(step), to, {from.target}});
}

// Versions: which target a name stands for.

PassList::Version PassList::merge(const std::string& name, const Version& older, const Version& newer) {
    const Condition& isNewer = newer.exists;
    Version merged{.target = {}, .sizedBy = older.sizedBy, .exists = older.exists};
    if (older.sizedBy == newer.sizedBy) {
        merged.target = addTarget(name, {{"of", older.sizedBy}});
    } else {
        const auto side = [&](int axis) {
            return choose(isNewer, sideOf(newer.sizedBy, axis), sideOf(older.sizedBy, axis));
        };
        merged.sizedBy = merged.target = addTarget(name, {{"size", Pair{side(0), side(1)}}});
    }
    if (!implies(isNewer, older.exists))
        merged.exists = {let("has_" + name, allOf(older.exists) + " || " + allOf(isNewer))};
    for (const std::size_t axis : {0, 1})
        if (older.offset[axis] != "0" || newer.offset[axis] != "0")
            merged.offset[axis] = let("offset", choose(isNewer, newer.offset[axis], older.offset[axis]));
    addCopy(newer, merged.target, allOf(isNewer));
    addCopy(older, merged.target, "!(" + allOf(isNewer) + ")");
    return merged;
}

// The one version that the name stands for, if it exists at all, wherever `known` holds.
const PassList::Version& PassList::settle(const std::string& name, const Condition& known) {
    std::vector<Version>& versions = textures_.at(name);
    while (versions.size() > 1 && !implies(known, versions.back().exists)) {
        const Version newer = std::move(versions.back());
        versions.pop_back();
        versions.back() = merge(name, versions.back(), newer);
    }
    return versions.back();
}

// In place, each file of a chain is also imported alone, where a name may well be a neighbour's. So there, only one
// that looks misspelt gets a warning.
void PassList::warnOfUnknown(const Text& texture) {
    const auto names = std::views::keys(textures_);
    std::vector<std::string> known(names.begin(), names.end());
    for (const NamedLut& each : luts_) known.push_back(each.lut->name.text);
    std::erase_if(known,
                  [&](const std::string& each) { return std::abs(std::ssize(each) - std::ssize(texture.text)) > 1; });
    const std::string hint = suggestion(texture.text, known);
    if (hint.empty() && bundle_.runsInPlace()) return;
    bundle_.warn(texture.where, "this pass runs only with a file that has the texture " + quote(texture.text) +
                                    ", as none of its own saves that earlier" + hint);
}

// mpv passes over a pass that names a texture which does not exist.
PassList::Version PassList::require(Draft& draft, const Text& name) {
    const std::string& texture = name.text == "HOOKED" ? draft.hooked : name.text;
    if (!textures_.contains(texture)) {
        warnOfUnknown(name);
        draft.runs.insert(never);
        return textures_.at(inputName).front();
    }
    const Version& version = settle(texture, draft.runs);
    draft.runs.insert(version.exists.begin(), version.exists.end());
    return version;
}

void PassList::save(const std::string& name, Version version) {
    std::vector<Version>& versions = textures_[name];
    if (version.exists.contains(never) && !versions.empty()) return;
    std::erase_if(versions, [&](const Version& older) {
        return older.exists.contains(never) || implies(older.exists, version.exists);
    });
    versions.push_back(std::move(version));
}

void PassList::alias(const std::string& name, const std::string& texture) {
    Version version = settle(texture, {});
    textures_[name] = {std::move(version)};
}

void PassList::setNominalSize(const std::string& texture) { nominalSize_ = settle(texture, {}).sizedBy; }

// One pass.

std::string PassList::sizeOwner(Draft& draft, const Text& texture) {
    if (texture.text == "OUTPUT") return "output";
    return texture.text == "NATIVE_CROPPED" ? nominalSize_ : require(draft, texture).sizedBy;
}

std::string PassList::variable(const Draft& draft, const Text& name) const {
    std::vector<std::string> known;
    for (const auto& [param, nameInCompositor] : params_.at(draft.file.value())) {
        if (param->name.text == name.text) return nameInCompositor;
        if (std::ranges::count(param->values, name.text) > 0) return nameInCompositor + "." + name.text;
        known.push_back(param->name.text);
    }
    fail(name.where, quote(name.text) + " is no param of this file" + suggestion(name.text, known));
}

std::string PassList::translate(Draft& draft, const Rpn& rpn) {
    return toExpression(rpn, [&](const RpnWord& word) {
        const Text name{word.text, rpn.where};
        if (!word.isSide()) return variable(draft, name);
        return sideOf(sizeOwner(draft, name), word.kind == RpnWord::Kind::Width ? 0 : 1);
    });
}

Surroundings PassList::bindTextures(Draft& draft) {
    Surroundings around;
    Names bound;
    for (const Text& bind : draft.pass.binds) {
        const std::string& name = bind.text == "HOOKED" ? draft.hooked : bind.text;
        if (!bound.insert(name).second) continue;
        if (const NamedLut* found = draft.file ? findLut(name, draft.file) : nullptr) {
            const Lut& lut = *around.luts.emplace_back(found->lut);
            draft.step["inputs"][name] = {{"from", found->image}, {"filter", lut.filter}, {"wrap", lut.wrap}};
            continue;
        }
        if (!textures_.contains(name) && mayReadAsLut(draft.pass, name)) draft.compiles = false;
        const Version version = require(draft, bind);
        const bool hasOffset = version.offset != Pair{"0", "0"};
        around.textures.push_back({name, name == draft.hooked, hasOffset});
        draft.reads.push_back(version.target);
        draft.step["inputs"][name + "_raw"] = version.target;
        if (hasOffset) draft.step["uniforms"][name + "_off"] = version.offset;
    }
    for (const std::vector<NamedParam>& ofFile : params_)
        for (const auto& [param, name] : ofFile)
            if (param->form != Param::Form::Uniform) around.constants.insert(name);
    if (draft.file) around.params = params_[*draft.file];
    return around;
}

// Sizes are given in pixels, and not as scales, so that the planner knows any two targets of one size to be alike.
PassList::Version PassList::declareResult(Draft& draft, const std::string& name) {
    const Pass& pass = draft.pass;
    const Version hooked = require(draft, "HOOKED");
    Version result;
    JsonOut target;
    setOrigin(target, pass.where);
    if (const std::optional<Text> other = sameSizeAs(pass)) result.sizedBy = sizeOwner(draft, *other);
    if (isOneOf(result.sizedBy, {"", "input", "output"})) {
        const Pair sides{translate(draft, pass.size[0]), translate(draft, pass.size[1])};
        // The size of a pass that does not run may be past any limit.
        for (const std::string& side : sides) target["size"].push_back(choose(draft.runs, "round(" + side + ")", "1"));
        result.sizedBy = result.target = addTarget(name, std::move(target));
    } else {
        target["of"] = result.sizedBy;
        result.target = addTarget(name, std::move(target));
    }
    result.exists = draft.runs;

    for (const std::size_t axis : {0, 1}) {
        std::vector<std::string> terms;
        if (hooked.offset[axis] != "0" && !pass.aligns)
            terms.push_back(hooked.offset[axis] + " * " + sideOf(result.sizedBy, axis) + " / " +
                            sideOf(hooked.sizedBy, axis));
        if (pass.offset[axis] != 0) terms.push_back(numberText(pass.offset[axis]));
        if (!terms.empty()) result.offset[axis] = let("offset", join(terms, " + "));
    }
    return result;
}

void PassList::addStep(Draft& draft, const Surroundings& around, const std::string& target) {
    const Pass& pass = draft.pass;
    PendingStep step{.json = {{"name", pass.description.empty() ? target : pass.description}},
                     .target = target,
                     .reads = draft.reads,
                     .optional = !draft.file};
    if (draft.file) setOrigin(step.json, pass.where);
    if (!draft.runs.empty()) step.json["if"] = allOf(draft.runs);
    if (!draft.file && pass.body.empty()) {
        step.json.update(copyStep(draft.reads.at(0), target));
        steps_.push_back(std::move(step));
        return;
    }
    const Location& start = pass.body.where;
    HookShader shader = shaderOf(pass, around, draft.file ? bundle_.lineDirective(start.file, start.line) : "");
    step.shader = std::move(shader.code);
    step.stage = pass.compute ? Stage::Compute : Stage::Fragment;
    step.json[stageNames(step.stage).key] = nullptr; // Keeps its place.
    if (!draft.step.is_null()) step.json.update(draft.step);
    for (const auto& [uniform, param] : shader.renamedParams) step.json["uniforms"][uniform] = param;
    for (const std::string& name : shader.sizeUniforms) {
        const std::string owner = name == "input_size" ? nominalSize_ : "output";
        step.json["uniforms"][name] = Pair{sideOf(owner, 0), sideOf(owner, 1)};
    }
    if (pass.compute) {
        const auto blocks = [&](int axis, int side) {
            return "ceil(" + sideOf(target, axis) + " / " + std::to_string(side) + ")";
        };
        step.json["groups"] = {blocks(0, pass.compute->block.width), blocks(1, pass.compute->block.height), 1};
    }
    step.json["target"] = target;
    steps_.push_back(std::move(step));
}

void PassList::add(Draft draft) {
    const Pass& pass = draft.pass;
    if (steps_.size() > mostPasses) fail(pass.where, "the files make more than " + counted(mostPasses, "step"));
    if (!pass.when.words.empty()) {
        const std::string condition = translate(draft, pass.when);
        if (condition == "0")
            draft.runs.insert(never);
        else
            draft.runs.insert(let("when", condition));
    }
    const Surroundings around = bindTextures(draft);
    const std::string name = pass.save == "HOOKED" ? draft.hooked : pass.save;
    Version result = declareResult(draft, name);
    if (draft.compiles)
        addStep(draft, around, result.target);
    else
        addCopy(textures_.at(inputName).front(), result.target, never);
    save(name, std::move(result));
}

void PassList::addPass(const Pass& pass, const std::string& hooked, std::size_t file) { add({pass, hooked, file}); }

void PassList::addOwnPass(const Pass& pass, const std::string& hooked) { add({pass, hooked, std::nullopt}); }

JsonOut PassList::finish(const Pass& pass, const std::string& hooked) {
    Draft last{pass, hooked, std::nullopt};
    addStep(last, bindTextures(last), "output");

    Names needed{"output"};
    for (const PendingStep& step : std::views::reverse(steps_)) {
        if (!step.optional) needed.insert(step.target);
        if (needed.contains(step.target)) needed.insert(step.reads.begin(), step.reads.end());
    }
    JsonOut& targets = compositor_["targets"];
    JsonOut steps;
    for (PendingStep& step : steps_) {
        if (!needed.contains(step.target)) {
            // Expressions may still ask for a size that it decides.
            if (targets.contains(step.target) && targets[step.target].contains("of")) targets.erase(step.target);
            continue;
        }
        const StageNames& names = stageNames(step.stage);
        if (!step.shader.empty())
            step.json[names.key] =
                bundle_.addFile(step.json["name"].get<std::string>(), names.extension, std::move(step.shader));
        steps.push_back(std::move(step.json));
    }
    compositor_["steps"] = std::move(steps);
    return std::move(compositor_);
}

} // namespace lacquer::importing::mpv
