#include "console/socket.hpp"
#include "console/wire.hpp"

#include <lacquer/detail/words.hpp>

#include <algorithm>

namespace lacquer::console {
namespace {

std::string theOnlyName() {
    const Words names = listening();
    if (names.empty()) throw std::runtime_error("no program has a console open");
    if (names.size() > 1) throw std::runtime_error("several consoles are open; name one of " + join(names, ", "));
    return names[0];
}

Socket connectTo(const std::string& name) {
    if (std::optional<Socket> socket = Socket::connect(socketPath(name))) return std::move(*socket);
    const Words names = listening();
    throw std::runtime_error("no console is named '" + name + "'" +
                             (names.empty() ? "" : "; those open are " + join(names, ", ")));
}

} // namespace

Words listening() {
    Words names;
    for (const auto& entry : std::filesystem::directory_iterator(socketFolder())) {
        if (entry.path().extension() != socketExtension || !Socket::connect(entry.path())) continue;
        const std::u8string stem = entry.path().stem().u8string();
        names.emplace_back(stem.begin(), stem.end());
    }
    std::ranges::sort(names);
    return names;
}

struct Client::Impl {
    std::string name;
    Socket socket = connectTo(name);
    std::string in{};
    std::function<void(const std::string&)> onLine{};

    /// The next message that has come, other than the log's, which go to `onLine`.
    std::optional<Message> take() {
        while (std::optional<Message> message = takeMessage(in)) {
            if (message->tag != tag::log && message->tag != tag::dropped) return message;
            if (onLine) onLine(message->tag == tag::log ? message->text : "(" + message->text + " lines dropped)");
        }
        return std::nullopt;
    }

    struct Answer {
        Reply reply{};
        Words items{};
    };

    Answer ask(std::string_view request, std::string_view text = {}) {
        std::string out;
        // One byte past the limit is enough to be refused, and keeps the connection.
        putMessage(out, request, text.substr(0, limits::requestBytes + 1));
        Answer answer;
        while (true) {
            while (std::optional<Message> message = take()) {
                if (message->tag == tag::done && message->text.size() >= 2) {
                    answer.reply = {static_cast<Status>(message->text[0] - '0'), message->text.substr(2)};
                    return answer;
                }
                answer.items.push_back(std::move(message->text));
            }
            if (!socket.send(out)) out.clear(); // Its last words may still be there to read.
            socket.wait(1, out);
            if (!socket.receive(in)) throw std::runtime_error("the program with the console '" + name + "' has ended");
        }
    }

    /// For a request that can fail only if the client is turned away.
    Answer require(std::string_view request, std::string_view text = {}) {
        Answer answer = ask(request, text);
        if (answer.reply.status != Status::Done) throw std::runtime_error(answer.reply.text);
        return answer;
    }
};

Client::Client(const std::string& name) : impl_(new Impl{name.empty() ? theOnlyName() : name}) {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

const std::string& Client::name() const { return impl_->name; }

Reply Client::execute(std::string_view line) { return impl_->ask(tag::run, line).reply; }

Completion Client::complete(std::string_view line) {
    Impl::Answer answer = impl_->require(tag::complete, line);
    return {static_cast<std::size_t>(parse<int>(answer.reply.text)), std::move(answer.items)};
}

Words Client::history() { return impl_->require(tag::history).items; }

void Client::follow(std::function<void(const std::string&)> onLine) {
    impl_->onLine = std::move(onLine);
    impl_->require(tag::follow);
}

bool Client::wait(double seconds) {
    if (impl_->in.find('\n') == std::string::npos) impl_->socket.wait(seconds);
    const bool open = impl_->socket.receive(impl_->in);
    while (impl_->take()) {
    }
    return open;
}

} // namespace lacquer::console
