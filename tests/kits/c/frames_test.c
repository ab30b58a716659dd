// Views, callbacks, textures and frames.

#include "tests.h"

#include <string.h>

static void viewsLieOverOneAnother(Stage* stage) {
    lacquer_view_settings settings = {
        .struct_size = sizeof settings, .name = "map", .viewport = {0.5, 0, 0.5, 1}, .blend = LACQUER_BLEND_ADD};
    lacquer_view* map;
    OK(lacquer_target_add_view(stage->target, &settings, &map));
    OK(lacquer_view_on_draw(map, "scene", drawColor, stage->color, LACQUER_DRAW_COVERS | LACQUER_DRAW_NO_DEPTH));
    CHECK(draws(stage, 0.5, 0.25, 0.125) && targetShows(stage, 4, 1, 0.5, 0.25));

    OK(lacquer_view_get_settings(map, &settings));
    CHECK(settings.blend == LACQUER_BLEND_ADD && settings.samples == 1 && settings.scene_space == LACQUER_SPACE_LINEAR);
    settings.inactive = 1;
    OK(lacquer_view_set_settings(map, &settings));
    OK(lacquer_view_get_settings(map, &settings));
    OK(drawFrame(stage));
    CHECK(equal(settings.name, "map") && settings.viewport[0] == 0.5 && targetShows(stage, 4, 0.5, 0.25, 0.125));

    lacquer_view* found;
    size_t count;
    OK(lacquer_target_view_at(stage->target, 1, &found));
    OK(lacquer_target_remove_view(stage->target, found));
    OK(lacquer_target_view_count(stage->target, &count));
    CHECK(found == map && count == 1);
}

static lacquer_status checkTheDraw(const lacquer_draw* at, void* user) {
    Stage* stage = user;
    GLint bound;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    CHECK(at->struct_size == sizeof *at && at->view == stage->view && at->framebuffer == (unsigned)bound);
    CHECK(equal(at->step, "shadows") && at->viewport.width == 8 && at->viewport.height == 8);
    CHECK(at->time_seconds == 2.5 && at->delta_seconds == 0.25 && at->frame == 7);
    CHECK(at->mask == 6 && at->first_queue == 50 && at->last_queue == 60 && equal(at->scheme, "flat"));
    // The named camera is 3 units up the z axis, and sees 90 degrees.
    CHECK(near(at->camera_position[2], 3) && near(at->view_matrix[14], -3) && near(at->projection[5], 1));
    CHECK(near(at->near_plane, 0.1) && near(at->far_plane, 20));

    lacquer_value value;
    OK(lacquer_draw_value(at, "bias", &value));
    CHECK(value.count == 2 && value.numbers[1] == 2);
    OK(lacquer_draw_value(at, "absent", &value));
    CHECK(value.count == 0 && !value.text);
    return drawColor(at, (float[]){0, 1, 0});
}

static void callbacksGetTheirStepAndCamera(Stage* stage) {
    const lacquer_camera sun = {.struct_size = sizeof sun, .position = {0, 0, 3}, .fov_degrees = 90, .far_plane = 20};
    OK(lacquer_view_set_camera(stage->view, "sun", &sun));
    OK(lacquer_view_on_draw(stage->view, "casters", checkTheDraw, stage, 0));
    addText(stage, "shadows.json",
            "{\"steps\": [{\"name\": \"shadows\", \"callback\": \"casters\", \"camera\": \"sun\","
            " \"args\": {\"mask\": 6, \"queues\": [50, 60], \"scheme\": \"flat\", \"bias\": [1, 2]}}]}");
    OK(lacquer_chain_add(stage->view, "shadows.json", NULL));
    const lacquer_frame frame = {
        .struct_size = sizeof frame, .time_seconds = 2.5, .delta_seconds = &(double){0.25}, .index = &(int){7}};
    OK(lacquer_renderer_render_frame(stage->renderer, &frame));
    CHECK(targetShows(stage, 0, 0, 1, 0));
}

