#include "player.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::reference {

void saveFiles(Renderer& renderer, const Files& files, std::map<std::string, std::string>& saved) {
    for (const auto& [path, bytes] : files.all())
        if (std::exchange(saved[path], bytes) != bytes) renderer.addFile(path, bytes);
    if (const ReloadResult result = renderer.reload(); hasErrors(result.diagnostics)) throw Error(result.diagnostics);
}

Player::Player(Renderer& renderer, Painter& painter) : renderer_(renderer), painter_(painter) {
    glGenFramebuffers(1, &framebuffer_);
    scene_.depth.format = Format::Depth24Stencil8;
    for (Texture* texture : {&video_, &scene_.color, &scene_.depth, &scene_.normals, &scene_.velocity})
        Painter::allocate(*texture);
    renderer_.setTexture("video", video_);
}

Player::~Player() {
    while (renderer_.screen().viewCount() > 0) renderer_.screen().removeView(renderer_.screen().view(0));
    for (const auto& [name, target] : targets_) renderer_.removeTarget(*target);
    renderer_.setTexture("video", {});
    renderer_.setScreen({});
    // Global targets go with the first frame in which nothing declares them.
    renderer_.renderFrame({.size = {1, 1}});
    glDeleteFramebuffers(1, &framebuffer_);
    for (const Texture& texture : {screen_, video_, scene_.color, scene_.depth, scene_.normals, scene_.velocity})
        glDeleteTextures(1, &texture.id);
}

void Player::paintTextures(const Moment& moment) {
    const TextureTargetDesc& screen = moment.world.screen;
    if (screen_.size != screen.size) {
        screen_ = {screen_.id, screen.size, screen.format};
        Painter::allocate(screen_);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, screen_.id, 0);
        renderer_.setScreen({.framebuffer = framebuffer_, .space = screen.space});
    }
    // The frame must leave nothing of this on the screen.
    painter_.paintInto({"backdrop"}, screen_);
    painter_.paintInto({"props", time_}, video_);
    painter_.paintInto({"scene", time_}, scene_.color, scene_.depth);
    painter_.paintInto({"scene.normals", time_}, scene_.normals);
    painter_.paintInto({"scene.velocity", time_}, scene_.velocity);
}

void Player::addView(RenderTarget& target, const ViewDesc& desc) {
    const auto setUp = [&](RenderView& view) {
        for (const std::string name : {"scene", "scene.normals", "scene.velocity", "props", "backdrop"}) {
            const auto callback = [this, name, desc](const DrawContext& at) {
                const double variant = sceneVariant(desc) + at.index + at.layer + (at.args.scheme.empty() ? 0 : 0.5) +
                                       at.value("value").number();
                GLuint texture = at.input("picture").id;
                if (texture == 0 && name == "scene" && !desc.inputs.empty()) texture = at.input(desc.inputs[0].text).id;
                if (name.starts_with("scene.")) glDisable(GL_DEPTH_TEST);
                painter_.paint({name, at.timeSeconds, variant}, at.viewport, texture);
            };
            view.onDraw(name, callback, {.covers = name == "backdrop"});
        }
        if (handsOverScene(desc)) view.setScene(scene_);
    };
    views_[desc.name] = {&target.addView(desc, setUp), desc};
}

void Player::followUse(Use& use, const UseDesc& desc, const UseDesc& before, const World& world) {
    for (const NamedValue& param : desc.params) {
        const int old = indexOf(before.params, param.name.text);
        if (old < 0 || before.params[old].value != param.value) use.set(param.name.text, param.value);
    }
    if (use.enabled() != desc.enabled) use.setEnabled(desc.enabled);
    if (world.exposed.contains(desc.name))
        for (const std::string& target : world.exposed.at(desc.name))
            if (exposed_[desc.name].insert(target).second) use.expose(target);
    if (!world.listenedTo.contains(desc.name)) return;
    const std::set<std::string>& steps = world.listenedTo.at(desc.name);
    const std::set<std::string> oldSteps = std::exchange(listenedTo_[desc.name], steps);
    for (const std::string& step : oldSteps)
        if (!steps.contains(step)) use.beforeStep(step, {});
    for (const std::string& step : steps)
        if (!oldSteps.contains(step))
            use.beforeStep(
                step, [this](StepEvent& event) { event.set("value", glm::vec4(listenerValue(event.index(), time_))); });
}

void Player::followView(RenderTarget& target, const ViewDesc& desc, const Moment& moment) {
    if (!views_.contains(desc.name)) addView(target, desc);
    Shown& shown = views_[desc.name];
    RenderView& view = *shown.view;
    view.settings().active = desc.active;
    view.settings().scale = desc.scale;
    view.settings().quality = desc.quality;
    if (std::exchange(shown.inspected, moment.inspected.contains(desc.name)) != shown.inspected)
        view.inspect(shown.inspected ? [](const StepResult&) {} : std::function<void(const StepResult&)>());

    Chain& chain = view.chain();
    for (const UseDesc& old : shown.desc.chain)
        if (indexOf(desc.chain, old.name) < 0) chain.remove(*chain.find(old.name));
    for (std::size_t at = 0; at < desc.chain.size(); ++at) {
        const UseDesc& wanted = desc.chain[at];
        const int old = indexOf(shown.desc.chain, wanted.name);
        Use& use = old < 0 ? chain.insert(at, wanted) : *chain.find(wanted.name);
        if (&chain.at(at) != &use) chain.move(use, at);
        if (std::ranges::count(moment.restarts, std::pair(desc.name, wanted.name)) > 0)
            use.setEnabled(false).setEnabled(true);
        followUse(use, wanted, old < 0 ? wanted : shown.desc.chain[old], moment.world);
    }
    if (std::ranges::count(moment.restarts, std::pair(desc.name, std::string())) > 0) view.resetHistory();
    shown.desc = desc;
}

std::map<std::string, Texture> Player::render(const Moment& moment) {
    const LayoutDesc& layout = moment.world.layout;
    time_ = moment.frame.timeSeconds;
    paintTextures(moment);
    for (const TextureTargetDesc& desc : layout.targets) {
        if (!targets_.contains(desc.name.text)) targets_[desc.name.text] = &renderer_.addTarget(desc);
        if (targets_[desc.name.text]->size() != desc.size) targets_[desc.name.text]->resize(desc.size);
    }
    for (const TextureTargetDesc& desc : layout.targets)
        for (const ViewDesc& view : desc.views) followView(*targets_[desc.name.text], view, moment);
    for (const ViewDesc& view : layout.views) followView(renderer_.screen(), view, moment);

    renderer_.renderFrame(moment.frame);

    std::map<std::string, Texture> textures{{"screen", screen_}};
    for (const auto& [name, target] : targets_) textures[name] = target->texture();
    for (const auto& [name, shown] : views_)
        for (const UseDesc& use : shown.desc.chain)
            for (const std::string& target : exposed_[use.name])
                textures[use.name + "." + target] = shown.view->chain().find(use.name)->texture(target);
    return textures;
}

} // namespace lacquer::reference
