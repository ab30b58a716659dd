// Times Effekseer's update of a fountain, on one thread. It builds no vertices and draws nothing, so a frame costs
// more.

#include <Effekseer/Effekseer.Effect.h>
#include <Effekseer/Effekseer.EffectNode.h>
#include <Effekseer/Effekseer.Manager.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace {

constexpr int lifeFrames = 120;

/// Turns one of Effekseer's own samples into a fountain of so many particles. Its units are per frame.
void makeFountain(Effekseer::Effect& effect, int particles) {
    auto& node = *static_cast<Effekseer::EffectNodeImplemented*>(effect.GetRoot()->GetChild(0));
    node.CommonValues.MaxGeneration = 2'000'000'000;
    node.CommonValues.life = {lifeFrames, lifeFrames};
    const float interval = 1.0F * lifeFrames / static_cast<float>(particles);
    node.CommonValues.Generation.Interval = {interval, interval};
    node.TranslationParam.TranslationType = Effekseer::ParameterTranslationType_PVA;
    auto& motion = node.TranslationParam.TranslationPVA;
    motion.location = {{2, 0, 2}, {-2, 0, -2}};
    motion.velocity = {{0.03F, 0.1F, 0.03F}, {-0.03F, 0.05F, -0.03F}};
    motion.acceleration = {{0, -0.001F, 0}, {0, -0.001F, 0}};
}

} // namespace

int main() {
    std::puts("| Particles | Update, in ms |\n|---|---|");
    for (const int particles : {10'000, 100'000}) {
        const Effekseer::ManagerRef manager = Effekseer::Manager::Create(particles * 5 / 4);
        const Effekseer::EffectRef effect = Effekseer::Effect::Create(manager, SAMPLE);
        if (effect == nullptr) return 1;
        makeFountain(*effect.Get(), particles);
        const Effekseer::Handle handle = manager->Play(effect, 0, 0, 0);
        for (int frame = 0; frame < lifeFrames + 10; ++frame) manager->Update();

        std::vector<double> times(9);
        for (double& time : times) {
            const auto start = std::chrono::steady_clock::now();
            manager->Update();
            time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        }
        std::ranges::sort(times);
        std::printf("| %d | %.2f |\n", manager->GetInstanceCount(handle), times[times.size() / 2]);
    }
}
