#pragma once

#include "import/bundle.hpp"
#include "import/glsl_globals.hpp"

#include <nlohmann/json.hpp>

namespace lacquer::importing {

inline constexpr int longestParam = 1024; ///< In elements.

/// A compositor's `params` and `images`, which share their names.
class Params {
public:
    /// Keeps params off a name, such as a built-in uniform's, which a param would take over.
    void reserve(const std::string& name) { reserved_.insert(name); }

    /// Each gives the name that the entry got. An equal entry that wanted the same name is shared.
    std::string addParam(const std::string& wanted, JsonOut param) { return add(params_, wanted, std::move(param)); }
    std::string addImage(const std::string& wanted, JsonOut image) { return add(images_, wanted, std::move(image)); }
    /// A param of the uniform's shape. `numbers` are column-major, and are cut or padded with zeros to fit.
    std::string addUniform(const Global& uniform, std::vector<double> numbers, const std::string& description = {});
    /// A name for a target, apart from those of images.
    std::string addTarget(const std::string& wanted);

    /// Sets the compositor's two keys.
    void writeTo(JsonOut& compositor) const;
    /// A whole compositor in sRGB, with these params and images. `description` may be empty.
    [[nodiscard]] JsonOut srgbCompositor(const std::string& description, const JsonOut& targets,
                                         const JsonOut& steps) const;

private:
    std::string add(JsonOut& table, const std::string& wanted, JsonOut entry);
    [[nodiscard]] std::string candidate(const std::string& wanted, int attempt) const;

    JsonOut params_;
    JsonOut images_;
    Names reserved_{"input", "output", "true", "false"};
    Names taken_;
};

[[nodiscard]] JsonOut copyStep(const std::string& from, const std::string& to);
/// A copy to another size, made as other programs make it: by one bilinear tap, with no regard for alpha.
[[nodiscard]] JsonOut stretchStep(const std::string& from, const std::string& to);
/// An image of one texel, which is never converted.
[[nodiscard]] JsonOut flatImage(const std::vector<double>& color, const std::string& description);

} // namespace lacquer::importing