static lacquer_status drawMatrices(const lacquer_draw* at, void* user) {
    (void)user;
    return drawColor(at, (float[]){at->view_matrix[12], at->projection[0], at->previous_view_matrix[12]});
}

static void aHostGivesItsOwnMatrices(Stage* stage) {
    float view[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.5F, 0, 0, 1};
    const float projection[16] = {0.25F, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1};
    const lacquer_camera camera = {.struct_size = sizeof camera, .view = view, .projection = projection};
    OK(lacquer_view_on_draw(stage->view, "scene", drawMatrices, NULL, 0));
    OK(lacquer_view_set_camera(stage->view, NULL, &camera));
    CHECK(draws(stage, 0.5, 0.25, 0.5));
    view[12] = 1;
    OK(lacquer_view_set_camera(stage->view, NULL, &camera));
    CHECK(draws(stage, 1, 0.25, 0.5));
    view[12] = 2;
    OK(lacquer_view_set_camera(stage->view, NULL, &camera));
    OK(lacquer_view_reset_history(stage->view));
    CHECK(draws(stage, 2, 0.25, 2));
}

static void shadersSeeThePointerTheDateAndTheBounds(Stage* stage) {
    addText(stage, "clock.frag",
            "#version 330 core\nuniform vec4 pointer, date, sceneBounds; out vec4 color;\n"
            "void main() { color = vec4(pointer.xy, date.y * sceneBounds.y + sceneBounds.w, 1); }\n");
    OK(lacquer_chain_add(stage->view, "clock.frag", NULL));
    const lacquer_frame frame = {
        .struct_size = sizeof frame, .date = (float[]){2001, 2, 3, 4}, .pointer = (float[]){0.25F, 0.75F}};
    int reads = 0;
    OK(lacquer_view_set_scene_bounds(stage->view, (float[]){0, 3, 0}, 0.5F));
    OK(lacquer_renderer_render_frame(stage->renderer, &frame));
    OK(lacquer_view_reads_pointer(stage->view, &reads));
    CHECK(reads && targetShows(stage, 0, 0.25, 0.75, 6.5));
}

static lacquer_texture uploadColor(const Stage* stage, float red, float green, float blue) {
    lacquer_image* image = flatImage(red, green, blue);
    lacquer_texture texture = {.struct_size = sizeof texture};
    OK(lacquer_renderer_upload(stage->renderer, image, &texture));
    lacquer_image_destroy(image);
    return texture;
}

static void texturesGoInAndComeOut(Stage* stage) {
    const lacquer_texture video = uploadColor(stage, 0.125F, 0.5F, 1);
    OK(lacquer_renderer_set_texture(stage->renderer, "video", &video));
    addText(stage, "show.json",
            "{\"images\": {\"picture\": {\"color\": [0, 0, 0]}}, \"targets\": {\"kept\": {}},"
            " \"steps\": [{\"copy\": \"input\", \"target\": \"kept\"}, {\"copy\": \"picture\"}]}");
    lacquer_use* show;
    lacquer_value source;
    OK(lacquer_chain_add(stage->view, "show.json", &show));
    OK(lacquer_use_set_text(show, "picture", "video"));
    OK(lacquer_use_get(show, "picture", &source));
    OK(lacquer_use_expose(show, "kept"));
    CHECK(equal(source.text, "video") && draws(stage, 0.125, 0.5, 1));
    lacquer_texture kept = {.struct_size = sizeof kept};
    OK(lacquer_use_texture(show, "kept", &kept));
    CHECK(textureShows(stage, &kept, 0, 0.5, 0.25, 0.125));

    OK(lacquer_renderer_set_texture(stage->renderer, "video", NULL));
    OK(lacquer_use_reset(show, "picture"));
    REFUSED(lacquer_use_set_text(show, "picture", "video"), "video");
    CHECK(glIsTexture(video.id));
    OK(lacquer_renderer_release(stage->renderer, video.id));
    CHECK(!glIsTexture(video.id));
}

