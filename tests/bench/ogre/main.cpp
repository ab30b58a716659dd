// The worker that runs one workload through OGRE's compositor. It is a program of its own, so that the benchmark
// needs neither OGRE's libraries nor a display.

#include "../engine.hpp"

#include <GL/gl.h>
#include <Ogre.h>
#include <OgreCustomCompositionPass.h>

#include <cstdio>

namespace lacquer::bench {
namespace {

constexpr const char* group = "General";

/// The host callback: it draws the scene straight into the first effect's "in", with no scene graph to walk.
struct ScenePass : Ogre::CustomCompositionPass {
    struct Draw : Ogre::CompositorInstance::RenderSystemOperation {
        Ogre::Pass* pass;
        explicit Draw(Ogre::Pass* scene) : pass(scene) {}
        void execute(Ogre::SceneManager* scene, Ogre::RenderSystem* /*system*/) override {
            scene->_injectRenderWithPass(pass, Ogre::CompositorManager::getSingleton()._getTexturedRectangle2D(),
                                         false);
        }
    };

    Ogre::Pass* pass = nullptr;
    Draw* createOperation(Ogre::CompositorInstance* /*instance*/, const Ogre::CompositionPass* /*pass*/) override {
        return new Draw(pass);
    }
};

void defineProgram(const std::string& name, Ogre::GpuProgramType type, const std::string& source) {
    Ogre::HighLevelGpuProgramManager::getSingleton().createProgram(name, group, "glsl", type)->setSource(source);
}

Ogre::MaterialPtr material(const Step& step) {
    auto [resource, created] = Ogre::MaterialManager::getSingleton().createOrRetrieve(step.shader, group);
    auto result = std::static_pointer_cast<Ogre::Material>(resource);
    if (!created) {
        return result;
    }
    Ogre::Pass* pass = result->getTechnique(0)->getPass(0);
    pass->setDepthCheckEnabled(false);
    pass->setDepthWriteEnabled(false);
    pass->setLightingEnabled(false);
    pass->setCullingMode(Ogre::CULL_NONE);
    pass->setVertexProgram("quad");
    pass->setFragmentProgram(step.shader + ".frag");
    int unit = 0;
    for (const auto& [sampler, from] : step.inputs) {
        Ogre::TextureUnitState* state = pass->createTextureUnitState();
        state->setTextureAddressingMode(Ogre::TAM_CLAMP);
        state->setTextureFiltering(Ogre::FO_LINEAR, Ogre::FO_LINEAR, Ogre::FO_NONE);
        pass->getFragmentProgramParameters()->setNamedConstant(sampler, unit++);
    }
    result->load();
    return result;
}

void defineCompositor(const std::string& name, const Effect& effect, bool drawsScene) {
    Ogre::CompositionTechnique* technique =
        Ogre::CompositorManager::getSingleton().create(name, group)->createTechnique();
    for (const auto& [targetName, target] : effect.targets) {
        auto* texture = technique->createTextureDefinition(targetName);
        texture->widthFactor = texture->heightFactor = static_cast<float>(target.scale);
        texture->formatList = {target.half ? Ogre::PF_FLOAT16_RGBA : Ogre::PF_BYTE_RGBA};
        if (targetName != "in") {
            texture->depthBufferId = 0;
        }
    }

    Ogre::CompositionTargetPass* input = technique->createTargetPass();
    input->setOutputName("in");
    if (drawsScene) {
        input->createPass(Ogre::CompositionPass::PT_RENDERCUSTOM)->setCustomType("scene");
    } else {
        input->setInputMode(Ogre::CompositionTargetPass::IM_PREVIOUS);
    }

    for (const Step& step : effect.steps) {
        auto* target = step.target == "out" ? technique->getOutputTargetPass() : technique->createTargetPass();
        target->setOutputName(step.target);
        Ogre::CompositionPass* pass = target->createPass(Ogre::CompositionPass::PT_RENDERQUAD);
        pass->setMaterial(material(step));
        std::size_t unit = 0;
        for (const auto& [sampler, from] : step.inputs) {
            pass->setInput(unit++, from);
        }
    }
}

/// OGRE truncates a viewport's fractions to pixels.
float fraction(int pixels, int whole) { return (static_cast<float>(pixels) + 0.25F) / static_cast<float>(whole); }

class OgreEngine final : public LocalEngine {
public:
    explicit OgreEngine(const Workload& workload) {
        logs_.createLog("ogre", true, false, true);
        root_ = std::make_unique<Ogre::Root>("", "", "");
        root_->loadPlugin(LACQUER_OGRE_RENDER_SYSTEM);
        root_->setRenderSystem(root_->getAvailableRenderers().at(0));
        root_->initialise(false);
        const Ogre::NameValuePairList hidden{{"hidden", "true"}};
        root_->createRenderWindow("bench", 16, 16, false, &hidden)->setAutoUpdated(false);

        defineProgram("quad", Ogre::GPT_VERTEX_PROGRAM, quadVertexShader);
        for (const auto& [name, source] : workload.shaders) {
            defineProgram(name + ".frag", Ogre::GPT_FRAGMENT_PROGRAM, source);
        }
        scene_.pass = material({.shader = "scene"})->getTechnique(0)->getPass(0);
        Ogre::CompositorManager::getSingleton().registerCustomCompositionPass("scene", &scene_);
        for (std::size_t i = 0; i < workload.chain.size(); ++i) {
            defineCompositor(std::to_string(i), workload.chain[i], i == 0);
        }
        addViews(workload);
    }

