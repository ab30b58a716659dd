#include "regress/recorder.hpp"

#include "regress/pixels.hpp"

#include <algorithm>
#include <utility>

namespace lacquer::regress {
namespace {

constexpr int thumbnailSide = 160;
constexpr std::size_t mostThumbnails = 256;

struct WatchedView {
    RenderTarget* target;
    RenderView* view;
    std::string label;
};

std::vector<WatchedView> viewsOf(Renderer& renderer) {
    std::vector<RenderTarget*> targets = renderer.targets();
    if (std::ranges::find(targets, &renderer.screen()) == targets.end()) targets.push_back(&renderer.screen());
    std::vector<WatchedView> views;
    for (RenderTarget* target : targets)
        for (std::size_t position = 0; position < target->viewCount(); ++position) {
            RenderView& view = target->view(position);
            const std::string& name = view.settings().name;
            const std::string prefix = target->name().empty() ? "" : target->name() + "/";
            views.push_back({target, &view, prefix + (name.empty() ? std::to_string(position + 1) : name)});
        }
    if (views.size() == 1) views[0].label.clear();
    return views;
}

/// Puts the renderer back as it was, also when a frame throws.
class PlainRun {
public:
    explicit PlainRun(Renderer& renderer)
        : renderer_(renderer), optimize_(std::exchange(renderer.settings().optimize, false)) {}
    PlainRun(const PlainRun&) = delete;
    PlainRun& operator=(const PlainRun&) = delete;
    ~PlainRun() {
        renderer_.settings().optimize = optimize_;
        for (const WatchedView& watched : viewsOf(renderer_)) watched.view->inspect({});
    }

private:
    Renderer& renderer_;
    bool optimize_;
};

/// Opaque, with NaN in magenta. Depth is grey, and stretched over its own range.
std::string thumbnail(const Image& image, bool depth) {
    const int shrink = (std::max(image.size.width, image.size.height) + thumbnailSide - 1) / thumbnailSide;
    const Extent size{(image.size.width + shrink - 1) / shrink, (image.size.height + shrink - 1) / shrink};
    float nearest = 1;
    float farthest = 0;
    for (int y = 0; y < size.height && depth; ++y)
        for (int x = 0; x < size.width; ++x) {
            nearest = std::min(nearest, image.at(x * shrink, y * shrink).r);
            farthest = std::max(farthest, image.at(x * shrink, y * shrink).r);
        }
    Image small = Image::blank(size, Format::Rgba32F, image.space);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const glm::vec4 pixel = image.at(x * shrink, y * shrink);
            const glm::vec3 colour =
                depth ? glm::vec3((pixel.r - nearest) / std::max(farthest - nearest, 1e-9F)) : glm::vec3(pixel);
            small.set(x, y, {hasNan(pixel) ? glm::vec3(1, 0, 1) : colour, 1});
        }
    return encodeImage(small, ".png");
}

} // namespace

void Recorder::run(Renderer& renderer, int frames, const std::function<void(int)>& drawFrame) {
    records_.device = renderer.deviceName();
    std::optional<PlainRun> restore;
    if (plain()) restore.emplace(renderer);
    int frame = 0;
    for (const WatchedView& watched : viewsOf(renderer)) {
        watched.view->resetHistory();
        if (!plain()) continue;
        watched.view->inspect([&, watched](const StepResult& result) {
            if (frame != 0 && frame != frames - 1) return;
            add({.about = {.step = std::string(result.step),
                           .target = std::string(result.target),
                           .view = watched.label,
                           .frame = framesRun_,
                           .where = result.where},
                 .viewport = watched.view->viewport().pixels(watched.target->size()),
                 .targetSize = watched.target->size()},
                renderer.read(result.texture), result.texture.format);
        });
    }
    for (; frame < frames; ++frame, ++framesRun_) drawFrame(frame);
    if (!plain()) return;
    for (const WatchedView& watched : viewsOf(renderer))
        if (watched.view->active()) finder_.addView(renderer, *watched.view, watched.label);
}

void Recorder::usesFile(const std::string& path) {
    if (plain()) finder_.addFile(path);
}

void Recorder::usesSetting(const std::string& name, const std::string& value) {
    if (plain()) finder_.addSetting(name, value);
}

Records Recorder::records() const {
    Records records = records_;
    records.recipe = recipeOf(ingredients());
    return records;
}

void Recorder::add(StepRecord record, const Image& image, Format format) {
    summarize(image, counterpart(record), record);
    if (mode_ == Mode::RecordsAndThumbnails && records_.steps.size() < mostThumbnails)
        record.about.thumbnail = thumbnail(image, formatName(format).starts_with("depth"));
    records_.steps.push_back(std::move(record));
}

/// The same run of the same step, or else whatever stood in its place.
const StepRecord* Recorder::counterpart(const StepRecord& record) const {
    if (like_ == nullptr) return nullptr;
    auto earlier =
        std::ranges::count_if(records_.steps, [&](const StepRecord& other) { return other.sameStep(record); });
    for (const StepRecord& other : like_->steps)
        if (other.sameStep(record) && earlier-- == 0) return &other;
    return records_.steps.size() < like_->steps.size() ? &like_->steps[records_.steps.size()] : nullptr;
}

} // namespace lacquer::regress
