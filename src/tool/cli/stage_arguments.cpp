#include "cli/batch.hpp"
#include "cli/command.hpp"
#include "cli/numbered_path.hpp"
#include "media/pictures.hpp"
#include "media/video.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::cli {
namespace {

glm::vec2 parsePointer(const std::string& text) {
    const std::size_t comma = text.find(',');
    const std::optional<double> x = parseNumber(trim(text.substr(0, comma)));
    const std::optional<double> y = comma == text.npos ? std::nullopt : parseNumber(trim(text.substr(comma + 1)));
    if (!x || !y || std::min(*x, *y) < 0 || std::max(*x, *y) > 1)
        refuse("--pointer takes fractions of the frame from its bottom left, such as 0.5,0.25, not " + quote(text));
    return {*x, *y};
}

bool isInputName(const std::string& path) { return media::isPictureName(path) || media::isVideoName(path); }

} // namespace

std::vector<Option> StageArguments::options(const std::string& framesHelp) {
    return {
        {.names = "COMPOSITOR",
         .value = &given.compositors,
         .help = "A chain of built-ins and JSON files, .frag files and other programs' effects; or one layout",
         .completion = Completion::Compositor},
        {"--input", &inputs, "A picture or a video to put through the chain", "FILE", Completion::File},
        {"--depth", &given.depth, "The picture's depth map (default: NAME_depth.png beside it)", "IMAGE",
         Completion::File},
        {"--scene", &given.scene, "Instead of --input: a built-in scene, a glTF file or a particle effect", "NAME",
         Completion::Scene},
        {"--size", &size, "In pixels (default: the picture's, else 1280x720)", "WxH"},
        {"--time", &timeSeconds, "Of frame 0, in seconds (default 0)", "T"},
        {.names = "--frames", .value = &frames, .help = framesHelp, .valueName = "N", .min = 1},
        {.names = "--fps",
         .value = &fps,
         .help = "Frames a second (default: a video's own, else 60)",
         .valueName = "F",
         .min = 0.001},
        {"--pointer", &pointer, "Hold the pointer here, in fractions of the frame from its bottom left", "X,Y"},
        {"--set", &given.sets, "Set a param or an image in every use of that name", "NAME.PARAM=VALUE"},
        {"--quality", &given.quality, "Choose among the compositors' techniques", "NAME"},
        {"--no-optimize", &noOptimize, "Run every step as written"},
        {"--no-specialize", &noSpecialize, "Keep params and sizes as uniforms, which compiles less"},
        {.names = "--compute",
         .value = &compute,
         .help = "Whether quads run as compute shaders (default auto)",
         .choices = {"auto", "never", "always"}},
    };
}

stage::Options StageArguments::stageOptions() const {
    stage::Options options = given;
    options.optimize = !noOptimize;
    if (noSpecialize) options.specialize = Specialize::Never;
    if (!pointer.empty()) options.pointer = parsePointer(pointer);
    options.standIns = true;
    options.ifUnused = stage::IfUnused::ReplaceOwnScenes;
    if (compute != "auto") options.compute = compute == "never" ? ComputePolicy::Never : ComputePolicy::WherePossible;
    if (inputs.empty()) {
        stage::takeParticleEffect(options);
        return options;
    }
    std::erase_if(options.compositors, isInputName);
    options.input = inputFiles().front(); // It stands for a sequence.
    return options;
}

std::vector<std::string> StageArguments::namedInputs() const {
    std::vector<std::string> names = inputs;
    if (!inputs.empty()) std::ranges::copy_if(given.compositors, std::back_inserter(names), isInputName);
    return names;
}

std::vector<std::string> StageArguments::inputFiles() const {
    std::vector<std::string> paths;
    for (const std::string& name : namedInputs()) {
        const std::size_t before = paths.size();
        if (const std::optional<NumberedPath> files = NumberedPath::parseInput(name))
            for (const int number : files->existing()) paths.push_back(files->at(number));
        std::ranges::copy(filesIn(name, media::isPictureName), std::back_inserter(paths));
        if (paths.size() == before) paths.push_back(name); // Whoever opens it says what is wrong with it.
    }
    return paths;
}

Frame StageArguments::frame(int index) const {
    return {.timeSeconds = timeSeconds + index / framesASecond(), .deltaSeconds = 1 / framesASecond(), .index = index};
}

} // namespace lacquer::cli
