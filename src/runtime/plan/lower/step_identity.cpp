// Which `once` steps of different views are one and the same.
//
// The answer comes from the files alone, and not from the steps that this plan happens to lower. So it is the same
// whatever the params and the time switch off.

#include "base/archive.hpp"
#include "plan/lower/lowering.hpp"

namespace lacquer::plan::lowering {
namespace {

/// A compositor that the host defined has no file, and is known by what it holds.
std::string fileOf(const model::Definition& definition) {
    return definition.desc.where.file.empty() ? identity(definition.hash) : definition.desc.where.file;
}

/// Counts the places at which one file stands.
class PlaceCounter {
public:
    explicit PlaceCounter(const model::Definition& counted) : file_(fileOf(counted)) {}

    [[nodiscard]] bool isCounted(const model::Definition& definition) const { return fileOf(definition) == file_; }

    /// Itself, and what all its techniques use.
    std::uint64_t within(const model::Definition& definition) {
        if (const auto found = known_.find(&definition); found != known_.end()) return found->second;
        std::uint64_t count = isCounted(definition) ? 1 : 0;
        for (const model::Technique& technique : definition.techniques) count += before(technique, nullptr);
        return known_[&definition] = count;
    }

    /// In the `use` steps that come before `end`.
    std::uint64_t before(const model::Technique& technique, const Step* end) {
        std::uint64_t count = 0;
        bool reached = false;
        model::forEachStep(technique.steps, [&](const Step& step) {
            reached |= &step == end;
            if (!reached && step.used) count += within(*step.used);
        });
        return count;
    }

private:
    std::string file_;
    std::map<const model::Definition*, std::uint64_t> known_;
};

} // namespace

std::string identityAcrossViews(const Run& run, const Step& step) {
    PlaceCounter counter(*run.definition);
    std::uint64_t earlierPlaces = 0;
    std::string rounds = run.at.key;
    for (const Run* inner = &run; inner->outer; inner = inner->outer) {
        const Run& outer = *inner->outer;
        earlierPlaces +=
            counter.before(*outer.technique, inner->usedBy) + (counter.isCounted(*outer.definition) ? 1 : 0);
        rounds += outer.at.key;
    }
    for (const UseInput& use : run.in.view.setup.uses) {
        if (&use == &run.use) break;
        earlierPlaces += counter.within(*use.definition);
    }
    return identity(fileOf(*run.definition), earlierPlaces, step.key, rounds);
}

} // namespace lacquer::plan::lowering
