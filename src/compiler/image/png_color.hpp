#pragma once

#include "image/color.hpp"

#include <map>

namespace lacquer {

/// The contents of a PNG file's chunks, by name.
using PngChunks = std::map<std::string_view, std::string_view>;

/// Converts an image that holds a PNG file's numbers by the first of these that the file has: cICP, iCCP, sRGB, and
/// gAMA with cHRM. HDR video's curves give linear floats; all else gives sRGB in the same format. Throws Error.
void applyPngColor(Image& image, ColorModel model, const PngChunks& chunks, const std::string& path);

} // namespace lacquer
