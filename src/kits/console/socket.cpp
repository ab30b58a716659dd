// All of the console's platform code.

#include "console/socket.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#ifdef _WIN32
#include <winsock2.h>

#include <afunix.h>
#else
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#endif

namespace lacquer::console {
namespace fs = std::filesystem;
namespace {

std::string utf8(const fs::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

#ifdef _WIN32
using Native = SOCKET;
using Length = int;
constexpr int sendFlags = 0;
constexpr auto pollSockets = WSAPoll;
constexpr auto closeSocket = closesocket;

int lastError() { return WSAGetLastError(); }
bool wouldWait() { return lastError() == WSAEWOULDBLOCK; }

void startUp() {
    WSADATA data;
    [[maybe_unused]] static const int once = WSAStartup(MAKEWORD(2, 2), &data);
}

void configure(Native socket) {
    u_long on = 1;
    ioctlsocket(socket, FIONBIO, &on);
    SetHandleInformation(reinterpret_cast<HANDLE>(socket), HANDLE_FLAG_INHERIT, 0);
}
#else
using Native = int;
using Length = std::size_t;
constexpr int sendFlags = MSG_NOSIGNAL;
constexpr auto pollSockets = ::poll;
constexpr auto closeSocket = ::close;

int lastError() { return errno; }
bool wouldWait() { return errno == EAGAIN || errno == EINTR; }
void startUp() {}

void configure(Native socket) {
    fcntl(socket, F_SETFL, O_NONBLOCK);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
}
#endif

[[noreturn]] void fail(const std::string& what) { throw std::system_error(lastError(), std::system_category(), what); }

std::intptr_t newSocket() {
    startUp();
    const auto handle = static_cast<std::intptr_t>(::socket(AF_UNIX, SOCK_STREAM, 0));
    if (handle == -1) fail("cannot make a local socket");
    return handle;
}

sockaddr_un addressOf(const fs::path& path) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    const std::string text = utf8(path);
    if (text.size() >= sizeof address.sun_path) throw std::runtime_error("the path is too long for a socket: " + text);
    text.copy(address.sun_path, text.size());
    return address;
}

} // namespace

fs::path socketFolder() {
#ifdef _WIN32
    // The folder inherits the profile's access list, which admits only its owner and administrators.
    const wchar_t* profile = _wgetenv(L"LOCALAPPDATA");
    if (profile == nullptr) throw std::runtime_error("LOCALAPPDATA is not set, so the console has no private folder");
    fs::path folder = fs::path(profile) / "lacquer-console";
    fs::create_directories(folder);
#else
    const char* runtime = std::getenv("XDG_RUNTIME_DIR");
    fs::path folder = runtime != nullptr && *runtime != 0 ? runtime : "/tmp";
    folder /= "lacquer-console-" + std::to_string(geteuid());
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) fail("cannot make " + utf8(folder));
    struct stat found{};
    if (lstat(folder.c_str(), &found) != 0 || !S_ISDIR(found.st_mode) || found.st_uid != geteuid() ||
        (found.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        throw std::runtime_error(utf8(folder) + " must be a folder that only you can open");
#endif
    return folder;
}

Socket::Socket(std::intptr_t handle) : handle_(handle) { configure(static_cast<Native>(handle_)); }

Socket::~Socket() {
    if (handle_ != -1) closeSocket(static_cast<Native>(handle_));
}

Socket Socket::listen(const fs::path& path) {
    const sockaddr_un address = addressOf(path);
    Socket socket(newSocket());
    const auto native = static_cast<Native>(socket.handle_);
    if (::bind(native, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(native, SOMAXCONN) != 0)
        fail("cannot listen at " + utf8(path));
    std::error_code ignored; // The folder is the guard; not every system gives a socket a mode.
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, ignored);
    return socket;
}

std::optional<Socket> Socket::connect(const fs::path& path) {
    const sockaddr_un address = addressOf(path);
    Socket socket(newSocket());
    if (::connect(static_cast<Native>(socket.handle_), reinterpret_cast<const sockaddr*>(&address), sizeof address) !=
            0 &&
        !wouldWait())
        return std::nullopt;
    return socket;
}

std::optional<Socket> Socket::accept() const {
    const auto handle = static_cast<std::intptr_t>(::accept(static_cast<Native>(handle_), nullptr, nullptr));
    if (handle == -1) return std::nullopt;
    return Socket(handle);
}

bool Socket::receive(std::string& into) const {
    std::array<char, 32768> buffer;
    const auto count = ::recv(static_cast<Native>(handle_), buffer.data(), static_cast<Length>(buffer.size()), 0);
    if (count > 0) into.append(buffer.data(), static_cast<std::size_t>(count));
    return count > 0 || (count < 0 && wouldWait());
}

bool Socket::send(std::string& bytes) const {
    if (bytes.empty()) return true;
    const auto count = ::send(static_cast<Native>(handle_), bytes.data(), static_cast<Length>(bytes.size()), sendFlags);
    if (count > 0) bytes.erase(0, static_cast<std::size_t>(count));
    return count >= 0 || wouldWait();
}

void Socket::wait(double seconds, std::string_view unsent) const {
    pollfd watched{static_cast<Native>(handle_), static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0};
    pollSockets(&watched, 1, static_cast<int>(std::clamp(seconds * 1000, 0.0, double{INT_MAX})));
}

} // namespace lacquer::console
