#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/target.h>
#include <lacquer/detail/text.hpp>

using namespace lacquer;
using namespace lacquer::c;

static_assert(LACQUER_BOUND_FRAMEBUFFER == boundFramebuffer);

lacquer_status lacquer_renderer_screen(lacquer_renderer* renderer, lacquer_target** screen) {
    return guarded(__func__, [&] {
        auto& out = handleOut(screen, "screen");
        out = handle(object(renderer).screen());
    });
}

lacquer_status lacquer_renderer_set_screen(lacquer_renderer* renderer, const lacquer_screen_desc* desc) {
    return guarded(__func__, [&] {
        const lacquer_screen_desc given = structIn(desc, "desc");
        using enum Display::Signal;
        Display display{.signal = choice(given.signal, {Standard, Hdr10, ScRgb}, "signal")};
        display.peakNits = positiveOr(given.peak_nits, display.peakNits, "peak_nits");
        display.whiteNits = positiveOr(given.white_nits, display.whiteNits, "white_nits");
        object(renderer).setScreen({.framebuffer = given.framebuffer,
                                    .space = spaceIn(given.space, Space::Srgb),
                                    .clear = given.keep_contents == 0,
                                    .display = display});
    });
}

lacquer_status lacquer_renderer_add_target(lacquer_renderer* renderer, const lacquer_target_desc* desc,
                                           lacquer_target** target) {
    return guarded(__func__, [&] {
        auto& out = handleOut(target, "target");
        const lacquer_target_desc given = structIn(desc, "desc");
        TextureTargetDesc ours;
        ours.name = textOr(given.name);
        ours.size = extentIn(given.width, given.height);
        ours.format = formatIn(given.format, ours.format);
        ours.space = spaceIn(given.space, ours.space);
        ours.texture = given.texture;
        out = handle(object(renderer).addTarget(ours));
    });
}

lacquer_status lacquer_renderer_remove_target(lacquer_renderer* renderer, lacquer_target* target) {
    return guarded(__func__, [&] { object(renderer).removeTarget(object(target)); });
}

lacquer_status lacquer_renderer_find_target(lacquer_renderer* renderer, const char* name, lacquer_target** target) {
    return guarded(__func__, [&] {
        auto& out = handleOut(target, "target");
        notNull(name, "name");
        std::vector<std::string> known;
        for (RenderTarget* each : object(renderer).targets()) {
            if (each->name() == name) {
                out = handle(*each);
                return;
            }
            known.push_back(each->name());
        }
        throw Error(Error::Cause::BadRequest, "there is no texture target " + quote(name) + suggestion(name, known));
    });
}

lacquer_status lacquer_target_resize(lacquer_target* target, int width, int height) {
    return guarded(__func__, [&] { object(target).resize(extentIn(width, height)); });
}

lacquer_status lacquer_target_texture(lacquer_target* target, lacquer_texture* texture) {
    return guarded(__func__, [&] { StructOut(texture, "texture").fill(textureOut(object(target).texture())); });
}

lacquer_status lacquer_target_set_automatic(lacquer_target* target, int automatic) {
    return guarded(__func__, [&] { object(target).setAutomatic(automatic != 0); });
}

lacquer_status lacquer_target_render(lacquer_target* target) {
    return guarded(__func__, [&] { object(target).render(); });
}
