#include "cli/reports.hpp"

#include <nlohmann/json.hpp>

namespace lacquer::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string text(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

Json toJson(Extent size) { return {size.width, size.height}; }

Json toJson(const std::vector<TextureReport>& textures, std::size_t firstPass) {
    Json list = Json::array();
    for (const TextureReport& texture : textures) {
        Json& entry = list.emplace_back();
        entry["name"] = texture.name;
        entry["size"] = toJson(texture.size);
        entry["format"] = formatName(texture.format);
        entry["samples"] = texture.samples;
        if (texture.slot >= 0) entry["slot"] = texture.slot;
        if (texture.producer >= 0) entry["producer"] = firstPass + texture.producer;
    }
    return list;
}

void addPlan(Json& json, const PlanReport& plan) {
    json["bytes"] = plan.bytes;
    json["declaredBytes"] = plan.declaredBytes;
    Json views = Json::array();
    Json passes = Json::array();
    for (const ViewReport& view : plan.views) {
        const std::size_t firstPass = passes.size();
        for (const PassReport& pass : view.passes) {
            Json& entry = passes.emplace_back();
            entry["view"] = views.size();
            entry["kind"] = pass.kind;
            entry["steps"] = pass.steps;
            entry["size"] = toJson(pass.size);
            entry["inputs"] = toJson(pass.inputs, firstPass);
            entry["outputs"] = toJson(pass.outputs, firstPass);
            entry["boundary"] = pass.boundary;
            entry["cached"] = pass.cached;
            entry["folded"] = pass.folded;
            entry["notSplit"] = pass.notSplit;
            if (pass.milliseconds >= 0) entry["milliseconds"] = pass.milliseconds;
        }
        Json& entry = views.emplace_back();
        entry["name"] = view.name;
        entry["target"] = view.target;
        entry["viewport"] = {view.viewport.x, view.viewport.y, view.viewport.width, view.viewport.height};
        entry["removed"] = view.removed;
        if (!view.whyOneScale.empty()) entry["whyOneScale"] = view.whyOneScale;
    }
    json["views"] = std::move(views);
    json["passes"] = std::move(passes);
}

} // namespace

std::string planJson(const PlanReport& plan, const std::string& device) {
    Json json;
    json["device"] = device;
    addPlan(json, plan);
    return text(json) + "\n";
}

std::string benchmarkJson(const Benchmark& benchmark) {
    Json json;
    json["device"] = benchmark.device;
    json["size"] = toJson(benchmark.size);
    json["frames"] = benchmark.frames;
    if (benchmark.timings.size() == 2) json["speedup"] = benchmark.speedup();
    for (const Timing& timing : benchmark.timings) {
        Json& entry = json[timing.optimized ? "optimized" : "unoptimized"];
        entry["milliseconds"] = timing.frameMilliseconds;
        addPlan(entry, timing.plan);
    }
    return text(json) + "\n";
}

} // namespace lacquer::cli
