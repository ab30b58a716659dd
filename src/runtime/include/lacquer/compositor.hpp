#pragma once

// A compositor as plain data: what a JSON file says, key for key. docs/format.md gives the meanings.

#include <lacquer/diagnostic.hpp>
#include <lacquer/types.hpp>
#include <lacquer/value.hpp>

#include <optional>

namespace lacquer {

/// A name, path or expression, and where its author wrote it.
struct Text {
    std::string text;
    Location where;

    Text() = default;
    Text(std::string value, Location place = {}) : text(std::move(value)), where(std::move(place)) {}
    Text(const char* value) : text(value) {}
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Text(Number number) : text(Value(number).toString()) {}
    [[nodiscard]] bool empty() const { return text.empty(); }
};

/// A number, or an expression that gives one.
using Expr = Text;

struct NamedValue {
    Text name{};
    Value value{};
};

enum class ParamType : std::uint8_t {
    // clang-format off
    Float, Int, Bool, Vec2, Vec3, Vec4, Color, Enum, Mat3, Mat4, IVec2, IVec3, IVec4, Struct,
    // clang-format on
};

/// The type's name in files, such as "vec3".
[[nodiscard]] std::string_view paramTypeName(ParamType type);

/// How an editor lets a param be changed, besides by its numbers.
enum class Widget : std::uint8_t {
    Plain,
    Wheel,   ///< A vec3 of red, green and blue, with a colour wheel.
    Object,  ///< An int, which a click sets to the number in `scene.ids` there.
    Trigger, ///< A vec2, which a click sets to its place. The click also restarts the use's clock.
};

struct ParamDesc {
    Text name{};
    ParamType type = ParamType::Float;
    Value initial{}; ///< The file's `default`. Keys and expressions are text.
    Value min{};     ///< Empty, one number, or one for each component.
    Value max{};
    std::vector<std::string> values{}; ///< Of an enum.
    int length = 1;                    ///< Above 1, an array.
    bool constant = false;             ///< A macro in the GLSL, instead of a uniform.
    std::string description{};
    // These are for editors, and change no frame.
    std::string label{}; ///< Shown instead of the name.
    std::string group{}; ///< The heading that it stands under.
    double step = 0;     ///< What a slider moves by. With 0, by any amount.
    Widget widget = Widget::Plain;
    std::vector<ParamDesc> members{}; ///< Of a struct. Its numbers are theirs, in this order.

    /// How many numbers hold it. A colour always has four.
    [[nodiscard]] std::size_t numberCount() const;
};

/// A named expression.
struct LetDesc {
    Text name{};
    Expr value{};
};

struct ImageDesc {
    Text name{};
    Text file{};
    Value color{}; ///< With no file, one texel. With neither, the host supplies the image.
    bool data = false;
    bool mipmaps = false;
    std::string description{};
    bool table = false;   ///< The file's `"space": "table"`: data, which is read as a colour table.
    bool topDown = false; ///< The file's `"origin": "top_left"`.
};

enum class Scope : std::uint8_t { Local, Chain, Global };

struct TargetDesc {
    Text name{};
    std::vector<Expr> scale{}; ///< One, or one for each axis.
    std::vector<Expr> size{};  ///< Or, for `input`, just "source".
    Text of{};                 ///< The target or image that `scale` refers to, instead of the view.
    std::optional<Format> format{};
    Expr samples{};
    Expr levels{}; ///< Or "all".
    Expr layers{}; ///< Or "cube".
    bool history = false;
    Scope scope = Scope::Local;
    bool data = false; ///< The file's `"space": "data"`.
    Expr slices{};     ///< Makes it a volume.
    Text supplies{};   ///< A buffer of the scene, such as "scene.depth".
};

/// With neither `bytes` nor `counters`, the host supplies it.
struct BufferDesc {
    Text name{};
    Expr bytes{};
    Expr counters{};
    bool history = false;
    Scope scope = Scope::Local;
};

enum class Filter : std::uint8_t { Linear, Nearest, Bilinear };
enum class Wrap : std::uint8_t { Clamp, Repeat, Mirror, Border };

struct Sampling {
    Filter filter = Filter::Linear;
    Wrap wrapX = Wrap::Clamp;
    Wrap wrapY = Wrap::Clamp; ///< Also the third axis.
    bool operator==(const Sampling&) const = default;
};

struct InputDesc {
    Text name{}; ///< The sampler's.
    Text from{};
    Sampling sampling{};
    int age = 0;          ///< Above 0: a target with history, as the frame so many before this one left it.
    bool mipmaps = false; ///< The target is sampled with a mip chain that the driver makes.
};

/// A uniform, or a param of a used compositor: one expression a component, or the name of a whole param.
struct BindingDesc {
    Text name{};
    std::vector<Expr> components{};
};

enum class BlendFactor : std::uint8_t {
    // clang-format off
    Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor,
    SrcAlpha, OneMinusSrcAlpha, DstAlpha, OneMinusDstAlpha,
    // clang-format on
};
enum class BlendOp : std::uint8_t { Add, Subtract, ReverseSubtract, Min, Max };

struct BlendEquation {
    BlendFactor source = BlendFactor::One;
    BlendFactor destination = BlendFactor::Zero;
    BlendOp op = BlendOp::Add;
    bool operator==(const BlendEquation&) const = default;
};

/// The default replaces.
struct Blend {
    BlendEquation color{};
    BlendEquation alpha{};
    bool operator==(const Blend&) const = default;

