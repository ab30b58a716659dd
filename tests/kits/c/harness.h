#pragma once

// Checks and a GL context for tests that are hosts of the C API. The first check that fails ends the program.

#include <lacquer/lacquer.h>

#include <glad/gl.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHECK(condition) checkThat((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == LACQUER_OK)
/// The call gives that status, and the message holds that text.
#define FAILS(call, status, text) (CHECK((call) == (status)), CHECK(holds(lacquer_message(), (text))))
#define REFUSED(call, text) FAILS(call, LACQUER_BAD_REQUEST, text)

void checkThat(int passed, const char* condition, const char* file, int line);
int holds(const char* text, const char* part);
int equal(const char* text, const char* other);
int near(double number, double expected);

/// Makes a context current, and gives its loader. With LACQUER_GL=es, it is OpenGL ES.
lacquer_loader makeContext(void);

/// A renderer with one view, which draws `color` into an 8x8 target of linear floats.
typedef struct Stage {
    lacquer_renderer* renderer;
    lacquer_target* target;
    lacquer_view* view;
    float color[3]; ///< At first (0.5, 0.25, 0.125).
} Stage;

void openStage(Stage* stage);
/// A draw callback, whose `user` is three floats.
lacquer_status drawColor(const lacquer_draw* at, void* user);
void addText(const Stage* stage, const char* path, const char* text);
/// Adds "gain.json", whose step "gain" multiplies by its param `gain`, at first 1.
lacquer_use* addGain(const Stage* stage);
/// With no screen, at time 0.
lacquer_status drawFrame(const Stage* stage);
/// These say what they found, if it is something else.
int textureShows(const Stage* stage, const lacquer_texture* texture, int x, double red, double green, double blue);
int targetShows(const Stage* stage, int x, double red, double green, double blue);
/// Draws a frame, and looks at its first pixel.
int draws(const Stage* stage, double red, double green, double blue);
/// An 8x8 image of linear floats.
lacquer_image* flatImage(float red, float green, float blue);

#ifdef __cplusplus
}
#endif
