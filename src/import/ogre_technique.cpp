#include "import/ogre_technique.hpp"

#include "import/ogre_textures.hpp"

#include <lacquer/types.hpp>

#include <algorithm>

namespace lacquer::importing {
namespace {

constexpr std::size_t allLayers = 0xffffffff;
constexpr std::string_view stencilActions =
    "keep=keep zero=zero replace=replace increment=increment decrement=decrement increment_wrap=increment_wrap "
    "decrement_wrap=decrement_wrap invert=invert";

/// The lines that each kind of pass takes, besides `identifier`.
constexpr std::string_view passKeywords =
    "clear=buffers,colour_value,depth_value,stencil_value "
    "stencil=check,comp_func,ref_value,mask,fail_op,depth_fail_op,pass_op,two_sided "
    "render_scene=first_render_queue,last_render_queue,material_scheme,camera "
    "render_quad=material,input,quad_normals compute=material,input,thread_groups render_custom=material,input";

bool takesPrevious(const ScriptNode& target) {
    const ScriptNode* input = target.last("input");
    return input != nullptr && input->choice(0, "none=0 previous=1") == "1";
}

JsonOut stencilOf(const ScriptNode& pass) {
    JsonOut stencil;
    const ScriptNode* check = pass.last("check");
    if (check == nullptr || !check->flag()) return stencil;
    const ScriptNode* test = pass.last("comp_func");
    stencil["test"] = test != nullptr ? test->choice(0, comparisons) : "always";
    if (const ScriptNode* line = pass.last("ref_value")) stencil["reference"] = line->count(0, allLayers) & 255;
    if (const ScriptNode* line = pass.last("mask")) stencil["readMask"] = line->count(0, allLayers) & 255;
    const ScriptNode* twoSided = pass.last("two_sided");
    JsonOut back;
    for (const auto& [keyword, key] :
         {std::pair{"fail_op", "fail"}, {"depth_fail_op", "depthFail"}, {"pass_op", "pass"}})
        if (const ScriptNode* line = pass.last(keyword)) {
            const std::string action = line->choice(0, stencilActions);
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

class TechniqueImporter {
public:
    TechniqueImporter(const std::string& compositor, const ScriptNode& technique, const OgreImport& import,
                      DepthUse depth)
        : technique_(technique), import_(import), textures_(compositor, technique, import), depth_(depth) {}

    /// Known after `run`. If it is more than was given, the result is wrong.
    DepthUse needed = DepthUse::None;

    JsonOut run(bool only) {
        std::vector<const ScriptNode*> targets = technique_.all("target");
        for (const ScriptNode* output : technique_.all("target_output")) targets.push_back(output);
        const bool onePrevious =
            std::ranges::count_if(targets, [](const ScriptNode* each) { return takesPrevious(*each); }) == 1;
        for (const ScriptNode* target : targets) {
            const bool oneWriter = std::ranges::count(targets, target->name(), &ScriptNode::name) == 1;
            addTarget(*target, only && onePrevious && oneWriter);
        }
        for (const ScriptNode& line : technique_.children) {
            if (line.keyword == "compositor_logic")
                import_.bundle.warn(line.where, "the logic " + quote(line.word()) +
                                                    " is C++; set the params that it would, or listen to the steps");
            else
                warnUnlessHarmless(line, "texture texture_ref scheme target target_output", import_.bundle);
        }
        if (steps_.isNull()) steps_.push(copyStep("input", "output"));
        JsonOut result;
        textures_.describe(result["targets"]);
        result["steps"] = steps_;
        return result;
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
                warnUnlessHarmless(line, "input only_initial visibility_mask lod_bias material_scheme shadows",
                                   import_.bundle);
        }
    }

    void addPrevious(bool mayBeInput) {
        OgreTexture& texture = *texture_;
        OgreTexture::Attachment& first = texture.attachments[0];
        if (const ScriptNode* mask = target_->last("visibility_mask");
            mask != nullptr && mask->count(0, allLayers) != allLayers) {
            import_.bundle.warn(
                mask->where,
                "with a mask, 'input previous' draws the scene again, without the compositors before this one");
            addScene({});
            return;
        }
        const bool plain =
            texture.shape.isNull() && texture.layers.isNull() && texture.samples.isNull() && texture.scope.empty();
        const auto colors = std::ranges::count(texture.attachments, false, &OgreTexture::Attachment::isDepth);
        // OGRE has the compositor before draw straight into this texture.
        const bool isInput = mayBeInput && plain && !once_ && depth_ == DepthUse::None && colors == 1 &&
                             !first.isDepth() &&
                             std::ranges::none_of(texture.attachments, &OgreTexture::Attachment::read);
        for (OgreTexture::Attachment& attachment : texture.attachments) {
            const char* source = attachment.isDepth() ? "scene.depth" : "input";
            if (isInput)
                attachment = {.name = source, .format = attachment.format, .read = true, .written = true};
            else if (attachment.name != "output" && (attachment.isDepth() || &attachment == &first))
                push(copyStep(source, write(attachment)));
        }
        if (depth_ == DepthUse::WithScene &&
            std::ranges::none_of(texture.attachments, &OgreTexture::Attachment::isDepth))
            push(copyStep("scene.depth", textures_.depthFor(texture)));
        drewScene_ = true;
    }

    void addPass(ScriptNode pass) {
        const std::string keywords = replaceAll(pass.choice(0, passKeywords), ",", " ") + " identifier";
        const std::string kind = pass.word();
        // Older scripts have these lines in a block of their own.
        if (const ScriptNode* inner = pass.last(kind)) pass.children = std::vector(inner->children);
        for (const ScriptNode& line : pass.children) warnUnlessHarmless(line, keywords, import_.bundle);
        if (kind == "clear")
            addClear(pass);
        else if (kind == "stencil")
            stencil_ = stencilOf(pass);
        else if (kind == "render_scene")
            addScene(pass);
        else if (kind == "render_custom")
            addCustom(pass);
        else
            addMaterial(pass);
    }

    void addClear(const ScriptNode& pass) {
        const ScriptNode* line = pass.last("buffers");
        const std::vector<std::string> buffers = line != nullptr ? line->values : split("colour depth");
        for (std::size_t index = 0; line != nullptr && index < buffers.size(); ++index)
            (void)line->choice(index, "colour= depth= stencil=");
        const auto clears = [&](const char* buffer) { return std::ranges::count(buffers, buffer) > 0; };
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
            step["target"] = colorTargets(false);
        }
        if (hasDepth() && (clears("depth") || clears("stencil"))) {
            if (step.isNull()) step["target"] = std::vector<int>{};
            step["depth"]["target"] = textures_.depthFor(*texture_);
            if (clears("depth")) step["depth"]["clear"] = depth;
            if (clears("stencil") && depth_ != DepthUse::None)
                step["stencil"]["clear"] = stencilValue != nullptr ? stencilValue->count(0, 255) : 0;
        }
        if (!step.isNull()) push(std::move(step));
    }

    void addScene(const ScriptNode& pass) {
        JsonOut step = named(pass, "scene");
        step["callback"] = "scene";
        JsonOut args;
        if (const ScriptNode* line = target_->last("visibility_mask")) args["mask"] = line->count(0, allLayers);
        const ScriptNode* first = pass.last("first_render_queue");
        const ScriptNode* last = pass.last("last_render_queue");
        if (first != nullptr || last != nullptr)
            args["queues"] =
                std::vector{first != nullptr ? first->count(0, 255) : 0, last != nullptr ? last->count(0, 255) : 255};
        for (const ScriptNode* line : {target_->last("material_scheme"), pass.last("material_scheme")})
            if (line != nullptr) args["scheme"] = line->word();
        if (const ScriptNode* line = target_->last("lod_bias")) args["lodBias"] = line->number();
        if (const ScriptNode* line = target_->last("shadows")) args["shadows"] = line->flag() ? 1 : 0;
        step["args"] = args;
        if (const ScriptNode* line = pass.last("camera")) {
            step["camera"] = line->word();
            import_.bundle.warn(line->where, "the view needs a camera named " + quote(line->word()));
        }
        if (const JsonOut& scheme = args.find("scheme"); !scheme.isNull())
            import_.bundle.warn(pass.where,
                                "the host's scene callback must draw the material scheme " + quote(scheme.text));
        addCallback(std::move(step));
    }

    void addCustom(const ScriptNode& pass) {
        JsonOut step = named(pass, pass.word(1));
        step["callback"] = pass.word(1);
        for (const ScriptNode* line : pass.all("input"))
            step["inputs"]["input" + line->word(0)] = read(inputOf(*line), *line, 2).name;
        if (const ScriptNode* line = pass.last("material")) step["args"]["material"] = line->word();
        import_.bundle.warn(pass.where, "the custom pass " + quote(pass.word(1)) +
                                            " is C++; it becomes a callback of that name, which the host must supply");
        addCallback(std::move(step));
    }

    void addCallback(JsonOut step) {
        if (drewScene_ && !freshDepth_) needed = DepthUse::WithScene;
        drewScene_ = true;
        freshDepth_ = false;
        step["target"] = colorTargets(false);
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
                line->choice(0, "camera_far_corners_view_space=view camera_far_corners_world_space=world");
        for (const MaterialPass& part : parts) {
            if (part.compute.has_value() != (pass.word() == "compute"))
                fail(material->where,
                     quote(material->word()) + (part.compute ? " has" : " has no") + " compute program");
            setting.textureAt = [&](std::size_t unit) -> std::optional<QuadSetting::Source> {
                const auto [texture, line, index] = textureAt(pass, part, unit);
                if (texture == nullptr) return std::nullopt;
                return {{read(*texture, *line, index).name, texture->shape == texture_->shape}};
            };
            const MaterialStep made = importMaterialPass(part, setting, import_);
            JsonOut step = named(pass, material->word().substr(material->word().rfind('/') + 1), true);
            step.merge(made.step);
            if (part.compute)
                addCompute(std::move(step), pass, part, made.imageUnits);
            else
                addQuad(std::move(step), made);
            ++setting.passNumber;
        }
    }

    void addQuad(JsonOut step, const MaterialStep& made) {
        step["target"] = colorTargets(made.keepsPixels);
        if (!made.depth.isNull() && texture_->depthPool != 0) {
            needed = std::max(needed, freshDepth_ ? DepthUse::Shared : DepthUse::WithScene);
            step["depth"] = made.depth;
            step["depth"]["target"] = textures_.depthFor(*texture_);
        }
        pushDraw(std::move(step));
    }

    void addCompute(JsonOut step, const ScriptNode& pass, const MaterialPass& part,
                    const std::vector<std::size_t>& units) {
        for (const std::size_t unit : units) {
            const auto [texture, line, index] = textureAt(pass, part, unit);
            if (texture == nullptr && unit >= part.units.size())
                fail(part.where, "the pass has no texture unit " + std::to_string(unit));
            step["target"].push(write(texture != nullptr ? attachmentOf(*texture, *line, index)
                                                         : textures_.standIn(part.units[unit]).attachments[0]));
        }
        if (const ScriptNode* line = pass.last("thread_groups"))
            step["groups"] = std::vector{line->count(0, 65535), line->count(1, 65535), line->count(2, 65535)};
        push(std::move(step));
    }

    /// The texture at a unit, the line that puts it there, and which of that line's values picks an attachment.
    std::tuple<OgreTexture*, const ScriptNode*, std::size_t> textureAt(const ScriptNode& pass, const MaterialPass& part,
                                                                       std::size_t unit) {
        const ScriptNode* given = nullptr;
        for (const ScriptNode* line : pass.all("input"))
            if (line->count(0, 255) == unit) given = line;
        if (given != nullptr) return {&inputOf(*given), given, 2};
        if (unit >= part.units.size() || !part.units[unit].compositorTexture) return {};
        const ScriptNode& line = *part.units[unit].compositorTexture;
        return {&textures_.get(line.word(1), line.word(2), line.where), &line, 3};
    }

    OgreTexture& inputOf(const ScriptNode& line) { return textures_.get(line.word(1), line.where); }

    static OgreTexture::Attachment& attachmentOf(OgreTexture& texture, const ScriptNode& line, std::size_t index) {
        const bool several = texture.attachments.size() > 1 && line.values.size() > index;
        return texture.attachments[several ? line.count(index, texture.attachments.size() - 1) : 0];
    }

    /// OGRE's textures keep their pixels, so one that is read before it is drawn shows the last frame.
    static OgreTexture::Attachment& read(OgreTexture& texture, const ScriptNode& line, std::size_t index) {
        OgreTexture::Attachment& attachment = attachmentOf(texture, line, index);
        attachment.read = true;
        attachment.history |= !attachment.written && !attachment.writtenOnce;
        return attachment;
    }

    std::string write(OgreTexture::Attachment& attachment) const {
        (once_ ? attachment.writtenOnce : attachment.written) = true;
        attachment.history |= attachment.written && attachment.writtenOnce;
        if (texture_->layers.isNull()) return attachment.name;
        return attachment.name + "[" +
               std::to_string(target_->values.size() > 1 ? target_->count(1, limits::layers) : 0) + "]";
    }

    /// A step's `target`: null for `output`.
    JsonOut colorTargets(bool keepsPixels) {
        std::vector<std::string> names;
        for (OgreTexture::Attachment& attachment : texture_->attachments) {
            if (attachment.isDepth()) continue;
            attachment.history |= keepsPixels && !attachment.written && !once_;
            names.push_back(write(attachment));
        }
        return names.size() != 1 ? JsonOut(names) : names[0] == "output" ? JsonOut() : JsonOut(names[0]);
    }

    [[nodiscard]] bool hasDepth() const {
        return (depth_ != DepthUse::None && texture_->depthPool != 0) ||
               std::ranges::any_of(texture_->attachments, &OgreTexture::Attachment::isDepth);
    }

    /// A listener finds a step by its name, as OGRE's does by the identifier.
    JsonOut named(const ScriptNode& pass, const std::string& stem, bool always = false) {
        JsonOut step;
        const ScriptNode* identifier = pass.last("identifier");
        if (always || identifier != nullptr)
            step["name"] =
                claimName(toIdentifier(stem + (identifier != nullptr ? "_" + identifier->word() : "")), stepNames_);
        return step;
    }

    void pushDraw(JsonOut step) {
        if (!stencil_.isNull()) {
            needed = std::max(needed, DepthUse::Shared);
            step["stencil"] = stencil_;
            if (step.find("depth").isNull()) step["depth"] = textures_.depthFor(*texture_);
        }
        push(std::move(step));
    }

    void push(JsonOut step) {
        if (once_) step["once"] = true;
        steps_.push(std::move(step));
    }

    const ScriptNode& technique_;
    const OgreImport& import_;
    OgreTextures textures_;
    DepthUse depth_;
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

JsonOut importTechnique(const std::string& compositor, const ScriptNode& technique, bool only,
                        const OgreImport& import) {
    for (DepthUse depth = DepthUse::None;;) {
        // An attempt that is given up leaves nothing behind.
        Bundle bundle = import.bundle;
        Params params = import.params;
        const OgreImport attempt{import.resources, bundle, params};
        TechniqueImporter importer(compositor, technique, attempt, depth);
        JsonOut result = importer.run(only);
        if (std::exchange(depth, importer.needed) < importer.needed) continue;
        import.bundle = std::move(bundle);
        import.params = std::move(params);
        return result;
    }
}

} // namespace lacquer::importing
