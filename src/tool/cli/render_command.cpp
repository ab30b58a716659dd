#include "cli/command.hpp"
#include "cli/frame_input.hpp"
#include "cli/frame_output.hpp"
#include "cli/idle_options.hpp"
#include "cli/platform.hpp"
#include "cli/progress.hpp"
#include "context/headless.hpp"
#include "stage/stage.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lacquer::cli {
namespace {

struct RenderArguments : StageArguments {
    std::string output;
    std::string range;
    std::optional<int> preroll;
    Extent inputSize;
    std::string raw; ///< Empty unless given.

    [[nodiscard]] const RawFormat& rawFormat() const {
        return raw.empty() ? rawFormats[0] : *std::ranges::find(rawFormats, raw, &RawFormat::name);
    }
};

void requireSmallEnough(Extent size) {
    if (static_cast<std::size_t>(size.width) * size.height > limits::picturePixels)
        refuse(fmt::format("{} is more than the limit of {} pixels", sizeText(size), limits::picturePixels));
}

/// Null where every frame shows the same picture or scene.
std::unique_ptr<FrameInput> openInput(const RenderArguments& arguments) {
    const std::string& path = arguments.given.input;
    if (path == "-") {
        const Extent size = arguments.inputSize.empty() ? arguments.size : arguments.inputSize;
        if (size.empty()) refuse("raw frames do not say how large they are; give --size or --input-size");
        if (isTerminal(stdin)) refuse("raw frames cannot come from a terminal; pipe them in");
        requireSmallEnough(size);
        return rawInput(arguments.rawFormat(), size);
    }
    if (!arguments.inputSize.empty()) refuse("--input-size is for raw frames, with --input -");
    const std::optional<NumberedPath> files = NumberedPath::parseInput(path);
    return files ? numberedInput(*files, path) : nullptr;
}

std::unique_ptr<FrameOutput> openOutput(const RenderArguments& arguments) {
    if (arguments.output == "-") {
        if (isTerminal(stdout)) refuse("raw frames cannot go to a terminal; pipe them out");
        return rawOutput(arguments.rawFormat());
    }
    if (!arguments.raw.empty() && arguments.given.input != "-")
        refuse("--raw is for raw frames, with --input - or -o -");
    return fileOutput(arguments.output);
}

/// For an output that takes one frame. `--frames` alone asks for no more: it runs up to that frame.
void reportDroppedFrames(const RenderArguments& arguments, FrameRange wanted, const FrameInput* input) {
    if (wanted.first == wanted.last) return;
    const std::string remedy = "number it, as in out/%04d.png";
    if (!arguments.range.empty()) refuse("--range asks for several frames, but -o names one file; " + remedy);
    if (input)
        printDiagnostics(
            {warning("-o names one file, which gets only the input's last frame; to keep all, " + remedy)});
}

Schedule schedule(const RenderArguments& arguments, const FrameInput* input, Renderer& renderer) {
    FrameRange all{0, input || !arguments.range.empty() ? endless : 0};
    if (input) all = input->range().value_or(all);
    if (arguments.frames) all.last = all.first + std::min(*arguments.frames - 1, endless - all.first);
    if (arguments.range.empty()) {
        if (arguments.preroll) refuse("--preroll goes with --range");
        return {all, all.first};
    }
    const FrameRange wanted = parseRange(arguments.range);
    if (arguments.preroll) return scheduleRange(all, wanted, *arguments.preroll);
    // Which frame of a sequence to read first is what is being decided.
    const Image standIn = Image::blank({1280, 720}, Format::Rgba8, Space::Srgb);
    return scheduleRange(all, wanted,
                         framesRemembered(renderer, arguments.stageOptions(), arguments.size,
                                          input ? &standIn : nullptr, arguments.timeSeconds));
}

/// Draws the frames of one run, and hands those that are wanted to the output.
class Run {
public:
    /// `first` is the input's picture for the first frame that is drawn, if there is an input.
    Run(const RenderArguments& arguments, Renderer& renderer, FrameOutput& output, const Image* first)
        : arguments_(arguments), output_(output), stage_(renderer, arguments.stageOptions(), stage::Device::Gl, first),
          writer_([&output](const Image& image, int frame) { output.store(image, frame); }, output.order()),
          fixedFormat_(output.format()) {
        printDiagnostics(stage_.warnings());
        fitTarget();
        // Another format means new views, which would forget their history.
        if (first && !fixedFormat_ && renderer.plan().remembers) fixedFormat_ = stage_.naturalFormat(output.space());
        printDiagnostics(idleOptions(stage_.options(), stage_, arguments.timeSeconds));
    }

