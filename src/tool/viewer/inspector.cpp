#include "viewer/inspector.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lacquer::viewer {
namespace {

Extent thumbnailSize(Extent size) {
    const double scale = std::min(1.0, 192.0 / std::max(size.width, size.height));
    return {std::max(1, static_cast<int>(size.width * scale)), std::max(1, static_cast<int>(size.height * scale))};
}

/// Makes or frees the copy. True if it is new.
bool keep(std::unique_ptr<Copy>& copy, bool wanted) {
    if (wanted == (copy != nullptr)) return false;
    copy = wanted ? std::make_unique<Copy>() : nullptr;
    return wanted;
}

} // namespace

void Inspector::begin(const Inspection& inspection, bool refreshThumbnails) {
    if (!painter_ && inspection.wanted()) painter_ = std::make_unique<Painter>();
    inspection_ = inspection;
    refreshThumbnails_ = refreshThumbnails;
    taken_ = 0;
    seen_.clear();
}

void Inspector::take(const StepResult& result) {
    const std::size_t position = taken_++;
    std::string name = std::string(result.step) + ":" + std::string(result.target);
    if (const int count = ++seen_[name]; count > 1) name += ":" + std::to_string(count);
    if (position == captures_.size()) captures_.emplace_back();
    Capture& capture = captures_[position];
    if (capture.name != name) capture = {name, std::string(result.step), std::string(result.target)};
    capture.where = result.where;
    capture.original = result.texture;

    const bool isBefore = inspection_.before.empty() ? position == 0 : name == inspection_.before;
    const bool whole = name == inspection_.selected || (inspection_.wipe && isBefore);
    const bool listed = inspection_.thumbnails && position - inspection_.firstThumbnail < thumbnailCount;
    const bool isNew = keep(capture.thumbnail, whole || listed);
    keep(capture.whole, whole);
    if (capture.whole) painter_->copy(result.texture, capture.whole->floats, result.texture.size);
    if (capture.thumbnail && (isNew || refreshThumbnails_)) {
        painter_->copy(result.texture, capture.thumbnail->floats, thumbnailSize(result.texture.size));
        measure(capture);
        paint(capture, capture.thumbnail.get());
    }
    paint(capture, capture.whole.get());
}

void Inspector::end() { captures_.resize(taken_); }

void Inspector::measure(Capture& capture) const {
    const Extent size = capture.thumbnail->floats.texture().size;
    const Image image = capture.thumbnail->floats.read({0, 0, size.width, size.height});
    const int colours = hasOneChannel(capture.original.format) ? 1 : 3;
    Range range{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
    capture.hasNan = capture.hasInfinity = false;
    for (int at = 0; at < size.width * size.height; ++at) {
        const glm::vec4 pixel = image.at(at % size.width, at / size.width);
        for (int channel = 0; channel < 4; ++channel) {
            const float value = pixel[channel];
            capture.hasNan = capture.hasNan || std::isnan(value);
            capture.hasInfinity = capture.hasInfinity || std::isinf(value);
            if (channel < colours && std::isfinite(value))
                range = {std::min(range.low, value), std::max(range.high, value)};
        }
    }
    capture.range = range;
}

void Inspector::paint(Capture& capture, Copy* copy) {
    if (copy != nullptr) painter_->show(copy->floats.texture(), capture.original, look_, capture.range, copy->picture);
}

void Inspector::setLook(const Look& look) {
    look_ = look;
    for (Capture& capture : captures_) {
        paint(capture, capture.thumbnail.get());
        paint(capture, capture.whole.get());
    }
}

const Capture* Inspector::find(std::string_view name) const {
    const auto found = std::ranges::find(captures_, name, &Capture::name);
    return found == captures_.end() ? nullptr : &*found;
}

const Capture* Inspector::selected() const {
    const Capture* capture = find(inspection_.selected);
    return capture != nullptr && capture->whole ? capture : nullptr;
}

const Capture* Inspector::before() const {
    if (!inspection_.wipe || captures_.empty()) return nullptr;
    return inspection_.before.empty() ? &captures_.front() : find(inspection_.before);
}

glm::vec4 valueAt(const Capture& capture, int x, int y) { return capture.whole->floats.read({x, y, 1, 1}).at(0, 0); }

} // namespace lacquer::viewer
