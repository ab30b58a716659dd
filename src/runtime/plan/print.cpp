// A plan as text. docs/architecture.md explains the notation.

#include "plan/plan.hpp"

#include <lacquer/detail/text.hpp>

namespace lacquer::plan {
namespace {

template <class Id>
std::string numbered(const char* sign, Id id) {
    return sign + std::to_string(static_cast<int>(id));
}

class Printer {
public:
    explicit Printer(const Plan& plan) : plan_(plan), graph_(plan.graph) {}

    std::string run() {
        for (const CellId id : graph_.cells.ids()) line(numbered("c", id) + ": " + cell(graph_.cells[id]));
        for (const RegionId id : graph_.regions.ids() | std::views::drop(1))
            line(numbered("r", id) + ": " + predicate(graph_.regions[id]) + in(graph_.regions[id].parent));
        if (plan_.homes.empty())
            for (const Node& each : graph_.nodes) node(each);
        else
            for (const Pass& each : plan_.passes) pass(each);
        for (const auto& [cell, stored, region] : graph_.stores)
            line("store " + numbered("c", cell) + (stored == ValueId::None ? "" : " = " + value(stored)) + in(region));
        return std::move(text_);
    }

private:
    void line(const std::string& text) { text_ += text + "\n"; }

    static std::string in(RegionId region) { return region == RegionId::Always ? "" : " in " + numbered("r", region); }

    static std::string cell(const Cell& cell) {
        if (cell.key.role == Role::LastRun) return "last run";
        if (cell.key.role == Role::HistorySeen) return "history stamp";
        const char* role = std::array{"history", "kept", "shared", "exposed"}[static_cast<std::size_t>(cell.key.role)];
        return role + (cell.desc ? " " + quote(cell.key.target) + ", " + summary(*cell.desc) : " stamp");
    }

    [[nodiscard]] std::string predicate(const Region& region) const {
        if (const If* given = std::get_if<If>(&region.when))
            return (given->holds ? "if " : "unless ") + graph_.expressions[given->condition.expression].source.text;
        if (const DrawsGlobal* draws = std::get_if<DrawsGlobal>(&region.when))
            return "first to draw " + quote(graph_.globals[draws->global].name);
        const Once* once = std::get_if<Once>(&region.when);
        if (!once) return "apart";
        std::string text = "once for";
        for (const CellId each : once->cells) text += " " + numbered("c", each);
        return text;
    }

    [[nodiscard]] std::string value(ValueId id) const {
        if (const Load* load = std::get_if<Load>(&graph_[id].source))
            return numbered("load c", load->cell) + (load->age > 1 ? numbered(" at age ", load->age) : "");
        if (const External* external = graph_.external(id)) return quote(external->name);
        if (plan_.homes.empty()) return id == graph_.picture ? "picture" : numbered("%", id);
        const auto [kind, index, age] = plan_.homes[id];
        if (kind == Home::Kind::Destination) return "picture";
        if (kind == Home::Kind::Pool) return numbered("%", id) + numbered("@t", index);
        const bool second = kind == Home::Kind::CellStored && plan_.cellUses[plan_.homes[id].cell()].swapped;
        return numbered("%", id) + numbered("@c", index) + (second ? "'" : "");
    }

    [[nodiscard]] std::string clause(const char* word, ValueId id) const {
        return id == ValueId::None ? "" : word + value(id);
    }

    void node(const Node& node) {
        constexpr std::array kinds{"copy",   "quad",    "compute", "callback", "fill",  "move",
                                   "gather", "mipmaps", "probe",   "extract",  "upload"};
        static_assert(kinds.size() == std::variant_size_v<Operation>);
        std::vector<std::string> writes;
        std::vector<std::string> reads;
        std::string rest = clause(" testing ", node.tested);
        for (const Write& write : node.writes) {
            writes.push_back(value(write.value));
            rest += clause(node.mergedBy == MergedBy::Shader ? " merged with " : " over ", write.base);
        }
        rest += in(node.region) + (node.switchedBy ? " switched by " + numbered("r", *node.switchedBy) : "");
        for (const Write& write : node.writes) rest += clause(" otherwise ", write.otherwise);
        reads.reserve(node.reads.size());
        for (const Read& read : node.reads) reads.push_back(value(read.value));
        line(join(writes) + " = " + kinds[node.op.index()] + " " + quote(node.name) + " (" + join(reads) + ")" + rest);
    }

    [[nodiscard]] std::string start(const char* word, const Start& start) const {
        return start.by == Start::By::Clearing ? word + std::string("a clear") : clause(word, start.from);
    }

    void pass(const Pass& pass) {
        std::vector<std::string> writes;
        std::vector<std::string> reads;
        std::string rest;
        for (const Attachment& each : pass.attachments) {
            if (each.use != Attachment::Use::Tested) writes.push_back(value(each.value));
            rest +=
                each.use == Attachment::Use::Tested ? clause(" testing ", each.value) : start(" over ", each.running);
        }
        rest += in(plan_.root(pass).region);
        for (const Attachment& each : pass.attachments) rest += start(" otherwise ", each.fallback);
        reads.reserve(pass.textures.size());
        for (const TextureRead& read : pass.textures) reads.push_back(value(read.value));
        line(join(writes) + " = pass " + quote(pass.label) + " (" + join(reads) + ")" + rest);
    }

    const Plan& plan_;
    const Graph& graph_;
    std::string text_;
};

} // namespace

std::string print(const Plan& plan) { return Printer(plan).run(); }

std::string printGlsl(const Plan& plan, shader::Dialect dialect, const shader::Translator& translator) {
    std::string text;
    for (const Pass& pass : plan.passes) {
        if (!pass.hasProgram()) continue;
        std::string label = pass.label;
        std::ranges::replace_if(label, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
        for (const auto& [stage, glsl] : shader::generate(pass.program, dialect, translator).stages)
            text += "// " + label + ": " +
                    std::array{"vertex", "fragment", "compute"}[static_cast<std::size_t>(stage)] + " shader\n" + glsl +
                    "\n";
    }
    return text;
}

} // namespace lacquer::plan
