#include "plan/check/rules.hpp"

#include "shader/pixel_code.hpp"

#include <lacquer/detail/text.hpp>

#include <cmath>
#include <utility>

namespace lacquer::plan {
namespace {

using Kind = model::Step::Kind;

std::string numberText(double number) { return Value(number).toString(); }

std::string sizeOf(const Known& known) {
    const std::string size = numberText(known.size[0]) + "x" + numberText(known.size[1]);
    return known.unit == Known::Unit::Pixels ? size : size + " times the view";
}

// Two scales that are this near can give one size in a small view.
bool differInSize(const Known& a, const Known& b) {
    const double slack = a.unit == Known::Unit::Views ? 1.0 / 128 : 0;
    return a.unit == b.unit && a.unit != Known::Unit::Unknown &&
           std::max(std::abs(a.size[0] - b.size[0]), std::abs(a.size[1] - b.size[1])) > slack;
}

} // namespace

bool StepRules::refuse(const std::string& why, const Location& where) {
    diagnostics_.push_back({where, step_.title() + why});
    return false;
}

bool StepRules::targets(std::span<const Known> attached, int drawBuffers) {
    const std::size_t before = diagnostics_.size();
    const Known& first = attached[0];
    for (std::size_t at = 0; at < attached.size(); ++at) {
        const Known& each = attached[at];
        const FormatInfo& format = info(each.format);
        const std::string name = quote(each.name);
        const bool asDepth = at >= step_.targets.size();
        if (!takes(each)) continue;
        if (differInSize(each, first) && step_.kind != Kind::Compute && step_.kind != Kind::Clear)
            refuse(" needs targets of equal size, but " + quote(first.name) + " is " + sizeOf(first) + " and " + name +
                   " is " + sizeOf(each));
        else if (each.samples && first.samples && each.samples != first.samples)
            refuse(" needs targets with equal 'samples', but " + quote(first.name) + " and " + name + " differ");
        if (asDepth && !format.isDepth())
            refuse(" uses " + name + " as its depth, but that has the format " + std::string(format.name));
        if (!asDepth && format.isDepth() && (step_.kind != Kind::Copy || attached.size() > 1))
            refuse(" has the depth target " + name + " as its 'target'; name it under 'depth'");
        if (asDepth && step_.desc.stencil && format.isDepth() && !format.hasStencil())
            refuse(" uses 'stencil', but the format of " + name + " has none");
        if (step_.desc.blend != Blend{} && format.isInteger()) refuse(" cannot blend into the integer target " + name);
        if (indexOf(attached.first(at), each.name) >= 0) refuse(" writes " + name + " twice");
    }
    if (std::ssize(step_.targets) > drawBuffers) refuse(" has more than " + counted(drawBuffers, "target"));
    return diagnostics_.size() == before;
}

bool StepRules::takes(const Known& target) {
    if (target.kind != TextureKind::Volume && target.kind != TextureKind::Buffer) return true;
    return step_.kind == Kind::Compute || (step_.kind == Kind::Clear && step_.rect.empty()) ||
           refuse(" cannot write " + quote(target.name) +
                  ": only a compute step, or a clear of all of it, writes a volume or a buffer");
}

bool StepRules::block(const std::string& name, const shader::SamplerType& type, const Known& buffer,
                      const Location& where) {
    if (buffer.kind != TextureKind::Buffer)
        return refuse(": " + quote(name) + " is a " + type.name() + ", but " + quote(buffer.name) + " is no buffer",
                      where);
    const double bytes = 4 * buffer.size[0];
    return buffer.unit == Known::Unit::Unknown || bytes >= type.bytes ||
           refuse(": " + quote(name) + " needs " + counted(type.bytes, "byte") + ", but the buffer " +
                      quote(buffer.name) + " has " + numberText(bytes),
                  where);
}

void StepRules::image(const shader::StorageImage& image, const Known& target) {
    if (image.type.block != shader::Block::None) return void(block(image.name, image.type, target, step_.desc.where));
    const FormatInfo& format = info(target.format);
    const std::string what = quote(target.name) + ", which is " + std::string(format.name);
    const bool multisampled = target.samples.value_or(1) > 1;
    if (image.type.kind != target.kind)
        refuse(": the image " + quote(image.name) + " must be " +
               std::array{"an image2D", "an imageCube or an image2D", "an image2DArray or an image2D", "an image3D",
                          "a storage block"}[static_cast<std::size_t>(target.kind)] +
               " to write " + quote(target.name));
    else if (format.imageLayout.empty() || multisampled)
        refuse(": a compute shader cannot write " + what + (multisampled ? " and multisampled" : ""));
    else if (image.type.scalar != shader::scalarOf(format.format) ||
             (!image.layout.empty() && image.layout != format.imageLayout))
        refuse(": the image " + quote(image.name) + " needs layout(" + std::string(format.imageLayout) + ") to write " +
               what);
}

bool StepRules::outputs(const shader::Module& module, std::span<const Known> attached) {
    const std::size_t before = diagnostics_.size();
    const bool computes = step_.kind == Kind::Compute;
    const std::size_t wanted = step_.targets.size();
    const std::size_t given = computes ? module.images.size() : module.outputs.size();
    const auto isBlock = [](const shader::StorageImage& each) { return each.type.block != shader::Block::None; };
    const auto blocks = static_cast<std::size_t>(std::ranges::count_if(module.images, isBlock));
    if (given != wanted && !(given > wanted && (module.openOutputs || wanted == 0)))
        return refuse(" has " + counted(wanted, "target") + ", but " + module.file + " has " +
                      counted(given - blocks, computes ? "image" : "output") +
                      (blocks > 0 ? " and writes " + counted(blocks, "block") : ""));
    if (std::cmp_greater(blocks + module.blocks(), limits::blocks))
        return refuse(" has more than " + counted(limits::blocks, "block"));
    for (std::size_t at = 0; at < wanted; ++at) {
        if (computes) {
            image(module.images[at], attached[at]);
            continue;
        }
        const shader::Scalar scalar = shader::scalarOf(attached[at].format);
        if (const shader::Port& port = module.ports[module.outputs[at].port]; port.shape.scalar != scalar)
            refuse(": the output " + quote(port.name) + " must be " + shader::Shape{scalar, 4}.name() + " to write " +
                   quote(attached[at].name) + ", which is " + std::string(formatName(attached[at].format)));
    }
    return diagnostics_.size() == before;
}

bool StepRules::sampler(const model::Input& input, const shader::SamplerType& type, const Known& from) {
    if (type.block != shader::Block::None) return block(input.name, type, from, input.from.where);
    const shader::SamplerType fitting{from.kind, shader::scalarOf(from.format),
                                      type.multisampled && from.samples.value_or(2) > 1,
                                      type.shadow && info(from.format).isDepth()};
    return fitting == type || refuse(": " + quote(input.name) + " is a " + type.name() + ", but reading " +
                                         quote(from.name) + " needs a " + fitting.name(),
                                     input.from.where);
}

bool StepRules::samplerCount(std::size_t count, int most) {
    return std::cmp_less_equal(count, most) ||
           refuse(" uses " + counted(count, "sampler") + "; this device has " + std::to_string(most));
}

bool StepRules::copy(const Known& from, const Known& to) {
    return (from.kind == TextureKind::Flat && shader::scalarOf(from.format) == shader::scalarOf(to.format)) ||
           refuse(" cannot copy " + quote(from.name) + " to " + quote(to.name) +
                  ": both must be 2D, and hold the same kind of number");
}

bool StepRules::use(const Known& source, const Known& target) {
    const FormatInfo& into = info(target.format);
    return (source.kind == TextureKind::Flat && !info(source.format).isInteger() && !into.isInteger() &&
            !into.isDepth()) ||
           refuse(" needs a 2D colour source and target");
}

bool StepRules::repeat(double count) {
    return count <= limits::repeat ||
           refuse(" would repeat " + numberText(count) + " times; the limit is " + std::to_string(limits::repeat),
                  step_.desc.repeat.where);
}

bool checkTarget(const model::Target& target, Extent size, double layers, double levels, int largestSide,
                 Diagnostics& diagnostics) {
    const std::size_t before = diagnostics.size();
    const auto refuse = [&](const std::string& why) {
        diagnostics.push_back({target.where, "target " + quote(target.name) + " " + why});
    };
    if (std::max(size.width, size.height) > largestSide)
        refuse("would be " + sizeText(size) + "; a side can be at most " + std::to_string(largestSide));
    if (target.cube && size.width != size.height) refuse("is a cube, so it must be square, not " + sizeText(size));
    if (layers > limits::layers)
        refuse("would have " + numberText(layers) + (target.slices ? " slices" : " layers") + "; the limit is " +
               std::to_string(limits::layers));
    if (levels > limits::levels)
        refuse("would have " + numberText(levels) + " levels; the limit is " + std::to_string(limits::levels));
    return diagnostics.size() == before;
}

bool checkBuffer(const model::Target& buffer, double words, Diagnostics& diagnostics) {
    if (4 * words <= limits::bufferBytes) return true;
    diagnostics.push_back({buffer.where, "buffer " + quote(buffer.name) + " would have " + numberText(4 * words) +
                                             " bytes; the limit is " + std::to_string(limits::bufferBytes)});
    return false;
}

std::array<unsigned, 3> checkedGroups(const std::array<double, 3>& groups, const shader::Module& module,
                                      const std::string& step, const Location& where) {
    constexpr double mostGroups = 65535; // Along one axis, on every device.
    constexpr double mostInvocations = 1 << 30;
    const auto refuse = [&](const std::string& what, double limit) {
        throw Error(Error::Cause::InvalidFile, "step " + quote(step) + what + "; the limit is " + numberText(limit),
                    where);
    };
    std::array<unsigned, 3> whole{};
    double invocations = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (!(groups[axis] <= mostGroups))
            refuse(" would have " + numberText(groups[axis]) + " groups along one axis", mostGroups);
        whole[axis] = static_cast<unsigned>(std::max(groups[axis], 0.0));
        invocations *= 1.0 * whole[axis] * module.groupSize[axis];
    }
    if (invocations > mostInvocations)
        refuse(" would run its shader " + numberText(invocations) + " times", mostInvocations);
    return whole;
}

std::string globalsDiffer(const std::string& name, const TextureDesc& here, const TextureDesc& elsewhere) {
    return "the global target " + quote(name) + " is " + summary(here) + " here, but " + summary(elsewhere) +
           " in another compositor or view; all must describe it alike";
}

int wholeSide(double pixels) { return static_cast<int>(std::clamp(model::roundedDown(pixels), 1.0, 1e9)); }

} // namespace lacquer::plan
