// A game that keeps its own loop, framebuffer and matrices. One call applies a chain to what it drew.

#include "host/window.hpp"
#include "host/yard.hpp"

#include <lacquer/lacquer.hpp>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace {

/// The game's own colour and depth textures.
class SceneBuffer {
public:
    SceneBuffer() {
        glGenFramebuffers(1, &framebuffer_);
        glGenTextures(1, &textures_.color.id);
        glGenTextures(1, &textures_.depth.id);
    }

    void bind(lacquer::Extent size) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
        glViewport(0, 0, size.width, size.height);
        attach(textures_.color, size, GL_COLOR_ATTACHMENT0, GL_RGBA16F, GL_RGBA);
        attach(textures_.depth, size, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
    }

    [[nodiscard]] const lacquer::SceneTextures& textures() const { return textures_; }

private:
    static void attach(lacquer::Texture& texture, lacquer::Extent size, GLenum point, GLint format, GLenum channels) {
        if (texture.size == size) return;
        texture.size = size;
        glBindTexture(GL_TEXTURE_2D, texture.id);
        glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0, channels, GL_FLOAT, nullptr);
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture.id, 0);
    }

    GLuint framebuffer_ = 0;
    lacquer::SceneTextures textures_{.color = {.format = lacquer::Format::Rgba16F},
                                     .depth = {.format = lacquer::Format::Depth32F}};
};

void drawHealthBar(lacquer::Extent screen) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(20, screen.height - 36, 200, 16);
    glClearColor(0.2F, 1, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

} // namespace

int main(int argc, char** argv) {
    example::Window window(argc, argv);
    const example::Material sunlit;
    SceneBuffer buffer;
    buffer.bind(window.size());
    glEnable(GL_DEPTH_TEST); // Set once: Lacquer puts back whatever it changes.

    lacquer::Renderer renderer{glfwGetProcAddress};
    auto& view = renderer.screen().addView();
    view.setScene(buffer.textures()); // Before the chain, which checks that there is a depth texture.
    view.chain().assign({{EFFECTS "haze.json"}, {"bloom"}, {"tonemap"}});

    while (window.nextFrame()) {
        const lacquer::Extent size = window.size();
        if (size.empty()) continue;
        const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
        const glm::mat4 projection = glm::perspective(glm::radians(45.0F), aspect, 0.1F, 100.0F);
        const glm::mat4 eye = glm::lookAt(glm::vec3(0, 2.5, 7), glm::vec3(0, 1, 0), glm::vec3(0, 1, 0));

        buffer.bind(size);
        example::drawSky();
        glClear(GL_DEPTH_BUFFER_BIT);
        sunlit.draw(projection * eye, example::yard(window.seconds()));

        view.camera() = {.view = eye, .projection = projection};
        view.apply(buffer.textures(), {.size = size, .timeSeconds = window.seconds()});

        drawHealthBar(size);
    }
}
