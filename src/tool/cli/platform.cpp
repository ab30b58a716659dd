#include "cli/platform.hpp"

#include <lacquer/files.hpp>

#include <cstdlib>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <shellapi.h>
#else
#include <csignal>
#include <unistd.h>
#endif

namespace lacquer::cli {

#ifdef _WIN32

namespace {
std::string utf8(const wchar_t* wide) {
    const std::u8string text = std::filesystem::path(wide).u8string();
    return {text.begin(), text.end()};
}
} // namespace

std::vector<std::string> startProcess(int count, char** /*arguments*/) {
    SetConsoleOutputCP(CP_UTF8);
    _setmode(_fileno(stdout), _O_BINARY);
    if (!isTerminal(stdin)) _setmode(_fileno(stdin), _O_BINARY);
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> result;
    for (int index = 1; index < count; ++index) result.push_back(utf8(wide[index]));
    LocalFree(wide);
    return result;
}

bool isTerminal(std::FILE* stream) { return _isatty(_fileno(stream)) != 0; }

std::string cacheFolder() {
    if (const wchar_t* chosen = _wgetenv(L"LACQUER_CACHE")) return pathToUtf8(chosen);
    const wchar_t* local = _wgetenv(L"LOCALAPPDATA");
    return local ? pathToUtf8(local) + "/lacquer/cache" : "";
}

#else

std::vector<std::string> startProcess(int count, char** arguments) {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return {arguments + (count > 0 ? 1 : 0), arguments + count};
}

bool isTerminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::string cacheFolder() {
    if (const char* chosen = std::getenv("LACQUER_CACHE")) return chosen;
    if (const char* xdg = std::getenv("XDG_CACHE_HOME"); xdg && *xdg == '/') return std::string(xdg) + "/lacquer";
    const char* home = std::getenv("HOME");
    return home && *home == '/' ? std::string(home) + "/.cache/lacquer" : "";
}

#endif

} // namespace lacquer::cli
