#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/drawing.h>
#include <lacquer/detail/text.hpp>

using namespace lacquer;
using namespace lacquer::c;

namespace {

// It points into `at` and `step`.
lacquer_draw drawOut(const DrawContext& at, const std::string& step) {
    const CameraState& camera = at.camera;
    return {.struct_size = sizeof(lacquer_draw),
            .internal = &at,
            .view = handle(at.view),
            .step = step.c_str(),
            .view_matrix = &camera.view[0].x,
            .projection = &camera.projection[0].x,
            .unjittered_projection = &camera.unjitteredProjection[0].x,
            .previous_view_matrix = &camera.previousView[0].x,
            .previous_projection = &camera.previousProjection[0].x,
            .camera_position = {camera.position.x, camera.position.y, camera.position.z},
            .jitter = {camera.jitter.x, camera.jitter.y},
            .near_plane = camera.nearPlane,
            .far_plane = camera.farPlane,
            .reversed_depth = camera.reversedDepth,
            .zero_to_one_depth = camera.zeroToOneDepth,
            .framebuffer = at.framebuffer,
            .viewport = {at.viewport.x, at.viewport.y, at.viewport.width, at.viewport.height},
            .time_seconds = at.timeSeconds,
            .delta_seconds = at.deltaSeconds,
            .frame = at.frame,
            .index = at.index,
            .layer = at.layer,
            .mask = at.args.mask,
            .first_queue = at.args.firstQueue,
            .last_queue = at.args.lastQueue,
            .scheme = at.args.scheme.c_str()};
}

DrawCallback drawCallbackIn(const char* name, lacquer_draw_callback callback, void* user) {
    if (callback == nullptr) return {};
    // C needs a zero byte after the step's name. The copy is kept between calls, so a steady frame allocates nothing.
    return [=, what = "the callback " + quote(name), step = std::string()](const DrawContext& at) mutable {
        step = at.step;
        const lacquer_draw draw = drawOut(at, step);
        callHost(what, callback, &draw, user);
    };
}

const DrawContext& contextOf(const lacquer_draw* at) {
    if (notNull(at, "at")->internal == nullptr) refuse("at", "is not what a callback was handed");
    return *static_cast<const DrawContext*>(at->internal);
}

SceneTextures sceneIn(const lacquer_scene* scene) {
    const lacquer_scene given = structIn(scene, "scene");
    return {.color = textureIn(given.color, "color"),
            .depth = textureIn(given.depth, "depth"),
            .normals = textureIn(given.normals, "normals"),
            .velocity = textureIn(given.velocity, "velocity"),
            .ids = textureIn(given.ids, "ids"),
            .emission = textureIn(given.emission, "emission")};
}

} // namespace

lacquer_status lacquer_view_on_draw(lacquer_view* view, const char* name, lacquer_draw_callback callback, void* user,
                                    unsigned promises) {
    return guarded(__func__, [&] {
        notNull(name, "name");
        constexpr unsigned known = LACQUER_DRAW_COVERS | LACQUER_DRAW_NO_DEPTH;
        if ((promises & ~known) != 0) refuse("promises", "has a bit that is no LACQUER_DRAW_ constant");
        object(view).onDraw(
            name, drawCallbackIn(name, callback, user),
            {.covers = (promises & LACQUER_DRAW_COVERS) != 0, .depth = (promises & LACQUER_DRAW_NO_DEPTH) == 0});
    });
}

lacquer_status lacquer_draw_input(const lacquer_draw* at, const char* name, lacquer_texture* texture) {
    return guarded(__func__, [&] {
        const StructOut out(texture, "texture");
        notNull(name, "name");
        out.fill(textureOut(contextOf(at).input(name)));
    });
}

lacquer_status lacquer_draw_input_size(const lacquer_draw* at, const char* name, int* width, int* height) {
    return guarded(__func__, [&] {
        *notNull(width, "width") = *notNull(height, "height") = 0;
        notNull(name, "name");
        for (const NamedTexture& input : contextOf(at).inputs) {
            if (input.name != name) continue;
            *width = input.used.width;
            *height = input.used.height;
        }
    });
}

lacquer_status lacquer_draw_value(const lacquer_draw* at, const char* name, lacquer_value* value) {
    return guarded(__func__, [&] {
        lacquer_value& out = *notNull(value, "value");
        notNull(name, "name");
        out = valueOut(contextOf(at).value(name));
    });
}

lacquer_status lacquer_view_set_scene(lacquer_view* view, const lacquer_scene* scene) {
    return guarded(__func__, [&] { object(view).setScene(sceneIn(scene)); });
}

lacquer_status lacquer_view_apply(lacquer_view* view, const lacquer_scene* scene, const lacquer_frame* frame) {
    return guarded(__func__, [&] { object(view).apply(sceneIn(scene), frameIn(frame)); });
}
