#pragma once

#include <lacquer/files.hpp>

#include <random>

namespace lacquer::testing {

/// A new, empty folder that is removed with this object.
class Scratch {
public:
    Scratch() { std::filesystem::create_directories(root_); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(root_, ignored);
    }

    [[nodiscard]] std::string path(std::string_view name = {}) const { return pathToUtf8(root_ / pathFromUtf8(name)); }

    /// Writes a file, and gives its path.
    std::string write(std::string_view name, std::string_view bytes) const {
        writeFile(path(name), bytes);
        return path(name);
    }

private:
    std::filesystem::path root_ =
        std::filesystem::temp_directory_path() / ("lacquer-test-" + std::to_string(std::random_device{}()));
};

} // namespace lacquer::testing
