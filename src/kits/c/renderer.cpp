#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/renderer.h>
#include <lacquer/detail/text.hpp>

using namespace lacquer;
using namespace lacquer::c;

namespace {

class HostFiles : public FileSystem {
public:
    HostFiles(lacquer_file_reader reader, void* user) : reader_(reader), user_(user) {}

    std::optional<std::string> read(const std::string& path, std::size_t limit) override {
        const void* bytes = nullptr;
        std::size_t size = 0;
        try {
            callHost("the file reader", reader_, path.c_str(), &bytes, &size, user_);
        } catch (const Failure& failure) {
            throw Error(Error::Cause::System, failure.message, {path});
        }
        if (bytes == nullptr) return std::nullopt;
        if (size > limit) throw Error(Error::Cause::InvalidFile, "the file is larger than " + megabytes(limit), {path});
        return std::string(static_cast<const char*>(bytes), size);
    }

private:
    lacquer_file_reader reader_;
    void* user_;
};

Loader loaderIn(lacquer_loader loader) {
    if (loader == nullptr) return {};
    return [loader](const char* name) {
        try {
            return loader(name);
        } catch (...) {
            callbackThrew("the GL loader");
        }
    };
}

std::function<void()> frameListenerIn(lacquer_frame_listener listener, void* user) {
    if (listener == nullptr) return {};
    return [=] { callHost("a frame's listener", listener, user); };
}

// Warnings are reported, though only errors fail the call.
void reportFindings(Diagnostics diagnostics) {
    if (hasErrors(diagnostics)) throw Error(std::move(diagnostics));
    report(std::move(diagnostics));
}

} // namespace

lacquer_status lacquer_renderer_create(lacquer_loader loader, const lacquer_renderer_desc* desc,
                                       lacquer_renderer** renderer) {
    return guarded(__func__, [&] {
        auto& out = handleOut(renderer, "renderer");
        const lacquer_renderer_desc given = optionalStructIn(desc, "desc");
        RendererDesc ours{.cacheFolder = textOr(given.cache_folder)};
        if (given.read_file) ours.files = std::make_shared<HostFiles>(given.read_file, given.user);
        out = new lacquer_renderer{Renderer(loaderIn(loader), ours)};
    });
}

void lacquer_renderer_destroy(lacquer_renderer* renderer) { delete renderer; }

lacquer_status lacquer_renderer_abandon_context(lacquer_renderer* renderer) {
    return guarded(__func__, [&] { object(renderer).abandonContext(); });
}

lacquer_status lacquer_renderer_device_name(lacquer_renderer* renderer, const char** name) {
    return guarded(__func__, [&] { *notNull(name, "name") = object(renderer).deviceName().c_str(); });
}

lacquer_status lacquer_renderer_set_settings(lacquer_renderer* renderer, const lacquer_settings* settings) {
    return guarded(__func__, [&] {
        const lacquer_settings given = structIn(settings, "settings");
        RenderSettings ours;
        ours.optimize = given.unoptimized == 0;
        ours.restoreState = given.leave_gl_state == 0;
        if (given.memory_limit > 0) ours.memoryLimit = given.memory_limit;
        ours.compute = choice(given.compute,
                              {ComputePolicy::ByDevice, ComputePolicy::Never, ComputePolicy::WherePossible}, "compute");
        ours.specialize =
            choice(given.specialize, {Specialize::WhenSteady, Specialize::AtOnce, Specialize::Never}, "specialize");
        object(renderer).settings() = ours;
    });
}

lacquer_status lacquer_renderer_add_file(lacquer_renderer* renderer, const char* path, const void* bytes, size_t size) {
    return guarded(__func__, [&] {
        const std::span<const char> given = arrayIn(static_cast<const char*>(bytes), size, "bytes");
        object(renderer).addFile(notNull(path, "path"), {given.begin(), given.end()});
    });
}

lacquer_status lacquer_renderer_add_pack(lacquer_renderer* renderer, const void* bytes, size_t size) {
    return guarded(__func__, [&] {
        const std::span<const char> given = arrayIn(static_cast<const char*>(bytes), size, "bytes");
        object(renderer).addPack({given.begin(), given.end()});
    });
}

lacquer_status lacquer_renderer_check(lacquer_renderer* renderer, const char* name_or_path) {
    return guarded(__func__, [&] { reportFindings(object(renderer).check(notNull(name_or_path, "name_or_path"))); });
}

lacquer_status lacquer_renderer_reload(lacquer_renderer* renderer, int* changed) {
    return guarded(__func__, [&] {
        ReloadResult result = object(renderer).reload();
        if (changed) *changed = result.changed;
        if (result.changed) reportFindings(std::move(result.diagnostics));
    });
}

lacquer_status lacquer_renderer_render_frame(lacquer_renderer* renderer, const lacquer_frame* frame) {
    return guarded(__func__, [&] { object(renderer).renderFrame(frameIn(frame)); });
}

lacquer_status lacquer_renderer_before_frame(lacquer_renderer* renderer, lacquer_frame_listener listener, void* user) {
    return guarded(__func__, [&] { object(renderer).beforeFrame(frameListenerIn(listener, user)); });
}

lacquer_status lacquer_renderer_after_frame(lacquer_renderer* renderer, lacquer_frame_listener listener, void* user) {
    return guarded(__func__, [&] { object(renderer).afterFrame(frameListenerIn(listener, user)); });
}

lacquer_status lacquer_renderer_stats(lacquer_renderer* renderer, lacquer_stats* stats) {
    return guarded(__func__, [&] {
        const Stats ours = object(renderer).stats();
        StructOut(stats, "stats")
            .fill({.texture_bytes = ours.textureBytes,
                   .objects_created = ours.objectsCreated,
                   .programs_compiled = ours.programsCompiled,
                   .plans_compiled = ours.plansCompiled,
                   .passes_run = ours.passesRun});
    });
}
