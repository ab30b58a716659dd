#pragma once

// Video files, through the programs ffmpeg and ffprobe. Frames are Rgba8 images. Every call that can fail throws Error.

#include "media/process.hpp"

#include <lacquer/image.hpp>

#include <filesystem>
#include <optional>

namespace lacquer::media {

/// Of the files that are read as videos, in lower case and with their dots.
[[nodiscard]] const std::vector<std::string>& videoExtensions();
[[nodiscard]] bool isVideoName(const std::string& path);

/// A video file, as its header describes it. Names are ffmpeg's, and empty where the file says nothing.
struct Video {
    std::string path{};
    Extent size{}; ///< As it is shown: upright, and with square pixels.
    double fps = 0;
    double seconds = 0; ///< 0 if that is unknown.
    std::string matrix{};
    std::string primaries{};
    std::string transfer{};
    std::vector<std::string> soundCodecs{}; ///< Of each track.

    [[nodiscard]] bool isHdr() const { return transfer == "smpte2084" || transfer == "arib-std-b67"; }
};

[[nodiscard]] Video probeVideo(const std::string& path);

/// Gives the frames that show at `startSeconds`, and at every 1 / `fps` after that.
class VideoReader {
public:
    VideoReader(const Video& video, double startSeconds, double fps);
    /// Nothing after the last.
    [[nodiscard]] std::optional<Image> next();

private:
    Video video_;
    double nextSeconds_;
    double fps_;
    Process ffmpeg_;
};

/// Shows a video in a loop, at any time that is asked for.
class VideoPlayer {
public:
    explicit VideoPlayer(Video video);
    /// Nothing if the frame at that time is the one that it gave last.
    [[nodiscard]] std::optional<Image> advanceTo(double seconds);

private:
    Video video_;
    double frameCount_; ///< The header's, until the file proves shorter.
    std::optional<VideoReader> reader_;
    double shown_ = -1; ///< The reader's last frame.
};

/// The video that frames were made from, whose sound and colours a new one keeps.
struct Original {
    Video video{};
    double startSeconds = 0;
    std::optional<double> seconds{}; ///< By default all the rest.
};

struct Container;

/// Encodes frames of one size. The file is replaced only by `finish`.
class VideoWriter {
public:
    VideoWriter(std::string path, double fps, std::optional<Original> original);
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;
    ~VideoWriter();

    void write(Image frame);
    void finish();

private:
    void start(Extent size);
    void awaitEncoder();

    std::string path_;
    double fps_;
    std::optional<Original> original_;
    const Container& container_;
    std::filesystem::path destination_; ///< With links followed.
    std::filesystem::path partial_;
    std::optional<Process> ffmpeg_;
};

} // namespace lacquer::media
