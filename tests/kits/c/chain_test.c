// Loading, chains, params and their descriptions.

#include "tests.h"

#include <string.h>

static void paramsAreSetReadAndReset(Stage* stage) {
    lacquer_use* gain = addGain(stage);
    OK(lacquer_use_set_numbers(gain, "gain", (const double[]){2, 3, 4}, 3));
    CHECK(draws(stage, 1, 0.75, 0.5));
    lacquer_value value;
    OK(lacquer_use_get(gain, "gain", &value));
    CHECK(value.count == 3 && value.numbers[2] == 4 && !value.text);

    OK(lacquer_use_set_text(gain, "gain", "0,1,2"));
    REFUSED(lacquer_use_set_number(gain, "gian", 1), "did you mean 'gain'");
    REFUSED(lacquer_use_set_numbers(gain, "gain", (const double[]){2, 3}, 2), "'gain'");
    REFUSED(lacquer_use_set_numbers(gain, "gain", (const double[]){2, 3, -1}, 3), "'gain'");
    CHECK(draws(stage, 0, 0.25, 0.25));
    OK(lacquer_use_reset(gain, "gain"));
    CHECK(draws(stage, 0.5, 0.25, 0.125));
}

static void expressionsFollowTheUsesClock(Stage* stage) {
    lacquer_use* gain = addGain(stage);
    const lacquer_frame frame = {.struct_size = sizeof frame, .time_seconds = 3};
    OK(lacquer_use_set_text(gain, "gain", "time, 1, 1"));
    OK(lacquer_use_restart(gain, &(const double){1}));
    OK(lacquer_renderer_render_frame(stage->renderer, &frame));
    CHECK(targetShows(stage, 0, 1, 0.25, 0.125));
    OK(lacquer_use_restart(gain, NULL));
    OK(lacquer_renderer_render_frame(stage->renderer, &frame));
    CHECK(targetShows(stage, 0, 0, 0.25, 0.125));
}

static void usesAreOrderedSwitchedAndRemoved(Stage* stage) {
    lacquer_use* gain = addGain(stage);
    lacquer_use* square;
    OK(lacquer_use_set_text(gain, "gain", "2,2,2"));
    addText(stage, "square.json", "{\"steps\": [{\"copy\": \"input\", \"blend\": \"multiply\"}]}");
    OK(lacquer_chain_insert(stage->view, 0, "square.json", "first", &square));
    CHECK(draws(stage, 0.5, 0.125, 0.03125));
    OK(lacquer_chain_move(stage->view, square, 1));
    CHECK(draws(stage, 1, 0.25, 0.0625));

    lacquer_use* found;
    const char* name;
    OK(lacquer_chain_find(stage->view, "first", &found));
    CHECK(found == square);
    OK(lacquer_chain_at(stage->view, 0, &found));
    OK(lacquer_use_name(found, &name));
    CHECK(equal(name, "gain"));
    REFUSED(lacquer_chain_find(stage->view, "frist", &found), "did you mean 'first'");
    CHECK(!found);
    REFUSED(lacquer_chain_at(stage->view, 2, &found), "only 2 uses");

    int enabled = 1;
    OK(lacquer_use_set_enabled(gain, 0));
    OK(lacquer_use_enabled(gain, &enabled));
    CHECK(!enabled && draws(stage, 0.25, 0.0625, 0.015625));
    size_t count;
    OK(lacquer_chain_remove(stage->view, square));
    OK(lacquer_chain_count(stage->view, &count));
    CHECK(count == 1 && draws(stage, 0.5, 0.25, 0.125));
}

static lacquer_param_info describeParam(const lacquer_compositor* compositor, size_t position) {
    const lacquer_param* param;
    lacquer_param_info info = {.struct_size = sizeof info};
    OK(lacquer_compositor_param(compositor, position, &param));
    OK(lacquer_param_describe(param, &info));
    return info;
}

static void compositorsDescribeThemselves(Stage* stage) {
    addText(stage, "knobs.json",
            "{\"description\": \"Knobs\", \"params\": {"
            "\"size\": {\"type\": \"float\", \"default\": 2, \"min\": 1, \"max\": 4, \"step\": 0.5,"
            "           \"label\": \"Größe\", \"group\": \"Shape\", \"description\": \"How large\"},"
            "\"mode\": {\"type\": \"enum\", \"values\": [\"soft\", \"hard\"], \"constant\": true},"
            "\"lift\": {\"type\": \"vec3\", \"widget\": \"wheel\"},"
            "\"taps\": {\"type\": \"int\", \"length\": 5},"
            "\"tint\": {\"type\": \"color\", \"default\": \"#ff8800\"}},"
            "\"images\": {\"dirt\": {\"color\": [1, 1, 1], \"description\": \"On the lens\"}},"
            "\"steps\": [{\"copy\": \"dirt\"}]}");
    const lacquer_compositor* knobs;
    lacquer_compositor_info about = {.struct_size = sizeof about};
    OK(lacquer_renderer_load_compositor(stage->renderer, "knobs.json", &knobs));
    OK(lacquer_compositor_describe(knobs, &about));
    CHECK(equal(about.description, "Knobs") && about.param_count == 5 && about.image_count == 1);

    const lacquer_param_info size = describeParam(knobs, 0);
    CHECK(equal(size.name, "size") && equal(size.label, "Größe") && equal(size.group, "Shape"));
    CHECK(equal(size.description, "How large") && size.type == LACQUER_PARAM_FLOAT && size.step == 0.5);
    CHECK(size.initial.numbers[0] == 2 && size.min.numbers[0] == 1 && size.max.numbers[0] == 4 && !size.constant);
    const lacquer_param_info mode = describeParam(knobs, 1);
    CHECK(mode.type == LACQUER_PARAM_ENUM && mode.choice_count == 2 && mode.constant && equal(mode.label, ""));
    const lacquer_param_info lift = describeParam(knobs, 2);
    CHECK(lift.type == LACQUER_PARAM_VEC3 && lift.widget == LACQUER_WIDGET_WHEEL && lift.min.count == 0);
    CHECK(describeParam(knobs, 3).type == LACQUER_PARAM_INT && describeParam(knobs, 3).length == 5);
    CHECK(describeParam(knobs, 4).type == LACQUER_PARAM_COLOR);
    CHECK(equal(describeParam(knobs, 4).initial.text, "#ff8800"));

    const lacquer_param* param;
    const char* choice;
    OK(lacquer_compositor_param(knobs, 1, &param));
    OK(lacquer_param_choice(param, 1, &choice));
    CHECK(equal(choice, "hard"));
    REFUSED(lacquer_param_choice(param, 2, &choice), "'position' is 2, of 2 choices");
    REFUSED(lacquer_compositor_param(knobs, 5, &param), "of 5 params");
    lacquer_compositor_image_info image = {.struct_size = sizeof image};
    OK(lacquer_compositor_image(knobs, 0, &image));
    CHECK(equal(image.name, "dirt") && equal(image.description, "On the lens") && equal(image.file, ""));

    const char* const* names;
    size_t count;
    OK(lacquer_builtin_names(&names, &count));
    CHECK(count > 30 && equal(names[0], "auto_exposure") && strcmp(names[count - 1], "tonemap") > 0);
}

