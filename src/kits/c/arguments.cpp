#include "c/arguments.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>
#include <cstring>

namespace lacquer::c {

void refuse(std::string_view name, std::string_view why) { throw BadArgument{quote(name) + " " + std::string(why)}; }

double finite(double number, std::string_view name) {
    if (!std::isfinite(number)) refuse(name, "has a NaN or an infinity");
    return number;
}

void requireFinite(std::span<const float> numbers, std::string_view name) {
    for (const float number : numbers) finite(number, name);
}

void requireReserved(int reserved) {
    if (reserved != 0) refuse("reserved", "must be 0");
}

void requirePosition(std::size_t position, std::size_t count, std::string_view noun) {
    if (position >= count) refuse("position", "is " + std::to_string(position) + ", of " + counted(count, noun));
}

std::size_t structSize(const void* theirs, std::string_view name) {
    constexpr std::size_t largest = 1024; // Far above any struct, so that most unset sizes are caught.
    const std::size_t size = *static_cast<const std::size_t*>(notNull(theirs, name));
    if (size <= sizeof size || size > largest || size % sizeof(int) != 0)
        refuse(name, "has a struct_size of " + std::to_string(size) + "; set it to the struct's sizeof");
    return size;
}

void copyStructIn(const void* theirs, void* ours, std::size_t ourSize, std::string_view name) {
    const std::span bytes(static_cast<const unsigned char*>(theirs), structSize(theirs, name));
    const std::size_t shared = std::min(bytes.size(), ourSize);
    for (const unsigned char byte : bytes.subspan(shared))
        if (byte != 0) refuse(name, "sets a field that version " LACQUER_VERSION " of the library does not have");
    std::memcpy(ours, theirs, shared);
}

void copyStructOut(const void* ours, std::size_t ourSize, void* theirs, std::size_t theirSize) {
    std::memset(theirs, 0, theirSize);
    std::memcpy(theirs, ours, std::min(ourSize, theirSize));
    std::memcpy(theirs, &theirSize, sizeof theirSize);
}

} // namespace lacquer::c
