#include "console/server.hpp"

namespace lacquer::console {

struct Console::Impl {
    Interpreter interpreter;
    Log log;
    std::optional<Server> server;
};

Console::Console() : impl_(std::make_unique<Impl>()) {}
Console::Console(Console&&) noexcept = default;
Console& Console::operator=(Console&&) noexcept = default;
Console::~Console() = default;

void Console::add(Command command) { impl_->interpreter.add(std::move(command)); }

void Console::add(Variable variable) {
    addVariables([variable = std::move(variable)] { return std::vector{variable}; });
}

void Console::addVariables(std::function<std::vector<Variable>()> list) {
    impl_->interpreter.addVariables(std::move(list));
}

void Console::log(std::string_view text) { impl_->log.add(text); }

Words Console::recentLog() const {
    std::uint64_t next = 0;
    return impl_->log.read(next, limits::logLines).lines;
}

Reply Console::execute(std::string_view line) { return impl_->interpreter.execute(line); }

Completion Console::complete(std::string_view line) const { return impl_->interpreter.complete(line); }

const Words& Console::history() const { return impl_->interpreter.history(); }

std::string Console::listen(const std::string& name, IfTaken ifTaken) {
    if (impl_->server) throw std::runtime_error("the console is already listening");
    std::string chosen = name;
    for (int number = 2; Socket::connect(socketPath(chosen)); ++number) {
        if (ifTaken == IfTaken::Fail) throw std::runtime_error("another program has a console named '" + name + "'");
        chosen = name + "-" + std::to_string(number);
    }
    impl_->server.emplace(socketPath(chosen), impl_->interpreter, impl_->log);
    return chosen;
}

std::size_t Console::poll() { return impl_->server ? impl_->server->poll() : 0; }

std::size_t Console::clientCount() const { return impl_->server ? impl_->server->clientCount() : 0; }

std::uint64_t Console::droppedLines() const { return impl_->server ? impl_->server->droppedLines() : 0; }

} // namespace lacquer::console
