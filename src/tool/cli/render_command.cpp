#include "cli/batch.hpp"
#include "cli/command.hpp"
#include "cli/contact_sheet.hpp"
#include "cli/frame_input.hpp"
#include "cli/frame_output.hpp"
#include "cli/idle_options.hpp"
#include "cli/platform.hpp"
#include "cli/progress.hpp"
#include "context/headless.hpp"
#include "stage/depth_map.hpp"
#include "stage/stage.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace lacquer::cli {
namespace {

struct RenderArguments : StageArguments {
    std::string output;
    std::optional<NumberedPath> numbered; ///< The output, if it is numbered pictures.
    std::string range;
    std::optional<int> preroll;
    Extent inputSize;
    std::string raw; ///< Empty unless given.
    std::vector<std::string> sweeps;

    /// For a run that has at most one.
    [[nodiscard]] std::string input() const { return inputs.empty() ? "" : inputs[0]; }
    [[nodiscard]] const RawFormat& rawFormat() const {
        return raw.empty() ? rawFormats[0] : *std::ranges::find(rawFormats, raw, &RawFormat::name);
    }
};

/// What the runs of one command share.
class Workshop {
public:
    /// GL starts here, so that a wrong command line is refused even where there is none.
    [[nodiscard]] Renderer& renderer() {
        if (!context_) context_.emplace();
        if (!renderer_) renderer_.emplace(context::Headless::loader(), rendererDesc());
        return *renderer_;
    }
    /// Each warning is printed once.
    void warn(const Diagnostics& warnings) {
        for (const Diagnostic& each : warnings)
            if (told_.insert(each.text()).second) printDiagnostics({each});
    }

private:
    std::optional<context::Headless> context_;
    std::optional<Renderer> renderer_;
    std::set<std::string> told_;
};

void requireSmallEnough(Extent size) {
    if (static_cast<std::size_t>(size.width) * size.height > limits::picturePixels)
        refuse(fmt::format("{} is more than the limit of {} pixels", sizeText(size), limits::picturePixels));
}

/// Null where every frame shows the same picture or scene.
std::unique_ptr<FrameInput> openInput(const RenderArguments& arguments, const std::optional<media::Video>& video,
                                      const FrameOutput& output) {
    const std::string path = arguments.input();
    if (path == "-") {
        const Extent size = arguments.inputSize.empty() ? arguments.size : arguments.inputSize;
        if (size.empty()) refuse("raw frames do not say how large they are; give --size or --input-size");
        if (isTerminal(stdin)) refuse("raw frames cannot come from a terminal; pipe them in");
        requireSmallEnough(size);
        return rawInput(arguments.rawFormat(), size);
    }
    if (!arguments.inputSize.empty()) refuse("--input-size is for raw frames, with --input -");
    // For a single picture, the stage itself finds the video's frame.
    if (video && output.takesEveryFrame()) return videoInput(*video, arguments.timeSeconds, arguments.framesASecond());
    const std::optional<NumberedPath> files = NumberedPath::parseInput(path);
    return files ? numberedInput(*files, path) : nullptr;
}

std::unique_ptr<FrameOutput> openOutput(const RenderArguments& arguments, const std::optional<media::Video>& video) {
    if (arguments.output == "-") {
        if (isTerminal(stdout)) refuse("raw frames cannot go to a terminal; pipe them out");
        return rawOutput(arguments.rawFormat());
    }
    if (!arguments.raw.empty() && arguments.input() != "-") refuse("--raw is for raw frames, with --input - or -o -");
    if (media::isVideoName(arguments.output)) {
        std::optional<media::Original> original;
        if (video) original = {*video, arguments.timeSeconds};
        return videoOutput(arguments.output, arguments.framesASecond(), original);
    }
    return arguments.numbered ? numberedOutput(*arguments.numbered) : pictureOutput(arguments.output);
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
    Run(const RenderArguments& arguments, Workshop& workshop, FrameOutput& output, const Image* first)
        : arguments_(arguments), output_(output),
          stage_(workshop.renderer(), arguments.stageOptions(), stage::Device::Gl, first),
          writer_([&output](const Image& image, int frame) { output.store(image, frame); }, output.order()),
          fixedFormat_(output.format()) {
        workshop.warn(stage_.warnings());
        fitTarget();
        // Another format means new views, which would forget their history.
        if (first && !fixedFormat_ && stage_.renderer().plan().remembers)
            fixedFormat_ = stage_.naturalFormat(output.space());
        workshop.warn(idleOptions(stage_.options(), stage_, arguments.timeSeconds));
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

/// Nothing unless the input is a video. It gives the arguments its rate, if they have none.
std::optional<media::Video> takeUpVideo(RenderArguments& arguments, Workshop& workshop) {
    if (!media::isVideoName(arguments.input())) return std::nullopt;
    stage::requireFile(arguments.input());
    if (arguments.timeSeconds < 0) refuse("--time is before the video's start");
    media::Video video = media::probeVideo(arguments.input());
    if (video.isHdr())
        workshop.warn(
            {{{video.path}, "this video is HDR, but is read as if it were 8 bits of sRGB", Severity::Warning}});
    if (!arguments.fps) arguments.fps = video.fps;
    if (arguments.given.depth.empty()) arguments.given.depth = stage::depthMapBeside(video.path);
    return video;
}

void renderSheet(const RenderArguments& arguments, Workshop& workshop, const InputFiles& inputFiles) {
    if (arguments.numbered || arguments.output == "-" || media::isVideoName(arguments.output))
        refuse("--sweep makes one picture, which -o must name");
    if (!arguments.range.empty() || arguments.preroll || !arguments.raw.empty() || !arguments.inputSize.empty() ||
        arguments.input() == "-" || NumberedPath::parseInput(arguments.input()))
        refuse("--sweep takes a picture, a video or a scene, and none of the options for sequences");
    const Space space = fileSpace(arguments.output);
    const Image sheet = contactSheet(workshop.renderer(), arguments, arguments.sweeps, space);
    inputFiles.requireSafeToWrite({arguments.output});
    saveImage(sheet, arguments.output);
}

/// Renders one input, or the scene. `inputFiles` learns of the files that it reads.
void renderOne(RenderArguments arguments, Workshop& workshop, const InputFiles& inputFiles) {
    const std::optional<media::Video> video = takeUpVideo(arguments, workshop);
    if (!arguments.sweeps.empty()) return renderSheet(arguments, workshop, inputFiles);
    const std::unique_ptr<FrameOutput> output = openOutput(arguments, video);
    const std::unique_ptr<FrameInput> input = openInput(arguments, video, *output);
    Renderer& renderer = workshop.renderer();
    const auto [drawn, firstWritten] = schedule(arguments, input.get(), renderer);
    const FrameRange wanted{firstWritten, drawn.last};
    if (!output->takesEveryFrame()) reportDroppedFrames(arguments, wanted, input.get());
    if (media::isVideoName(arguments.output) && !input && !arguments.frames && arguments.range.empty())
        workshop.warn({warning("the video gets only one frame; give it a length with --frames")});

    output->expect(wanted);
    if (input) input->expect(drawn);
    std::optional<Image> picture = input ? input->read(drawn.first) : std::nullopt;
    const auto endedBefore = [&](int frame) {
        if (!video) refuse(fmt::format("standard input ended before frame {}", frame));
        throw Error(Error::Cause::BadRequest,
                    fmt::format("the video ends before {:.2f} s", arguments.frame(frame).timeSeconds), {video->path});
    };
    if (input && !picture) endedBefore(drawn.first);
    Run run(arguments, workshop, *output, picture ? &*picture : nullptr);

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
    output->finish();
}

int renderBatch(const RenderArguments& arguments, Workshop& workshop) {
    const std::vector<Job> jobs = batchJobs(arguments.namedInputs(), arguments.output);
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const Job& job : jobs) {
        inputs.insert(inputs.end(), {job.input, stage::depthMapBeside(job.input)});
        outputs.push_back(job.output);
    }
    if (!media::isVideoName(arguments.output)) fileSpace(arguments.output);
    // What is wrong with the chain is told once, and before anything is written.
    const InputFiles chainFiles;
    const stage::Options options = arguments.stageOptions();
    Diagnostics toldLater;
    (void)stage::loadLayout(workshop.renderer(), options, toldLater);
    std::ranges::copy(chainFiles.paths(), std::back_inserter(inputs));
    InputFiles(inputs).requireSafeToWrite(outputs);

    return runBatch(jobs, [&](const Job& job) {
        stage::forgetGlobalTargets(workshop.renderer());
        RenderArguments one = arguments;
        one.given.compositors = options.compositors;
        one.inputs = {job.input};
        one.output = job.output;
        // A name such as "take##.png" must not number the output.
        if (one.numbered) one.numbered = NumberedPath::parse(job.output);
        renderOne(one, workshop, InputFiles(one.numbered ? inputs : chainFiles.paths()));
    });
}

int render(RenderArguments arguments) {
    requireSmallEnough(arguments.size);
    if (!media::isVideoName(arguments.output)) arguments.numbered = NumberedPath::parse(arguments.output);
    Workshop workshop;
    if (arguments.output.find(nameMark) != std::string::npos) return renderBatch(arguments, workshop);
    if (arguments.namedInputs().size() > 1 || isFolder(arguments.input()))
        refuse(fmt::format("--input is a folder or several files, so -o must have {0}, as in 'out/{0}.jpg'", nameMark));
    if (!arguments.numbered) requireFolderOf(arguments.output);
    renderOne(arguments, workshop, InputFiles(arguments.inputFiles()));
    return exitFine;
}

} // namespace

Command renderCommand() {
    const auto arguments = std::make_shared<RenderArguments>();
    Command command{
        .name = "render",
        .summary = "Render pictures, a sequence or a video through a chain; needs no display",
        .examples = {"lacquer render bloom tonemap --input photo.exr -o out.png",
                     "lacquer render blur --input photo.jpg --set blur.radius=0.02 -o soft.png",
                     "lacquer render four_views --frames 120 -o frames/%04d.png",
                     "lacquer render trails --input shot/%04d.png --range 100-199 -o out/%04d.png",
                     "lacquer render retro --input photos -o 'out/{name}.jpg'",
                     "lacquer render crt --input in.mp4 -o out.mp4",
                     "lacquer render bloom --sweep bloom.intensity=0..1:6 -o sheet.jpg"},
        .options = arguments->options("How many frames to render (default 1, or all of the input's)"),
        .run = [arguments] { return render(*arguments); },
    };
    std::ranges::find(command.options, "--input", &Option::names)->help +=
        "; several, or a folder; numbered ones, as in/%04d.png; or - for raw frames";
    command.add({
        {.names = "-o,--output",
         .value = &arguments->output,
         .help = "PNG, JPEG or EXR: the last frame, or each with %d, %04d or ####; a video or a GIF; or - for raw "
                 "frames. {name} is each input's",
         .valueName = "FILE",
         .completion = Completion::File,
         .required = true},
        {"--sweep", &arguments->sweeps,
         "A labelled sheet of a param's values: FROM..TO[:COUNT], or A,B,C (default: its range)",
         "NAME.PARAM[=VALUES]"},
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
