/* A libretro core for the tests. Its game is one byte, which names its pixel format. Its 4x3 picture is red, green and
   blue from the top row down, but for a white column, whose number is the frame's, modulo 4. */
#include <libretro.h>

enum { width = 4, height = 3, pitch = 7 };

static retro_environment_t environment;
static retro_video_refresh_t show;
static enum retro_pixel_format format;
static int frame;

bool retro_load_game(const struct retro_game_info* game) {
    if (game->size != 1) return false;
    format = (enum retro_pixel_format)(*(const char*)game->data - '0');
    return environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, &format);
}

void retro_run(void) {
    static const uint32_t colors[3][4] = {
        {0x7C00, 0x03E0, 0x001F, 0x7FFF}, {0xFF0000, 0x00FF00, 0x0000FF, 0xFFFFFF}, {0xF800, 0x07E0, 0x001F, 0xFFFF}};
    static uint32_t wide[height][pitch];
    static uint16_t narrow[height][pitch];
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            wide[y][x] = colors[format][x == frame % width ? 3 : y];
            narrow[y][x] = (uint16_t)wide[y][x];
        }
    if (format == RETRO_PIXEL_FORMAT_XRGB8888)
        show(wide, width, height, sizeof wide[0]);
    else
        show(narrow, width, height, sizeof narrow[0]);
    ++frame;
}

void retro_get_system_info(struct retro_system_info* info) {
    *info = (struct retro_system_info){.library_name = "stripes"};
}
void retro_get_system_av_info(struct retro_system_av_info* info) {
    *info = (struct retro_system_av_info){{width, height, width, height, 1}, {50, 48000}};
}
void retro_set_environment(retro_environment_t given) { environment = given; }
void retro_set_video_refresh(retro_video_refresh_t given) { show = given; }
void retro_set_input_poll(retro_input_poll_t given) { (void)given; }
void retro_set_input_state(retro_input_state_t given) { (void)given; }
void retro_set_audio_sample(retro_audio_sample_t given) { (void)given; }
void retro_set_audio_sample_batch(retro_audio_sample_batch_t given) { (void)given; }
void retro_init(void) {}
