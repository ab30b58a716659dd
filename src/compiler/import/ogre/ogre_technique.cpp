#include "import/ogre/ogre_technique.hpp"

#include "import/ogre/ogre_textures.hpp"

#include <lacquer/types.hpp>

#include <algorithm>
#include <utility>

namespace lacquer::importing {
namespace {

constexpr std::size_t allBits = 0xffffffff;
constexpr std::size_t lateSkiesQueue = 95; // Where a scene pass ends unless it says otherwise: before the overlays.
const Words stencilActions = {"keep",      "zero",           "replace",        "increment",
                              "decrement", "increment_wrap", "decrement_wrap", "invert"};

bool takesPrevious(const ScriptNode& target) {
    const ScriptNode* input = target.last("input");
    return input != nullptr && input->oneOf(0, {"none", "previous"}) == "previous";
}

JsonOut stencilOf(const ScriptNode& pass) {
    JsonOut stencil;
    const ScriptNode* check = pass.last("check");
    if (check == nullptr || !check->flag()) return stencil;
    const ScriptNode* test = pass.last("comp_func");
    stencil["test"] = test != nullptr ? test->choice(0, comparisons) : "always";
    if (const ScriptNode* line = pass.last("ref_value")) stencil["reference"] = line->count(0, allBits) & 255;
    if (const ScriptNode* line = pass.last("mask")) stencil["readMask"] = line->count(0, allBits) & 255;
    const ScriptNode* twoSided = pass.last("two_sided");
    JsonOut back;
    for (const auto& [keyword, key] :
         {std::pair{"fail_op", "fail"}, {"depth_fail_op", "depthFail"}, {"pass_op", "pass"}})
        if (const ScriptNode* line = pass.last(keyword)) {
            const std::string& action = line->oneOf(0, stencilActions);
            stencil[key] = action;
            back[key] = action.starts_with("inc")   ? "de" + action.substr(2)
                        : action.starts_with("dec") ? "in" + action.substr(2)
                                                    : action;
        }
    if (twoSided != nullptr && twoSided->flag()) stencil["back"] = back;
    return stencil;
}

/// How much of OGRE's pooled depth buffers a technique needs.
enum class DepthUse : std::uint8_t {
    None,      ///< Each scene pass can have a cleared buffer of its own.
    Shared,    ///< Passes depend on the stencil or the clear value that others left.
    WithScene, ///< And on what was drawn before, which may be the view's scene.
};

/// A texture that a line names, and which of that line's values picks an attachment.
struct TextureRef {
    OgreTexture& texture;
    const ScriptNode& line;
    std::size_t attachmentValue;

    [[nodiscard]] OgreTexture::Attachment& attachment() const {
        const std::size_t count = texture.attachments.size();
        return texture
            .attachments[count > 1 && line.values.size() > attachmentValue ? line.count(attachmentValue, count - 1)
                                                                           : 0];
    }

    /// Gives the target's name. OGRE's textures keep their pixels, so one that is read before it is drawn shows the
    /// last frame.
    [[nodiscard]] std::string read() const {
        OgreTexture::Attachment& target = attachment();
        target.read = true;
        target.history |= !target.written && !target.writtenOnce;
        return target.name;
    }
};

/// Whether what a target held can show through a step.
enum class OldPixels : std::uint8_t { Replaced, Kept };

class TechniqueImporter {
public:
    TechniqueImporter(const ScriptNode& compositor, const ScriptNode& technique, const OgreImport& import,
                      DepthUse depth)
        : technique_(technique), import_(import), textures_(compositor.name(), technique, import), depth_(depth),
          isOnly_(compositor.all("technique").size() == 1) {}

    /// Known after `run`. If it is more than was given, the result is wrong.
    DepthUse needed = DepthUse::None;

