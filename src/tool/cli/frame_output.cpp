#include "cli/frame_output.hpp"

#include "cli/command.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::cli {
namespace {

class FileOutput final : public FrameOutput {
public:
    explicit FileOutput(const std::string& path)
        : path_(path), numbered_(NumberedPath::parse(path)), space_(fileSpace(path)) {
        // A sequence is given its folder. For one picture, a folder that is not there is more likely a slip.
        const std::filesystem::path folder = pathFromUtf8(path).parent_path();
        if (std::error_code ignored; !numbered_ && !folder.empty() && !std::filesystem::is_directory(folder, ignored))
            throw Error(Error::Cause::System, "cannot write: there is no folder " + quote(pathToUtf8(folder)), {path});
    }

    [[nodiscard]] Space space() const override { return space_; }
    [[nodiscard]] bool takesEveryFrame() const override { return numbered_.has_value(); }

    [[nodiscard]] std::vector<std::string> filesAtStake(FrameRange frames) const override {
        if (!numbered_) return {path_};
        std::vector<std::string> paths;
        for (const int frame : numbered_->existing())
            if (frame >= frames.first && frame <= frames.last) paths.push_back(numbered_->at(frame));
        return paths;
    }

    void store(const Image& image, int frame) override { saveImage(image, numbered_ ? numbered_->at(frame) : path_); }

private:
    std::string path_;
    std::optional<NumberedPath> numbered_;
    Space space_;
};

class RawOutput final : public FrameOutput {
public:
    explicit RawOutput(const RawFormat& raw) : raw_(raw) {}

    [[nodiscard]] Space space() const override { return Space::Srgb; }
    [[nodiscard]] std::optional<Format> format() const override { return raw_.format; }
    [[nodiscard]] bool takesEveryFrame() const override { return true; }
    [[nodiscard]] FrameWriter::Order order() const override { return FrameWriter::Order::OneByOne; }
    [[nodiscard]] std::vector<std::string> filesAtStake(FrameRange /*frames*/) const override { return {}; }

    void store(const Image& image, int frame) override {
        if (size_.empty()) size_ = image.size;
        if (image.size != size_)
            refuse("frame " + std::to_string(frame) + " is " + sizeText(image.size) +
                   ", but the raw frames before it are " + sizeText(size_) + "; give --size");
        writeRawFrame(raw_, image);
    }

private:
    RawFormat raw_;
    Extent size_;
};

} // namespace

std::unique_ptr<FrameOutput> fileOutput(const std::string& path) { return std::make_unique<FileOutput>(path); }

std::unique_ptr<FrameOutput> rawOutput(const RawFormat& raw) { return std::make_unique<RawOutput>(raw); }

} // namespace lacquer::cli