static void aDrawnSceneIsApplied(Stage* stage) {
    const lacquer_texture first = uploadColor(stage, 1, 0, 0.5F);
    const lacquer_texture second = uploadColor(stage, 0, 1, 0.25F);
    lacquer_scene scene = {.struct_size = sizeof scene, .color = &first};
    OK(lacquer_view_set_scene(stage->view, &scene));
    OK(lacquer_use_set_text(addGain(stage), "gain", "2,2,2"));
    CHECK(draws(stage, 2, 0, 1));
    scene.color = &second;
    OK(lacquer_view_apply(stage->view, &scene, &(lacquer_frame){.struct_size = sizeof(lacquer_frame)}));
    CHECK(targetShows(stage, 0, 0, 2, 0.5));
}

static lacquer_status showMonitor(const lacquer_draw* at, void* user) {
    const Stage* stage = user;
    lacquer_target* monitor;
    lacquer_texture input = {.struct_size = sizeof input};
    OK(lacquer_renderer_find_target(stage->renderer, "monitor", &monitor));
    OK(lacquer_target_render(monitor));
    OK(lacquer_draw_input(at, "monitor", &input));
    CHECK(input.width == 2 && input.height == 3 && textureShows(stage, &input, 0, 0.5, 0.25, 0.125));
    return drawColor(at, (float[]){0, 0, 1});
}

static lacquer_status setUpView(lacquer_view* view, void* user) {
    Stage* stage = user;
    lacquer_view_settings settings = {.struct_size = sizeof settings};
    OK(lacquer_view_get_settings(view, &settings));
    if (equal(settings.scene, "yard")) return lacquer_view_on_draw(view, "scene", drawColor, stage->color, 0);
    OK(lacquer_view_set_inputs(view, (const char*[]){"monitor"}, 1));
    return lacquer_view_on_draw(view, "scene", showMonitor, stage, 0);
}

static lacquer_status refuseView(lacquer_view* view, void* user) {
    (void)view;
    (void)user;
    return 1;
}

static void aLayoutAddsTargetsThatCallbacksRender(Stage* stage) {
    addText(stage, "room.json",
            "{\"targets\": {\"monitor\": {\"size\": [4, 4], \"views\": [{\"scene\": \"yard\"}]}},"
            " \"views\": [{\"scene\": \"room\"}]}");
    lacquer_target* monitor;
    REFUSED(lacquer_renderer_add_layout(stage->renderer, "bloom", stage->target, NULL, NULL), "not a layout");
    FAILS(lacquer_renderer_add_layout(stage->renderer, "room.json", stage->target, refuseView, NULL),
          LACQUER_CALLBACK_FAILED, "'set_up' returned 1");
    REFUSED(lacquer_renderer_find_target(stage->renderer, "monitor", &monitor), "no texture target 'monitor'");

    OK(lacquer_renderer_add_layout(stage->renderer, "room.json", stage->target, setUpView, stage));
    OK(lacquer_renderer_find_target(stage->renderer, "monitor", &monitor));
    OK(lacquer_target_set_automatic(monitor, 0));
    OK(lacquer_target_resize(monitor, 2, 3));
    CHECK(draws(stage, 0, 0, 1));
    OK(lacquer_renderer_remove_target(stage->renderer, monitor));
    REFUSED(lacquer_renderer_find_target(stage->renderer, "monitor", &monitor), "monitor");
}

static void theScreenIsWhicheverFramebufferIsBound(Stage* stage) {
    const lacquer_screen_desc bound = {
        .struct_size = sizeof bound, .framebuffer = LACQUER_BOUND_FRAMEBUFFER, .keep_contents = 1};
    const lacquer_view_settings left = {.struct_size = sizeof left, .viewport = {0, 0, 0.5, 1}};
    const lacquer_frame frame = {.struct_size = sizeof frame, .width = 2, .height = 1};
    lacquer_target* screen;
    lacquer_view* view;
    OK(lacquer_renderer_set_screen(stage->renderer, &bound));
    OK(lacquer_renderer_screen(stage->renderer, &screen));
    OK(lacquer_target_add_view(screen, &left, &view));
    OK(lacquer_view_on_draw(view, "scene", drawColor, (float[]){1, 0, 0.2159F}, 0)); // Blue is 128 in sRGB.

    GLuint framebuffers[2];
    GLuint buffers[2];
    glGenFramebuffers(2, framebuffers);
    glGenRenderbuffers(2, buffers);
    for (int at = 0; at < 2; ++at) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[at]);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 2, 1);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[at]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffers[at]);
        drawColor(NULL, (float[]){0, 1, 0});
        OK(lacquer_renderer_render_frame(stage->renderer, &frame));
        unsigned char pixels[8];
        glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        CHECK(memcmp(pixels, (unsigned char[]){255, 0, 128, 255, 0, 255, 0, 255}, sizeof pixels) == 0);
    }
    glDeleteFramebuffers(2, framebuffers);
    glDeleteRenderbuffers(2, buffers);
}

