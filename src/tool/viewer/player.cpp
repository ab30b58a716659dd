#include "viewer/player.hpp"

namespace lacquer::viewer {
namespace {

/// Timer queries are read this many frames after they were made.
constexpr int timingLag = 4;
constexpr double thumbnailInterval = 0.25;

} // namespace

bool Player::State::follows(const State& last) const {
    return index == last.index + 1 && start == last.start && revision == last.revision && size == last.size &&
           playback.lighting == last.playback.lighting && playback.showBoxes == last.playback.showBoxes &&
           playback.textures == last.playback.textures && playback.baked == last.playback.baked &&
           playback.effects == last.playback.effects;
}

Player::State Player::state() const {
    State now{playback,
              size(),
              document_.revision(),
              playback.inspection.wanted() ? document_.viewIndex() : 0,
              clock_.start(),
              clock_.index(),
              playback.inspection.thumbnails && clock_.paused()};
    now.playback.room = {}; // It matters only where it gives the size.
    return now;
}

Extent Player::size() const {
    const stage::Stage& stage = document_.stage();
    switch (playback.sizing) {
    case Sizing::PictureOrWindow: return stage.mainPicture() != nullptr ? stage.naturalSize() : playback.room;
    case Sizing::AsRendered: return stage.naturalSize();
    case Sizing::Window: return playback.room;
    case Sizing::Fixed: break;
    }
    return playback.fixedSize;
}

Texture Player::picture() const { return frame().space == Space::Srgb ? frame() : encoded_.texture(); }

void Player::applySwitches(const stage::Stage& stage) const {
    for (const RenderView* view : stage.views()) {
        scene::Scene* scene = stage.sceneOf(*view);
        if (scene == nullptr) continue;
        scene->lighting = playback.lighting;
        scene->textures = playback.textures;
        scene->baked = playback.baked;
        scene->edited = playback.effects;
        scene->showBoxes = playback.showBoxes;
    }
}

void Player::pass(double seconds) {
    if (clock_.start() == drawn_.start && clock_.index() == drawn_.index) clock_.pass(seconds);
}

void Player::stepBack() {
    clock_.setPaused(true);
    clock_.seek(clock_.seconds() - 1 / clock_.fps());
}

void Player::step() {
    clock_.setPaused(true);
    draw();
    clock_.step();
    draw();
}

bool Player::draw() {
    if (!stale()) return false;
    const State now = state();
    if (now == drawn_)
        --repeats_;
    else
        repeats_ = playback.timing && clock_.paused() ? timingLag : 0;
    pointed_ = pointed_ || playback.pointer.has_value() || document_.stage().options().pointer.has_value();
    unbroken_ = !pointed_ && (now.index == 0 || (unbroken_ && now.follows(drawn_)));
    // Frame 0 is always what `render` would give for it.
    if (now.index == 0)
        for (RenderView* view : document_.stage().views()) view->resetHistory();
    const bool thumbnails = clock_.paused() || std::abs(clock_.seconds() - thumbnailSeconds_) > thumbnailInterval;
    if (thumbnails) thumbnailSeconds_ = clock_.seconds();
    drawn_ = now;
    ++framesDrawn_;

    problems_.clear();
    standInFrame_.reset();
    try {
        inspector_.begin(playback.inspection, thumbnails);
        render();
    } catch (const Error& error) {
        problems_ = error.diagnostics();
    }
    inspector_.end();
    return true;
}

void Player::render() {
    stage::Stage& stage = document_.stage();
    stage.renderer().settings().optimize = playback.optimize;
    stage.renderer().settings().timing = playback.timing;
    applySwitches(stage);
    for (RenderView* view : stage.views()) {
        if (view == document_.view() && playback.inspection.wanted())
            view->inspect([this](const StepResult& result) { inspector_.take(result); });
        else
            view->inspect({});
    }
    document_.target().resize(size());
    const Frame now{.timeSeconds = clock_.seconds(),
                    .deltaSeconds = 1 / clock_.fps(),
                    .index = clock_.index(),
                    .pointer = playback.pointer};
    if (playback.standIn && !playback.inspection.wanted()) {
        standInFrame_ = playback.standIn->draw(now, size());
        return;
    }
    stage.renderFrame(now);

    const Texture frame = document_.target().texture();
    if (frame.space == Space::Srgb) return;
    if (!painter_) painter_.emplace();
    painter_->show(frame, frame, {.channels = Channels::OverChecks}, {}, encoded_);
}

} // namespace lacquer::viewer
