#pragma once

#include "cli/frame_schedule.hpp"
#include "cli/numbered_path.hpp"
#include "cli/raw_frames.hpp"
#include "media/video.hpp"

#include <memory>

namespace lacquer::cli {

/// A picture for each frame. Its calls throw Error.
class FrameInput {
public:
    virtual ~FrameInput() = default;
    /// The frames that it has, if that is known before they are read.
    [[nodiscard]] virtual std::optional<FrameRange> range() const = 0;
    /// Says which frames will be read, and refuses at once if one is known to be missing.
    virtual void expect(FrameRange frames) = 0;
    /// Frames are asked for in order. Nothing after the last.
    [[nodiscard]] virtual std::optional<Image> read(int frame) = 0;
};

/// Frame `i` is the file numbered `i`. Later files are decoded on other threads. `path` is for messages.
[[nodiscard]] std::unique_ptr<FrameInput> numberedInput(const NumberedPath& files, const std::string& path);
[[nodiscard]] std::unique_ptr<FrameInput> rawInput(const RawFormat& raw, Extent size);
/// Frame `i` is what the video shows at `startSeconds + i / fps`.
[[nodiscard]] std::unique_ptr<FrameInput> videoInput(const media::Video& video, double startSeconds, double fps);

/// How many frames of this many bytes to decode or encode at one time.
[[nodiscard]] std::size_t framesAtOnce(std::size_t frameBytes);

} // namespace lacquer::cli
