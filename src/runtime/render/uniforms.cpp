// Where the numbers of a uniform come from, each frame: listeners, expressions and built-in values.

#include "render/scheduler.hpp"

#include <lacquer/detail/text.hpp>

#include <glm/matrix.hpp>

namespace lacquer::render {
namespace {

using plan::Builtin;

class Event final : public StepEvent {
public:
    Event(Prepared& prepared, plan::NodeId id) : prepared_(prepared), id_(id), node_(prepared.plan.graph.nodes[id]) {}

    [[nodiscard]] int index() const override { return node_.step->index; }

    void set(std::string_view uniform, const Value& value) override {
        const auto refuse = [&](const std::string& why) {
            throw Error(Error::Cause::BadRequest, "step " + quote(node_.name) + why);
        };
        const plan::NodeId holder = holderOf(uniform);
        const plan::Graph& graph = prepared_.plan.graph;
        const std::span<const plan::UniformSource> uniforms = graph.uniformsOf(graph.nodes[holder]);
        const int found = indexOf(uniforms, uniform);
        if (found < 0 && node_.module() && indexOf(node_.module()->unusedUniforms, uniform) >= 0) return;
        if (found < 0) refuse(" has no uniform " + quote(uniform) + suggestion(uniform, namesOf(uniforms)));
        const plan::UniformSource& source = uniforms[found];
        if (source.builtin == Builtin::Resolution || source.builtin == Builtin::TexelSize)
            refuse(": the plan depends on " + quote(uniform) + ", so it cannot be set");
        if (value.numbers().size() != source.count())
            refuse(": " + quote(uniform) + " takes " + counted(source.count(), "number"));
        // The vertex shader may have one of the same name. The latest value counts.
        for (std::size_t at = found; at < uniforms.size(); ++at)
            if (uniforms[at].name.text == uniform)
                prepared_.overrides.insert(prepared_.overrides.begin(), {holder, at, value});
    }

private:
    /// The node that fills the block which has that member, or else the step's own.
    [[nodiscard]] plan::NodeId holderOf(std::string_view uniform) const {
        const plan::Graph& graph = prepared_.plan.graph;
        for (const plan::Read& read : node_.reads)
            if (const plan::Node* made = graph.producer(read.value);
                made && made->is<plan::Upload>() && indexOf(graph.uniformsOf(*made), uniform) >= 0)
                return std::get<plan::NodeId>(graph[read.value].source);
        return id_;
    }

