#pragma once

#include <lacquer/curve.hpp>
#include <lacquer/layout.hpp>

#include <functional>

namespace lacquer {

/// What a step's listener is handed.
class StepEvent {
public:
    /// Which time round the step's `repeat`.
    [[nodiscard]] virtual int index() const = 0;
    /// Before a step: overrides one of its uniforms, for this run. Throws Error for an unknown name or a wrong shape.
    virtual void set(std::string_view uniform, const Value& value) = 0;

protected:
    ~StepEvent() = default;
};

using StepListener = std::function<void(StepEvent&)>;

/// What a param follows.
struct Animation {
    std::string text{};          ///< As it was set.
    std::optional<Curve> keys{}; ///< Without them, the text is an expression.
};

/// The nearest that the param's number at that position can be, by its type and its range.
[[nodiscard]] double nearestAllowed(const ParamDesc& param, std::size_t position, double number);

/// One compositor in one chain, with its own params and history. It lives until its chain removes it.
class Use {
public:
    [[nodiscard]] virtual const std::string& name() const = 0;
    /// Valid until the next reload.
    [[nodiscard]] virtual const CompositorDesc& compositor() const = 0;
    /// Its entry in a layout, with the params that differ from their defaults.
    [[nodiscard]] virtual UseDesc describe() const = 0;

    /// Sets a param; or an image, to the name of a texture target, a host texture or a picture file.
    /// A path such as "lights[3].color" names a part of a param.
    /// A Curve, or an expression such as "1 + sin(time)", makes a param follow the use's clock.
    /// Throws Error, and changes nothing, for an unknown name or a value that does not fit.
    virtual Use& set(std::string_view param, const Value& value) = 0;
    /// A param's numbers (a colour in sRGB, an enum's index), or an image's source. An animated param has those of the
    /// last frame.
    [[nodiscard]] virtual Value get(std::string_view param) const = 0;
    /// The same, when the use's clock reads `seconds`.
    [[nodiscard]] virtual Value get(std::string_view param, double seconds) const = 0;
    /// Null if the param stands still. Valid until it is set or reset, or until the next reload.
    [[nodiscard]] virtual const Animation* animation(std::string_view param) const = 0;
    virtual Use& reset(std::string_view param) = 0;

    /// Makes the use's clock read 0 in the next frame that draws it, or else at that time. The clock is the `time` of
    /// its params, expressions and shaders. History is kept.
    virtual Use& restart(std::optional<double> atSeconds = {}) = 0;

    [[nodiscard]] virtual bool enabled() const = 0;
    /// A use that is off costs nothing. Switching it on starts its history afresh.
    virtual Use& setEnabled(bool enabled) = 0;

    /// Keeps the target's last value of each frame for `texture`.
    virtual Use& expose(std::string_view target) = 0;
    /// An exposed target as it was last written: from inside a later callback, this frame's. Id 0 before that.
    [[nodiscard]] virtual Texture texture(std::string_view target) const = 0;

    /// Called around the pass that holds the named step. An empty function removes the listener.
    virtual Use& beforeStep(std::string_view step, StepListener listener) = 0;
    virtual Use& afterStep(std::string_view step, StepListener listener) = 0;

protected:
    ~Use() = default;
};

/// The compositors of one view, in order. A call that throws leaves the chain as it was.
/// Changes made while a frame is being drawn show from the next one.
class Chain {
public:
    /// Loads and checks the compositor. Throws Error with every problem, and with whatever it needs that the view
    /// lacks: give the view its callbacks, cameras and scene first.
    virtual Use& insert(std::size_t position, const UseDesc& use) = 0;
    Use& add(const UseDesc& use) { return insert(size(), use); }
    Use& add(const char* compositor) { return add(UseDesc{.use = compositor}); }
    Use& add(const std::string& compositor) { return add(UseDesc{.use = compositor}); }
    /// Replaces the whole chain.
    virtual void assign(const std::vector<UseDesc>& uses) = 0;
    /// The same, but the present chain runs until the new one is ready. Another thread reads and checks the files, so a
    /// host's FileSystem must allow that, and each frame then does a little of the driver's work. If the new chain has
    /// errors, a frame throws them when it is done, and the present one stays. This and `assign` cancel an earlier
    /// call.
    virtual void assignInBackground(const std::vector<UseDesc>& uses) = 0;
    [[nodiscard]] virtual bool isLoading() const = 0;
    virtual void remove(const Use& use) = 0;
    virtual void move(const Use& use, std::size_t position) = 0;

    [[nodiscard]] virtual std::size_t size() const = 0;
    [[nodiscard]] virtual Use& at(std::size_t position) const = 0;
    /// The first use of that name, or null.
    [[nodiscard]] virtual Use* find(std::string_view name) const = 0;

protected:
    ~Chain() = default;
};

/// The text of one compositor, to be saved at `path`, that runs the chain's enabled uses in turn. It has all their
/// params, whose defaults are their present values or keys, and the images that they have been given. It has one clock
/// for all of them. Throws Error if no use is enabled.
[[nodiscard]] std::string chainToCompositorJson(const Chain& chain, const std::string& path);

} // namespace lacquer
