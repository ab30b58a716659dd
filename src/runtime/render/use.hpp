#pragma once

#include "model/motion.hpp"
#include "render/engine.hpp"

namespace lacquer::render {

class View;

class ChainUse final : public Use {
public:
    struct Listeners {
        StepListener before;
        StepListener after;
    };

    /// What reloading replaces.
    struct Loaded {
        std::shared_ptr<const model::Definition> definition;
        std::vector<double> slots;
        std::vector<plan::ImageSource> images;
        std::vector<bool> changed; ///< For each param: it has been set, and so outlives a new default.
        std::map<int, std::shared_ptr<const model::Motion>> motions{}; ///< By param.
        std::set<int> animatedByDefault{};
    };

    /// `definition` must be the one that `desc` names. Its wrong params go to `diagnostics`.
    ChainUse(Engine& engine, View* view, const UseDesc& desc,
             const std::shared_ptr<const model::Definition>& definition,
             const std::function<bool(const std::string&)>& isTexture, Diagnostics& diagnostics);

    [[nodiscard]] const std::string& name() const override { return name_; }
    [[nodiscard]] const CompositorDesc& compositor() const override { return loaded.definition->desc; }
    [[nodiscard]] UseDesc describe() const override;
    Use& set(std::string_view param, const Value& value) override;
    [[nodiscard]] Value get(std::string_view param) const override;
    [[nodiscard]] Value get(std::string_view param, double seconds) const override;
    [[nodiscard]] const Animation* animation(std::string_view param) const override;
    Use& reset(std::string_view param) override;
    Use& restart(std::optional<double> atSeconds) override;
    [[nodiscard]] bool enabled() const override { return enabled_; }
    Use& setEnabled(bool enabled) override;
    Use& expose(std::string_view target) override;
    [[nodiscard]] Texture texture(std::string_view target) const override;
    Use& beforeStep(std::string_view step, StepListener listener) override;
    Use& afterStep(std::string_view step, StepListener listener) override;

    [[nodiscard]] plan::UseInput input() const;
    [[nodiscard]] const Text& source() const { return source_; }
    [[nodiscard]] std::uint64_t id() const { return id_; }
    [[nodiscard]] std::shared_ptr<const Listeners> listeners(const std::string& step) const;
    /// This use's values, for another version of its compositor.
    [[nodiscard]] Loaded carriedTo(const std::shared_ptr<const model::Definition>& definition) const;
    /// A frame is about to draw it.
    void beginFrame();
    /// Brings its slots to that time of a frame.
    void animate(double time);
    void detach() { view_ = nullptr; }

    Loaded loaded;

private:
    [[nodiscard]] std::span<double> numbers(int param);
    [[nodiscard]] std::span<const double> numbers(int param) const;
    [[nodiscard]] std::span<const double> defaults(int param) const;
    [[nodiscard]] Error unknown(std::string_view param, const Location& where) const;
    void assign(std::string_view param, const Value& value, const Location& where,
                const std::function<bool(const std::string&)>& isTexture);
    /// With none, the param stays as it is.
    void setMotion(int param, std::shared_ptr<const model::Motion> motion);
    Use& listen(std::string_view step, StepListener Listeners::* which, StepListener listener);

    Engine& engine_;
    View* view_;
    Text source_;
    std::string name_;
    std::uint64_t id_;
    bool enabled_;
    double startSeconds_;
    bool restartsWhenDrawn_ = false;
    std::set<std::string, std::less<>> exposed_;
    std::map<std::string, std::shared_ptr<const Listeners>> listeners_;
};

/// Reports each chain target that a use reads before any use has written it.
void checkInheritance(std::span<const std::shared_ptr<ChainUse>> uses, std::size_t first, Diagnostics& diagnostics);

} // namespace lacquer::render
