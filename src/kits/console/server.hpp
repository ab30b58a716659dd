#pragma once

#include "console/interpreter.hpp"
#include "console/log.hpp"
#include "console/socket.hpp"

namespace lacquer::console {

/// A listening socket and its clients.
class Server {
public:
    /// Takes the place of any socket that a dead program left at `path`.
    Server(std::filesystem::path path, Interpreter& interpreter, const Log& log);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// Returns how many commands ran.
    std::size_t poll();
    [[nodiscard]] std::size_t clientCount() const;
    [[nodiscard]] std::uint64_t droppedLines() const { return dropped_; }

private:
    struct Peer {
        Socket socket;
        std::string in{};
        std::string out{};
        std::optional<std::uint64_t> nextLine{}; ///< If it follows the log.
        std::uint64_t missed = 0;                ///< Dropped lines that it has not yet been told of.
        bool ended = false;                      ///< It will send no more.
        bool gone = false;
    };

    void admit();
    std::size_t serve(Peer& peer);
    void answer(Peer& peer, const Message& request);
    bool queueLog(Peer& peer, std::size_t count);
    void flush(Peer& peer);

    std::filesystem::path path_;
    Socket listener_;
    Interpreter& interpreter_;
    const Log& log_;
    std::vector<Peer> peers_;
    std::uint64_t dropped_ = 0;
    bool polling_ = false;
};

} // namespace lacquer::console
