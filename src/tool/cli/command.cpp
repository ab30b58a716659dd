#include "cli/command.hpp"

#include "cli/platform.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace lacquer::cli {

void print(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
        throw Error(Error::Cause::System, "cannot write to standard output: " + std::generic_category().message(errno));
}

std::string printable(std::string text) {
    const auto steers = [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; };
    std::ranges::replace_if(text, steers, '?');
    return text;
}

void printDiagnostics(const Diagnostics& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) std::fputs(printable(diagnostic.text() + "\n").c_str(), stderr);
}

Space fileSpace(const std::string& path) {
    // One pixel's round trip asks the codecs themselves.
    return decodeImage(encodeImage(Image::blank({1, 1}, Format::Rgba8, Space::Srgb), path), path).space;
}

RendererDesc rendererDesc() { return stage::rendererDesc(cacheFolder()); }

std::vector<Command> allCommands() {
    return {renderCommand(), viewCommand(), checkCommand(),   planCommand(),    benchCommand(),
            listCommand(),   newCommand(),  compareCommand(), testCommand(),    importCommand(),
            reduceCommand(), bakeCommand(), packCommand(),    consoleCommand(), completionCommand()};
}

} // namespace lacquer::cli
