#include "tests.h"

#include <stdio.h>

void runTest(const char* name, void (*test)(Stage*)) {
    fprintf(stderr, "%s\n", name);
    Stage stage;
    openStage(&stage);
    test(&stage);
    lacquer_renderer_destroy(stage.renderer);
    CHECK(glGetError() == GL_NO_ERROR);
}

int main(void) {
    testChains();
    testGames();
    testErrors();
    testFrames();
    testRegress();
    puts("passed");
    return 0;
}
