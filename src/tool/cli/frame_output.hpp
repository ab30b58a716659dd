#pragma once

#include "cli/frame_schedule.hpp"
#include "cli/frame_writer.hpp"
#include "cli/numbered_path.hpp"
#include "cli/raw_frames.hpp"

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
    /// Called on other threads, in the manner that `order` gives.
    virtual void store(const Image& image, int frame) = 0;
};

/// A file for each frame if the path is numbered, or else one for the last.
[[nodiscard]] std::unique_ptr<FrameOutput> fileOutput(const std::string& path);
/// To standard output.
[[nodiscard]] std::unique_ptr<FrameOutput> rawOutput(const RawFormat& raw);

} // namespace lacquer::cli
