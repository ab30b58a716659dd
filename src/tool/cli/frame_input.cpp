#include "cli/frame_input.hpp"

#include "media/pictures.hpp"
#include "stage/options.hpp"

#include <algorithm>
#include <deque>
#include <future>

namespace lacquer::cli {
namespace {

class NumberedInput final : public FrameInput {
public:
    NumberedInput(NumberedPath files, const std::string& path) : files_(std::move(files)), numbers_(files_.existing()) {
        if (numbers_.empty()) throw Error(Error::Cause::BadRequest, "no file has a name of this form", {path});
    }

    [[nodiscard]] std::optional<FrameRange> range() const override { return {{numbers_.front(), numbers_.back()}}; }

    void expect(FrameRange frames) override {
        for (std::int64_t frame = frames.first; frame <= frames.last; ++frame)
            if (!std::ranges::binary_search(numbers_, frame)) stage::requireFile(files_.at(static_cast<int>(frame)));
        last_ = frames.last;
    }

    [[nodiscard]] std::optional<Image> read(int frame) override {
        Image image = ahead_.empty() ? media::loadPicture(files_.at(frame)) : ahead_.front().get();
        if (!ahead_.empty()) ahead_.pop_front();
        const std::size_t wanted = std::min<std::size_t>(framesAtOnce(image.bytes.size()), last_ - frame);
        while (ahead_.size() < wanted)
            ahead_.push_back(
                std::async(std::launch::async, media::loadPicture, files_.at(frame + 1 + int(ahead_.size()))));
        return image;
    }

private:
    NumberedPath files_;
    std::vector<int> numbers_;
    int last_ = 0;
    std::deque<std::future<Image>> ahead_;
};

class RawInput final : public FrameInput {
public:
    RawInput(const RawFormat& raw, Extent size) : raw_(raw), size_(size) {}

    [[nodiscard]] std::optional<FrameRange> range() const override { return std::nullopt; }
    void expect(FrameRange /*frames*/) override {}

    [[nodiscard]] std::optional<Image> read(int frame) override {
        for (; next_ < frame; ++next_)
            if (!readRawFrame(raw_, size_)) return std::nullopt;
        ++next_;
        return readRawFrame(raw_, size_);
    }

private:
    RawFormat raw_;
    Extent size_;
    std::int64_t next_ = 0;
};

class VideoInput final : public FrameInput {
public:
    VideoInput(media::Video video, double startSeconds, double fps)
        : video_(std::move(video)), startSeconds_(startSeconds), fps_(fps) {}

    [[nodiscard]] std::optional<FrameRange> range() const override { return std::nullopt; }
    void expect(FrameRange frames) override { reader_.emplace(video_, startSeconds_ + frames.first / fps_, fps_); }
    [[nodiscard]] std::optional<Image> read(int /*frame*/) override { return reader_->next(); }

private:
    media::Video video_;
    double startSeconds_;
    double fps_;
    std::optional<media::VideoReader> reader_;
};

} // namespace

std::unique_ptr<FrameInput> numberedInput(const NumberedPath& files, const std::string& path) {
    return std::make_unique<NumberedInput>(files, path);
}

std::unique_ptr<FrameInput> rawInput(const RawFormat& raw, Extent size) {
    return std::make_unique<RawInput>(raw, size);
}

std::unique_ptr<FrameInput> videoInput(const media::Video& video, double startSeconds, double fps) {
    return std::make_unique<VideoInput>(video, startSeconds, fps);
}

std::size_t framesAtOnce(std::size_t frameBytes) {
    constexpr std::size_t budgetBytes = std::size_t{128} << 20;
    return std::clamp<std::size_t>(budgetBytes / frameBytes, 1, std::max(1U, std::thread::hardware_concurrency()));
}

} // namespace lacquer::cli
