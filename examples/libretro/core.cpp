#include "core.hpp"

#include <lacquer/files.hpp>

#include <GLFW/glfw3.h>
#include <dlfcn.h>

#include <array>
#include <cstring>
#include <stdexcept>

namespace example {
namespace {

/// RetroArch's keys, in the order of libretro's buttons: B, Y, Select, Start, the pad, A, X, L and R.
constexpr std::array keys{GLFW_KEY_Z,  GLFW_KEY_A,    GLFW_KEY_RIGHT_SHIFT, GLFW_KEY_ENTER,
                          GLFW_KEY_UP, GLFW_KEY_DOWN, GLFW_KEY_LEFT,        GLFW_KEY_RIGHT,
                          GLFW_KEY_X,  GLFW_KEY_S,    GLFW_KEY_Q,           GLFW_KEY_W};

std::int16_t isPressed(unsigned port, unsigned device, unsigned /*index*/, unsigned button) {
    const bool exists = port == 0 && device == RETRO_DEVICE_JOYPAD && button < keys.size();
    return exists && glfwGetKey(glfwGetCurrentContext(), keys.at(button)) == GLFW_PRESS ? 1 : 0;
}

template <class Number>
Number numberAt(const std::byte* row, unsigned x) {
    Number number = 0;
    std::memcpy(&number, row + x * sizeof number, sizeof number);
    return number;
}

glm::vec4 colorAt(const std::byte* row, unsigned x, retro_pixel_format format) {
    const bool wide = format == RETRO_PIXEL_FORMAT_XRGB8888;
    const std::uint32_t pixel = wide ? numberAt<std::uint32_t>(row, x) : numberAt<std::uint16_t>(row, x);
    const auto field = [&](unsigned shift, unsigned most) {
        return static_cast<float>(pixel >> shift & most) / static_cast<float>(most);
    };
    if (wide) return {field(16, 255), field(8, 255), field(0, 255), 1};
    if (format == RETRO_PIXEL_FORMAT_RGB565) return {field(11, 31), field(5, 63), field(0, 31), 1};
    return {field(10, 31), field(5, 31), field(0, 31), 1};
}

} // namespace

template <class Function>
Function* Core::find(const char* name) const {
    void* symbol = dlsym(library_.get(), name);
    if (symbol == nullptr) throw std::runtime_error(std::string("error: this is no libretro core: it has no ") + name);
    return reinterpret_cast<Function*>(symbol);
}

#define CORE_FUNCTION(name) find<decltype(name)>(#name)

Core::Core(const std::string& library, const std::string& game)
    : library_(dlopen(std::filesystem::absolute(library).c_str(), RTLD_NOW), dlclose), gameFile_(game) {
    if (!library_) throw std::runtime_error(std::string("error: ") + dlerror());
    current = this;
    run_ = CORE_FUNCTION(retro_run);
    CORE_FUNCTION(retro_set_environment)(answer);
    CORE_FUNCTION(retro_set_video_refresh)(show);
    CORE_FUNCTION(retro_set_input_poll)([] {});
    CORE_FUNCTION(retro_set_input_state)(isPressed);
    CORE_FUNCTION(retro_set_audio_sample)([](std::int16_t, std::int16_t) {});
    CORE_FUNCTION(retro_set_audio_sample_batch)([](const std::int16_t*, std::size_t frames) { return frames; });
    CORE_FUNCTION(retro_init)();

    retro_system_info system{};
    CORE_FUNCTION(retro_get_system_info)(&system);
    if (!system.need_fullpath) {
        std::optional<std::string> bytes = lacquer::DiskFileSystem().read(game, lacquer::limits::pictureFileBytes);
        if (!bytes) throw std::runtime_error("error: there is no file " + game);
        gameBytes_ = std::move(*bytes);
    }
    const retro_game_info content{gameFile_.c_str(), gameBytes_.data(), gameBytes_.size(), nullptr};
    if (!CORE_FUNCTION(retro_load_game)(&content)) throw std::runtime_error("error: the core cannot load " + game);
    CORE_FUNCTION(retro_get_system_av_info)(&info_);
}

Core::~Core() {
    for (const char* name : {"retro_unload_game", "retro_deinit"})
        if (void* function = dlsym(library_.get(), name)) reinterpret_cast<void (*)()>(function)();
}

double Core::aspect() const {
    const double stated = info_.geometry.aspect_ratio;
    return stated > 0 ? stated : 1.0 * picture_.size.width / picture_.size.height;
}

bool Core::answer(unsigned request, void* data) {
    switch (request) {
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT: current->format_ = *static_cast<retro_pixel_format*>(data); return true;
    case RETRO_ENVIRONMENT_SET_GEOMETRY:
        current->info_.geometry = *static_cast<retro_game_geometry*>(data);
        return true;
    case RETRO_ENVIRONMENT_GET_CAN_DUPE: *static_cast<bool*>(data) = true; return true;
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY: *static_cast<const char**>(data) = "."; return true;
    default: return false;
    }
}

void Core::show(const void* pixels, unsigned width, unsigned height, std::size_t pitch) {
    if (pixels == nullptr || width == 0 || height == 0) return; // The same picture again.
    lacquer::Image& picture = current->picture_;
    const lacquer::Extent size{static_cast<int>(width), static_cast<int>(height)};
    if (picture.size != size) picture = lacquer::Image::blank(size, picture.format, picture.space);
    // A core's top row comes first, and Lacquer's bottom row.
    for (unsigned y = 0; y < height; ++y)
        for (unsigned x = 0; x < width; ++x)
            picture.set(static_cast<int>(x), static_cast<int>(height - 1 - y),
                        colorAt(static_cast<const std::byte*>(pixels) + y * pitch, x, current->format_));
}

} // namespace example
