// ICC colour profiles, through LittleCMS.

#include "image/codecs.hpp"
#include "image/color.hpp"

#include <glm/glm.hpp>

#include <memory>

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>

namespace lacquer {
namespace {

using IccProfile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using IccTransform = std::unique_ptr<void, decltype(&cmsDeleteTransform)>;

/// Programs leave an RGB profile on a picture that they make grey. It still says what each grey is.
bool profileFits(ColorModel model, cmsColorSpaceSignature channels) {
    if (model == ColorModel::Inks) return channels == cmsSigCmykData;
    return channels == cmsSigRgbData || (model == ColorModel::Grey && channels == cmsSigGrayData);
}

/// How LittleCMS finds a profile's channels among the four of an image.
cmsUInt32Number iccLayout(cmsColorSpaceSignature channels, Format format) {
    const cmsUInt32Number sample = BYTES_SH(format == Format::Rgba16 ? 2 : 1);
    if (channels == cmsSigCmykData) return sample | COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(1);
    if (channels == cmsSigGrayData) return sample | COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3);
    return sample | COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1);
}

/// Leaves the fourth channel as it is.
void transformPixels(const IccTransform& transform, Image& image) {
    const auto count = static_cast<cmsUInt32Number>(image.size.width * image.size.height);
    cmsDoTransform(transform.get(), image.bytes.data(), image.bytes.data(), count);
}

/// There are many profiles of sRGB, which differ in their rounding. A picture that has one must stay exactly as it is.
bool changesColors(const IccTransform& transform, ColorModel model, Format format) {
    constexpr int steps = 16;
    Image before = Image::blank({steps * steps, steps}, format, Space::Srgb);
    for (int y = 0; y < steps; ++y)
        for (int x = 0; x < steps * steps; ++x) {
            const glm::ivec3 step = model == ColorModel::Grey ? glm::ivec3(y) : glm::ivec3(x % steps, x / steps, y);
            before.set(x, y, {glm::vec3(step) / float{steps - 1}, 1});
        }
    Image after = before;
    transformPixels(transform, after);
    for (int y = 0; y < steps; ++y)
        for (int x = 0; x < steps * steps; ++x)
            if (glm::any(glm::greaterThan(glm::abs(after.at(x, y) - before.at(x, y)), glm::vec4(1.5F / 255))))
                return true;
    return false;
}

} // namespace

void refuseProfile(const std::string& path) {
    refusePicture(path, "the picture's colour profile is damaged; save it again, or without the profile");
}

bool applyProfile(Image& image, ColorModel model, std::string_view profile, const std::string& path) {
    if (profile.empty()) return false;
    const IccProfile from(cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
                          cmsCloseProfile);
    if (!from) refuseProfile(path);
    const cmsColorSpaceSignature channels = cmsGetColorSpace(from.get());
    if (!profileFits(model, channels)) return false;

    const IccProfile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
    // For these, LittleCMS's fast way is a coarse table, which is several levels off near black.
    const bool exact = image.format == Format::Rgba16 || channels == cmsSigGrayData;
    const IccTransform transform(cmsCreateTransform(from.get(), iccLayout(channels, image.format), srgb.get(),
                                                    iccLayout(cmsSigRgbData, image.format), INTENT_PERCEPTUAL,
                                                    exact ? cmsFLAGS_NOOPTIMIZE : 0),
                                 cmsDeleteTransform);
    if (!transform) refuseProfile(path);
    if (model == ColorModel::Inks || changesColors(transform, model, image.format)) transformPixels(transform, image);
    if (model == ColorModel::Inks) changePixels(image, [](const glm::vec4& c) { return glm::vec4(glm::vec3(c), 1); });
    return true;
}

} // namespace lacquer