    Prepared& prepared_;
    plan::NodeId id_;
    const plan::Node& node_;
};

} // namespace

void Scheduler::tellListener(plan::NodeId id, When when) {
    const plan::StepInfo& step = *graph_.nodes[id].step;
    const auto listeners = prepared_.uses[graph_.instances[step.instance].use]->listeners(step.name);
    if (!listeners || !((*listeners).*when)) return;
    Event event(prepared_, id);
    gpu_.finishDispatches();
    ((*listeners).*when)(event);
    returnFromHost();
}

void Scheduler::notify(const plan::Pass& pass, When when) {
    for (const plan::NodeId id : pass.nodes) {
        const plan::Node& node = graph_.nodes[id];
        if (!node.listened()) continue;
        const bool isAfter = when == &ChainUse::Listeners::after;
        if (isAfter || node.step->announcement == 0) tellListener(id, when);
        if (isAfter)
            std::erase_if(prepared_.overrides, [&](const Prepared::Override& given) { return given.node == id; });
    }
}

void Scheduler::announce(plan::NodeId probe) {
    const auto isAnnounced = [&](plan::NodeId id) {
        return graph_.nodes[id].listened() &&
               graph_.nodes[id].step->announcement == graph_.nodes[probe].step->announcement;
    };
    const auto later = graph_.nodes.ids() | std::views::drop(static_cast<int>(probe));
    const auto announced = std::ranges::find_if(later, isAnnounced);
    if (announced != later.end()) tellListener(*announced, &ChainUse::Listeners::before);
}

CameraState Scheduler::cameraOf(const plan::Node& node) const {
    if (!node.step) return view_.cameraNamed({}).state();
    const auto& [camera, layer, cubeFace] = node.step->viewpoint;
    return cubeFace ? view_.cameraNamed(camera).cubeFace(layer) : view_.cameraNamed(camera).state();
}

void Scheduler::builtin(const plan::Node& node, const plan::UniformSource& source) {
    const Builtin which = source.builtin;
    std::vector<double>& out = prepared_.numbers;
    const Frame& frame = engine_.frame;
    switch (which) {
    case Builtin::Time:
        return out.assign({frame_.registers.values[graph_.instances[node.step->instance].offset + model::TimeSlot]});
    case Builtin::DeltaTime: return out.assign({*frame.deltaSeconds});
    case Builtin::Frame: return out.assign({1.0 * *frame.index});
    case Builtin::Date: return out.assign(&frame.date.x, &frame.date.x + 4);
    case Builtin::Pointer: return out.assign(&view_.pointer().x, &view_.pointer().x + 4);
    case Builtin::SceneBounds: return out.assign(&view_.sceneBounds().x, &view_.sceneBounds().x + 4);
    case Builtin::HistoryValid: return out.assign({frame_.historyValid(node.step->instance) ? 1.0 : 0.0});
    default: break;
    }
    const CameraState camera = source.camera.empty() ? cameraOf(node) : view_.cameraNamed(source.camera).state();
    const auto matrix = [&](const glm::mat4& value) { out.assign(&value[0].x, &value[0].x + 16); };
    switch (which) {
    case Builtin::View: return matrix(camera.view);
    case Builtin::Projection: return matrix(camera.projection);
    case Builtin::InverseView: return matrix(glm::inverse(camera.view));
    case Builtin::InverseProjection: return matrix(glm::inverse(camera.projection));
    case Builtin::PreviousView: return matrix(camera.previousView);
    case Builtin::PreviousProjection: return matrix(camera.previousProjection);
    case Builtin::CameraPosition: return out.assign(&camera.position.x, &camera.position.x + 3);
    case Builtin::CameraNear: return out.assign({camera.nearPlane});
    case Builtin::CameraFar: return out.assign({camera.farPlane});
    case Builtin::CameraJitter: return out.assign({camera.jitter.x, camera.jitter.y});
    case Builtin::DepthToClip:
        return out.assign({camera.zeroToOneDepth ? 1.0 : 2.0, camera.zeroToOneDepth ? 0.0 : -1.0});
    default: return out.assign({camera.reversedDepth ? 0.0 : 1.0});
    }
}

std::span<const double> Scheduler::numbers(plan::NodeId id, std::size_t uniform) {
    for (const Prepared::Override& given : prepared_.overrides)
        if (given.node == id && given.uniform == uniform) return given.value.numbers();
    const plan::Node& node = graph_.nodes[id];
    const plan::UniformSource& source = graph_.uniformsOf(node)[uniform];
    std::vector<double>& out = prepared_.numbers;
    if (plan::isFixed(source.builtin))
        frame_.registers.uniform(graph_, node, source, out);
    else
        builtin(node, source);
    return out;
}

void Scheduler::setUniforms(const plan::Pass& pass, gl::Program& program) {
    program.setUnitUniforms([&](const shader::UnitUniform& wanted) -> std::span<const double> {
        static constexpr std::array on{1.0};
        const plan::NodeId id = pass.nodes[wanted.unit];
        const plan::Node& node = graph_.nodes[id];
        if (!wanted.uniform) return std::span(on).first(frame_.runs(*node.switchedBy) ? 1 : 0);
        // A fill with no colour gives zeros.
        return graph_.uniformsOf(node).empty() ? std::span<const double>{} : numbers(id, *wanted.uniform);
    });
}

} // namespace lacquer::render

namespace lacquer {

Texture DrawContext::input(std::string_view name) const {
    const int found = indexOf(inputs, name);
    return found < 0 ? Texture{} : inputs[found].texture;
}

const Value& DrawContext::value(std::string_view name) const {
    static const Value none;
    if (const int found = indexOf(uniforms, name); found >= 0) return uniforms[found].value;
    const int found = indexOf(args.values, name);
    return found < 0 ? none : args.values[found].value;
}

} // namespace lacquer
