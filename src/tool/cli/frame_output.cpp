#include "cli/frame_output.hpp"

#include "cli/batch.hpp"
#include "cli/command.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::cli {
namespace {

class PictureOutput final : public FrameOutput {
public:
    explicit PictureOutput(const std::string& path) : path_(path), space_(fileSpace(path)) {}

    [[nodiscard]] Space space() const override { return space_; }
    [[nodiscard]] bool takesEveryFrame() const override { return false; }
    [[nodiscard]] std::vector<std::string> filesAtStake(FrameRange /*frames*/) const override { return {path_}; }
    void store(const Image& image, int /*frame*/) override { saveImage(image, path_); }

private:
    std::string path_;
    Space space_;
};

class NumberedOutput final : public FrameOutput {
public:
    explicit NumberedOutput(const NumberedPath& files) : files_(files), space_(fileSpace(files.at(0))) {}

    [[nodiscard]] Space space() const override { return space_; }
    [[nodiscard]] bool takesEveryFrame() const override { return true; }

    [[nodiscard]] std::vector<std::string> filesAtStake(FrameRange frames) const override {
        std::vector<std::string> paths;
        for (const int frame : files_.existing())
            if (frame >= frames.first && frame <= frames.last) paths.push_back(files_.at(frame));
        return paths;
    }

    void store(const Image& image, int frame) override { saveImage(image, files_.at(frame)); }

private:
    NumberedPath files_;
    Space space_;
};

/// Frames of one size and format, in order.
class StreamOutput : public FrameOutput {
public:
    [[nodiscard]] Space space() const override { return Space::Srgb; }
    [[nodiscard]] bool takesEveryFrame() const override { return true; }
    [[nodiscard]] FrameWriter::Order order() const override { return FrameWriter::Order::OneByOne; }

    void store(const Image& image, int frame) final {
        if (size_.empty()) size_ = image.size;
        if (image.size != size_)
            refuse("frame " + std::to_string(frame) + " is " + sizeText(image.size) +
                   ", but the frames before it are " + sizeText(size_) + "; give --size");
        append(image);
    }

private:
    virtual void append(const Image& image) = 0;

    Extent size_;
};

class RawOutput final : public StreamOutput {
public:
    explicit RawOutput(const RawFormat& raw) : raw_(raw) {}

    [[nodiscard]] std::optional<Format> format() const override { return raw_.format; }
    [[nodiscard]] std::vector<std::string> filesAtStake(FrameRange /*frames*/) const override { return {}; }

private:
    void append(const Image& image) override { writeRawFrame(raw_, image); }

    RawFormat raw_;
};

class VideoOutput final : public StreamOutput {
public:
    VideoOutput(std::string path, double fps, std::optional<media::Original> original)
        : path_(std::move(path)), fps_(fps), original_(std::move(original)) {}

    [[nodiscard]] std::optional<Format> format() const override { return Format::Rgba8; }
    [[nodiscard]] std::vector<std::string> filesAtStake(FrameRange /*frames*/) const override { return {path_}; }

    void expect(FrameRange frames) override {
        if (original_) original_->startSeconds += frames.first / fps_;
        if (original_ && frames.last != endless) original_->seconds = (frames.last - frames.first + 1) / fps_;
        writer_.emplace(path_, fps_, original_);
    }
    void finish() override { writer_->finish(); }

private:
    void append(const Image& image) override { writer_->write(image); }

    std::string path_;
    double fps_;
    std::optional<media::Original> original_;
    std::optional<media::VideoWriter> writer_;
};

} // namespace

void requireFolderOf(const std::string& path) {
    if (const std::string folder = pathToUtf8(pathFromUtf8(path).parent_path()); !folder.empty() && !isFolder(folder))
        throw Error(Error::Cause::System, "cannot write: there is no folder " + quote(folder), {path});
}

std::unique_ptr<FrameOutput> pictureOutput(const std::string& path) { return std::make_unique<PictureOutput>(path); }

std::unique_ptr<FrameOutput> numberedOutput(const NumberedPath& files) {
    return std::make_unique<NumberedOutput>(files);
}

std::unique_ptr<FrameOutput> videoOutput(const std::string& path, double fps, std::optional<media::Original> original) {
    return std::make_unique<VideoOutput>(path, fps, std::move(original));
}

std::unique_ptr<FrameOutput> rawOutput(const RawFormat& raw) { return std::make_unique<RawOutput>(raw); }

} // namespace lacquer::cli
