#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace lacquer::console {

/// A Unix-domain stream socket. No call waits, but for `wait`.
class Socket {
public:
    Socket(Socket&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
    Socket& operator=(Socket&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Socket();

    /// Throws std::runtime_error.
    [[nodiscard]] static Socket listen(const std::filesystem::path& path);
    /// Nothing if nobody listens there.
    [[nodiscard]] static std::optional<Socket> connect(const std::filesystem::path& path);
    [[nodiscard]] std::optional<Socket> accept() const;

    /// Appends some of what has come. False once the other end has sent its last.
    bool receive(std::string& into) const;
    /// Removes from `bytes` what there was room to send. False if the other end has gone.
    bool send(std::string& bytes) const;
    /// Until there is something to receive, or room for some of `unsent`.
    void wait(double seconds, std::string_view unsent = {}) const;

private:
    explicit Socket(std::intptr_t handle);

    std::intptr_t handle_;
};

/// The folder of this user's sockets, made if need be. Throws std::runtime_error if anyone else can open it.
[[nodiscard]] std::filesystem::path socketFolder();

} // namespace lacquer::console
