// Statuses, messages, bad values, and the structs of other versions. surface_test.py tries every null pointer.

#include "tests.h"

#include <math.h>

static void aBadFileGivesItsPlace(Stage* stage) {
    addText(stage, "bad.json", "{\n  \"steps\": [{\"copy\": \"inptu\"}]\n}");
    lacquer_use* use = addGain(stage);
    FAILS(lacquer_chain_add(stage->view, "bad.json", &use), LACQUER_INVALID_FILE, "bad.json:2:22: error: ");
    CHECK(!use && draws(stage, 0.5, 0.25, 0.125));

    // The calls that have succeeded since leave the diagnostics alone.
    lacquer_diagnostic found = {.struct_size = sizeof found};
    CHECK(lacquer_diagnostic_count() == 1);
    OK(lacquer_diagnostic_at(0, &found));
    CHECK(equal(found.file, "bad.json") && found.line == 2 && found.column == 22 && !found.is_warning);
    CHECK(holds(found.message, "did you mean 'input'"));

    FAILS(lacquer_renderer_check(stage->renderer, "bad.json"), LACQUER_INVALID_FILE, "inptu");
    OK(lacquer_renderer_check(stage->renderer, "gain.json"));
    CHECK(lacquer_diagnostic_count() == 0 && equal(lacquer_message(), ""));
    addText(stage, "idle.json", "{\"params\": {\"spare\": {\"type\": \"int\"}}, \"steps\": [{\"copy\": \"input\"}]}");
    OK(lacquer_renderer_check(stage->renderer, "idle.json"));
    OK(lacquer_diagnostic_at(0, &found));
    CHECK(found.is_warning && holds(found.message, "spare"));
}

static void badValuesAreNamed(Stage* stage) {
    lacquer_frame frame = {.struct_size = sizeof frame, .time_seconds = NAN};
    REFUSED(lacquer_renderer_render_frame(stage->renderer, &frame), "'time_seconds' has a NaN");
    frame = (lacquer_frame){.struct_size = sizeof frame, .width = -1};
    REFUSED(lacquer_renderer_render_frame(stage->renderer, &frame), "'width' is negative");

    lacquer_target* target;
    lacquer_target_desc desc = {.struct_size = sizeof desc, .format = "rgba16g", .width = 4, .height = 4};
    REFUSED(lacquer_renderer_add_target(stage->renderer, &desc, &target), "did you mean");
    desc = (lacquer_target_desc){.struct_size = sizeof desc, .space = 9};
    REFUSED(lacquer_renderer_add_target(stage->renderer, &desc, &target), "'space' is 9");
    REFUSED(lacquer_target_resize(stage->target, 1 << 30, 1), "a side can be at most");

    const lacquer_view_settings settings = {.struct_size = sizeof settings, .inactive = 1, .blend = -1};
    REFUSED(lacquer_view_set_settings(stage->view, &settings), "'blend' is -1");
    const lacquer_camera camera = {.struct_size = sizeof camera};
    REFUSED(lacquer_view_set_camera(stage->view, NULL, &camera), "'look_at'");
    REFUSED(lacquer_view_on_draw(stage->view, "scene", NULL, NULL, 64), "'promises'");
    REFUSED(lacquer_view_set_inputs(stage->view, (const char*[]){NULL}, 1), "is NULL");
    REFUSED(lacquer_renderer_add_file(stage->renderer, "a", "b", (size_t)-1), "'bytes' cannot be that long");
    REFUSED(lacquer_renderer_release(stage->renderer, 12345), "12345");

    lacquer_image* image;
    lacquer_pixels pixels = {.struct_size = sizeof pixels, .bytes = "abcd", .byte_count = 4, .width = 2, .height = 1};
    REFUSED(lacquer_image_create(&pixels, &image), "take 8");
    pixels.format = "r16f";
    REFUSED(lacquer_image_create(&pixels, &image), "'format' must be");
    pixels.width = pixels.height = 1 << 30;
    REFUSED(lacquer_image_create(&pixels, &image), "an image has from 1 to");
    CHECK(draws(stage, 0.5, 0.25, 0.125));
}

static void structsOfOtherVersionsServe(Stage* stage) {
    lacquer_frame frame = {0};
    REFUSED(lacquer_renderer_render_frame(stage->renderer, &frame), "'frame' has a struct_size of 0");

    // What lies past an older host's struct is neither read nor written.
    frame = (lacquer_frame){.struct_size = offsetof(lacquer_frame, time_seconds), .time_seconds = NAN};
    OK(lacquer_renderer_render_frame(stage->renderer, &frame));
    lacquer_texture older = {.struct_size = offsetof(lacquer_texture, height), .height = 77};
    OK(lacquer_target_texture(stage->target, &older));
    CHECK(older.width == 8 && older.height == 77 && older.struct_size == offsetof(lacquer_texture, height));

    // A newer host may have more fields, but must not ask for what this library cannot do.
    struct {
        lacquer_view_settings known;
        double added;
    } newer = {.known = {.struct_size = sizeof newer}, .added = 2};
    REFUSED(lacquer_view_set_settings(stage->view, &newer.known), "does not have");
    OK(lacquer_view_get_settings(stage->view, &newer.known));
    CHECK(newer.known.scale == 1 && newer.added == 0);
    OK(lacquer_view_set_settings(stage->view, &newer.known));
}

static lacquer_status giveUp(const lacquer_draw* at, void* user) {
    (void)at;
    (void)user;
    glViewport(1, 1, 1, 1);
    return 42;
}

static lacquer_status drawAnotherFrame(const lacquer_draw* at, void* user) {
    (void)at;
    return drawFrame(user);
}

static void aFailedCallbackEndsOnlyItsFrame(Stage* stage) {
    OK(lacquer_view_on_draw(stage->view, "scene", giveUp, NULL, 0));
    glViewport(3, 4, 5, 6);
    CHECK(drawFrame(stage) == LACQUER_CALLBACK_FAILED);
    CHECK(equal(lacquer_message(), "error: the callback 'scene' returned 42"));
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    CHECK(viewport[0] == 3 && viewport[3] == 6);

    OK(lacquer_view_on_draw(stage->view, "scene", drawAnotherFrame, stage, 0));
    FAILS(drawFrame(stage), LACQUER_CALLBACK_FAILED, "returned 2, after error: a frame is already being drawn");
    OK(lacquer_view_on_draw(stage->view, "scene", drawColor, stage->color, 0));
    CHECK(draws(stage, 0.5, 0.25, 0.125));
}

static lacquer_gl_function loadNothing(const char* name) {
    (void)name;
    return NULL;
}

static void aLoaderWithoutGlIsRefused(Stage* stage) {
    lacquer_renderer* renderer = stage->renderer;
    FAILS(lacquer_renderer_create(loadNothing, NULL, &renderer), LACQUER_SYSTEM_ERROR, "GL");
    CHECK(!renderer);
}

void testErrors(void) {
    RUN(aBadFileGivesItsPlace);
    RUN(badValuesAreNamed);
    RUN(structsOfOtherVersionsServe);
    RUN(aFailedCallbackEndsOnlyItsFrame);
    RUN(aLoaderWithoutGlIsRefused);
}