    Pixels pixels() override {
        Pixels result(std::size_t{4} * output_->getWidth() * output_->getHeight());
        output_->blitToMemory({output_->getWidth(), output_->getHeight(), 1, Ogre::PF_BYTE_RGBA, result.data()});
        return result;
    }

private:
    void addViews(const Workload& workload) {
        const auto [width, height] = workload.size;
        output_ = Ogre::TextureManager::getSingleton()
                      .createManual("output", group, Ogre::TEX_TYPE_2D, width, height, 0, Ogre::PF_BYTE_RGBA,
                                    Ogre::TU_RENDERTARGET)
                      ->getBuffer()
                      .get();
        Ogre::RenderTexture* target = output_->getRenderTarget();
        target->setDepthBufferPool(0);
        Ogre::SceneManager* scene = root_->createSceneManager();
        int order = 0;
        for (const Viewport& view : workload.viewports()) {
            Ogre::Camera* camera = scene->createCamera(std::to_string(order));
            scene->getRootSceneNode()->attachObject(camera);
            const Rect rect = view.pixels(workload.size);
            Ogre::Viewport* viewport =
                target->addViewport(camera, order++, fraction(rect.x, width), fraction(rect.y, height),
                                    fraction(rect.width, width), fraction(rect.height, height));
            viewport->setClearEveryFrame(false);
            viewport->setOverlaysEnabled(false);
            for (std::size_t i = 0; i < workload.chain.size(); ++i) {
                Ogre::CompositorManager::getSingleton().addCompositor(viewport, std::to_string(i))->setEnabled(true);
            }
        }
    }

    void draw(float phase) override {
        scene_.pass->getFragmentProgramParameters()->setNamedConstant("phase", phase);
        root_->renderOneFrame();
    }
    void finish() override { glFinish(); }

    Ogre::LogManager logs_;
    ScenePass scene_;
    std::unique_ptr<Ogre::Root> root_;
    Ogre::HardwarePixelBuffer* output_ = nullptr;
};

void serve(Engine& engine) {
    std::FILE* in = fdopen(workerChannel, "r");
    std::FILE* out = fdopen(workerChannel, "w");
    std::fprintf(out, "%s\n", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    Request request;
    while (std::fflush(out) == 0 && std::fread(&request, sizeof request, 1, in) == 1) {
        if (request.count == 0) {
            const Pixels pixels = engine.pixels();
            std::fwrite(pixels.data(), 1, pixels.size(), out);
        } else {
            const Times times = engine.run(request.first, request.count);
            std::fwrite(&times, sizeof times, 1, out);
        }
    }
}

} // namespace
} // namespace lacquer::bench

int main(int argc, char** argv) try {
    using namespace lacquer::bench;
    if (argc != 5) {
        throw std::runtime_error("lacquer_bench runs this program, with FOLDER WORKLOAD WIDTH HEIGHT");
    }
    OgreEngine engine(Catalog::load(argv[1]).workload(argv[2], {{std::stoi(argv[3]), std::stoi(argv[4])}}));
    serve(engine);
} catch (const std::exception& error) {
    std::fprintf(stderr, "OGRE: error: %s\n", error.what());
    return 2;
}