    static constexpr Blend add() {
        return {{BlendFactor::One, BlendFactor::One}, {BlendFactor::One, BlendFactor::One}};
    }
    static constexpr Blend multiply() { return {{BlendFactor::DstColor}, {BlendFactor::DstAlpha}}; }
    /// The file's `alpha`.
    static constexpr Blend over() {
        return {{BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha},
                {BlendFactor::One, BlendFactor::OneMinusSrcAlpha}};
    }
};

enum class Compare : std::uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };
enum class StencilOp : std::uint8_t { Keep, Zero, Replace, Increment, IncrementWrap, Decrement, DecrementWrap, Invert };

struct DepthDesc {
    Text target{};                 ///< Without one, a callback gets a cleared buffer of its own.
    bool none = false;             ///< The file's `"depth": false`.
    std::optional<Compare> test{}; ///< `Less` for a callback, else `Always`.
    std::optional<bool> write{};   ///< On for a callback, a copy, and a shader that sets gl_FragDepth.
    std::optional<double> clear{};
};

struct StencilOps {
    StencilOp fail = StencilOp::Keep;
    StencilOp depthFail = StencilOp::Keep;
    StencilOp pass = StencilOp::Keep;
};

struct StencilDesc {
    Compare test = Compare::Always;
    int reference = 0;
    int readMask = 255;
    int writeMask = 255;
    StencilOps front{};
    std::optional<StencilOps> back{};
    std::optional<int> clear{};
};

/// What a callback step tells the host to draw. Lacquer gives these no meaning.
struct DrawArguments {
    std::uint32_t mask = 0xffffffff;
    int firstQueue = 0;
    int lastQueue = 255;
    std::string scheme{};
    std::vector<NamedValue> values{};
};

/// At most one of `shader`, `callback`, `compute`, `copy`, `mipmaps`, `use` and `steps` is set.
struct StepDesc {
    std::string name{};
    Text shader{};
    Text vertex{};
    Text callback{};
    Text compute{};
    std::optional<InputDesc> copy{};
    Text mipmaps{};
    Text use{};
    std::vector<StepDesc> steps{};

    std::vector<InputDesc> inputs{};
    std::vector<BindingDesc> uniforms{};
    std::vector<BindingDesc> params{};
    std::vector<Text> targets{}; ///< By default `output`.
    bool depthOnly = false;      ///< The file's `"target": []`.
    std::vector<Expr> clear{};
    Blend blend{};
    Text channels{};
    std::vector<Expr> rect{};
    DepthDesc depth{};
    std::optional<StencilDesc> stencil{};
    std::vector<Expr> groups{};
    Text camera{};
    std::optional<DrawArguments> args{};

    Expr condition{}; ///< The file's `if`.
    Expr repeat{};
    bool once = false;
    Location where{};
};

struct TechniqueDesc {
    Text quality{};
    std::vector<std::string> extensions{};
    std::vector<TargetDesc> targets{};
    std::vector<StepDesc> steps{};
    Location where{};
};

struct CompositorDesc {
    std::string description{};
    Space inputSpace = Space::Linear;
    Space outputSpace = Space::Linear;
    bool jitter = false;
    std::vector<ParamDesc> params{};
    std::vector<LetDesc> lets{};
    std::vector<ImageDesc> images{};
    std::vector<TargetDesc> targets{};
    std::vector<StepDesc> steps{};
    std::vector<TechniqueDesc> techniques{}; ///< Instead of `steps`.
    Location where{};                        ///< Paths are relative to its file.
    std::vector<BufferDesc> buffers{};
    bool upscales = false;
};

/// What the steps of a compositor, and of those that it uses, ask of a host by name.
struct HostNeeds {
    /// As the first step that calls it has it.
    struct Callback {
        std::string name{};
        bool isOpaque = false;               ///< It has a depth buffer, and does not blend.
        std::vector<std::string> supplies{}; ///< For each colour target, its buffer of the scene, or nothing.
    };
    std::vector<Callback> callbacks{};
    std::vector<std::string> cameras{};
    std::vector<std::string> buffers{};
};

} // namespace lacquer
