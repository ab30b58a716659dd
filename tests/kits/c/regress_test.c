// Pictures, comparisons and the checker.

#include "tests.h"

static lacquer_checker* openChecker(const char* name, lacquer_approve approve) {
    const lacquer_checker_desc desc = {
        .struct_size = sizeof desc, .baselines = "wzorce ż", .reports = "reports", .name = name, .approve = approve};
    lacquer_checker* checker;
    OK(lacquer_checker_create(&desc, &checker));
    return checker;
}

static void picturesAreSavedLoadedAndCompared(Stage* stage) {
    (void)stage;
    lacquer_image* grey = flatImage(0.5F, 0.5F, 0.5F);
    lacquer_image* nearly = flatImage(0.504F, 0.5F, 0.5F);
    lacquer_image* red = flatImage(1, 0.5F, 0.5F);
    lacquer_image* loaded;
    lacquer_tolerance exact = {.struct_size = sizeof exact, .levels = &(double){0}};
    OK(lacquer_image_save(grey, "灰色.exr"));
    OK(lacquer_image_load("灰色.exr", &loaded));
    OK(lacquer_compare(grey, loaded, &exact, NULL));
    OK(lacquer_compare(grey, nearly, NULL, NULL));
    CHECK(lacquer_compare(grey, nearly, &exact, NULL) == LACQUER_CHECK_FAILED);

    lacquer_comparison found = {.struct_size = sizeof found};
    FAILS(lacquer_compare(grey, red, NULL, &found), LACQUER_CHECK_FAILED, "64 pixels");
    CHECK(found.wrong_pixels == 64 && found.different_pixels == 64 && found.flip_mean > 0.1);
    CHECK(found.max_levels > 67 && found.max_levels < 68); // 0.5 is 187.5 in sRGB.
    lacquer_tolerance masked = {
        .struct_size = sizeof masked, .mask_rects = &(lacquer_rect){0, 0, 8, 6}, .mask_rect_count = 1};
    CHECK(lacquer_compare(grey, red, &masked, &found) == LACQUER_CHECK_FAILED && found.wrong_pixels == 16);
    masked.pixels = 16;
    OK(lacquer_compare(grey, red, &masked, NULL));

    const unsigned char whiteAndBlack[] = {255, 255, 255, 255, 0, 0, 0, 255};
    const lacquer_pixels halves = {.struct_size = sizeof halves,
                                   .bytes = whiteAndBlack,
                                   .byte_count = sizeof whiteAndBlack,
                                   .width = 2,
                                   .height = 1};
    lacquer_image* mask;
    OK(lacquer_image_create(&halves, &mask));
    masked = (lacquer_tolerance){.struct_size = sizeof masked, .mask_image = mask};
    CHECK(lacquer_compare(grey, red, &masked, &found) == LACQUER_CHECK_FAILED && found.wrong_pixels == 32);
    lacquer_image_destroy(mask);

    lacquer_image_destroy(loaded);
    CHECK(lacquer_image_load("absent.png", &loaded) != LACQUER_OK && !loaded && holds(lacquer_message(), "absent.png"));
    lacquer_image_destroy(grey);
    lacquer_image_destroy(nearly);
    lacquer_image_destroy(red);
}

static void anImageIsHeldAgainstItsBaseline(Stage* stage) {
    (void)stage;
    lacquer_image* blue = flatImage(0, 0, 1);
    lacquer_checker* strict = openChecker("strict", LACQUER_APPROVE_NEVER);
    lacquer_checker* approving = openChecker("approving", LACQUER_APPROVE_ALWAYS);
    lacquer_result result = {.struct_size = sizeof result};
    FAILS(lacquer_checker_check_image(strict, "menu", blue, NULL, &result), LACQUER_CHECK_FAILED, "LACQUER_UPDATE=1");
    CHECK(result.verdict == LACQUER_VERDICT_MISSING);
    OK(lacquer_checker_check_image(approving, "menu", blue, NULL, &result));
    CHECK(result.verdict == LACQUER_VERDICT_APPROVED && holds(result.baseline, "wzorce ż/menu.exr"));
    OK(lacquer_checker_check_image(approving, "menu", blue, NULL, &result));
    CHECK(result.verdict == LACQUER_VERDICT_PASSED);
    lacquer_checker_destroy(strict);
    lacquer_checker_destroy(approving);
    lacquer_image_destroy(blue);
}

// Only the third frame has the stage's first colour.
static lacquer_status drawNumbered(int frame, void* user) {
    Stage* stage = user;
    stage->color[0] = 0.25F * (float)frame;
    return drawFrame(stage);
}

static lacquer_status captureFirstColor(lacquer_image** image, void* user) {
    (void)user;
    *image = flatImage(0.5F, 0.25F, 0.125F);
    return LACQUER_OK;
}

static lacquer_status captureNothing(lacquer_image** image, void* user) {
    (void)image;
    (void)user;
    return LACQUER_OK;
}

static void aFailedRunNamesItsStepAndParam(Stage* stage) {
    lacquer_use* gain = addGain(stage);
    lacquer_run run = {.struct_size = sizeof run,
                       .renderer = stage->renderer,
                       .frame_count = 3,
                       .draw_frame = drawNumbered,
                       .target = stage->target,
                       .user = stage};
    lacquer_checker* checker = openChecker("game", LACQUER_APPROVE_ALWAYS);
    OK(lacquer_checker_check_run(checker, "game", &run, NULL, NULL));
    lacquer_checker_destroy(checker);

    checker = openChecker("game", LACQUER_APPROVE_IF_ASKED);
    lacquer_result result = {.struct_size = sizeof result};
    OK(lacquer_use_set_text(gain, "gain", "1,2,1"));
    FAILS(lacquer_checker_check_run(checker, "game", &run, NULL, &result), LACQUER_CHECK_FAILED, "1,2,1");
    CHECK(result.verdict == LACQUER_VERDICT_DIFFERS && equal(result.first_change, "gain.gain"));
    CHECK(result.comparison->wrong_pixels == 64 && !result.optimizer_at_fault);
    OK(lacquer_checker_write_reports(checker));

    run.capture = captureFirstColor;
    REFUSED(lacquer_checker_check_run(checker, "game", &run, NULL, NULL), "either a 'target' or a 'capture'");
    run.target = NULL;
    OK(lacquer_checker_check_run(checker, "game", &run, NULL, NULL));
    run.capture = captureNothing;
    FAILS(lacquer_checker_check_run(checker, "game", &run, NULL, NULL), LACQUER_CALLBACK_FAILED, "no image");
    lacquer_checker_destroy(checker);
}

void testRegress(void) {
    RUN(picturesAreSavedLoadedAndCompared);
    RUN(anImageIsHeldAgainstItsBaseline);
    RUN(aFailedRunNamesItsStepAndParam);
}
