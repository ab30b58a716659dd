#include "cli/frame_writer.hpp"

#include "cli/frame_input.hpp"

#include <lacquer/diagnostic.hpp>

#include <glad/gl.h>

namespace lacquer::cli {
namespace {

// One being filled while the one before is emptied.
constexpr std::size_t ringSize = 2;

struct Packing {
    GLenum type;
    GLsizeiptr bytes;
};

Packing packingOf(const Texture& texture) {
    const GLsizeiptr values = GLsizeiptr{4} * texture.size.width * texture.size.height;
    if (texture.format == Format::Rgba8) return {GL_UNSIGNED_BYTE, values};
    if (texture.format == Format::Rgba16) return {GL_UNSIGNED_SHORT, values * 2};
    return {GL_FLOAT, values * 4};
}

[[noreturn]] void failToRead() { throw Error(Error::Cause::System, "cannot read a frame back from the device"); }

} // namespace

FrameWriter::FrameWriter(Store store, Order order) : store_(std::move(store)), order_(order) {
    glGenFramebuffers(1, &framebuffer_);
}

FrameWriter::~FrameWriter() {
    glDeleteBuffers(static_cast<GLsizei>(buffers_.size()), buffers_.data());
    glDeleteFramebuffers(1, &framebuffer_);
}

void FrameWriter::write(const Texture& texture, Format format, int frame) {
    const Packing packing = packingOf(texture);
    if (buffers_.size() < ringSize) glGenBuffers(1, &buffers_.emplace_back());
    const unsigned buffer = !transfers_.empty() && transfers_.back().buffer == buffers_[0] ? buffers_[1] : buffers_[0];
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    GLint64 room = 0;
    glGetBufferParameteri64v(GL_PIXEL_PACK_BUFFER, GL_BUFFER_SIZE, &room);
    if (room < packing.bytes) glBufferData(GL_PIXEL_PACK_BUFFER, packing.bytes, nullptr, GL_STREAM_READ);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.id, 0);
    glReadPixels(0, 0, texture.size.width, texture.size.height, GL_RGBA, packing.type, nullptr);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (glGetError() != GL_NO_ERROR) failToRead();
    glFlush();
    transfers_.push_back({buffer, texture, format, frame});
    if (transfers_.size() == ringSize) storeOldest();
}

void FrameWriter::finish() {
    while (!transfers_.empty()) storeOldest();
    waitUntilFewerThan(1);
}

void FrameWriter::storeOldest() {
    const auto [buffer, texture, format, frame] = transfers_.front();
    transfers_.pop_front();
    const GLsizeiptr bytes = packingOf(texture).bytes;
    Image image{.size = texture.size, .format = texture.format, .space = texture.space};
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    const auto* pixels = static_cast<std::byte*>(glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes, GL_MAP_READ_BIT));
    if (pixels) image.bytes.assign(pixels, pixels + bytes);
    const bool mapped = pixels && glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (!mapped) failToRead();

    waitUntilFewerThan(order_ == Order::Any ? framesAtOnce(image.bytes.size()) : 1);
    const auto store = [this](Image whole, Format wanted, int number) {
        if (whole.format != wanted) whole = whole.converted(wanted, whole.space);
        store_(whole, number);
    };
    storing_.push_back(std::async(std::launch::async, store, std::move(image), format, frame));
}

void FrameWriter::waitUntilFewerThan(std::size_t count) {
    while (storing_.size() >= count) {
        std::future<void> oldest = std::move(storing_.front());
        storing_.pop_front();
        oldest.get();
    }
}

} // namespace lacquer::cli
