#pragma once

#include <lacquer/image.hpp>

#include <deque>
#include <functional>
#include <future>

namespace lacquer::cli {

/// Takes frames off the GPU without waiting for them, through a ring of pixel buffers, and stores them on other
/// threads while later frames are drawn. It must be used and destroyed with one GL context current.
class FrameWriter {
public:
    using Store = std::function<void(const Image& image, int frame)>;
    enum class Order : std::uint8_t { Any, OneByOne };

    /// Frames are stored in `format`.
    FrameWriter(Store store, Order order, Format format);
    FrameWriter(const FrameWriter&) = delete;
    FrameWriter& operator=(const FrameWriter&) = delete;
    ~FrameWriter();

    /// Every texture has the same size and format: Rgba8, Rgba16 or Rgba32F. Throws what storing an earlier one threw.
    void write(const Texture& texture, int frame);
    /// Returns once every frame is stored. Throws what storing one threw.
    void finish();

private:
    struct Transfer {
        unsigned buffer;
        Texture texture;
        int frame;
    };

    void storeOldest();
    void waitUntilFewerThan(std::size_t count);

    Store store_;
    Order order_;
    Format format_;
    unsigned framebuffer_ = 0;
    std::vector<unsigned> buffers_;
    std::deque<Transfer> transfers_;
    std::deque<std::future<void>> storing_;
};

} // namespace lacquer::cli
