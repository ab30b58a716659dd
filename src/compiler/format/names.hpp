#pragma once

// What files call the values of each enum, in the enum's order.

#include "base/formats.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

namespace lacquer::format {

inline constexpr int formatVersion = 1;

using Names = std::vector<std::string>;

inline Names names(Space /*tag*/) { return {"linear", "srgb"}; }
inline Names names(Format /*tag*/) { return namesOf(allFormats()); }
inline Names names(Scope /*tag*/) { return {"local", "chain", "global"}; }
inline Names names(Filter /*tag*/) { return {"linear", "nearest", "bilinear"}; }
inline Names names(Wrap /*tag*/) { return {"clamp", "repeat", "mirror", "border"}; }
inline Names names(Widget /*tag*/) { return {"plain", "wheel", "object", "trigger"}; }
inline Names names(BlendOp /*tag*/) { return {"add", "subtract", "reverse_subtract", "min", "max"}; }
inline Names names(ParamType /*tag*/) {
    Names all;
    for (int type = 0; type <= static_cast<int>(ParamType::Struct); ++type)
        all.emplace_back(paramTypeName(static_cast<ParamType>(type)));
    return all;
}
inline Names names(BlendFactor /*tag*/) {
    return {"zero",      "one",
            "src_color", "one_minus_src_color",
            "dst_color", "one_minus_dst_color",
            "src_alpha", "one_minus_src_alpha",
            "dst_alpha", "one_minus_dst_alpha"};
}
inline Names names(Compare /*tag*/) {
    return {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"};
}
inline Names names(StencilOp /*tag*/) {
    return {"keep", "zero", "replace", "increment", "increment_wrap", "decrement", "decrement_wrap", "invert"};
}

template <class Enum>
std::string nameOf(Enum value) {
    return names(value).at(static_cast<std::size_t>(value));
}

struct NamedBlend {
    std::string_view name;
    Blend blend;
};

inline constexpr std::array<NamedBlend, 4> namedBlends{
    {{"replace", {}}, {"add", Blend::add()}, {"multiply", Blend::multiply()}, {"alpha", Blend::over()}}};

} // namespace lacquer::format
