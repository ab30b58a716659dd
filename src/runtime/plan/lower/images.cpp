// Images: what a `use` step wires in, a named texture, or a picture; each in the space of its compositor.

#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

ValueId inOwnSpace(Run& run, const ImageDesc& image, ValueId value, Space given, const Location& where) {
    const Graph& graph = run.in.graph;
    const Space space = spaceOf(image, *run.definition);
    const TextureKind kind = graph[value].desc.kind;
    if (!differ(given, space) || kind == TextureKind::Volume) return value;
    const std::string why =
        graph.producer(value) ? "" : whyNotConvertible(graph[value].name, kind, given, space, run.label);
    if (why.empty()) return run.in.build.converted(value, given, space, run.label + "." + image.name.text);
    run.in.diagnostics.push_back({where, why});
    return value;
}

// A target or a texture that stands for an image gets the mip chain that a picture would, unless it has its own.
ValueId asImage(Run& run, int image, ValueId value, Space given, const Location& where) {
    Builder& build = run.in.build;
    const ImageDesc& desc = run.definition->desc.images[image];
    value = inOwnSpace(run, desc, value, given, where);
    ValueDesc like = build.graph[value];
    const int levels = levelCount(like.desc.size);
    if (!desc.mipmaps || like.desc.kind != TextureKind::Flat || like.desc.levels > 1 || levels == 1) return value;
    like.space = spaceOfImage(run, image);
    like.desc.samples = 1;
    if (!run.in.planner.device.has(like.desc.format)) like.desc.format = carrierFor(like.desc.format);
    return build.withScaledLevels(build.fit(value, like, like.space), levels, like.space);
}

ValueId pictureValue(Run& run, const ImageDesc& image, const Text* file, TextureKind kind) {
    Lowering& in = run.in;
    const Space space = spaceOf(image, *run.definition);
    const ImageDesc nothing{.color = {0, 0, 0, 0}};
    try {
        const std::shared_ptr<const model::Picture> picture =
            in.planner.library.pictureOrLast({file ? image : nothing, file ? *file : Text{}, space, kind});
        const Image& pixels = picture->image;
        const Texture texture{.size = pixels.size,
                              .format = in.planner.device.filterable(picture->format),
                              .kind = pixels.kind,
                              .layers = pixels.depth,
                              .levels = picture->levels};
        return in.build.external({External::Kind::Picture, run.label + "." + image.name.text, picture}, texture,
                                 in.build.fixed(pixels.size), space);
    } catch (const Error& problem) {
        append(in.diagnostics, problem.diagnostics());
        return ValueId::None;
    }
}

} // namespace

ImageChoice choiceFor(const Run& run, int image) {
    return chooseImage(run.definition->desc.images[image], run.nested() ? ImageSource{} : run.use.images[image],
                       [&](const std::string& name) { return findTexture(run.in, name); });
}

Space spaceOfImage(const Run& run, int image) {
    const Space declared = spaceOf(run.definition->desc.images[image], *run.definition);
    if (run.nested() && run.wired[image]) return run.wired[image]->space == Space::Data ? Space::Data : declared;
    const ImageChoice choice = choiceFor(run, image);
    const auto* named = std::get_if<NamedImage>(&choice);
    return named && named->texture.space == Space::Data ? Space::Data : declared;
}

bool isNamedTexture(const Run& run, int image) {
    if (!run.nested() || !run.wired[image]) return std::holds_alternative<NamedImage>(choiceFor(run, image));
    return run.wired[image]->image >= 0 && isNamedTexture(*run.outer, run.wired[image]->image);
}

ValueId imageValue(Run& run, int image, TextureKind kind, const Location& where) {
    const int version = isNamedTexture(run, image) ? run.in.build.hostCalls : 0;
    const auto [entry, isNew] = run.images.try_emplace({image, kind, version}, ValueId::None);
    if (!isNew) return entry->second;
    const ImageDesc& desc = run.definition->desc.images[image];
    if (run.nested() && run.wired[image]) {
        // The host may have changed a named texture since the `use` step began.
        const Incoming& wired = *run.wired[image];
        const ValueId value =
            isNamedTexture(run, image) ? imageValue(*run.outer, wired.image, TextureKind::Flat, where) : wired.value;
        return entry->second = asImage(run, image, value, wired.space, where);
    }
    const ImageChoice choice = choiceFor(run, image);
    if (const auto* named = std::get_if<NamedImage>(&choice))
        return entry->second =
                   asImage(run, image, namedTexture(run.in, named->name, named->texture), named->texture.space, where);
    return entry->second = pictureValue(run, desc, std::get_if<Text>(&choice), kind);
}

} // namespace lacquer::plan::lowering
