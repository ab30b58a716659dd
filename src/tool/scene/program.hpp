#pragma once

#include "scene/gl_objects.hpp"

#include <bitset>
#include <unordered_map>

namespace lacquer::scene {

/// Each is a macro in shaders/scene. A software renderer pays for both sides of a branch, so a program holds only what
/// its surface needs.
enum Feature : std::uint8_t {
    // clang-format off
    HasColorMap, HasEmissiveMap, HasMetalRoughMap, HasNormalMap, HasOcclusionMap, // In the order of MapSlot.
    WritesColor, WritesNormals, WritesVelocity, WritesIds, WritesEmission, // With none, it writes depth alone.
    IsBackdrop, IsOutdoors, IsLit, IsShadowed, IsPolished, IsCoated, IsByNormal, IsWater, IsMonitor,
    IsMasked, IsBlended, IsFaceted, IsPlain, IsGlowing, HasBakedShadow, FeatureCount,
    // clang-format on
};
using Features = std::bitset<FeatureCount>;

/// The texture units that follow those of the maps.
enum Unit : std::uint8_t { ShadowUnit = MapSlotCount, ProbeUnit, MirrorUnit, MonitorUnit, UnitCount };

class Program {
public:
    /// Leaves it in use. Throws Error.
    explicit Program(Features features);
    void use() const { glUseProgram(program_.id()); }

    /// These need it in use, and a literal for `name`. A uniform that it lacks is passed over.
    void set(const char* name, float value);
    void set(const char* name, const glm::vec3& value);
    void set(const char* name, const glm::vec4& value) { set(name, std::span(&value, 1)); }
    void set(const char* name, std::span<const glm::vec4> values);
    void set(const char* name, const glm::mat3& value);
    void set(const char* name, const glm::mat4& value);

private:
    GLint location(const char* name);

    GlObject program_{GlObject::Kind::Program};
    std::unordered_map<const char*, GLint> locations_;
};

} // namespace lacquer::scene
