// What a whole game's frame needs: structs, buffers, a dynamic scale, HDR, and loading that does not hold up a frame.

#include "tests.h"

#include <string.h>

static void structsAreDescribedAndSetByPath(Stage* stage) {
    addText(stage, "lit.frag",
            "#version 330\nstruct Light { ivec2 cell; vec3 tint; };\nuniform Light lights[2];\nout vec4 color;\n"
            "void main() { color = vec4(lights[1].tint + vec3(lights[0].cell, 0), 1); }");
    addText(stage, "lit.json",
            "{\"params\": {\"lights\": {\"type\": \"struct\", \"length\": 2, \"members\": "
            "{\"cell\": {\"type\": \"ivec2\"}, \"tint\": {\"type\": \"vec3\"}}}}, \"steps\": [{\"shader\": "
            "\"lit.frag\"}]}");
    lacquer_use* lit;
    OK(lacquer_chain_add(stage->view, "lit.json", &lit));
    OK(lacquer_use_set_text(lit, "lights[1].tint", "0.5,0.25,2"));
    OK(lacquer_use_set_text(lit, "lights[0].cell", "1,2"));
    CHECK(draws(stage, 1.5, 2.25, 2));

    const lacquer_compositor* compositor;
    const lacquer_param* lights;
    const lacquer_param* cell;
    lacquer_param_info info = {.struct_size = sizeof info};
    OK(lacquer_use_compositor(lit, &compositor));
    OK(lacquer_compositor_param(compositor, 0, &lights));
    OK(lacquer_param_describe(lights, &info));
    CHECK(info.type == LACQUER_PARAM_STRUCT && info.member_count == 2);
    OK(lacquer_param_member(lights, 0, &cell));
    OK(lacquer_param_describe(cell, &info));
    CHECK(info.type == LACQUER_PARAM_IVEC2 && equal(info.name, "cell"));
}

static void aHostsBufferFeedsABlock(Stage* stage) {
    const float tint[4] = {3, 2, 1, 1};
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_UNIFORM_BUFFER, buffer);
    glBufferData(GL_UNIFORM_BUFFER, sizeof tint, tint, GL_STATIC_DRAW);
    addText(
        stage, "look.frag",
        "#version 330\nlayout(std140) uniform Look { vec4 tint; };\nout vec4 color;\nvoid main() { color = tint; }");
    addText(
        stage, "look.json",
        "{\"buffers\": {\"look\": {}}, \"steps\": [{\"shader\": \"look.frag\", \"inputs\": {\"Look\": \"look\"}}]}");
    OK(lacquer_chain_add(stage->view, "look.json", NULL));
    OK(lacquer_renderer_set_buffer(stage->renderer, "look", buffer, 0, sizeof tint));
    CHECK(draws(stage, 3, 2, 1));
    OK(lacquer_renderer_set_buffer(stage->renderer, "look", 0, 0, 0));
    glDeleteBuffers(1, &buffer);
    CHECK(drawFrame(stage) != LACQUER_OK && holds(lacquer_message(), "'look'"));
}

static lacquer_status noteInputSize(const lacquer_draw* at, void* user) {
    int* size = user;
    return lacquer_draw_input_size(at, "beneath", &size[0], &size[1]);
}

static void aDynamicScaleKeepsItsPlan(Stage* stage) {
    int size[2] = {0, 0};
    addText(stage, "peek.json", "{\"steps\": [{\"callback\": \"peek\", \"inputs\": {\"beneath\": \"input\"}}]}");
    OK(lacquer_view_on_draw(stage->view, "peek", noteInputSize, size, 0));
    OK(lacquer_chain_add(stage->view, "peek.json", NULL));
    lacquer_view_settings settings = {.struct_size = sizeof settings, .max_scale = 1};
    for (int side = 8; side > 3; --side) {
        settings.scale = side / 8.0;
        OK(lacquer_view_set_settings(stage->view, &settings));
        OK(drawFrame(stage));
        CHECK(size[0] == side && size[1] == side);
    }
    lacquer_stats stats = {.struct_size = sizeof stats};
    OK(lacquer_renderer_stats(stage->renderer, &stats));
    CHECK(stats.plans_compiled == 1);
}

static void anScRgbScreenShowsWhiteAtItsNits(Stage* stage) {
    GLuint buffer;
    lacquer_screen_desc desc = {.struct_size = sizeof desc, .signal = LACQUER_SIGNAL_SCRGB, .white_nits = 160};
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA16F, 1, 1);
    glGenFramebuffers(1, &desc.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, desc.framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, buffer);

    lacquer_target* screen;
    lacquer_view* view;
    OK(lacquer_renderer_set_screen(stage->renderer, &desc));
    OK(lacquer_renderer_screen(stage->renderer, &screen));
    OK(lacquer_target_add_view(screen, NULL, &view));
    OK(lacquer_view_on_draw(view, "scene", drawColor, stage->color, 0));
    const lacquer_frame frame = {.struct_size = sizeof frame, .width = 1, .height = 1};
    OK(lacquer_renderer_render_frame(stage->renderer, &frame));
    float pixel[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
    CHECK(near(pixel[0], 1) && near(pixel[1], 0.5));
    glDeleteFramebuffers(1, &desc.framebuffer);
    glDeleteRenderbuffers(1, &buffer);
}

static void aChainLoadsWhileTheOldOneRuns(Stage* stage) {
    addText(stage, "square.json", "{\"steps\": [{\"copy\": \"input\", \"blend\": \"multiply\"}]}");
    OK(lacquer_chain_load_in_background(stage->view, (const char*[]){"square.json"}, 1));
    int loading;
    OK(lacquer_chain_is_loading(stage->view, &loading));
    CHECK(loading && draws(stage, 0.5, 0.25, 0.125));
    while (loading) {
        OK(drawFrame(stage));
        OK(lacquer_chain_is_loading(stage->view, &loading));
    }
    CHECK(draws(stage, 0.25, 0.0625, 0.015625));
}

static void whatIsNoPackIsRefused(Stage* stage) {
    const char* text = "This is some other file, of no use here.";
    CHECK(lacquer_renderer_add_pack(stage->renderer, text, strlen(text)) != LACQUER_OK);
    CHECK(holds(lacquer_message(), "pack"));
}

void testGames(void) {
    RUN(structsAreDescribedAndSetByPath);
    RUN(aHostsBufferFeedsABlock);
    RUN(aDynamicScaleKeepsItsPlan);
    RUN(anScRgbScreenShowsWhiteAtItsNits);
    RUN(aChainLoadsWhileTheOldOneRuns);
    RUN(whatIsNoPackIsRefused);
}
