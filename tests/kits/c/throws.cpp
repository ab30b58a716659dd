// A host whose callbacks throw. Each exception must come back as a status, and leave the renderer fit for use.

#include "harness.h"

#include <cstdio>
#include <stdexcept>

int main() {
    Stage stage;
    openStage(&stage);
    const auto draw = [](const lacquer_draw*, void*) -> lacquer_status { throw std::runtime_error("no world"); };
    OK(lacquer_view_on_draw(stage.view, "scene", draw, nullptr, 0));
    FAILS(drawFrame(&stage), LACQUER_CALLBACK_FAILED, "the callback 'scene' threw an exception: no world");
    OK(lacquer_view_on_draw(stage.view, "scene", drawColor, stage.color, 0));

    OK(lacquer_renderer_before_frame(stage.renderer, [](void*) -> lacquer_status { throw 1; }, nullptr));
    FAILS(drawFrame(&stage), LACQUER_CALLBACK_FAILED, "a frame's listener threw an exception");
    OK(lacquer_renderer_before_frame(stage.renderer, nullptr, nullptr));

    lacquer_renderer* other = nullptr;
    FAILS(lacquer_renderer_create([](const char*) -> lacquer_gl_function { throw 1; }, nullptr, &other),
          LACQUER_CALLBACK_FAILED, "the GL loader threw");

    CHECK(draws(&stage, 0.5, 0.25, 0.125));
    lacquer_renderer_destroy(stage.renderer);
    std::puts("passed");
}
