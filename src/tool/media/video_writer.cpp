#include "media/ffmpeg.hpp"
#include "media/pictures.hpp"
#include "media/video.hpp"

#include <lacquer/detail/pictures.hpp>
#include <lacquer/detail/writing.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <array>
#include <random>

namespace lacquer::media {

/// A kind of file that can be written.
struct Container {
    std::string_view name; ///< Its extension.
    std::string_view options;
    std::string_view soundEncoder{}; ///< And its options. Empty for a GIF, which has a palette and no sound.
    std::string_view soundCodecs{};  ///< Those that it takes as they are.

    [[nodiscard]] bool isGif() const { return soundEncoder.empty(); }
};

namespace {

constexpr std::array containers{
    Container{".mp4", "-c:v libx264 -crf 17 -movflags +faststart -f mp4", "aac", "aac mp3 ac3 eac3 alac"},
    Container{".mov", "-c:v libx264 -crf 17 -f mov", "aac", "aac mp3 ac3 alac pcm_s16le pcm_s24le pcm_s16be pcm_s24be"},
    Container{".mkv", "-c:v libx264 -crf 17 -f matroska", "flac", "aac mp3 ac3 eac3 alac flac opus vorbis"},
    // Opus refuses other layouts, such as the "5.1(side)" of AC-3.
    Container{".webm", "-c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -f webm",
              "libopus -af aformat=channel_layouts=7.1|5.1|stereo|mono", "opus vorbis"},
    Container{".gif", "-f gif"},
};

const Container& containerFor(const std::string& path) {
    const int found = indexOf(containers, extensionOf(path));
    if (found < 0)
        throw Error(Error::Cause::BadRequest, "a video is saved as one of " + join(namesOf(containers)), {path});
    return containers[found];
}

void addSound(Arguments& arguments, const Container& container, const Original& original) {
    if (original.seconds) addWords(arguments, fmt::format("-t {:.6f}", *original.seconds));
    addInput(arguments, original.video.path, original.startSeconds);
    // Sound can be cut exactly only by encoding it again.
    const bool whole = original.startSeconds == 0 && !original.seconds;
    const auto fits = [&](const std::string& codec) {
        return std::ranges::count(split(container.soundCodecs), codec) > 0;
    };
    const bool copies = whole && std::ranges::all_of(original.video.soundCodecs, fits);
    addWords(arguments, fmt::format("-map 0:v -map 1:a -c:a {}", copies ? "copy" : container.soundEncoder));
}

/// Left to itself, ffmpeg would encode with BT.601's matrix, and not say so.
std::string yuvFilters(Extent size, const Video& original) {
    const bool wide = original.matrix.starts_with("bt2020");
    const bool even = size.width % 2 == 0 && size.height % 2 == 0;
    const auto orUsual = [](const std::string& name) { return name.empty() ? "bt709" : name; };
    return fmt::format("scale=out_color_matrix={}:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format={},"
                       "setparams=range=tv:colorspace={}:color_primaries={}:color_trc={}",
                       wide ? "bt2020" : "bt709", even ? "yuv420p" : "yuv444p", wide ? "bt2020nc" : "bt709",
                       orUsual(original.primaries), orUsual(original.transfer));
}

std::string gifFilters(double fps) {
    constexpr int fastest = 50; // Browsers play a faster GIF at 10 frames a second.
    return (fps > fastest ? fmt::format("fps={},", fastest) : "") + "split[a][b];[a]palettegen[p];[b][p]paletteuse";
}

} // namespace

VideoWriter::VideoWriter(std::string path, double fps, std::optional<Original> original)
    : path_(std::move(path)), fps_(fps), original_(std::move(original)), container_(containerFor(path_)) {}

VideoWriter::~VideoWriter() {
    ffmpeg_.reset();
    std::error_code ignored;
    std::filesystem::remove(partial_, ignored);
}

void VideoWriter::start(Extent size) {
    requireWritable(path_);
    std::error_code error;
    destination_ = std::filesystem::weakly_canonical(pathFromUtf8(path_), error);
    if (!error && destination_.has_parent_path())
        std::filesystem::create_directories(destination_.parent_path(), error);
    if (error) throw Error(Error::Cause::System, "cannot write: " + error.message(), {path_});
    if (std::filesystem::is_other(destination_, error))
        throw Error(Error::Cause::System, "cannot write: this is a pipe or a device", {path_});
    partial_ = destination_;
    partial_.replace_filename(fmt::format("lacquer-{}.partial", std::random_device{}()));

    Arguments arguments = split(fmt::format(
        "ffmpeg -v error -nostdin -f rawvideo -pix_fmt rgba -s {} -framerate {} -i -", sizeText(size), fps_));
    if (original_ && !original_->video.soundCodecs.empty() && !container_.isGif())
        addSound(arguments, container_, *original_);
    arguments.insert(
        arguments.end(),
        {"-vf", container_.isGif() ? gifFilters(fps_) : yuvFilters(size, original_.value_or(Original{}).video)});
    addWords(arguments, container_.options);
    arguments.push_back(fileArgument(pathToUtf8(partial_)));
    ffmpeg_.emplace(arguments, Process::Pipe::ToInput);
    ffmpeg_->removeOnSignal(partial_);
}

void VideoWriter::write(Image frame) {
    if (!ffmpeg_) start(frame.size);
    if (!container_.isGif()) flatten(frame);
    flipRows(frame);
    if (ffmpeg_->pipe() != nullptr && std::fwrite(frame.bytes.data(), frame.bytes.size(), 1, ffmpeg_->pipe()) == 1)
        return;
    if (ffmpeg_->pipe() != nullptr) awaitEncoder();
    throw Error(Error::Cause::System, "cannot write: ffmpeg stopped", {path_});
}

void VideoWriter::awaitEncoder() {
    // Some versions end well even though the disk was full, but none keeps quiet about it.
    const Process::Ending ending = ffmpeg_->finish();
    if (!ending.succeeded || ending.messages.find("Error writing") != std::string::npos)
        throw Error(Error::Cause::System, "cannot write: " + reasonOf(ending), {path_});
}

void VideoWriter::finish() {
    if (!ffmpeg_) return;
    awaitEncoder();
    std::error_code error;
    if (const auto old = std::filesystem::status(destination_, error); std::filesystem::exists(old))
        std::filesystem::permissions(partial_, old.permissions(), error);
    std::filesystem::rename(partial_, destination_, error);
    if (error) throw Error(Error::Cause::System, "cannot write: " + error.message(), {path_});
}

} // namespace lacquer::media