static void reloadingKeepsParamsAndSurvivesErrors(Stage* stage) {
    OK(lacquer_use_set_text(addGain(stage), "gain", "1,0.5,0"));
    int changed;
    OK(lacquer_renderer_reload(stage->renderer, NULL));
    OK(lacquer_renderer_reload(stage->renderer, &changed));
    CHECK(!changed);
    addText(stage, "gain.frag",
            "#version 330 core\nuniform vec3 gain; out vec4 color;\nvoid main() { color = vec4(gain, 1); }\n");
    OK(lacquer_renderer_reload(stage->renderer, &changed));
    CHECK(changed && draws(stage, 1, 0.5, 0));
    addText(stage, "gain.frag", "#version 330 core\nvoid main() { oops; }\n");
    FAILS(lacquer_renderer_reload(stage->renderer, &changed), LACQUER_INVALID_FILE, "gain.frag:2");
    CHECK(changed && draws(stage, 1, 0.5, 0));
}

static lacquer_status readArchive(const char* path, const void** bytes, size_t* size, void* user) {
    if (equal(path, "torn.json")) return 7;
    if (!equal(path, "żółw.json")) return LACQUER_OK;
    *bytes = user;
    *size = strlen(user);
    return LACQUER_OK;
}

static void filesComeFromTheHostAndNeedNoGl(Stage* stage) {
    (void)stage;
    char text[] = "{\"steps\": [{\"copy\": \"input\"}]}";
    const lacquer_renderer_desc desc = {.struct_size = sizeof desc, .read_file = readArchive, .user = text};
    lacquer_renderer* renderer;
    const lacquer_compositor* compositor;
    OK(lacquer_renderer_create(NULL, &desc, &renderer));
    OK(lacquer_renderer_check(renderer, "żółw.json"));
    CHECK(lacquer_renderer_load_compositor(renderer, "absent.json", &compositor) != LACQUER_OK);
    CHECK(holds(lacquer_message(), "absent.json"));
    CHECK(lacquer_renderer_load_compositor(renderer, "torn.json", &compositor) != LACQUER_OK);
    CHECK(holds(lacquer_message(), "the file reader returned 7"));
    const lacquer_frame frame = {.struct_size = sizeof frame};
    FAILS(lacquer_renderer_render_frame(renderer, &frame), LACQUER_SYSTEM_ERROR, "GL");
    lacquer_renderer_destroy(renderer);
}

// hosts_test.py looks for the files.
static void checkedFilesAreCached(Stage* stage) {
    const lacquer_renderer_desc desc = {.struct_size = sizeof desc, .cache_folder = "cache"};
    lacquer_renderer_destroy(stage->renderer);
    OK(lacquer_renderer_create(makeContext(), &desc, &stage->renderer));
    OK(lacquer_renderer_check(stage->renderer, "invert"));
}

static lacquer_status quadruple(lacquer_step* step, int index, void* user) {
    *(int*)user += 1 + index;
    return lacquer_step_set(step, "gain", (const double[]){4, 4, 4}, 3);
}

static lacquer_status countStep(lacquer_step* step, int index, void* user) {
    (void)step;
    *(int*)user += 10 + index;
    return LACQUER_OK;
}

static void listenersOverrideAStep(Stage* stage) {
    lacquer_use* gain = addGain(stage);
    int calls = 0;
    OK(lacquer_use_before_step(gain, "gain", quadruple, &calls));
    OK(lacquer_use_after_step(gain, "gain", countStep, &calls));
    CHECK(draws(stage, 2, 1, 0.5) && calls == 11);
    OK(lacquer_use_before_step(gain, "gain", NULL, NULL));
    CHECK(draws(stage, 0.5, 0.25, 0.125) && calls == 21);
}

void testChains(void) {
    RUN(paramsAreSetReadAndReset);
    RUN(expressionsFollowTheUsesClock);
    RUN(usesAreOrderedSwitchedAndRemoved);
    RUN(compositorsDescribeThemselves);
    RUN(reloadingKeepsParamsAndSurvivesErrors);
    RUN(filesComeFromTheHostAndNeedNoGl);
    RUN(checkedFilesAreCached);
    RUN(listenersOverrideAStep);
}
