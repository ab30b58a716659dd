#pragma once

#include "gl/api.hpp"

namespace lacquer::render {

/// Times passes with timestamp queries, read a few frames later so that nothing waits.
class PassTimer {
public:
    void begin(gl::Api& gl, std::size_t passes);
    /// `slot` is twice the pass before it, and one more after it.
    void mark(const gl::Api& gl, std::size_t slot);
    [[nodiscard]] double milliseconds(std::size_t pass) const {
        return pass < milliseconds_.size() ? milliseconds_[pass] : -1;
    }
    void collect(const gl::Api& gl);

private:
    struct Round {
        std::vector<gl::Object> queries;
        std::vector<bool> marked;
        GLuint last = 0; // Not 0 while it is pending.
    };
    std::array<Round, 4> rounds_;
    std::size_t current_ = 0;
    std::vector<double> milliseconds_;
};

} // namespace lacquer::render
