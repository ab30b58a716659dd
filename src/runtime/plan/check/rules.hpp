#pragma once

// What a step may and may not do with its textures. The checker applies these rules to what a file says, and lowering
// applies them again to what a view makes of it.

#include "base/texture_desc.hpp"
#include "model/definition.hpp"

namespace lacquer::plan {

/// What is known of a target, a part of one, or an image.
struct Known {
    enum class Unit : std::uint8_t { Unknown, Pixels, Views };

    std::string name{}; ///< As the step calls it.
    Format format = Format::Rgba16F;
    TextureKind kind = TextureKind::Flat;
    std::optional<int> samples = 1;
    Unit unit = Unit::Unknown; ///< Of `size`.
    std::array<double, 2> size{};
};

/// Each method reports what it finds wrong, and gives true if it finds nothing.
class StepRules {
public:
    StepRules(const model::Step& step, Diagnostics& diagnostics) : step_(step), diagnostics_(diagnostics) {}

    /// `attached` are the step's targets, then its depth.
    bool targets(std::span<const Known> attached, int drawBuffers);
    /// Only some steps can write a volume or a buffer.
    bool takes(const Known& target);
    /// For an image that holds all the layers of a target, that must be known whole.
    bool outputs(const shader::Module& module, std::span<const Known> attached);
    bool sampler(const model::Input& input, const shader::SamplerType& type, const Known& from);
    bool samplerCount(std::size_t count, int most);
    bool copy(const Known& from, const Known& to);
    bool use(const Known& source, const Known& target);
    bool repeat(double count);

private:
    void image(const shader::StorageImage& image, const Known& target);
    bool block(const std::string& name, const shader::SamplerType& type, const Known& buffer, const Location& where);
    bool refuse(const std::string& why, const Location& where);
    bool refuse(const std::string& why) { return refuse(why, step_.desc.where); }

    const model::Step& step_;
    Diagnostics& diagnostics_;
};

/// The same for a target's description. What is not known is left at 1.
bool checkTarget(const model::Target& target, Extent size, double layers, double levels, int largestSide,
                 Diagnostics& diagnostics);

bool checkBuffer(const model::Target& buffer, double words, Diagnostics& diagnostics);

/// The work groups of a compute step, as whole numbers. Throws Error past the limits.
std::array<unsigned, 3> checkedGroups(const std::array<double, 3>& groups, const shader::Module& module,
                                      const std::string& step, const Location& where);

/// The message for a global target that one compositor describes as `here`, and another as `elsewhere`.
[[nodiscard]] std::string globalsDiffer(const std::string& name, const TextureDesc& here, const TextureDesc& elsewhere);

/// A side that is asked for, as one that a texture could have.
[[nodiscard]] int wholeSide(double pixels);

} // namespace lacquer::plan
