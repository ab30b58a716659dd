#pragma once

#include <lacquer/image.hpp>

namespace lacquer::regress {

/// Two frames as the metrics want them. They have one format and space: linear floats if either is HDR, and otherwise
/// sRGB. Where they differ at all, the colour under zero alpha is black in both, since nobody can see it.
///
/// It copies only a frame that it must change, so the frames must outlive it.
class FramePair {
public:
    FramePair(const Image& reference, const Image& test);
    FramePair(const FramePair&) = delete;
    FramePair& operator=(const FramePair&) = delete;

    [[nodiscard]] const Image& reference() const { return *reference_; }
    [[nodiscard]] const Image& test() const { return *test_; }

private:
    Image copies_[2];
    const Image* reference_;
    const Image* test_;
};

} // namespace lacquer::regress
