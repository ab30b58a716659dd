#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/compositor.h>

using namespace lacquer;
using namespace lacquer::c;

namespace {

// The C constants keep their numbers for ever, whatever becomes of the C++ enums. Neither switch has a default, so that
// the compiler points here when one of those enums grows.
lacquer_param_type typeOut(ParamType type) {
    switch (type) {
    case ParamType::Float: break;
    case ParamType::Int: return LACQUER_PARAM_INT;
    case ParamType::Bool: return LACQUER_PARAM_BOOL;
    case ParamType::Vec2: return LACQUER_PARAM_VEC2;
    case ParamType::Vec3: return LACQUER_PARAM_VEC3;
    case ParamType::Vec4: return LACQUER_PARAM_VEC4;
    case ParamType::Color: return LACQUER_PARAM_COLOR;
    case ParamType::Enum: return LACQUER_PARAM_ENUM;
    case ParamType::Mat3: return LACQUER_PARAM_MAT3;
    case ParamType::Mat4: return LACQUER_PARAM_MAT4;
    case ParamType::IVec2: return LACQUER_PARAM_IVEC2;
    case ParamType::IVec3: return LACQUER_PARAM_IVEC3;
    case ParamType::IVec4: return LACQUER_PARAM_IVEC4;
    case ParamType::Struct: return LACQUER_PARAM_STRUCT;
    }
    return LACQUER_PARAM_FLOAT;
}

lacquer_widget widgetOut(Widget widget) {
    switch (widget) {
    case Widget::Plain: break;
    case Widget::Wheel: return LACQUER_WIDGET_WHEEL;
    case Widget::Object: return LACQUER_WIDGET_OBJECT;
    case Widget::Trigger: return LACQUER_WIDGET_TRIGGER;
    }
    return LACQUER_WIDGET_PLAIN;
}

struct BuiltinNames {
    std::vector<std::string> names = builtinNames();
    std::vector<const char*> pointers;

    BuiltinNames() {
        for (const std::string& name : names) pointers.push_back(name.c_str());
    }
};

} // namespace

lacquer_status lacquer_builtin_names(const char* const** names, size_t* count) {
    return guarded(__func__, [&] {
        static const BuiltinNames builtins;
        *notNull(names, "names") = builtins.pointers.data();
        *notNull(count, "count") = builtins.pointers.size();
    });
}

lacquer_status lacquer_renderer_load_compositor(lacquer_renderer* renderer, const char* name_or_path,
                                                const lacquer_compositor** compositor) {
    return guarded(__func__, [&] {
        auto& out = handleOut(compositor, "compositor");
        const auto loaded = object(renderer).loadCompositor(notNull(name_or_path, "name_or_path"));
        renderer->compositors[name_or_path] = loaded;
        out = handle(*loaded);
    });
}

lacquer_status lacquer_use_compositor(lacquer_use* use, const lacquer_compositor** compositor) {
    return guarded(__func__, [&] {
        auto& out = handleOut(compositor, "compositor");
        out = handle(object(use).compositor());
    });
}

lacquer_status lacquer_compositor_describe(const lacquer_compositor* compositor, lacquer_compositor_info* info) {
    return guarded(__func__, [&] {
        const StructOut out(info, "info");
        const CompositorDesc& desc = object(compositor);
        out.fill({.description = desc.description.c_str(),
                  .param_count = desc.params.size(),
                  .image_count = desc.images.size()});
    });
}

lacquer_status lacquer_compositor_param(const lacquer_compositor* compositor, size_t position,
                                        const lacquer_param** param) {
    return guarded(__func__, [&] {
        auto& out = handleOut(param, "param");
        out = handle(itemAt(object(compositor).params, position, "param"));
    });
}

lacquer_status lacquer_param_describe(const lacquer_param* param, lacquer_param_info* info) {
    return guarded(__func__, [&] {
        const StructOut out(info, "info");
        const ParamDesc& desc = object(param);
        out.fill({.name = desc.name.text.c_str(),
                  .description = desc.description.c_str(),
                  .label = desc.label.c_str(),
                  .group = desc.group.c_str(),
                  .initial = valueOut(desc.initial),
                  .min = valueOut(desc.min),
                  .max = valueOut(desc.max),
                  .step = desc.step,
                  .choice_count = desc.values.size(),
                  .type = typeOut(desc.type),
                  .widget = widgetOut(desc.widget),
                  .length = desc.length,
                  .constant = desc.constant,
                  .member_count = desc.members.size()});
    });
}

lacquer_status lacquer_param_member(const lacquer_param* param, size_t position, const lacquer_param** member) {
    return guarded(__func__, [&] {
        auto& out = handleOut(member, "member");
        out = handle(itemAt(object(param).members, position, "member"));
    });
}

lacquer_status lacquer_param_choice(const lacquer_param* param, size_t position, const char** name) {
    return guarded(__func__, [&] {
        auto& out = handleOut(name, "name");
        out = itemAt(object(param).values, position, "choice").c_str();
    });
}

lacquer_status lacquer_compositor_image(const lacquer_compositor* compositor, size_t position,
                                        lacquer_compositor_image_info* info) {
    return guarded(__func__, [&] {
        const StructOut out(info, "info");
        const ImageDesc& desc = itemAt(object(compositor).images, position, "image");
        out.fill(
            {.name = desc.name.text.c_str(), .description = desc.description.c_str(), .file = desc.file.text.c_str()});
    });
}
