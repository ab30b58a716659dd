#include "particles/sorter.hpp"

#include "vectorized.hpp"

#include <bit>
#include <numeric>

namespace lacquer::particles {
namespace {

constexpr int digitBits = 11;
constexpr std::uint32_t digitMask = (1U << digitBits) - 1;
constexpr std::uint32_t deadKey = ~0U;

/// Two digits that are in the order of `z`.
std::uint32_t keyOf(float z) {
    const auto bits = std::bit_cast<std::uint32_t>(z);
    return (bits ^ (bits >> 31 != 0 ? ~0U : 1U << 31)) >> (32 - 2 * digitBits);
}

/// The particles of a run that were born between two frames of its path.
struct Stretch {
    motion::Run run;
    int first;
    int end;
    int step; ///< Which of the path's steps that is.
    glm::mat4x3 from;
    glm::mat4x3 to;
};

/// `shiftAt` gives a particle's keyed position at a share of its life.
template <class Shift>
void measure(const motion::Emitter& given, const Stretch& where, const glm::vec4& viewZ, const Shift& shiftAt,
             std::uint32_t* keys) {
    // Copies, which the compiler can see that no key overwrites.
    const motion::Emitter emitter = given;
    const Stretch stretch = where;
    const glm::vec4 row = viewZ;
    for (int number = stretch.first; number < stretch.end; ++number) {
        const float share = motion::pathPlaceIn(stretch.run, number) - static_cast<float>(stretch.step);
        const motion::Particle particle = motion::bornIn(emitter, stretch.run, number, stretch.from, stretch.to, share);
        const float age = motion::ageIn(stretch.run, number);
        const glm::vec3 position = motion::positionAt(emitter, particle, age, shiftAt(age / particle.life));
        const std::uint32_t key = keyOf(glm::dot(glm::vec3(row), position) + row.w);
        keys[number] = key | (age < particle.life ? 0 : deadKey);
    }
}

LACQUER_VECTORIZED void measureRun(const Batch& batch, const motion::Run& run, const glm::vec4& viewZ,
                                   std::uint32_t* keys) {
    const Node& node = *batch.node;
    const Track& shift = node.desc.overLife.position;
    const glm::vec3 stillShift = shift.value;
    const int steps = std::max(run.lastFrame - run.firstFrame, 1);
    for (int step = 0, first = 0; step < steps; ++step) {
        const double next = step + 1 < steps ? std::ceil((step + 1.0 - run.pathStart) / run.pathStep) : run.count;
        const int end = static_cast<int>(std::clamp<double>(next, first, run.count));
        const Stretch stretch{run,
                              first,
                              end,
                              step,
                              batch.frames[run.firstFrame + step],
                              batch.frames[std::min(run.firstFrame + step + 1, run.lastFrame)]};
        if (shift.keys)
            measure(node.emitter, stretch, viewZ, [&](float share) { return node.lifeAt(share).shift; }, keys);
        else
            measure(node.emitter, stretch, viewZ, [stillShift](float /*share*/) { return stillShift; }, keys);
        first = end;
    }
}

} // namespace

void Sorter::makeRoom(const Batch& batch) {
    const std::size_t most = batch.instances * (batch.node->needs.particles + batch.node->needs.placements);
    keys_.reserve(most);
    items_.reserve(most);
}

std::span<const std::uint32_t> Sorter::sort(const Batch& batch, const glm::mat4& worldToView) {
    const glm::vec4 viewZ = glm::transpose(worldToView)[2];
    keys_.resize(batch.particleCount());
    for (const motion::Run& run : batch.runs) measureRun(batch, run, viewZ, &keys_[run.firstSlot]);
    for (const Placement& each : batch.placements)
        keys_.push_back(keyOf(glm::dot(viewZ, glm::vec4(each.transform[3], 1))));
    return orderOfKeys();
}

// A radix sort, by the low digit and then by the high one.
std::span<const std::uint32_t> Sorter::orderOfKeys() {
    std::array<std::uint32_t, digitMask + 1> lowStarts{};
    std::array<std::uint32_t, digitMask + 1> highStarts{};
    std::size_t alive = 0;
    for (const std::uint32_t key : keys_) {
        if (key == deadKey) continue;
        ++lowStarts[key & digitMask];
        ++highStarts[key >> digitBits];
        ++alive;
    }
    std::exclusive_scan(lowStarts.begin(), lowStarts.end(), lowStarts.begin(), 0U);
    std::exclusive_scan(highStarts.begin(), highStarts.end(), highStarts.begin(), 0U);

    items_.resize(alive);
    for (std::uint32_t index = 0; index < keys_.size(); ++index)
        if (const std::uint32_t key = keys_[index]; key != deadKey) items_[lowStarts[key & digitMask]++] = {key, index};
    for (const Item& item : items_) keys_[highStarts[item.key >> digitBits]++] = item.index;
    return std::span(keys_).first(alive);
}

} // namespace lacquer::particles
