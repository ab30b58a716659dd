#include "random_case.hpp"
#include "shrink.hpp"
#include "trial.hpp"

#include "support/gl.hpp"

#include <lacquer/detail/text.hpp>

#include <cstdlib>
#include <iostream>

namespace lacquer::reference {
namespace {

constexpr unsigned defaultSeeds = 100;

unsigned fromEnvironment(const char* name, unsigned otherwise) {
    const std::string text = context::environment(name);
    return text.empty() ? otherwise : static_cast<unsigned>(std::stoul(text));
}

class Reference : public testing::GlTest {
protected:
    // Nearly all the time goes into llvmpipe's compiler, and these halve that. Other drivers ignore them.
    static void SetUpTestSuite() {
#ifndef _WIN32
        setenv("GALLIVM_PERF", "nopt", 0);
        setenv("LP_NATIVE_VECTOR_WIDTH", "128", 0);
        setenv("LP_NUM_THREADS", "0", 0);
        // Mesa 22's cache does not tell vector widths apart, and code of the wrong one corrupts the heap.
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
#endif
    }

    // The smallest case that fails as this one does, with what is wrong in it.
    std::string explain(const Json& script, Failure failure) {
        Coverage ignored;
        const Json small = shrunk(script, [&](const Json& candidate) {
            if (context::environment("LACQUER_SHRINK") == "0") return false;
            const std::optional<Failure> found = trials->run(candidate, ignored);
            const bool same = found && found->subject == failure.subject;
            if (same) failure = *found;
            return same;
        });
        return failure.message + "\n" + writeJson(small);
    }

    std::optional<Trials> trials{loader()};
    Coverage coverage;
};

TEST_F(Reference, AgreesWithEveryFrameOfRandomCases) {
    if (const std::string path = context::environment("LACQUER_CASE"); !path.empty()) {
        Diagnostics ignored;
        const Json script = parseJson(DiskFileSystem().read(path, limits::textFileBytes).value(), path, ignored);
        if (const auto failure = trials->run(script, coverage)) FAIL() << explain(script, *failure);
        return;
    }
    const unsigned first = fromEnvironment("LACQUER_FIRST_SEED", 1);
    const unsigned count = fromEnvironment("LACQUER_SEEDS", defaultSeeds);
    for (unsigned seed = first; seed < first + count; ++seed) {
        // A renderer keeps every file that it was given.
        if (seed % 500 == 0) trials.emplace(loader());
        const Json script = randomCase(seed, trials->device());
        if (const auto failure = trials->run(script, coverage))
            ADD_FAILURE() << "seed " << seed << ": " << explain(script, *failure);
    }
    std::cout << "Of the values compared, " << 100 * coverage.shareWithin(1) << "% had to be within 1 level of 255, "
              << 100 * coverage.shareWithin(4) << "% within 4, and " << 100 * coverage.shareWithin(16)
              << "% within 16.\n";
    if (count < defaultSeeds) return;
    EXPECT_EQ(join(coverage.missed(trials->device())), "") << "no case reached these";
    EXPECT_GT(coverage.shareWithin(1), 0.4) << "the ranges have become too wide to check much";
    EXPECT_GT(coverage.shareWithin(4), 0.7) << "the ranges have become too wide to check much";
}

} // namespace
} // namespace lacquer::reference
