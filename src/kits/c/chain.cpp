#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/chain.h>
#include <lacquer/detail/text.hpp>

using namespace lacquer;
using namespace lacquer::c;

namespace {

void insertUse(lacquer_view* view, std::size_t position, const char* compositor, const char* name, lacquer_use** use) {
    if (use) *use = nullptr;
    Chain& chain = object(view).chain();
    UseDesc desc;
    desc.use = notNull(compositor, "compositor");
    desc.name = textOr(name);
    Use& added = chain.insert(std::min(position, chain.size()), desc);
    if (use) *use = handle(added);
}

StepListener stepListenerIn(lacquer_step_listener listener, void* user) {
    if (listener == nullptr) return {};
    return [=](StepEvent& step) { callHost("a step's listener", listener, handle(step), step.index(), user); };
}

} // namespace

lacquer_status lacquer_chain_add(lacquer_view* view, const char* compositor, lacquer_use** use) {
    return guarded(__func__, [&] { insertUse(view, SIZE_MAX, compositor, nullptr, use); });
}

lacquer_status lacquer_chain_insert(lacquer_view* view, size_t position, const char* compositor, const char* name,
                                    lacquer_use** use) {
    return guarded(__func__, [&] { insertUse(view, position, compositor, name, use); });
}

lacquer_status lacquer_chain_load_in_background(lacquer_view* view, const char* const* compositors, size_t count) {
    return guarded(__func__, [&] {
        std::vector<UseDesc> uses;
        for (const char* name : arrayIn(compositors, count, "compositors"))
            uses.push_back({.use = notNull(name, "compositors[i]")});
        object(view).chain().assignInBackground(uses);
    });
}

lacquer_status lacquer_chain_is_loading(lacquer_view* view, int* loading) {
    return guarded(__func__, [&] { *notNull(loading, "loading") = object(view).chain().isLoading(); });
}

lacquer_status lacquer_chain_remove(lacquer_view* view, lacquer_use* use) {
    return guarded(__func__, [&] { object(view).chain().remove(object(use)); });
}

lacquer_status lacquer_chain_move(lacquer_view* view, lacquer_use* use, size_t position) {
    return guarded(__func__, [&] { object(view).chain().move(object(use), position); });
}

lacquer_status lacquer_chain_count(lacquer_view* view, size_t* count) {
    return guarded(__func__, [&] { *notNull(count, "count") = object(view).chain().size(); });
}

lacquer_status lacquer_chain_at(lacquer_view* view, size_t position, lacquer_use** use) {
    return guarded(__func__, [&] {
        auto& out = handleOut(use, "use");
        out = handle(object(view).chain().at(position));
    });
}

lacquer_status lacquer_chain_find(lacquer_view* view, const char* name, lacquer_use** use) {
    return guarded(__func__, [&] {
        auto& out = handleOut(use, "use");
        const Chain& chain = object(view).chain();
        Use* found = chain.find(notNull(name, "name"));
        if (found == nullptr) {
            std::vector<std::string> known(chain.size());
            for (std::size_t at = 0; at < known.size(); ++at) known[at] = chain.at(at).name();
            throw Error(Error::Cause::BadRequest, "the chain has no use " + quote(name) + suggestion(name, known));
        }
        out = handle(*found);
    });
}

lacquer_status lacquer_use_name(lacquer_use* use, const char** name) {
    return guarded(__func__, [&] { *notNull(name, "name") = object(use).name().c_str(); });
}

lacquer_status lacquer_use_set_enabled(lacquer_use* use, int enabled) {
    return guarded(__func__, [&] { object(use).setEnabled(enabled != 0); });
}

lacquer_status lacquer_use_enabled(lacquer_use* use, int* enabled) {
    return guarded(__func__, [&] { *notNull(enabled, "enabled") = object(use).enabled(); });
}

lacquer_status lacquer_use_set_number(lacquer_use* use, const char* param, double number) {
    return guarded(__func__, [&] { object(use).set(notNull(param, "param"), number); });
}

lacquer_status lacquer_use_set_numbers(lacquer_use* use, const char* param, const double* numbers, size_t count) {
    return guarded(__func__, [&] { object(use).set(notNull(param, "param"), arrayIn(numbers, count, "numbers")); });
}

lacquer_status lacquer_use_set_text(lacquer_use* use, const char* param, const char* text) {
    return guarded(__func__, [&] { object(use).set(notNull(param, "param"), notNull(text, "text")); });
}

lacquer_status lacquer_use_get(lacquer_use* use, const char* param, lacquer_value* value) {
    return guarded(__func__, [&] {
        thread_local Value held;
        lacquer_value& out = *notNull(value, "value");
        held = object(use).get(notNull(param, "param"));
        out = valueOut(held);
    });
}

lacquer_status lacquer_use_reset(lacquer_use* use, const char* param) {
    return guarded(__func__, [&] { object(use).reset(notNull(param, "param")); });
}

lacquer_status lacquer_use_restart(lacquer_use* use, const double* at_seconds) {
    return guarded(__func__, [&] { object(use).restart(at_seconds ? std::optional(*at_seconds) : std::nullopt); });
}

lacquer_status lacquer_use_expose(lacquer_use* use, const char* name) {
    return guarded(__func__, [&] { object(use).expose(notNull(name, "name")); });
}

lacquer_status lacquer_use_texture(lacquer_use* use, const char* name, lacquer_texture* texture) {
    return guarded(__func__, [&] {
        const StructOut out(texture, "texture");
        out.fill(textureOut(object(use).texture(notNull(name, "name"))));
    });
}

lacquer_status lacquer_use_before_step(lacquer_use* use, const char* name, lacquer_step_listener listener, void* user) {
    return guarded(__func__, [&] { object(use).beforeStep(notNull(name, "name"), stepListenerIn(listener, user)); });
}

lacquer_status lacquer_use_after_step(lacquer_use* use, const char* name, lacquer_step_listener listener, void* user) {
    return guarded(__func__, [&] { object(use).afterStep(notNull(name, "name"), stepListenerIn(listener, user)); });
}

lacquer_status lacquer_step_set(lacquer_step* step, const char* uniform, const double* numbers, size_t count) {
    return guarded(__func__, [&] {
        const Value value = arrayIn(numbers, count, "numbers");
        notNull(uniform, "uniform");
        object(step).set(uniform, value);
    });
}
