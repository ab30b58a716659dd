// A host that is built with -fno-exceptions. What the library throws inside must reach it as a status.

#include "harness.h"

#include <cstdio>

#ifdef __cpp_exceptions
#error "This file must be built with -fno-exceptions"
#endif

int main() {
    Stage stage;
    openStage(&stage);
    REFUSED(lacquer_chain_add(stage.view, "blom", nullptr), "did you mean 'bloom'");
    addText(&stage, "torn.frag", "#version 330 core\nvoid main() {");
    FAILS(lacquer_chain_add(stage.view, "torn.frag", nullptr), LACQUER_INVALID_FILE, "torn.frag:2");

    // Here one of the host's own functions lies between two calls of the library.
    const auto callBack = [](const lacquer_draw* at, void*) { return lacquer_chain_add(at->view, "blom", nullptr); };
    OK(lacquer_view_on_draw(stage.view, "scene", callBack, nullptr, 0));
    FAILS(drawFrame(&stage), LACQUER_CALLBACK_FAILED, "did you mean 'bloom'");

    OK(lacquer_view_on_draw(stage.view, "scene", drawColor, stage.color, 0));
    CHECK(draws(&stage, 0.5, 0.25, 0.125));
    lacquer_renderer_destroy(stage.renderer);
    std::puts("passed");
}