    JsonOut run() {
        std::vector<const ScriptNode*> targets = technique_.all("target");
        for (const ScriptNode* output : technique_.all("target_output")) targets.push_back(output);
        const bool onePrevious =
            std::ranges::count_if(targets, [](const ScriptNode* each) { return takesPrevious(*each); }) == 1;
        for (const ScriptNode* target : targets) {
            const bool oneWriter = std::ranges::count(targets, target->name(), &ScriptNode::name) == 1;
            addTarget(*target, isOnly_ && onePrevious && oneWriter);
        }
        for (const ScriptNode& line : technique_.children) {
            if (line.keyword == "compositor_logic")
                import_.bundle.warn(line.where, "the logic " + quote(line.word()) +
                                                    " is C++; set the params that it would, or listen to the steps");
            else
                warnUnlessHarmless(line, {"texture", "texture_ref", "scheme", "target", "target_output"},
                                   import_.bundle);
        }
        if (steps_.is_null()) steps_.push_back(copyStep("input", "output"));
        return {{"targets", textures_.describe()}, {"steps", steps_}};
    }

private:
    void addTarget(const ScriptNode& target, bool mayBeInput) {
        target_ = &target;
        texture_ = target.keyword == "target" ? &textures_.get(target.word(), target.where) : &textures_.output();
        const ScriptNode* initial = target.last("only_initial");
        once_ = initial != nullptr && initial->flag() && texture_ != &textures_.output();
        freshDepth_ = false;
        if (takesPrevious(target)) addPrevious(mayBeInput && target.all("pass").empty());
        for (const ScriptNode& line : target.children) {
            if (line.keyword == "pass")
                addPass(line);
            else
                warnUnlessHarmless(
                    line, {"input", "only_initial", "visibility_mask", "lod_bias", "material_scheme", "shadows"},
                    import_.bundle);
        }
    }

    void addPrevious(bool mayBeInput) {
        OgreTexture& texture = *texture_;
        OgreTexture::Attachment& first = texture.attachments[0];
        if (const ScriptNode* mask = target_->last("visibility_mask");
            mask != nullptr && mask->count(0, allBits) != allBits) {
            import_.bundle.warn(
                mask->where,
                "with a mask, 'input previous' draws the scene again, without the compositors before this one");
            addScene({});
            return;
        }
        const bool plain =
            texture.shape.is_null() && texture.layers.is_null() && texture.samples.is_null() && texture.scope.empty();
        const auto colors = std::ranges::count(texture.attachments, false, &OgreTexture::Attachment::isDepth);
        // OGRE has the compositor before draw straight into this texture.
        const bool isInput = mayBeInput && plain && !once_ && depth_ == DepthUse::None && colors == 1 &&
                             !first.isDepth() &&
                             std::ranges::none_of(texture.attachments, &OgreTexture::Attachment::read);
        for (OgreTexture::Attachment& attachment : texture.attachments) {
            const char* source = attachment.isDepth() ? "scene.depth" : "input";
            if (isInput)
                attachment = {.name = source, .format = attachment.format, .read = true, .written = true};
            else if (attachment.isDepth())
                push(copyStep(source, write(attachment)));
            else if (attachment.name != "output" && &attachment == &first)
                push((texture.shape.is_null() ? copyStep : stretchStep)(source, write(attachment)));
        }
        if (depth_ == DepthUse::WithScene &&
            std::ranges::none_of(texture.attachments, &OgreTexture::Attachment::isDepth))
            push(copyStep("scene.depth", textures_.depthFor(texture)));
        drewScene_ = true;
    }

