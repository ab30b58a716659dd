#include "base/errors.hpp"
#include "plan/check/checker.hpp"
#include "plan/check/choices.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

using model::Ref, model::Step;

/// Checks one compositor against the view's host, and through others of its kind, those that it uses.
class HostChecker {
public:
    HostChecker(const ViewInput& view, const Planner& planner,
                const std::shared_ptr<const model::Definition>& definition, std::string label, Diagnostics& diagnostics)
        : view_(view), planner_(planner), definition_(definition), label_(std::move(label)), diagnostics_(diagnostics),
          missing_(definition->desc.images.size()) {}

    /// `user` is the step that uses it, if one does, and `wired` what that gives its images.
    void run(std::span<const double> slots, std::span<const ImageSource> set, const Step* user,
             const KnownImages& wired) {
        const std::string macros = definition_->macros(slots);
        const model::Technique& technique =
            chooseTechnique(definition_, macros, label_, view_.setup.quality, planner_, diagnostics_);
        KnownImages images(missing_.size());
        for (std::size_t at = 0; at < images.size(); ++at)
            images[at] = user && indexOf(user->inputs, definition_->desc.images[at].name.text) >= 0
                             ? wired[at]
                             : findImage(at, at < set.size() ? set[at] : ImageSource{});

        for (const model::Target& target : technique.targets) needs(target.of, target.where);
        model::forEachStep(technique.steps, [&](const Step& step) {
            check(step, planner_.library.bind(definition_, step, macros, diagnostics_));
        });
        const CheckNested nested = [this](const Step& step, const KnownImages& given) {
            HostChecker(view_, planner_, step.used, label_ + "." + step.name, diagnostics_)
                .run(step.used->defaults, {}, &step, given);
        };
        checkSteps({definition_, technique, slots, std::move(images)}, planner_, nested, diagnostics_);
    }

private:
    std::optional<Known> findImage(std::size_t index, const ImageSource& set) {
        const ImageDesc& image = definition_->desc.images[index];
        const Space space = spaceOf(image, *definition_);
        const ImageChoice choice = chooseImage(image, set, view_.texture);
        if (const auto* named = std::get_if<NamedImage>(&choice)) {
            const Texture& texture = named->texture;
            missing_[index] = whyNotConvertible(named->name, texture.kind, texture.space, space, label_);
            return Known{.format = texture.format, .kind = texture.kind, .samples = texture.samples};
        }
        const Text* file = std::get_if<Text>(&choice);
        if (!file && set.name.empty())
            missing_[index] = quote(label_) + " needs the image " + quote(image.name.text) +
                              ", which the host does not supply: set it to a picture file or a texture";
        if (!file || file->empty()) return std::nullopt;
        return Known{.kind = planner_.library.picture({image, *file, space})->image.kind};
    }

    void check(const Step& step, const model::Binding* binding) {
        for (const model::Input& input : binding ? binding->inputs : step.inputs) needs(input.from, input.from.where);
        for (const Ref& ref : step.attached()) needs(ref, ref.where);
        const Text& callback = step.desc.callback;
        if (!callback.empty() && !(drawsPlainScene(step) && view_.hostDrewScene()))
            needsCallback(callback.text, step.title(), callback.where);
        if (const std::string why = whyNoCamera(step, view_.setup); !why.empty())
            diagnostics_.push_back({step.desc.camera.where, why});
    }

    void needs(const Ref& ref, const Location& where) {
        if (ref.image >= 0 && !missing_[ref.image].empty()) diagnostics_.push_back({where, missing_[ref.image]});
        if (!model::isSceneBuffer(ref.target) || view_.shape.scene[ref.target - model::SceneDepth + 1]) return;
        const std::string name = model::reservedTargets[ref.target];
        if (ref.target == model::SceneEmission || view_.supplied.contains(name))
            return; // Without emission, nothing glows.
        if (ref.target != model::SceneDepth) return needsCallback(name, quote(label_), where);
        const auto scene = view_.setup.callbacks.find("scene");
        if (view_.hostDrewScene() || scene == view_.setup.callbacks.end() || !scene->second.depth)
            diagnostics_.push_back({where, noSceneDepth(label_)});
    }

    void needsCallback(const std::string& name, const std::string& reader, const Location& where) {
        // A host that applies the chain to its own textures may not have handed them over yet.
        const bool sceneToCome = name == "scene" && !view_.setup.callbacks.contains("scene") && !view_.hostDrewScene();
        if (!sceneToCome) (void)findCallback(view_.setup, name, reader, where, diagnostics_);
    }

    const ViewInput& view_;
    const Planner& planner_;
    const std::shared_ptr<const model::Definition>& definition_;
    std::string label_;
    Diagnostics& diagnostics_;
    std::vector<std::string> missing_; // For each image: why no step can read it.
};

} // namespace

void checkHost(const ViewInput& view, const Planner& planner) {
    Diagnostics diagnostics;
    for (std::size_t at = 0; at < view.setup.uses.size(); ++at) {
        const UseInput& use = view.setup.uses[at];
        HostChecker(view, planner, use.definition, use.name, diagnostics).run(view.slots[at], use.images, nullptr, {});
    }
    throwErrors(std::move(diagnostics));
}

} // namespace lacquer::plan