    void show(const Image& picture) {
        stage_.setInput(picture);
        fitTarget();
    }
    void draw(int frame) { stage_.renderFrame(arguments_.frame(frame)); }
    /// Writes what was drawn last.
    void write(int frame) {
        writer_.write(target_->texture(), fixedFormat_.value_or(stage_.naturalFormat(output_.space())), frame);
    }
    void finish() { writer_.finish(); }

private:
    void fitTarget() { target_ = &stage_.fitOffscreen(arguments_.size, output_.space(), fixedFormat_); }

    const RenderArguments& arguments_;
    FrameOutput& output_;
    stage::Stage stage_;
    FrameWriter writer_;
    std::optional<Format> fixedFormat_;
    RenderTarget* target_ = nullptr;
};

int render(const RenderArguments& arguments) {
    requireSmallEnough(arguments.size);
    InputFiles inputFiles(arguments.sequenceFiles());
    const std::unique_ptr<FrameOutput> output = openOutput(arguments);
    const std::unique_ptr<FrameInput> input = openInput(arguments);
    const context::Headless context;
    Renderer renderer(context::Headless::loader(), rendererDesc());
    const auto [drawn, firstWritten] = schedule(arguments, input.get(), renderer);
    const FrameRange wanted{firstWritten, drawn.last};
    if (!output->takesEveryFrame()) reportDroppedFrames(arguments, wanted, input.get());

    if (input) input->expect(drawn);
    std::optional<Image> picture = input ? input->read(drawn.first) : std::nullopt;
    const auto endedBefore = [](int frame) { refuse(fmt::format("standard input ended before frame {}", frame)); };
    if (input && !picture) endedBefore(drawn.first);
    Run run(arguments, renderer, *output, picture ? &*picture : nullptr);

    Progress progress(drawn.last == endless ? std::nullopt : std::optional(drawn.last - drawn.first + 1));
    int frame = drawn.first;
    for (;; ++frame) {
        try {
            if (input && frame > drawn.first) {
                picture = input->read(frame);
                if (!picture && frame <= firstWritten) endedBefore(firstWritten);
                if (!picture) break;
                run.show(*picture);
            }
            run.draw(frame);
        } catch (const Error&) {
            run.finish(); // The frames before a bad one are kept.
            throw;
        }
        // By now every file that the views need has been read, and nothing has been written.
        if (frame == drawn.first) inputFiles.requireSafeToWrite(output->filesAtStake(wanted));
        if (output->takesEveryFrame() && frame >= firstWritten) run.write(frame);
        progress.advance();
        if (frame == drawn.last) break;
    }
    if (!output->takesEveryFrame()) run.write(frame);
    run.finish();
    return exitFine;
}

} // namespace

Command renderCommand() {
    const auto arguments = std::make_shared<RenderArguments>();
    Command command{
        .name = "render",
        .summary = "Render a picture, a sequence or a video through a chain; needs no display",
        .examples = {"lacquer render bloom tonemap --input photo.exr -o out.png",
                     "lacquer render blur --input photo.jpg --set blur.radius=0.02 -o soft.png",
                     "lacquer render four_views --frames 120 -o frames/%04d.png",
                     "lacquer render trails --input shot/%04d.png --range 100-199 -o out/%04d.png",
                     ("ffmpeg -i in.mp4 -f rawvideo -pix_fmt rgba - |\n"
                      "    lacquer render crt --input - --size 1280x720 --fps 30 -o - |\n"
                      "    ffmpeg -f rawvideo -pix_fmt rgba -s 1280x720 -r 30 -i - -pix_fmt yuv420p \\\n"
                      "      -vf scale=out_color_matrix=bt709 -colorspace bt709 out.mp4")},
        .options = arguments->options("How many frames to render (default 1, or all of the input's)"),
        .run = [arguments] { return render(*arguments); },
    };
    std::ranges::find(command.options, "--input", &Option::names)->help +=
        "; numbered ones, as in/%04d.png; or - for raw frames";
    command.add({
        {.names = "-o,--output",
         .value = &arguments->output,
         .help = "PNG or EXR: the last frame, or each with %d, %04d or ####; or - for raw frames",
         .valueName = "FILE",
         .completion = Completion::File,
         .required = true},
        {"--range", &arguments->range, "Write only these frames, as a whole run would draw them", "FIRST-LAST"},
        {.names = "--preroll",
         .value = &arguments->preroll,
         .help = "How many frames to draw before the range (default: all that history needs)",
         .valueName = "N",
         .min = 0},
        {"--input-size", &arguments->inputSize, "Of raw frames on standard input (default: --size)", "WxH"},
        {.names = "--raw",
         .value = &arguments->raw,
         .help = "Pixels of raw frames (default rgba)",
         .choices = namesOf(rawFormats)},
    });
    return command;
}

} // namespace lacquer::cli
