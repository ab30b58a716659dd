// Runs each file of inputs/TARGET through that target. A file named refused_* must be refused, and any other accepted.

#include "targets.hpp"

#include <lacquer/files.hpp>
#include <lacquer/types.hpp>

#include <cstdio>

int main(int count, char** arguments) {
    using namespace lacquer;
    if (count != 2) return 2;
    const std::filesystem::path inputs = std::filesystem::absolute(arguments[1]);
    int failures = 0;
    for (const fuzz::Target& target : fuzz::targets()) {
        for (const auto& entry : std::filesystem::directory_iterator(inputs / target.name)) {
            const std::string path = pathToUtf8(entry.path());
            std::fprintf(stderr, "%s\n", path.c_str());
            const auto refusal = fuzz::refusal(target, DiskFileSystem().read(path, limits::textFileBytes).value());
            if (refusal.has_value() == pathToUtf8(entry.path().filename()).starts_with("refused_")) continue;
            std::fprintf(stderr, "FAILED: %s\n", refusal.value_or("it was accepted").c_str());
            ++failures;
        }
    }
    return failures == 0 ? 0 : 1;
}
