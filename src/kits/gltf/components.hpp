#pragma once

// The numbers in a glTF file's bytes, which are little-endian, as every platform of the project is.

#include <gltf/document.hpp>

#include <cstring>

namespace lacquer::gltf {

template <class Number>
[[nodiscard]] Number numberAt(const char* bytes) {
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

template <class Number>
[[nodiscard]] std::string bytesOf(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Everything in a buffer starts at a multiple of this.
inline constexpr std::size_t alignment = 4;
[[nodiscard]] inline std::size_t aligned(std::size_t size) { return (size + alignment - 1) / alignment * alignment; }

// A .glb file is a header of three numbers, then chunks, each of which starts with its length and its kind.
inline constexpr std::size_t glbHeaderBytes = 12;
inline constexpr std::size_t chunkHeaderBytes = 8;
inline constexpr std::string_view binaryChunkKind{"BIN\0", 4};

/// From an accessor's `byteOffset` to the end of its last element.
[[nodiscard]] std::size_t spannedBytes(const Entry& accessor);

} // namespace lacquer::gltf
