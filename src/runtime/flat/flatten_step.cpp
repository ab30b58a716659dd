// A vertex shader runs four times, whatever it computes, and the rasteriser interpolates the results. So here it is
// flattened once for each corner. A `floor` or a `clamp` in it then applies where it should: only at the corners.

#include "flat/flatten.hpp"
#include "flat/passes.hpp"

namespace lacquer::flat {
namespace {

using shader::Module;

bool isPlain(const shader::Sampler& sampler) {
    return sampler.type == shader::SamplerType{.scalar = sampler.type.scalar};
}

class StepFlattener {
public:
    StepFlattener(const Chain& chain, const Step& step)
        : chain_(chain), step_(step), size_(chain.images[step.writes[0]].size), build_({.size = size_}) {}

    Code run() {
        const Module& module = *step_.module;
        if (!std::ranges::all_of(module.samplers, isPlain))
            throw NotFlat{"it has a sampler that is for no plain 2D texture"};
        const std::optional<Quad> quad = step_.vertex ? runVertexShader() : Quad{.last = {size_.width, size_.height}};

        Givens givens = uniformsOf(module, 0);
        for (std::size_t at = 0; at < module.samplers.size(); ++at) {
            const Read& read = step_.reads[at];
            const Image& image = chain_.images[read.image];
            givens.textures[module.samplers[at].id] = {read.image, image.size, image.format, image.levels,
                                                       read.sampling};
        }
        for (int port = 0; port < std::ssize(module.inputs); ++port)
            for (std::size_t scalar = 0; scalar < module.inputs[port].shape.count(); ++scalar)
                givens.variables[module.inputs[port].id].push_back(input(port, scalar, quad.has_value()));
        const Ref depth = build_.add({.op = Op::Input, .which = noPort});
        givens.fragCoord = {build_.scaled(build_.pixel(0), 1, 0.5), build_.scaled(build_.pixel(1), 1, 0.5), depth,
                            depth};

        const Results results = flatten(module, givens, build_);
        Code code = build_.finish(colors(results), results.discards);
        code.quad = quad.value_or(Quad{});
        requireUsable(code);
        return code;
    }

private:
    static constexpr int noPort = -1;

    Givens uniformsOf(const Module& module, std::size_t first) {
        Givens givens;
        for (std::size_t at = 0; at < module.uniforms.size(); ++at) {
            const shader::Shape& shape = module.uniforms[at].shape;
            const std::optional<std::vector<double>>& known = step_.uniforms[first + at];
            for (std::size_t scalar = 0; scalar < shape.count(); ++scalar)
                givens.variables[module.uniforms[at].id].push_back(
                    known ? build_.constant((*known)[scalar], shape.scalar)
                          : build_.add({.op = Op::Uniform,
                                        .type = shape.scalar,
                                        .number = 1.0 * scalar,
                                        .which = static_cast<int>(first + at)}));
        }
        return givens;
    }

    // If this fails, the fragment shader can still be flat, with real varyings.
    std::optional<Results> flattenVertices(const Givens& givens) {
        try {
            return flatten(*step_.vertex, givens, build_);
        } catch (const NotFlat&) {
            return std::nullopt;
        }
    }

    // Gives the quad, if it is an upright rectangle that stays put.
    std::optional<Quad> runVertexShader() {
        const Module& vertex = *step_.vertex;
        Givens givens = uniformsOf(vertex, step_.module->uniforms.size());
        std::array<glm::dvec2, 4> places;
        for (int corner = 0; corner < 4; ++corner) {
            for (const shader::Port& port : vertex.inputs) {
                const glm::dvec2 uv(corner & 1, corner >> 1);
                const glm::dvec2 given = port.name == "position" ? uv * 2.0 - 1.0 : uv;
                Scalars& scalars = givens.variables[port.id] = {};
                for (const double number : {given.x, given.y, 0.0, 1.0})
                    scalars.push_back(build_.constant(number, port.shape.scalar));
                scalars.resize(port.shape.count(), scalars.back());
            }
            std::optional<Results> results = flattenVertices(givens);
            if (!results || results->position.empty()) return std::nullopt;
            const auto position = [&](std::size_t at) { return build_.value(results->position[at]).value_or(NAN); };
            if (!(std::abs(position(2)) <= 1) || position(3) != 1) return std::nullopt;
            places[corner] = (glm::dvec2(position(0), position(1)) + 1.0) * 0.5 * glm::dvec2(size_.width, size_.height);
            corners_[corner] = std::move(results->ports);
        }
        const Quad quad{places[0], places[3]};
        const bool upright =
            places[1] == glm::dvec2(quad.last.x, quad.first.y) && places[2] == glm::dvec2(quad.first.x, quad.last.y);
        return upright && quad.first.x != quad.last.x && quad.first.y != quad.last.y ? std::optional(quad)
                                                                                     : std::nullopt;
    }

    Ref input(int port, std::size_t scalar, bool knowsCorners) {
        const shader::Port& given = step_.module->inputs[port];
        const int output = step_.vertex ? shader::outputFor(given, step_.vertex->ports) : -1;
        Node node{.op = Op::Input, .type = given.shape.scalar, .number = 1.0 * scalar, .which = port};
        if (!knowsCorners) return build_.add(node);
        std::array<Ref, 4> values{};
        for (int corner = 0; corner < 4; ++corner)
            values[corner] = output < 0 ? build_.constant(corner >> scalar & 1) : corners_[corner][output][scalar];
        if (given.interpolation != "flat " || std::ranges::count(values, values[0]) == 4) {
            node.op = Op::Varying;
            node.in = values;
        }
        return build_.add(node);
    }

    Scalars colors(const Results& results) {
        Scalars all;
        for (const shader::Output& output : std::span(step_.module->outputs).first(step_.writes.size())) {
            const int rows = step_.module->ports[output.port].shape.rows;
            for (int channel = 0; channel < 4; ++channel)
                all.push_back(channel < rows ? results.ports[output.port][std::max(output.element, 0) * rows + channel]
                                             : build_.constant(channel == 3 ? 1 : 0));
        }
        return all;
    }

    static void requireUsable(const Code& code) {
        // Drivers take seconds to compile longer code.
        constexpr std::size_t mostNodes = 16'000;
        constexpr int mostTaps = 300;
        if (code.nodes.size() > mostNodes || std::ranges::count_if(code.nodes, isTap, &Node::op) > mostTaps)
            throw NotFlat{"it is too long to unroll"};
        if (std::ranges::any_of(code.nodes,
                                [](const Node& node) { return node.op == Op::Input && node.which == noPort; }))
            throw NotFlat{"it reads the depth of its pixel"};
        if (std::ranges::any_of(code.outputs, [&](Ref output) { return code[output].type != Scalar::Float; }))
            throw NotFlat{"it writes integers"};
    }

    const Chain& chain_;
    const Step& step_;
    Extent size_;
    Builder build_;
    std::array<std::vector<Scalars>, 4> corners_; // What each port of the vertex shader holds there.
};

} // namespace

Code flattenStep(const Chain& chain, const Step& step) { return StepFlattener(chain, step).run(); }

bool covers(const Code& code) {
    constexpr double margin = 0.25; // A pixel is drawn if its centre is inside.
    for (int axis = 0; axis < 2; ++axis) {
        const auto [low, high] = std::minmax(code.quad.first[axis], code.quad.last[axis]);
        if (low > margin || high < sideOf(code.size, axis) - margin) return false;
    }
    return true;
}

} // namespace lacquer::flat
