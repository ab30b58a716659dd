#include "console/server.hpp"

namespace lacquer::console {
namespace {

/// While this much waits for a client, nothing more is queued for it and its requests are not read.
constexpr std::size_t backlogBytes = std::size_t{64} << 10;
/// A request at the limit, with every byte escaped, and its tag.
constexpr std::size_t wireRequestBytes = 2 * limits::requestBytes + 16;
constexpr std::size_t linesAtOnce = 64;

Socket listenAfresh(const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
    return Socket::listen(path);
}

void putDone(std::string& bytes, const Reply& reply) {
    putMessage(bytes, tag::done,
               std::to_string(static_cast<int>(reply.status)) + " " + shortened(reply.text, limits::replyBytes));
}

} // namespace

Server::Server(std::filesystem::path path, Interpreter& interpreter, const Log& log)
    : path_(std::move(path)), listener_(listenAfresh(path_)), interpreter_(interpreter), log_(log) {}

Server::~Server() {
    for (Peer& peer : peers_) flush(peer);
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

std::size_t Server::poll() {
    // A command that runs frames polls again, from inside the loop over the peers.
    if (polling_) return 0;
    polling_ = true;
    const std::unique_ptr<bool, void (*)(bool*)> whenDone(&polling_, [](bool* polling) { *polling = false; });
    admit();
    std::size_t commands = 0;
    for (Peer& peer : peers_) commands += serve(peer);
    for (Peer& peer : peers_) flush(peer);
    std::erase_if(peers_, [](const Peer& peer) {
        return peer.gone || (peer.ended && peer.out.empty() && peer.in.find('\n') == std::string::npos);
    });
    return commands;
}

std::size_t Server::clientCount() const {
    return static_cast<std::size_t>(std::ranges::count(peers_, false, &Peer::ended));
}

void Server::admit() {
    // A crowd waits for the next poll, by when those that came only to look have left.
    const bool full = peers_.size() >= limits::clients;
    for (std::size_t count = 0; count < limits::clients && (full || peers_.size() < limits::clients); ++count) {
        std::optional<Socket> socket = listener_.accept();
        if (!socket) return;
        if (!full) {
            peers_.push_back({std::move(*socket)});
            continue;
        }
        std::string refusal;
        putDone(refusal, {Status::Misused, "the console already has " + std::to_string(limits::clients) + " clients"});
        socket->send(refusal);
    }
}

std::size_t Server::serve(Peer& peer) {
    if (!peer.ended && peer.in.size() <= wireRequestBytes) peer.ended = !peer.socket.receive(peer.in);
    std::size_t commands = 0;
    while (peer.out.size() < backlogBytes) {
        const std::optional<Message> request = takeMessage(peer.in);
        if (!request) break;
        answer(peer, *request);
        commands += request->tag == tag::run ? 1 : 0;
    }
    if (peer.in.size() > wireRequestBytes && peer.in.find('\n') == std::string::npos) {
        answer(peer, {std::string(tag::run), peer.in}); // Which is refused for its length.
        peer.in.clear();
        peer.ended = true;
    }
    return commands;
}

void Server::answer(Peer& peer, const Message& request) {
    Reply reply;
    Words items;
    if (request.tag == tag::run) {
        reply = interpreter_.execute(request.text);
    } else if (request.tag == tag::complete) {
        Completion completion = interpreter_.complete(request.text);
        items = std::move(completion.words);
        reply.text = std::to_string(completion.start);
    } else if (request.tag == tag::history) {
        items = interpreter_.history();
    } else if (request.tag == tag::follow) {
        peer.missed = log_.catchUp(peer.nextLine.emplace(0));
        queueLog(peer, limits::logLines);
    } else {
        reply = {Status::Misused, "a request is run, complete, history or follow"};
    }
    for (const std::string& item : items) putMessage(peer.out, tag::item, item);
    putDone(peer.out, reply);
}

bool Server::queueLog(Peer& peer, std::size_t count) {
    const Log::Piece piece = log_.read(*peer.nextLine, count);
    dropped_ += piece.missed;
    peer.missed += piece.missed;
    if (piece.lines.empty()) return false;
    if (peer.missed > 0) putMessage(peer.out, tag::dropped, std::to_string(std::exchange(peer.missed, 0)));
    for (const std::string& line : piece.lines) putMessage(peer.out, tag::log, line);
    return true;
}

void Server::flush(Peer& peer) {
    // The count of rounds is bounded, in case another thread logs as fast as the client reads.
    for (std::size_t round = 0; round <= limits::logLines / linesAtOnce; ++round) {
        const bool more = peer.nextLine && queueLog(peer, peer.out.size() < backlogBytes ? linesAtOnce : 0);
        peer.gone = !peer.socket.send(peer.out);
        if (peer.gone || !more) return;
    }
}

} // namespace lacquer::console
