#pragma once

#include "coverage.hpp"
#include "painter.hpp"
#include "random_targets.hpp"

#include <lacquer/renderer.hpp>

namespace lacquer::reference {

struct Failure {
    std::string message{};
    std::string subject{}; ///< The wrong picture's name, or what was thrown. Shrinking keeps it.
};

/// Plays cases on the reference and on the product, and compares every frame. One renderer serves them all, so that
/// each shader is parsed once, and so that each case finds the pool full of another's pixels.
class Trials {
public:
    explicit Trials(const Loader& loader);

    [[nodiscard]] const Device& device() const { return device_; }
    /// Plays it unoptimised and optimised, and its frames again as fresh starts. Nothing, if all of those agree.
    [[nodiscard]] std::optional<Failure> run(const Json& script, Coverage& coverage);

private:
    void play(const Json& script, Coverage& coverage);

    Renderer renderer_;
    Painter painter_;
    Device device_;
    std::map<std::string, std::string> saved_;
};

} // namespace lacquer::reference