    void addPass(ScriptNode pass) {
        const std::string kind =
            pass.oneOf(0, {"clear", "stencil", "render_scene", "render_quad", "compute", "render_custom"});
        // Older scripts have these lines in a block of their own.
        if (const ScriptNode* inner = pass.last(kind)) pass.children = std::vector(inner->children);
        const auto takes = [&](Words keywords) {
            for (const ScriptNode& line : pass.children)
                if (line.keyword != "identifier") warnUnlessHarmless(line, keywords, import_.bundle);
        };
        if (kind == "clear") {
            takes({"buffers", "colour_value", "depth_value", "stencil_value"});
            addClear(pass);
        } else if (kind == "stencil") {
            takes({"check", "comp_func", "ref_value", "mask", "fail_op", "depth_fail_op", "pass_op", "two_sided"});
            stencil_ = stencilOf(pass);
        } else if (kind == "render_scene") {
            takes({"first_render_queue", "last_render_queue", "material_scheme", "camera"});
            addScene(pass);
        } else if (kind == "render_custom") {
            takes({"material", "input"});
            addCustom(pass);
        } else {
            takes({"material", "input", kind == "compute" ? "thread_groups" : "quad_normals"});
            addMaterial(pass);
        }
    }

    void addClear(const ScriptNode& pass) {
        const ScriptNode* line = pass.last("buffers");
        Names buffers = line != nullptr ? Names{} : Names{"colour", "depth"};
        for (std::size_t index = 0; line != nullptr && index < line->values.size(); ++index)
            buffers.insert(line->oneOf(index, {"colour", "depth", "stencil"}));
        const auto clears = [&](const char* buffer) { return buffers.contains(buffer); };
        const ScriptNode* depthValue = pass.last("depth_value");
        const ScriptNode* stencilValue = pass.last("stencil_value");
        const double depth = depthValue != nullptr ? depthValue->number() : 1;
        freshDepth_ |= clears("depth");
        if (clears("depth") && depth != 1) needed = std::max(needed, DepthUse::Shared);

        JsonOut step;
        if (clears("colour")) {
            std::vector<double> color(4);
            if (const ScriptNode* value = pass.last("colour_value")) {
                if (value->word() == "auto")
                    import_.bundle.warn(value->where, "a view has no background colour, so 'auto' clears to black");
                color = value->word() == "auto" ? std::vector<double>(3) : value->numbers();
                color.resize(4, 1);
            }
            step["clear"] = color;
            step["target"] = colorTargets(OldPixels::Replaced);
        }
        if (hasDepth() && (clears("depth") || clears("stencil"))) {
            if (step.is_null()) step["target"] = JsonOut::array();
            step["depth"]["target"] = textures_.depthFor(*texture_);
            if (clears("depth")) step["depth"]["clear"] = depth;
            if (clears("stencil") && depth_ != DepthUse::None)
                step["stencil"]["clear"] = stencilValue != nullptr ? stencilValue->count(0, 255) : 0;
        }
        if (!step.is_null()) push(std::move(step));
    }

    void addScene(const ScriptNode& pass) {
        JsonOut step;
        if (pass.last("identifier") != nullptr) step["name"] = stepName(pass, "scene");
        step["callback"] = "scene";
        JsonOut args;
        if (const ScriptNode* line = target_->last("visibility_mask")) args["mask"] = line->count(0, allBits);
        const ScriptNode* firstLine = pass.last("first_render_queue");
        const ScriptNode* lastLine = pass.last("last_render_queue");
        const std::size_t first = firstLine != nullptr ? firstLine->count(0, 255) : 0;
        const std::size_t last = lastLine != nullptr ? lastLine->count(0, 255) : lateSkiesQueue;
        if (first > last)
            return import_.bundle.warn(pass.where, "the pass draws nothing, as its last_render_queue is " +
                                                       std::to_string(last) + ", and is left out");
        args["queues"] = std::vector{first, last};
        for (const ScriptNode* line : {target_->last("material_scheme"), pass.last("material_scheme")})
            if (line != nullptr) args["scheme"] = line->word();
        if (const ScriptNode* line = target_->last("lod_bias")) args["lodBias"] = line->number();
        if (const ScriptNode* line = target_->last("shadows")) args["shadows"] = line->flag() ? 1 : 0;
        step["args"] = args;
        if (const ScriptNode* line = pass.last("camera")) {
            step["camera"] = line->word();
            import_.bundle.warn(line->where, "the view needs a camera named " + quote(line->word()));
        }
        if (args.contains("scheme"))
            import_.bundle.warn(pass.where, "the host's scene callback must draw the material scheme " +
                                                quote(args["scheme"].get<std::string>()));
        addCallback(std::move(step));
    }

