#include "stage/stage.hpp"
#include "suite/suite.hpp"

#include <lacquer/detail/input_files.hpp>
#include <lacquer/detail/text.hpp>

#include <set>

namespace lacquer::regress {
namespace {

/// What follows the "=" of NAME.PARAM=VALUE.
std::string valueOfSet(const std::string& set) { return set.substr(set.find('=') + 1); }

/// The options less all that cannot lead to another file, so that most cases of a suite come out alike.
stage::Options optionsThatRead(const Case& test) {
    stage::Options options{.compositors = test.stage.compositors, .scene = test.stage.scene};
    for (const std::string& set : test.stage.sets)
        if (std::error_code ignored; std::filesystem::exists(pathFromUtf8(valueOfSet(set)), ignored))
            options.sets.push_back(set);
    return options;
}

/// Opens what the options name, as drawing would.
void openWithoutDrawing(Renderer& renderer, const stage::Options& options) {
    const Image standIn = Image::blank({1, 1}, Format::Rgba8, Space::Srgb);
    try {
        stage::Stage stage(renderer, options, stage::Device::None, options.scene.empty() ? &standIn : nullptr);
        stage.buildOffscreen();
        static_cast<void>(renderer.plan());
    } catch (const Error&) {
        return; // The case reports this itself, when it is checked.
    }
}

} // namespace

std::vector<std::string> inputsOf(const Suite& suite) {
    InputFiles opened;
    Renderer renderer(Loader{}, stage::rendererDesc());
    std::vector<std::string> inputs;
    std::set<std::vector<std::string>> tried;
    for (const Case& test : suite.cases) {
        inputs.insert(inputs.end(), {test.where.file, test.file, test.maskFile, test.stage.input});
        if (!test.file.empty()) continue;
        const stage::Options options = optionsThatRead(test);
        for (const std::string& set : options.sets) inputs.push_back(valueOfSet(set));
        if (tried.insert({join(options.compositors), options.scene, join(options.sets)}).second)
            openWithoutDrawing(renderer, options);
    }
    for (const std::string& path : opened.paths()) inputs.push_back(path);
    std::erase(inputs, "");
    return inputs;
}

} // namespace lacquer::regress
