#include "cli/command.hpp"
#include "cli/idle_options.hpp"
#include "cli/reports.hpp"
#include "context/headless.hpp"
#include "stage/stage.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <chrono>

namespace lacquer::cli {
namespace {

constexpr int defaultFrames = 40;
constexpr int mostRounds = 8;
// Programs compile in the first frames, and the timer's results come a few frames late.
constexpr int settlingFrames = 4;

struct BenchArguments : StageArguments {
    bool json = false;
};

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? -1 : (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// The chain, optimised or not, on a renderer of its own.
class Contender {
public:
    Contender(const BenchArguments& arguments, const stage::Options& options)
        : arguments_(arguments), stage_(renderer_, options), target_(stage_.fitOffscreen(arguments.size)) {
        draw(settlingFrames);
    }

    [[nodiscard]] const stage::Stage& stage() const { return stage_; }
    [[nodiscard]] Extent size() const { return target_.size(); }

    void timeFrames(int count) {
        const auto start = std::chrono::steady_clock::now();
        draw(count);
        const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;
        frameMilliseconds_.push_back(spent.count() / count);
    }

    Timing timePasses(int rounds) {
        renderer_.settings().timing = true;
        draw(settlingFrames);
        std::map<PassKey, std::vector<double>> samples;
        PlanReport plan;
        for (int round = 0; round < rounds; ++round) {
            draw(1);
            plan = renderer_.plan(arguments_.frame(frame_ - 1).timeSeconds);
            forEachPass(plan, [&](const PassKey& key, const PassReport& pass) {
                if (pass.milliseconds >= 0) samples[key].push_back(pass.milliseconds);
            });
        }
        forEachPass(plan, [&](const PassKey& key, PassReport& pass) { pass.milliseconds = median(samples[key]); });
        return {stage_.options().optimize, median(frameMilliseconds_), plan};
    }

private:
    /// Its place and its steps, since an `if` on the time can change the plan between frames.
    using PassKey = std::pair<int, std::vector<std::string>>;

    static void forEachPass(PlanReport& plan, const std::function<void(const PassKey&, PassReport&)>& visit) {
        int place = 0;
        for (ViewReport& view : plan.views)
            for (PassReport& pass : view.passes) visit({place++, pass.steps}, pass);
    }

    void draw(int count) {
        for (int done = 0; done < count; ++done) {
            stage_.renderFrame(arguments_.frame(frame_++));
            glFlush(); // Or llvmpipe drops a frame's one draw when the next frame's covers it.
        }
        glFinish();
    }

    const BenchArguments& arguments_;
    Renderer renderer_{context::Headless::loader(), rendererDesc()};
    stage::Stage stage_;
    RenderTarget& target_;
    int frame_ = 0;
    std::vector<double> frameMilliseconds_;
};

int bench(const BenchArguments& arguments) {
    const context::Headless context;
    stage::Options options = arguments.stageOptions();
    std::vector<std::unique_ptr<Contender>> contenders;
    if (options.optimize) contenders.push_back(std::make_unique<Contender>(arguments, options));
    options.optimize = false;
    contenders.push_back(std::make_unique<Contender>(arguments, options));
    const Contender& first = *contenders.front();
    printDiagnostics(first.stage().warnings());
    printDiagnostics(idleOptions(first.stage().options(), first.stage(), arguments.timeSeconds));
    if (arguments.inputFiles().size() > 1)
        printDiagnostics({warning("every frame is timed on the first picture of --input")});

    Benchmark result{first.stage().renderer().deviceName(), first.size(), arguments.frames.value_or(defaultFrames)};
    // They take turns, so that other work on the machine slows both alike.
    const int rounds = std::min(result.frames, mostRounds);
    for (int round = 0; round < rounds; ++round)
        for (const auto& contender : contenders)
            contender->timeFrames(result.frames / rounds + (round < result.frames % rounds ? 1 : 0));
    for (const auto& contender : contenders) result.timings.push_back(contender->timePasses(rounds));
    print(arguments.json ? benchmarkJson(result) : benchmarkText(result));
    return exitFine;
}

} // namespace

Command benchCommand() {
    const auto arguments = std::make_shared<BenchArguments>();
    Command command{
        .name = "bench",
        .summary = "Time a chain pass by pass, optimised and not",
        .examples = {"lacquer bench cinematic --size 1920x1080", "lacquer bench glow.json --input photo.png --json"},
        .options = arguments->options("How many frames to time (default " + std::to_string(defaultFrames) + ")"),
        .run = [arguments] { return bench(*arguments); },
    };
    command.add({{"--json", &arguments->json, "As JSON"}});
    return command;
}

} // namespace lacquer::cli
