#pragma once

#include <lacquer/image.hpp>

#include <libretro.h>

#include <memory>
#include <string>

namespace example {

/// A libretro core that draws in software, with a game in it. It hears the keyboard, and its sound is dropped.
/// libretro's callbacks take no context, so only one can live at a time.
class Core {
public:
    /// Throws std::runtime_error.
    Core(const std::string& library, const std::string& game);
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core();

    /// Emulates one frame.
    void run() { run_(); }
    /// The last picture that the core showed.
    [[nodiscard]] const lacquer::Image& picture() const { return picture_; }
    [[nodiscard]] double framesPerSecond() const { return info_.timing.fps; }
    /// Of the picture as it should be shown.
    [[nodiscard]] double aspect() const;

private:
    template <class Function>
    Function* find(const char* name) const;
    static bool answer(unsigned request, void* data);
    static void show(const void* pixels, unsigned width, unsigned height, std::size_t pitch);

    static inline Core* current = nullptr;
    std::unique_ptr<void, int (*)(void*)> library_;
    void (*run_)() = nullptr;
    std::string gameFile_;
    std::string gameBytes_;
    retro_system_av_info info_{};
    retro_pixel_format format_ = RETRO_PIXEL_FORMAT_0RGB1555;
    lacquer::Image picture_ = lacquer::Image::blank({1, 1}, lacquer::Format::Rgba8, lacquer::Space::Srgb);
};

} // namespace example
