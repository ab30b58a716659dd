#include <lacquer/bake.hpp>

#include "bake/gather.hpp"
#include "bake/read_model.hpp"
#include "bake/stitch.hpp"
#include "bake/write_model.hpp"

#include <lacquer/detail/text.hpp>

#include <glm/geometric.hpp>

#include <set>
#include <utility>

namespace lacquer::bake {
namespace {

/// Where Lacquer's scenes have it for a model with no bake.
constexpr glm::vec3 studioSun(-0.48F, 0.64F, 0.60F);

void requireSetting(bool holds, const std::string& message) {
    if (!holds) throw Error(Error::Cause::BadRequest, message);
}

Settings checked(const Settings& settings) {
    requireSetting(!settings.size || (*settings.size >= smallestSize && *settings.size <= largestSize),
                   "the size must be from " + std::to_string(smallestSize) + " to " + std::to_string(largestSize));
    requireSetting(settings.distance.value_or(1) > 0, "the distance must be above 0");
    requireSetting(std::isnormal(glm::length(glm::dvec3(settings.toSun.value_or(studioSun)))),
                   "the direction to the sun must have a length");
    requireSetting(settings.sunDegrees >= 0 && settings.sunDegrees <= widestSunDegrees,
                   "the sun's width must be from 0 to " + std::to_string(std::lround(widestSunDegrees)) + " degrees");
    return settings;
}

std::string meshNames(std::span<const Surface> surfaces) {
    constexpr std::size_t mostNamed = 8;
    std::set<std::string> seen;
    std::vector<std::string> names;
    for (const Surface& surface : surfaces)
        if (seen.insert(surface.name).second && names.size() < mostNamed) names.push_back(surface.name);
    return join(names) +
           (seen.size() > mostNamed ? " or another of its " + std::to_string(seen.size()) + " meshes" : "");
}

Model bakeableModel(const gltf::Document& document) {
    Model model = readModel(document);
    if (model.surfaces.empty()) document.refuse("its scene has no triangles to bake");
    if (std::ranges::none_of(model.surfaces, &Surface::receives)) {
        model.warnings.push_back(
            {{document.path()},
             "no mesh has a second UV set (TEXCOORD_1) to bake into; add one to " + meshNames(model.surfaces)});
        throw Error(model.warnings);
    }
    Diagnostics errors;
    for (std::string& fault : layoutFaults(model.surfaces)) errors.push_back({{document.path()}, std::move(fault)});
    if (!errors.empty()) throw Error(errors);
    return model;
}

Image imageOf(const Plane& plane, int size) {
    Image image = Image::blank({size, size}, Format::Rgba16, Space::Data);
#pragma omp parallel for
    for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x) image.set(x, size - 1 - y, {plane[y * size + x], 0, 1});
    return image;
}

} // namespace

struct Bake::State {
    State(const std::string& path, const Settings& given)
        : settings(checked(given)), document(path), model(bakeableModel(document)),
          sheets(layOut(model.surfaces, given.size)), seams(findSeams(model.surfaces, sheets)), tracer(model.surfaces) {
        settings.size = sheets.front().size;
        settings.distance = given.distance.value_or(model.diagonal / 4);
        settings.toSun = glm::normalize(glm::dvec3(given.toSun.value_or(model.toSun.value_or(studioSun))));
        for (std::size_t map = 0; map < sheets.size(); ++map)
            for (const std::size_t index : sheets[map].surfaces)
                receivers.push_back({model.surfaces[index].node, model.surfaces[index].primitive, map});
        append(model.warnings, replacementWarnings(document, receivers));
    }

    Settings settings;
    gltf::Document document;
    Model model;
    std::vector<Sheet> sheets;
    std::vector<Seam> seams;
    Tracer tracer;
    std::vector<Receiver> receivers;
};

Bake::Bake(const std::string& path, const Settings& settings) : state_(std::make_unique<State>(path, settings)) {}
Bake::Bake(Bake&&) noexcept = default;
Bake& Bake::operator=(Bake&&) noexcept = default;
Bake::~Bake() = default;

const Settings& Bake::settings() const { return state_->settings; }
const std::vector<Receiver>& Bake::receivers() const { return state_->receivers; }
const Diagnostics& Bake::warnings() const { return state_->model.warnings; }

bool Bake::refine(int samples, const Progress& progress) {
    requireSetting(samples >= 1 && samples <= mostSamples,
                   "the samples must be from 1 to " + std::to_string(mostSamples));
    return gatherLight(state_->model.surfaces, state_->tracer, state_->settings, samples, state_->sheets, progress);
}

std::vector<Image> Bake::maps() const {
    std::vector<Plane> planes;
    planes.reserve(state_->sheets.size());
    for (const Sheet& sheet : state_->sheets) planes.push_back(filledPlane(sheet));
    stitch(state_->model.surfaces, state_->sheets, state_->seams, planes);
    std::vector<Image> images;
    images.reserve(planes.size());
    for (Plane& plane : planes) images.push_back(imageOf(std::exchange(plane, {}), *state_->settings.size));
    return images;
}

void Bake::requireSafeToWrite(const std::string& path) const { state_->document.requireSafeToWrite(path); }

void Bake::save(const std::string& path) const {
    requireSafeToWrite(path);
    withMaps(state_->document, state_->receivers, maps(), *state_->settings.toSun).save(path);
}

} // namespace lacquer::bake