    void addCustom(const ScriptNode& pass) {
        JsonOut step;
        if (pass.last("identifier") != nullptr) step["name"] = stepName(pass, pass.word(1));
        step["callback"] = pass.word(1);
        for (const ScriptNode* line : pass.all("input"))
            step["inputs"]["input" + line->word(0)] = inputOf(*line).read();
        if (const ScriptNode* line = pass.last("material")) step["args"]["material"] = line->word();
        import_.bundle.warn(pass.where, "the custom pass " + quote(pass.word(1)) +
                                            " is C++; it becomes a callback of that name, which the host must supply");
        addCallback(std::move(step));
    }

    void addCallback(JsonOut step) {
        if (drewScene_ && !freshDepth_) needed = DepthUse::WithScene;
        drewScene_ = true;
        freshDepth_ = false;
        step["target"] = colorTargets(OldPixels::Replaced);
        if (hasDepth())
            step["depth"] = textures_.depthFor(*texture_);
        else if (texture_->depthPool == 0)
            step["depth"] = false;
        pushDraw(std::move(step));
    }

    void addMaterial(const ScriptNode& pass) {
        const ScriptNode* material = pass.last("material");
        if (material == nullptr) fail(pass.where, "the pass has no 'material'");
        const std::vector<MaterialPass> parts =
            readMaterial(material->word(), material->where, import_.resources, import_.bundle);
        QuadSetting setting;
        if (const ScriptNode* line = pass.last("quad_normals"))
            setting.normals =
                line->choice<QuadNormals>(0, {{"camera_far_corners_view_space", QuadNormals::CornersInView},
                                              {"camera_far_corners_world_space", QuadNormals::CornersInWorld}});
        for (const MaterialPass& part : parts) {
            if (part.compute.has_value() != (pass.word() == "compute"))
                fail(material->where,
                     quote(material->word()) + (part.compute ? " has" : " has no") + " compute program");
            setting.textureAt = [&](std::size_t unit) -> std::optional<QuadSetting::Source> {
                const std::optional<TextureRef> found = textureAt(pass, part, unit);
                if (!found) return std::nullopt;
                return {{found->read(), found->texture.shape == texture_->shape}};
            };
            const MaterialStep made = importMaterialPass(part, setting, import_);
            JsonOut step;
            step["name"] = stepName(pass, material->word().substr(material->word().rfind('/') + 1));
            step.update(made.step);
            if (part.compute)
                addCompute(std::move(step), pass, part, made.imageUnits);
            else
                addQuad(std::move(step), made);
            ++setting.passNumber;
        }
    }

    void addQuad(JsonOut step, const MaterialStep& made) {
        step["target"] = colorTargets(made.keepsPixels ? OldPixels::Kept : OldPixels::Replaced);
        if (!made.depth.is_null() && texture_->depthPool != 0) {
            needed = std::max(needed, freshDepth_ ? DepthUse::Shared : DepthUse::WithScene);
            step["depth"] = made.depth;
            step["depth"]["target"] = textures_.depthFor(*texture_);
        }
        pushDraw(std::move(step));
    }

    void addCompute(JsonOut step, const ScriptNode& pass, const MaterialPass& part,
                    const std::vector<std::size_t>& units) {
        for (const std::size_t unit : units) {
            const std::optional<TextureRef> found = textureAt(pass, part, unit);
            if (!found && unit >= part.units.size())
                fail(part.where, "the pass has no texture unit " + std::to_string(unit));
            step["target"].push_back(
                write(found ? found->attachment() : textures_.standIn(part.units[unit]).attachments[0]));
        }
        if (const ScriptNode* line = pass.last("thread_groups"))
            step["groups"] = std::vector{line->count(0, 65535), line->count(1, 65535), line->count(2, 65535)};
        push(std::move(step));
    }

