// A dynamic scale. A value whose size follows it is **elastic**: its texture has room for the largest size, and its
// picture fills the bottom left corner. Where that could not give the right picture, the plan is made for one scale.

#include "base/archive.hpp"
#include "plan/lower/lowering.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan::lowering {

std::optional<Size> elasticSize(Run& run, std::variant<Extent, SizeClass, Load> base,
                                std::span<const Expression> factors) {
    Lowering& in = run.in;
    const auto follows = [&](const Expression& each) { return in.graph.followsScale(each, run.instance); };
    if (std::ranges::none_of(factors, follows)) return std::nullopt;
    ElasticSize rule{.base = base, .formulas = {run.formula(factors.front(), 0), run.formula(factors.back(), 0)}};
    rule.room = in.variables.roomFor(rule);
    return in.build.elastic(rule, identity(base, run.instance, factors));
}

void needOneScale(Lowering& in, const ValueDesc& value, std::string_view because) {
    if (in.graph.isElastic(value) && in.graph.whyOneScale.empty())
        in.graph.whyOneScale = quote(value.name) + " " + std::string(because);
}

void requireElasticReads(Lowering& in, const Node& node) {
    for (const Read& read : node.reads) {
        const GraphValue& value = in.graph[read.value];
        if (value.desc.levels > 1) needOneScale(in, value, "is sampled with a mip chain");
        if (node.module() && node.module()->seesFootprints)
            needOneScale(in, value, "is read by a shader that calls textureGather or textureQueryLod");
        if (read.sampling.wrapX != Wrap::Clamp || read.sampling.wrapY != Wrap::Clamp)
            needOneScale(in, value, "is sampled with a 'wrap'");
    }
}

ValueId loadElastic(Lowering& in, const ValueDesc& like, Load from) {
    if (like.desc.samples > 1 || info(like.desc.format).hasStencil())
        needOneScale(in, like, "has samples or a stencil in its history");
    ValueDesc stored = like;
    stored.sizeClass = in.build.elastic({.base = from, .room = like.desc.size}, identity(from)).sizeClass;
    return in.build.copy(in.build.load(stored, from), like, like.space);
}

ValueId stretched(Lowering& in, ValueId value) {
    ValueDesc like = in.graph[value];
    if (!like.desc.plain()) needOneScale(in, like, "is exposed with levels or layers");
    if (!in.graph.isElastic(like) || !like.desc.plain()) return value;
    like.sizeClass = in.build.fixed(like.desc.size).sizeClass;
    return in.build.copy(value, like, like.space);
}

} // namespace lacquer::plan::lowering
