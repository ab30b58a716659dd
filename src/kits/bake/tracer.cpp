// The only file that knows Embree, in its versions 3 and 4.

#include "bake/tracer.hpp"

#include <lacquer/diagnostic.hpp>

#include <glm/geometric.hpp>

#if LACQUER_EMBREE == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <algorithm>
#include <cassert>

namespace lacquer::bake {
namespace {

#if LACQUER_EMBREE == 3
using EmbreeContext = RTCIntersectContext;

void occlude(RTCScene scene, EmbreeContext& context, RTCRay& ray) {
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
}

void intersect(RTCScene scene, RTCRayHit& ray) {
    EmbreeContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene, &context, &ray);
}
#else
using EmbreeContext = RTCRayQueryContext;

void occlude(RTCScene scene, EmbreeContext& context, RTCRay& ray) {
    rtcInitRayQueryContext(&context);
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    rtcOccluded1(scene, &ray, &arguments);
}

void intersect(RTCScene scene, RTCRayHit& ray) { rtcIntersect1(scene, &ray); }
#endif

/// A place where a ray goes through a surface that stops part of its light.
struct Crossing {
    unsigned surface;
    float distance;
    float opacity;
    bool onEdge;

    auto operator<=>(const Crossing&) const = default;
    /// A ray through an edge hits the triangles on both sides of it, and must be dimmed only once.
    [[nodiscard]] bool repeats(const Crossing& last) const {
        return surface == last.surface && onEdge && last.onEdge && distance <= last.distance * 1.01F;
    }
};

/// Embree hands the filters a pointer to the first member.
struct Passage {
    EmbreeContext context;
    std::vector<Crossing>* crossings;
};

glm::vec3 weightsOfHit(const RTCFilterFunctionNArguments& hit) {
    assert(hit.N == 1);
    const float u = RTCHitN_u(hit.hit, 1, 0);
    const float v = RTCHitN_v(hit.hit, 1, 0);
    return {1 - u - v, u, v};
}

float opacityOfHit(const RTCFilterFunctionNArguments& hit) {
    return static_cast<const Opacity*>(hit.geometryUserPtr)->at(RTCHitN_primID(hit.hit, 1, 0), weightsOfHit(hit));
}

void keepSolidHit(const RTCFilterFunctionNArguments* hit) {
    if (opacityOfHit(*hit) < 1) hit->valid[0] = 0;
}

void dimOrStop(const RTCFilterFunctionNArguments* hit) {
    constexpr float edgeWidth = 1e-5F;
    const float opacity = opacityOfHit(*hit);
    if (opacity == 1) return;
    hit->valid[0] = 0;
    if (opacity == 0) return;
    const glm::vec3 weights = weightsOfHit(*hit);
    reinterpret_cast<Passage*>(hit->context)
        ->crossings->push_back({RTCHitN_geomID(hit->hit, 1, 0), RTCRayN_tfar(hit->ray, 1, 0), opacity,
                                std::min({weights.x, weights.y, weights.z}) < edgeWidth});
}

/// Embree finds hits in no fixed order, so they are sorted for their product to round the same way each time.
float lightThrough(std::vector<Crossing>& crossings) {
    std::ranges::sort(crossings);
    float light = 1;
    for (std::size_t at = 0; at < crossings.size(); ++at)
        if (at == 0 || !crossings[at].repeats(crossings[at - 1])) light *= 1 - crossings[at].opacity;
    return light;
}

RTCRay embreeRay(const Ray& ray) {
    return {.org_x = ray.origin.x,
            .org_y = ray.origin.y,
            .org_z = ray.origin.z,
            .dir_x = ray.direction.x,
            .dir_y = ray.direction.y,
            .dir_z = ray.direction.z,
            .tfar = ray.length,
            .mask = ~0U};
}

template <class Element>
void upload(RTCGeometry geometry, RTCBufferType type, RTCFormat format, const std::vector<Element>& elements) {
    if (void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(Element), elements.size()))
        std::ranges::copy(elements, static_cast<Element*>(buffer));
}

/// Embree builds on threads of its own, and is given as many as the tracing will have.
int openMpThreads() {
    int count = 0;
#pragma omp parallel reduction(+ : count)
    ++count;
    return count;
}

void attach(RTCDevice device, RTCScene scene, const Surface& surface) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    upload(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, surface.positions);
    upload(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, surface.triangles);
    if (surface.opacity.mode != AlphaMode::Opaque) {
        rtcSetGeometryUserData(geometry, const_cast<Opacity*>(&surface.opacity));
        rtcSetGeometryOccludedFilterFunction(geometry, dimOrStop);
        rtcSetGeometryIntersectFilterFunction(geometry, keepSolidHit);
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
}

/// No ray may slip between the triangles of a wall. Foliage is full of holes anyway, and is traced faster without
/// that care.
RTCSceneFlags careFor(const Surface& surface) {
    return surface.opacity.mode == AlphaMode::Mask ? RTC_SCENE_FLAG_NONE : RTC_SCENE_FLAG_ROBUST;
}

} // namespace

Tracer::Tracer(std::span<const Surface> surfaces)
    : device_(rtcNewDevice(("threads=" + std::to_string(openMpThreads())).c_str()), rtcReleaseDevice) {
    check();
    if (rtcGetDeviceProperty(device_.get(), RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED) == 0 ||
        rtcGetDeviceProperty(device_.get(), RTC_DEVICE_PROPERTY_BACKFACE_CULLING_ENABLED) != 0)
        throw Error(Error::Cause::System, "baking needs an Embree that has filter functions and culls no back faces");
    for (const RTCSceneFlags care : {RTC_SCENE_FLAG_ROBUST, RTC_SCENE_FLAG_NONE}) {
        if (std::ranges::count(surfaces, care, careFor) == 0) continue;
        // The build's quality stays as it is. A higher one splits triangles, which could then dim a ray twice.
        RTCScene scene = scenes_.emplace_back(rtcNewScene(device_.get()), rtcReleaseScene).get();
        rtcSetSceneFlags(scene, care);
        for (const Surface& surface : surfaces)
            if (careFor(surface) == care) attach(device_.get(), scene, surface);
        rtcCommitScene(scene);
    }
    check();
}

void Tracer::check() const {
    const RTCError error = rtcGetDeviceError(device_.get());
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw Error(Error::Cause::System, "out of memory");
    if (error != RTC_ERROR_NONE) throw Error(Error::Cause::System, "Embree failed with error " + std::to_string(error));
}

float Tracer::transmittance(const Ray& ray) const {
    std::vector<Crossing> crossings;
    Passage passage{.crossings = &crossings};
    RTCRay query = embreeRay(ray);
    for (const Scene& scene : scenes_) {
        occlude(scene.get(), passage.context, query);
        if (query.tfar < 0) return 0;
    }
    return crossings.empty() ? 1 : lightThrough(crossings);
}

std::optional<Hit> Tracer::firstSolid(const Ray& ray) const {
    RTCRayHit query{.ray = embreeRay(ray)};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    for (const Scene& scene : scenes_) intersect(scene.get(), query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return Hit{query.ray.tfar, glm::normalize(glm::dvec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z))};
}

} // namespace lacquer::bake
