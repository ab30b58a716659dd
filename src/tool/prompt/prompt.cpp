#include "prompt/prompt.hpp"

#include "prompt/line_source.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

namespace lacquer::console {
namespace {

void printLine(const std::string& text, std::FILE* stream = stdout) {
    std::fputs((printable(text) + '\n').c_str(), stream);
    std::fflush(stream);
}

class PlainLines : public LineSource {
public:
    explicit PlainLines(std::mutex& terminal) : terminal_(terminal) {}

    std::optional<std::string> read() override {
        std::string line;
        terminal_.unlock();
        const bool got = static_cast<bool>(std::getline(std::cin, line));
        terminal_.lock();
        if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
        return got ? std::optional(line) : std::nullopt;
    }

private:
    std::mutex& terminal_;
};

std::unique_ptr<LineSource> makeLineSource([[maybe_unused]] Client& client, std::mutex& terminal) {
#ifdef LACQUER_LIBEDIT
    if (std::unique_ptr<LineSource> editor = makeLineEditor(client, terminal)) return editor;
#endif
    return std::make_unique<PlainLines>(terminal);
}

} // namespace

std::string printable(std::string text) {
    for (char& letter : text)
        if (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t') letter = '?';
    return text;
}

int show(const Reply& reply) {
    if (reply.status != Status::Done)
        printLine(reply.text, stderr);
    else if (!reply.text.empty())
        printLine(reply.text);
    return static_cast<int>(reply.status);
}

void followLog(Client& client) {
    client.follow([](const std::string& line) { printLine(line); });
    while (client.wait(60)) {
    }
}

int runPrompt(Client& client) {
    std::mutex terminal;
    const std::unique_ptr<LineSource> source = makeLineSource(client, terminal);
    int status = 0;

    Client follower(client.name());
    follower.follow([&](const std::string& line) {
        const std::scoped_lock lock(terminal);
        source->hide();
        printLine(line);
        source->restore();
    });
    std::atomic<bool> finished = false;
    std::thread logThread([&] {
        while (follower.wait(0.1))
            if (finished) return;
        const std::scoped_lock lock(terminal);
        if (finished) return;
        source->hide();
        source->release();
        printLine("The program has ended.", stderr);
        std::_Exit(status); // The main thread is in a read that nothing portable can interrupt.
    });

    terminal.lock();
    try {
        while (const std::optional<std::string> line = source->read()) status = show(client.execute(*line));
    } catch (const std::runtime_error& error) {
        status = show({Status::Misused, error.what()});
    }
    finished = true;
    terminal.unlock();
    logThread.join();
    return status;
}

} // namespace lacquer::console
