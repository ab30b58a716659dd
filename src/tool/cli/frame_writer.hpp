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

    FrameWriter(Store store, Order order);
    FrameWriter(const FrameWriter&) = delete;
    FrameWriter& operator=(const FrameWriter&) = delete;
    ~FrameWriter();

    /// The texture is Rgba8, Rgba16 or Rgba32F, and is stored in `format`. Throws what storing an earlier one threw.
    void write(const Texture& texture, Format format, int frame);
    /// Returns once every frame is stored. Throws what storing one threw.
    void finish();

private:
    struct Transfer {
        unsigned buffer;
        Texture texture;
        Format format;
        int frame;
    };

    void storeOldest();
    void waitUntilFewerThan(std::size_t count);

    Store store_;
    Order order_;
    unsigned framebuffer_ = 0;
    std::vector<unsigned> buffers_;
    std::deque<Transfer> transfers_;
    std::deque<std::future<void>> storing_;
};

} // namespace lacquer::cli