static char heard[8];

static lacquer_status hearFrame(void* letter) {
    heard[strlen(heard)] = *(const char*)letter;
    return LACQUER_OK;
}

static lacquer_status hearView(lacquer_view* view, void* letter) { return view ? hearFrame(letter) : 1; }

static void listenersRunInOrder(Stage* stage) {
    OK(lacquer_renderer_before_frame(stage->renderer, hearFrame, "a"));
    OK(lacquer_view_before(stage->view, hearView, "b"));
    OK(lacquer_view_after(stage->view, hearView, "c"));
    OK(lacquer_renderer_after_frame(stage->renderer, hearFrame, "d"));
    OK(drawFrame(stage));
    OK(lacquer_renderer_before_frame(stage->renderer, NULL, NULL));
    OK(lacquer_view_after(stage->view, NULL, NULL));
    OK(drawFrame(stage));
    CHECK(equal(heard, "abcdbd"));
}

static lacquer_stats statsOf(const Stage* stage) {
    lacquer_stats stats = {.struct_size = sizeof stats};
    OK(lacquer_renderer_stats(stage->renderer, &stats));
    return stats;
}

static void settingsShowInTheStats(Stage* stage) {
    addGain(stage);
    addGain(stage);
    OK(lacquer_view_prepare(stage->view));
    const lacquer_stats prepared = statsOf(stage);
    OK(drawFrame(stage));
    const lacquer_stats fused = statsOf(stage);
    CHECK(prepared.programs_compiled > 0 && fused.programs_compiled == prepared.programs_compiled);

    lacquer_settings settings = {.struct_size = sizeof settings, .unoptimized = 1};
    OK(lacquer_renderer_set_settings(stage->renderer, &settings));
    OK(drawFrame(stage));
    CHECK(statsOf(stage).passes_run > fused.passes_run && statsOf(stage).plans_compiled > fused.plans_compiled);
    settings.memory_limit = 1;
    OK(lacquer_renderer_set_settings(stage->renderer, &settings));
    OK(lacquer_target_resize(stage->target, 64, 64));
    CHECK(drawFrame(stage) != LACQUER_OK && holds(lacquer_message(), "limit"));
}

static void anAbandonedContextIsLeftAlone(Stage* stage) {
    const char* device;
    OK(lacquer_renderer_device_name(stage->renderer, &device));
    CHECK(holds(device, (const char*)glGetString(GL_RENDERER)));
    const lacquer_texture texture = uploadColor(stage, 0, 0, 0);
    OK(lacquer_renderer_abandon_context(stage->renderer));
    lacquer_renderer_destroy(stage->renderer);
    stage->renderer = NULL;
    CHECK(glIsTexture(texture.id));
}

void testFrames(void) {
    RUN(viewsLieOverOneAnother);
    RUN(callbacksGetTheirStepAndCamera);
    RUN(aHostGivesItsOwnMatrices);
    RUN(shadersSeeThePointerTheDateAndTheBounds);
    RUN(texturesGoInAndComeOut);
    RUN(aDrawnSceneIsApplied);
    RUN(aLayoutAddsTargetsThatCallbacksRender);
    RUN(theScreenIsWhicheverFramebufferIsBound);
    RUN(listenersRunInOrder);
    RUN(settingsShowInTheStats);
    RUN(anAbandonedContextIsLeftAlone);
}
