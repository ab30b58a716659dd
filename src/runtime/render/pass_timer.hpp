#pragma once

#include "gl/api.hpp"

namespace lacquer::render {

/// Times passes with queries, read a few frames later so that nothing waits.
class PassTimer {
public:
    /// Times one pass for as long as it lives. Without timestamps, a pass inside another that is timed gets no time.
    class Measurement {
    public:
        Measurement(PassTimer& timer, const gl::Api& gl, std::size_t pass);
        Measurement(const Measurement&) = delete;
        Measurement& operator=(const Measurement&) = delete;
        ~Measurement();

    private:
        PassTimer& timer_;
        const gl::Api& gl_;
        std::size_t pass_;
    };

    void begin(gl::Api& gl, std::size_t passes);
    [[nodiscard]] double milliseconds(std::size_t pass) const {
        return pass < milliseconds_.size() ? milliseconds_[pass] : -1;
    }
    void collect(const gl::Api& gl);

private:
    enum class Outcome : std::uint8_t { Skipped, Untimed, Timed };
    struct Round {
        std::vector<gl::Object> queries; // Two for each pass: its start and end, or its length and a spare.
        std::vector<Outcome> outcomes;   // For each pass.
        GLuint last = 0;                 // Not 0 while it is pending.
    };
    std::array<Round, 4> rounds_;
    std::size_t current_ = 0;
    std::vector<double> milliseconds_;
};

} // namespace lacquer::render
