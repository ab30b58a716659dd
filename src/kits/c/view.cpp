#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/view.h>
#include <lacquer/detail/text.hpp>

#include <cstring>

using namespace lacquer;
using namespace lacquer::c;

namespace {

Blend blendIn(lacquer_blend blend, const Blend& other) {
    return choice(blend, {Blend{}, Blend::over(), Blend::add(), Blend::multiply(), other}, "blend");
}

lacquer_blend blendOut(const Blend& blend) {
    lacquer_blend constant = LACQUER_BLEND_REPLACE;
    while (blendIn(constant, blend) != blend) ++constant; // It ends at LACQUER_BLEND_OTHER at the latest.
    return constant;
}

Viewport viewportIn(const double (&numbers)[4]) {
    for (const double number : numbers) finite(number, "viewport");
    const Viewport given{numbers[0], numbers[1], numbers[2], numbers[3]};
    return given == Viewport{0, 0, 0, 0} ? Viewport{} : given;
}

// Everything is checked before anything is changed.
void applySettings(const lacquer_view_settings& given, ViewDesc& desc) {
    const Viewport viewport = viewportIn(given.viewport);
    const double scale = positiveOr(given.scale, 1.0, "scale");
    const double maxScale = positiveOr(given.max_scale, 0.0, "max_scale");
    const int samples = positiveOr(given.samples, 1, "samples");
    const Space sceneSpace = spaceIn(given.scene_space, Space::Linear);
    const Blend blend = blendIn(given.blend, desc.blend);
    // These may point into `desc` itself, if the host got them from there.
    std::string name = textOr(given.name);
    std::string scene = textOr(given.scene);
    std::string quality = textOr(given.quality);

    desc.name = std::move(name);
    desc.scene.text = std::move(scene);
    desc.quality = std::move(quality);
    desc.viewport = viewport;
    desc.scale = scale;
    desc.maxScale = maxScale;
    desc.samples = samples;
    desc.sceneSpace = sceneSpace;
    desc.blend = blend;
    desc.active = given.inactive == 0;
}

glm::vec3 vectorIn(const float* numbers, std::string_view name) {
    requireFinite({notNull(numbers, name), 3}, name);
    return {numbers[0], numbers[1], numbers[2]};
}

std::optional<glm::mat4> matrixIn(const float* numbers, std::string_view name) {
    if (numbers == nullptr) return std::nullopt;
    requireFinite({numbers, 16}, name);
    glm::mat4 matrix;
    std::memcpy(&matrix[0].x, numbers, sizeof matrix);
    return matrix;
}

Camera cameraIn(const lacquer_camera& given) {
    Camera camera;
    camera.view = matrixIn(given.view, "view");
    camera.projection = matrixIn(given.projection, "projection");
    if (!camera.view) {
        camera.position = vectorIn(given.position, "position");
        camera.lookAt = vectorIn(given.look_at, "look_at");
        if (camera.position == camera.lookAt) refuse("look_at", "is the camera's own position");
        if (const glm::vec3 up = vectorIn(given.up, "up"); up != glm::vec3(0)) camera.up = up;
    }
    camera.fovDegrees = positiveOr(given.fov_degrees, camera.fovDegrees, "fov_degrees");
    camera.orthoHeight = positiveOr(given.ortho_height, camera.orthoHeight, "ortho_height");
    camera.aspect = positiveOr(given.aspect, camera.aspect, "aspect");
    // An orthographic camera's planes may lie behind it.
    if (finite(given.near_plane, "near_plane") != 0) camera.nearPlane = given.near_plane;
    if (finite(given.far_plane, "far_plane") != 0) camera.farPlane = given.far_plane;
    camera.reversedDepth = given.reversed_depth != 0;
    camera.zeroToOneDepth = given.zero_to_one_depth != 0;
    return camera;
}

std::function<void(RenderView&)> viewListenerIn(lacquer_view_listener listener, void* user) {
    if (listener == nullptr) return {};
    return [=](RenderView& view) { callHost("a view's listener", listener, handle(view), user); };
}

} // namespace

lacquer_status lacquer_target_add_view(lacquer_target* target, const lacquer_view_settings* settings,
                                       lacquer_view** view) {
    return guarded(__func__, [&] {
        auto& out = handleOut(view, "view");
        ViewDesc desc;
        applySettings(optionalStructIn(settings, "settings"), desc);
        out = handle(object(target).addView(desc));
    });
}

