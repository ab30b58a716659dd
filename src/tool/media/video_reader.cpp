#include "media/ffmpeg.hpp"
#include "media/pictures.hpp"
#include "media/video.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/pictures.hpp>
#include <lacquer/json.hpp>

#include <cmath>

namespace lacquer::media {
namespace {

std::string probedText(const Json& object, std::string_view key) {
    const Json* found = object.find(key);
    return found == nullptr || found->string == "unknown" || found->string == "reserved" ? "" : found->string;
}

/// ffprobe writes 25, "1.5", "30000/1001" and "4:3". This is 0 for anything else.
double probedNumber(const Json& object, std::string_view key) {
    const Json* found = object.find(key);
    const std::vector<std::string> parts = split(probedText(object, key), "/:");
    if (parts.empty()) return found != nullptr ? found->number : 0;
    const double number =
        parseNumber(parts[0]).value_or(0) / (parts.size() > 1 ? parseNumber(parts[1]).value_or(0) : 1);
    return std::isfinite(number) ? number : 0;
}

std::span<const Json> probedList(const Json& object, std::string_view key) {
    const Json* found = object.find(key);
    return found != nullptr ? found->items : std::span<const Json>();
}

Json runProbe(const std::string& path) {
    Arguments arguments = split("ffprobe -v error -of json -show_streams -show_entries format=duration");
    addInput(arguments, path);
    Process ffprobe(arguments, Process::Pipe::FromOutput);
    std::string text;
    for (int letter = 0; (letter = std::fgetc(ffprobe.pipe())) != EOF;) text += static_cast<char>(letter);
    if (const Process::Ending ending = ffprobe.finish(); !ending.succeeded)
        refusePicture(path, "this is no video that can be read: " + reasonOf(ending));
    Diagnostics repeatedKeys;
    return parseJson(text, path, repeatedKeys);
}

void describePicture(const Json& stream, Video& video) {
    double width = probedNumber(stream, "width");
    double height = probedNumber(stream, "height");
    if (const double shape = probedNumber(stream, "sample_aspect_ratio"); shape > 0 && shape != 1)
        width = 2 * std::round(width * shape / 2);
    for (const Json& data : probedList(stream, "side_data_list"))
        if (std::lround(probedNumber(data, "rotation") / 90) % 2 != 0) std::swap(width, height);
    video.size =
        allocatePicture(std::llround(width), std::llround(height), Format::Rgba8, Space::Srgb, video.path).size;

    // Where the rate varies, the first of these may be that of a fine clock instead.
    const double nominal = probedNumber(stream, "r_frame_rate");
    const double mean = probedNumber(stream, "avg_frame_rate");
    video.fps = mean > 0 && (nominal == 0 || nominal >= 1.9 * mean) ? mean : nominal;
    video.seconds = probedNumber(stream, "duration");
    video.matrix = probedText(stream, "color_space");
    video.primaries = probedText(stream, "color_primaries");
    video.transfer = probedText(stream, "color_transfer");
}

Arguments readingArguments(const Video& video, double startSeconds, double fps) {
    Arguments arguments = split("ffmpeg -v error -nostdin");
    // Containers round their times, so a seek to a frame's very start could miss it.
    addInput(arguments, video.path, startSeconds - 0.25 / std::max(fps, video.fps));
    // Players take an HD video that names no matrix for BT.709, where ffmpeg would take BT.601.
    const bool presumed = video.matrix.empty() && (video.size.width >= 1280 || video.size.height > 576);
    addWords(arguments, fmt::format("-map 0:V:0 -vf fps={}:start_time=0,scale={}:{}:in_color_matrix={}:"
                                    "flags=bicubic+accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -",
                                    fps, video.size.width, video.size.height, presumed ? "bt709" : "auto"));
    return arguments;
}

} // namespace

const std::vector<std::string>& videoExtensions() {
    static const std::vector<std::string> all = split(".mp4 .m4v .mov .mkv .webm .gif .avi .mpg .mts .mxf .ogv");
    return all;
}

bool isVideoName(const std::string& path) { return std::ranges::count(videoExtensions(), extensionOf(path)) > 0; }

Video probeVideo(const std::string& path) {
    InputFiles::noteRead(path);
    const Json probed = runProbe(path);
    Video video{path};
    for (const Json& stream : probedList(probed, "streams")) {
        const std::string kind = probedText(stream, "codec_type");
        const Json* roles = stream.find("disposition");
        const bool isCover = roles != nullptr && probedNumber(*roles, "attached_pic") != 0;
        if (kind == "audio") video.soundCodecs.push_back(probedText(stream, "codec_name"));
        if (kind == "video" && !isCover && video.size.empty()) describePicture(stream, video);
    }
    if (video.fps <= 0) refusePicture(path, "the file has no moving picture");
    if (const Json* format = probed.find("format"); format != nullptr && video.seconds <= 0)
        video.seconds = probedNumber(*format, "duration");
    return video;
}

VideoReader::VideoReader(const Video& video, double startSeconds, double fps)
    : video_(video), nextSeconds_(startSeconds), fps_(fps),
      ffmpeg_(readingArguments(video, startSeconds, fps), Process::Pipe::FromOutput) {}

std::optional<Image> VideoReader::next() {
    if (ffmpeg_.pipe() == nullptr) return std::nullopt;
    Image frame = Image::blank(video_.size, Format::Rgba8, Space::Srgb);
    if (std::fread(frame.bytes.data(), frame.bytes.size(), 1, ffmpeg_.pipe()) == 1) {
        nextSeconds_ += 1 / fps_;
        flipRows(frame);
        return frame;
    }
    // ffmpeg complains of a file that is cut short, but counts it a success.
    const Process::Ending ending = ffmpeg_.finish();
    if (!ending.succeeded || (!ending.messages.empty() && nextSeconds_ + 2 / fps_ < video_.seconds))
        refusePicture(video_.path, fmt::format("the video is damaged at {:.2f} s: {}", nextSeconds_, reasonOf(ending)));
    return std::nullopt;
}

VideoPlayer::VideoPlayer(Video video)
    : video_(std::move(video)),
      frameCount_(video_.seconds > 0 ? std::max(std::round(video_.seconds * video_.fps), 1.0) : 1e9) {}

std::optional<Image> VideoPlayer::advanceTo(double seconds) {
    const double wanted = std::fmod(std::floor(std::clamp(seconds, 0.0, 1e9) * video_.fps + 1e-3), frameCount_);
    if (wanted == shown_) return std::nullopt;
    // To read on through a second is quicker than to start again.
    if (!reader_ || wanted < shown_ || wanted > shown_ + video_.fps + 1) {
        reader_.emplace(video_, wanted / video_.fps, video_.fps);
        shown_ = wanted - 1;
    }
    std::optional<Image> frame;
    while (shown_ < wanted && (frame = reader_->next())) ++shown_;
    if (frame) return frame;

    if (shown_ < 0) refusePicture(video_.path, "the video has no frames");
    frameCount_ = shown_ + 1;
    reader_.reset();
    shown_ = -1;
    return advanceTo(seconds);
}

} // namespace lacquer::media
