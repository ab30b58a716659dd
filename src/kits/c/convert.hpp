#pragma once

// The types of <lacquer/c/types.h> as C++ ones, and back. What comes in is checked, and may throw BadArgument.

#include <lacquer/c/types.h>
#include <lacquer/view.hpp>

namespace lacquer::c {

Extent extentIn(int width, int height);
Space spaceIn(lacquer_space space, Space byDefault);
Format formatIn(const char* name, Format byDefault);
/// Null is no texture.
Texture textureIn(const lacquer_texture* texture, std::string_view name);
Frame frameIn(const lacquer_frame* frame);

lacquer_space spaceOut(Space space);
/// The text lives for ever.
const char* formatOut(Format format);
lacquer_texture textureOut(const Texture& texture);
/// It points into `value`.
lacquer_value valueOut(const Value& value);

} // namespace lacquer::c