lacquer_status lacquer_target_remove_view(lacquer_target* target, lacquer_view* view) {
    return guarded(__func__, [&] { object(target).removeView(object(view)); });
}

lacquer_status lacquer_target_view_count(lacquer_target* target, size_t* count) {
    return guarded(__func__, [&] { *notNull(count, "count") = object(target).viewCount(); });
}

lacquer_status lacquer_target_view_at(lacquer_target* target, size_t position, lacquer_view** view) {
    return guarded(__func__, [&] {
        auto& out = handleOut(view, "view");
        out = handle(object(target).view(position));
    });
}

lacquer_status lacquer_renderer_add_layout(lacquer_renderer* renderer, const char* name_or_path, lacquer_target* target,
                                           lacquer_view_listener set_up, void* user) {
    return guarded(__func__, [&] {
        RenderTarget& into = object(target);
        const std::optional<LayoutDesc> layout = object(renderer).loadLayout(notNull(name_or_path, "name_or_path"));
        if (!layout) throw Error(Error::Cause::BadRequest, quote(name_or_path) + " is a compositor, not a layout");
        object(renderer).addLayout(*layout, into, [&](RenderView& view, const ViewDesc&) {
            if (set_up) callHost("the layout's 'set_up'", set_up, handle(view), user);
        });
    });
}

lacquer_status lacquer_view_get_settings(lacquer_view* view, lacquer_view_settings* settings) {
    return guarded(__func__, [&] {
        const StructOut out(settings, "settings");
        const ViewDesc& desc = object(view).settings();
        out.fill({.name = desc.name.c_str(),
                  .scene = desc.scene.text.c_str(),
                  .quality = desc.quality.c_str(),
                  .viewport = {desc.viewport.left, desc.viewport.bottom, desc.viewport.width, desc.viewport.height},
                  .scale = desc.scale,
                  .samples = desc.samples,
                  .scene_space = spaceOut(desc.sceneSpace),
                  .blend = blendOut(desc.blend),
                  .inactive = !desc.active,
                  .max_scale = desc.maxScale});
    });
}

lacquer_status lacquer_view_set_settings(lacquer_view* view, const lacquer_view_settings* settings) {
    return guarded(__func__, [&] { applySettings(structIn(settings, "settings"), object(view).settings()); });
}

lacquer_status lacquer_view_set_inputs(lacquer_view* view, const char* const* names, size_t count) {
    return guarded(__func__, [&] {
        std::vector<Text> inputs;
        for (const char* name : arrayIn(names, count, "names")) inputs.emplace_back(notNull(name, "names[i]"));
        object(view).settings().inputs = std::move(inputs);
    });
}

lacquer_status lacquer_view_set_camera(lacquer_view* view, const char* name, const lacquer_camera* camera) {
    return guarded(__func__, [&] {
        const Camera ours = cameraIn(structIn(camera, "camera"));
        (name ? object(view).settings().cameras[name] : object(view).camera()) = ours;
    });
}

lacquer_status lacquer_view_set_scene_bounds(lacquer_view* view, const float* center, float radius) {
    return guarded(
        __func__, [&] { object(view).setSceneBounds(vectorIn(center, "center"), positiveOr(radius, 0.0F, "radius")); });
}

lacquer_status lacquer_view_reset_history(lacquer_view* view) {
    return guarded(__func__, [&] { object(view).resetHistory(); });
}

lacquer_status lacquer_view_reads_pointer(lacquer_view* view, int* reads) {
    return guarded(__func__, [&] { *notNull(reads, "reads") = object(view).readsPointer(); });
}

lacquer_status lacquer_view_prepare(lacquer_view* view) {
    return guarded(__func__, [&] { object(view).prepare(); });
}

lacquer_status lacquer_view_before(lacquer_view* view, lacquer_view_listener listener, void* user) {
    return guarded(__func__, [&] { object(view).beforeView(viewListenerIn(listener, user)); });
}

lacquer_status lacquer_view_after(lacquer_view* view, lacquer_view_listener listener, void* user) {
    return guarded(__func__, [&] { object(view).afterView(viewListenerIn(listener, user)); });
}
