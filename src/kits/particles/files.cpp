#include "particles/files.hpp"

namespace lacquer::particles {
namespace {

struct EmbeddedFile {
    std::string_view path;
    const unsigned char* bytes;
    std::size_t size;
};

#include "particle_files.inc"

} // namespace

std::optional<std::string_view> ownFile(std::string_view path) {
    for (const EmbeddedFile& file : embeddedFiles)
        if (file.path == path) return std::string_view(reinterpret_cast<const char*>(file.bytes), file.size);
    return std::nullopt;
}

} // namespace lacquer::particles
