// The verifier, and the size of a graph. These look inside the planner.

#include "base/archive.hpp"
#include "plan/plan.hpp"

#include <lacquer/renderer.hpp>

#include <gtest/gtest.h>

namespace lacquer::plan {
namespace {

class Graphs : public ::testing::Test {
protected:
    Plan planOf(const std::string& json, bool optimize = false) {
        library->addFile("shift.frag", "in vec2 uv; out vec4 c; uniform sampler2D source;"
                                       "void main() { c = texture(source, uv + 0.013); }");
        library->addFile("fx.json", json);
        library->refresh();
        const auto definition = library->compositor("fx.json");
        const ViewInput view{.shape = {.size = {24, 17}, .optimize = optimize, .verify = true},
                             .setup = {.uses = {{definition, 1, "fx"}}, .callbacks = {{"scene", {}}}},
                             .slots = {definition->defaults}};
        return compile(view, {device, *library, analyses});
    }

    static Node& named(Plan& plan, std::string_view name) {
        return *std::ranges::find(plan.graph.nodes, name, &Node::name);
    }

    static std::string complaint(const Plan& plan) {
        try {
            verify(plan, "a test");
        } catch (const std::logic_error& error) {
            return error.what();
        }
        return "nothing";
    }

    Device device;
    std::unique_ptr<model::Library> library = model::makeLibrary({});
    Analyses analyses;
};

constexpr const char* everyKindOfState = R"({"targets": {"k": {}, "h": {"history": true}, "t": {}}, "steps": [
    {"name": "once", "shader": "shift.frag", "target": "k", "once": true, "if": "time > 1"},
    {"name": "remember", "shader": "shift.frag", "inputs": {"source": "h"}, "target": "h"},
    {"name": "first", "shader": "shift.frag", "inputs": {"source": "k"}, "target": "t"},
    {"name": "gated", "shader": "shift.frag", "inputs": {"source": "t"}, "if": "time > 2"},
    {"name": "last", "shader": "shift.frag"}, {"name": "show", "copy": "h", "blend": "add"}]})";

TEST_F(Graphs, TheVerifierNamesEachBrokenInvariant) {
    const auto homeOf = [](Plan& plan, const char* node) -> Home& {
        return plan.homes[named(plan, node).writes[0].value];
    };
    const std::vector<std::pair<std::function<void(Plan&)>, const char*>> faults{
        {[](Plan&) {}, "nothing"},
        {[](Plan& plan) { named(plan, "fx.first").reads[0].value = named(plan, "fx.last").writes[0].value; },
         "used before it is made"},
        {[](Plan& plan) { named(plan, "fx.gated").writes[0].otherwise = ValueId::None; }, "is no result"},
        {[](Plan& plan) { named(plan, "fx.once").writes[0].otherwise = ValueId::None; }, "cell may be unwritten"},
        {[](Plan& plan) { named(plan, "fx.gated").region = RegionId::Always; }, "always runs has a fallback"},
        {[](Plan& plan) { plan.graph.stores.erase(plan.graph.stores.begin()); }, "a cell that it does not store"},
        {[](Plan& plan) { plan.graph.cells.add(*plan.graph.cells.begin()); }, "two cells have one key"},
        {[&](Plan& plan) { homeOf(plan, "fx.gated") = homeOf(plan, "fx.first"); }, "used twice"},
        {[&](Plan& plan) { plan.cellUses[homeOf(plan, "fx.remember").cell()].swapped = false; }, "used twice"},
        {[&](Plan& plan) { homeOf(plan, "fx.first") = homeOf(plan, "fx.remember"); }, "does not hold it"},
    };
    const Plan sound = planOf(everyKindOfState);
    for (const auto& [spoil, words] : faults) {
        Plan plan = sound;
        spoil(plan);
        EXPECT_NE(complaint(plan).find(words), std::string::npos) << words << " is not in: " << complaint(plan);
    }
}

TEST_F(Graphs, AChainOfOnceStepsHasRecipesInProportionToItsLength) {
    const auto links = [this](int count) {
        std::string targets;
        std::string steps;
        for (int at = 0; at < count; ++at) {
            const std::string name = "\"t" + std::to_string(at) + "\"";
            targets += (at > 0 ? "," : "") + name + ": {}";
            steps += R"({"shader": "shift.frag", "once": true, "target": )" + name + "},";
        }
        const Plan plan =
            planOf(R"({"targets": {)" + targets + R"(}, "steps": [)" + steps + R"({"shader": "shift.frag"}]})", true);
        std::size_t total = 0;
        for (const Recipe& recipe : plan.graph.recipes)
            total += 1 + recipe.inputs.size() + recipe.onceSteps.size() + recipe.registers.size();
        return total;
    };
    EXPECT_GE(links(20), 20U);
    EXPECT_LE(links(200), 11 * links(20));
}

TEST_F(Graphs, ADefinitionIsTheSameAfterItIsSavedAndLoaded) {
    const auto definition = library->compositor("cinematic");
    const auto loaded = load<std::shared_ptr<const model::Definition>>(save(definition));
    EXPECT_EQ(save(loaded), save(definition));
    const auto planned = [this](const std::shared_ptr<const model::Definition>& each) {
        const ViewInput view{.shape = {.size = {64, 36}},
                             .setup = {.uses = {{each, 1, "fx", std::vector<ImageSource>(each->desc.images.size())}},
                                       .callbacks = {{"scene", {}}, {"scene.normals", {}}, {"scene.velocity", {}}}},
                             .slots = {each->defaults}};
        return print(compile(view, {device, *library, analyses}));
    };
    EXPECT_EQ(planned(loaded), planned(definition));
    EXPECT_THROW((void)load<std::shared_ptr<const model::Definition>>(save(definition).substr(0, 999)), Error);
}

TEST(Fingerprints, TakeInEveryFieldButNotWhereItWasWritten) {
    const StepDesc step{.shader = {"a.frag", {"one.json", 1, 1}}, .stencil = StencilDesc{.back = StencilOps{}}};
    StepDesc moved = step;
    moved.shader.where = moved.where = {"two.json", 7, 3};
    EXPECT_EQ(fingerprint(moved), fingerprint(step));
    StepDesc other = step;
    other.stencil->back->depthFail = StencilOp::Invert;
    EXPECT_NE(fingerprint(other), fingerprint(step));
}

} // namespace
} // namespace lacquer::plan