    /// The compositor's texture at a unit: the pass's `input`, or else the one that the material names.
    std::optional<TextureRef> textureAt(const ScriptNode& pass, const MaterialPass& part, std::size_t unit) {
        const ScriptNode* given = nullptr;
        for (const ScriptNode* line : pass.all("input"))
            if (line->count(0, 255) == unit) given = line;
        if (given != nullptr) return inputOf(*given);
        if (unit >= part.units.size() || !part.units[unit].compositorTexture) return {};
        const ScriptNode& line = *part.units[unit].compositorTexture;
        return TextureRef{textures_.get(line.word(1), line.word(2), line.where), line, 3};
    }

    TextureRef inputOf(const ScriptNode& line) { return {textures_.get(line.word(1), line.where), line, 2}; }

    std::string write(OgreTexture::Attachment& attachment) const {
        (once_ ? attachment.writtenOnce : attachment.written) = true;
        attachment.history |= attachment.written && attachment.writtenOnce;
        if (texture_->layers.is_null()) return attachment.name;
        return attachment.name + "[" +
               std::to_string(target_->values.size() > 1 ? target_->count(1, limits::layers) : 0) + "]";
    }

    /// A step's `target`: null for `output`.
    JsonOut colorTargets(OldPixels old) {
        std::vector<std::string> names;
        for (OgreTexture::Attachment& attachment : texture_->attachments) {
            if (attachment.isDepth()) continue;
            attachment.history |= old == OldPixels::Kept && !attachment.written && !once_;
            names.push_back(write(attachment));
        }
        return names.size() != 1 ? JsonOut(names) : names[0] == "output" ? JsonOut() : JsonOut(names[0]);
    }

    [[nodiscard]] bool hasDepth() const {
        return (depth_ != DepthUse::None && texture_->depthPool != 0) ||
               std::ranges::any_of(texture_->attachments, &OgreTexture::Attachment::isDepth);
    }

    /// A listener finds a step by its name, as OGRE's does by the identifier.
    std::string stepName(const ScriptNode& pass, const std::string& stem) {
        const ScriptNode* identifier = pass.last("identifier");
        return claimName(toIdentifier(stem + (identifier != nullptr ? "_" + identifier->word() : "")), stepNames_);
    }

    void pushDraw(JsonOut step) {
        if (!stencil_.is_null()) {
            needed = std::max(needed, DepthUse::Shared);
            step["stencil"] = stencil_;
            if (!step.contains("depth")) step["depth"] = textures_.depthFor(*texture_);
        }
        push(std::move(step));
    }

    void push(JsonOut step) {
        if (once_) step["once"] = true;
        steps_.push_back(std::move(step));
    }

    const ScriptNode& technique_;
    const OgreImport& import_;
    OgreTextures textures_;
    DepthUse depth_;
    bool isOnly_; ///< Only then may it set the format of `input`.
    JsonOut steps_;
    Names stepNames_;
    JsonOut stencil_; ///< A stencil pass holds until the next.
    bool drewScene_ = false;

    // Of the `target` block being read.
    const ScriptNode* target_ = nullptr;
    OgreTexture* texture_ = nullptr;
    bool once_ = false;
    bool freshDepth_ = false;
};

} // namespace

JsonOut importTechnique(const ScriptNode& compositor, const ScriptNode& technique, const OgreImport& import) {
    for (DepthUse depth = DepthUse::None;;) {
        // An attempt that is given up leaves nothing behind.
        Bundle bundle = import.bundle;
        Params params = import.params;
        const OgreImport attempt{import.resources, bundle, params};
        TechniqueImporter importer(compositor, technique, attempt, depth);
        JsonOut result = importer.run();
        if (std::exchange(depth, importer.needed) < importer.needed) continue;
        import.bundle = std::move(bundle);
        import.params = std::move(params);
        return result;
    }
}

} // namespace lacquer::importing
