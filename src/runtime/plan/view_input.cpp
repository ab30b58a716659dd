#include "plan/view_input.hpp"

namespace lacquer::plan {

const shader::Analysis& Analyses::of(const model::Binding& binding, const shader::Assumptions& assumptions) {
    constexpr std::size_t mostAnalyses = 4096; // Each value of a constant param leaves some behind.
    std::tuple key(binding.module->hash, binding.vertex ? binding.vertex->hash : 0, assumptions);
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    if (known_.size() >= mostAnalyses) known_.clear();
    return known_[std::move(key)] = shader::analyse(*binding.module, binding.vertex.get(), assumptions);
}

} // namespace lacquer::plan
