#pragma once

#include "viewer/painter.hpp"

#include <lacquer/view.hpp>

namespace lacquer::viewer {

/// A copy of a texture's numbers, and the picture that they make.
struct Copy {
    Surface floats{Format::Rgba32F};
    Surface picture{Format::Rgba8};
};

/// One target, as one step left it.
struct Capture {
    std::string name{}; ///< "step:target", which no other capture of the frame has.
    std::string step{};
    std::string target{};
    Location where{};
    Texture original{}; ///< Its size, format and space. The id is no longer valid.
    Range range{};      ///< Of the thumbnail's finite colour values.
    bool hasNan = false;
    bool hasInfinity = false;
    std::unique_ptr<Copy> thumbnail{}; ///< Null if it is far from those on show.
    std::unique_ptr<Copy> whole{};     ///< For the selected capture and the one before the wipe.
};

/// What the author has asked to see.
struct Inspection {
    std::string selected{}; ///< A capture's name. Empty: the finished picture.
    std::string before{};   ///< What the wipe uncovers. Empty: the first capture, which is the scene.
    bool wipe = false;
    bool thumbnails = false;
    std::size_t firstThumbnail = 0;

    /// Otherwise the view can run optimised.
    [[nodiscard]] bool wanted() const { return !selected.empty() || wipe || thumbnails; }
    bool operator==(const Inspection&) const = default;
};

/// Keeps what one view's steps wrote in the last frame.
class Inspector {
public:
    static constexpr std::size_t thumbnailCount = 64;

    /// Call around a frame in which `take` is the view's inspector. Without `refreshThumbnails`, old ones stay.
    void begin(const Inspection& inspection, bool refreshThumbnails);
    void take(const StepResult& result);
    void end();

    [[nodiscard]] const Look& look() const { return look_; }
    void setLook(const Look& look);

    [[nodiscard]] const std::vector<Capture>& captures() const { return captures_; }
    /// Null if the last frame had none of that name.
    [[nodiscard]] const Capture* find(std::string_view name) const;
    /// Null unless it was kept whole.
    [[nodiscard]] const Capture* selected() const;
    [[nodiscard]] const Capture* before() const;

private:
    void measure(Capture& capture) const;
    void paint(Capture& capture, Copy* copy);

    std::unique_ptr<Painter> painter_;
    Inspection inspection_;
    Look look_;
    std::vector<Capture> captures_;
    std::map<std::string, int> seen_;
    std::size_t taken_ = 0;
    bool refreshThumbnails_ = true;
};

/// The numbers of one pixel of a capture that was kept whole.
[[nodiscard]] glm::vec4 valueAt(const Capture& capture, int x, int y);

} // namespace lacquer::viewer
