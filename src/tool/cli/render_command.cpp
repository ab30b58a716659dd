#include "cli/command.hpp"
#include "cli/frame_input.hpp"
#include "cli/frame_writer.hpp"
#include "cli/platform.hpp"
#include "cli/progress.hpp"
#include "context/headless.hpp"
#include "stage/stage.hpp"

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
    std::string raw{rawFormats[0].name};

    [[nodiscard]] const RawFormat& rawFormat() const { return *std::ranges::find(rawFormats, raw, &RawFormat::name); }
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

struct Output {
    Space space = Space::Srgb;
    std::optional<Format> format{};
    bool everyFrame = true;
    FrameWriter::Order order = FrameWriter::Order::Any;
    FrameWriter::Store store{};
};

Output openOutput(const RenderArguments& arguments) {
    const std::string& path = arguments.output;
    if (path == "-") {
        if (isTerminal(stdout)) refuse("raw frames cannot go to a terminal; pipe them out");
        const RawFormat& raw = arguments.rawFormat();
        return {.format = raw.format,
                .order = FrameWriter::Order::OneByOne,
                .store = [&raw](const Image& image, int /*frame*/) { writeRawFrame(raw, image); }};
    }
    const std::optional<NumberedPath> files = NumberedPath::parse(path);
    // A sequence is given its folder. For one picture, a folder that is not there is more likely a slip.
    const std::filesystem::path folder = pathFromUtf8(path).parent_path();
    if (std::error_code ignored; !files && !folder.empty() && !std::filesystem::is_directory(folder, ignored))
        throw Error(Error::Cause::System, "cannot write: there is no folder '" + pathToUtf8(folder) + "'", {path});
    return {
        .space = fileSpace(path),
        .everyFrame = files.has_value(),
        .store = [files, path](const Image& image, int frame) { saveImage(image, files ? files->at(frame) : path); }};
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
    Diagnostics printedLater;
    const LayoutDesc layout = stage::loadLayout(renderer, arguments.stageOptions(), printedLater);
    return scheduleRange(all, wanted, framesRemembered(renderer, layout));
}

int render(const RenderArguments& arguments) {
    requireSmallEnough(arguments.size);
    const Output output = openOutput(arguments);
    const std::unique_ptr<FrameInput> input = openInput(arguments);
    const context::Headless context;
    Renderer renderer(context::Headless::loader(), rendererDesc());
    const auto [drawn, firstWritten] = schedule(arguments, input.get(), renderer);

    if (input) input->expect(drawn);
    std::optional<Image> picture = input ? input->read(drawn.first) : std::nullopt;
    const auto endedBefore = [](int frame) { refuse(fmt::format("standard input ended before frame {}", frame)); };
    if (input && !picture) endedBefore(drawn.first);
    stage::Stage stage(renderer, arguments.stageOptions(), stage::Device::Gl, picture ? &*picture : nullptr);
    printDiagnostics(stage.warnings());
    const Format format = output.format.value_or(stage.naturalFormat(output.space));
    const RenderTarget& target = stage.buildOffscreen(arguments.size, output.space, format);

    FrameWriter writer(output.store, output.order, format);
    Progress progress(drawn.last == endless ? std::nullopt : std::optional(drawn.last - drawn.first + 1));
    int frame = drawn.first;
    for (;; ++frame) {
        try {
            if (input && frame > drawn.first) {
                picture = input->read(frame);
                if (!picture && frame <= firstWritten) endedBefore(firstWritten);
                if (!picture) break;
                stage.setInput(*picture);
            }
            stage.renderFrame(arguments.frame(frame));
        } catch (const Error&) {
            writer.finish(); // The frames before a bad one are kept.
            throw;
        }
        if (output.everyFrame && frame >= firstWritten) writer.write(target.texture(), frame);
        progress.advance();
        if (frame == drawn.last) break;
    }
    if (!output.everyFrame) writer.write(target.texture(), frame);
    writer.finish();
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
                      "    ffmpeg -f rawvideo -pix_fmt rgba -s 1280x720 -r 30 -i - out.mp4")},
        .options = arguments->options("How many frames to render (default 1, or all of the input's)"),
        .run = [arguments] { return render(*arguments); },
    };
    std::ranges::find(command.options, "--input", &Option::names)->help +=
        "; numbered ones, as in/%04d.png; or - for raw frames";
    command.add({
        {.names = "-o,--output",
         .value = &arguments->output,
         .help = "PNG or EXR: the last frame, or each with %d or %04d; or - for raw frames",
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
