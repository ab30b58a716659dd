#pragma once

#include "cli/frame_schedule.hpp"
#include "cli/frame_writer.hpp"
#include "cli/numbered_path.hpp"
#include "cli/raw_frames.hpp"
#include "media/video.hpp"

#include <memory>

namespace lacquer::cli {

/// Where `render` puts its frames. Its calls throw Error.
class FrameOutput {
public:
    virtual ~FrameOutput() = default;
    [[nodiscard]] virtual Space space() const = 0;
    /// Nothing if each frame may have the format that suits its picture.
    [[nodiscard]] virtual std::optional<Format> format() const { return std::nullopt; }
    /// Otherwise it takes only the last.
    [[nodiscard]] virtual bool takesEveryFrame() const = 0;
    [[nodiscard]] virtual FrameWriter::Order order() const { return FrameWriter::Order::Any; }
    /// The files that storing these frames would replace.
    [[nodiscard]] virtual std::vector<std::string> filesAtStake(FrameRange frames) const = 0;
    /// Says which frames will be stored, before the first is.
    virtual void expect(FrameRange /*frames*/) {}
    /// Called on other threads, in the manner that `order` gives.
    virtual void store(const Image& image, int frame) = 0;
    /// Called once every frame is stored, and not after an error.
    virtual void finish() {}
};

/// Throws Error unless the file's folder exists. For one file, a folder that is not there is most likely a slip.
void requireFolderOf(const std::string& path);

/// One picture, of the last frame.
[[nodiscard]] std::unique_ptr<FrameOutput> pictureOutput(const std::string& path);
/// A picture for each frame. Its folder is made if need be.
[[nodiscard]] std::unique_ptr<FrameOutput> numberedOutput(const NumberedPath& files);
/// `original` starts at frame 0.
[[nodiscard]] std::unique_ptr<FrameOutput> videoOutput(const std::string& path, double fps,
                                                       std::optional<media::Original> original);
/// To standard output.
[[nodiscard]] std::unique_ptr<FrameOutput> rawOutput(const RawFormat& raw);

} // namespace lacquer::cli
