// A QOpenGLWidget. Qt gives it a framebuffer of its own, and another at each resize, so Lacquer is told to draw into
// whichever is bound. The widget uses the C API, since no exception may pass through Qt's event loop.
// With a file's name, it draws a frame, grows, saves its next frame there and ends.

#include "tiles.h"

#include <lacquer/lacquer.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QOpenGLContext>
#include <QOpenGLWidget>

#include <cstdio>
#include <cstdlib>

namespace {

[[noreturn]] void fail(const char* message) {
    std::fprintf(stderr, "%s\n", message);
    std::_Exit(1);
}

void check(lacquer_status status) {
    if (status != LACQUER_OK) fail(lacquer_message());
}

lacquer_gl_function loadGl(const char* name) { return QOpenGLContext::currentContext()->getProcAddress(name); }

class LacquerWidget : public QOpenGLWidget {
public:
    ~LacquerWidget() override { releaseRenderer(); }

    void animate() {
        clock_.start();
        connect(this, &QOpenGLWidget::frameSwapped, this, [this] { update(); });
    }

protected:
    void initializeGL() override {
        check(lacquer_renderer_create(loadGl, nullptr, &renderer_));
        const lacquer_screen_desc bound = {.struct_size = sizeof bound, .framebuffer = LACQUER_BOUND_FRAMEBUFFER};
        check(lacquer_renderer_set_screen(renderer_, &bound));
        contextEnding_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { releaseRenderer(); });
        addView();
    }

    void paintGL() override {
        const QSize pixels = size() * devicePixelRatioF();
        const lacquer_frame frame = {
            .struct_size = sizeof frame, .width = pixels.width(), .height = pixels.height(), .time_seconds = seconds()};
        check(lacquer_renderer_render_frame(renderer_, &frame));
    }

private:
    void releaseRenderer() {
        disconnect(contextEnding_);
        makeCurrent();
        lacquer_renderer_destroy(renderer_);
        renderer_ = nullptr;
        doneCurrent();
    }

    void addView() {
        if (!createTiles(&tiles_, loadGl)) fail("the scene needs OpenGL 3.3");
        lacquer_target* screen = nullptr;
        lacquer_view* view = nullptr;
        lacquer_use* bloom = nullptr;
        check(lacquer_renderer_screen(renderer_, &screen));
        check(lacquer_target_add_view(screen, nullptr, &view));
        check(lacquer_view_on_draw(view, "scene", drawTiles, &tiles_, 0));
        check(lacquer_chain_add(view, "bloom", &bloom));
        check(lacquer_use_set_number(bloom, "threshold", 1));
        check(lacquer_chain_add(view, "tonemap", nullptr));
    }

    [[nodiscard]] double seconds() const { return clock_.isValid() ? static_cast<double>(clock_.elapsed()) / 1000 : 0; }

    lacquer_renderer* renderer_ = nullptr;
    QMetaObject::Connection contextEnding_;
    Tiles tiles_{};
    QElapsedTimer clock_;
};

} // namespace

int main(int argc, char** argv) {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    QSurfaceFormat::setDefaultFormat(format);
    const QApplication application(argc, argv);
    const QStringList files = QApplication::arguments().mid(1);
    if (files.size() > 1 || files.value(0).startsWith('-')) fail("usage: qt_widget [FILE.png]");

    LacquerWidget widget;
    widget.setWindowTitle("Lacquer in Qt");
    widget.resize(480, 270);
    widget.show();
    if (files.isEmpty()) {
        widget.animate();
        return QApplication::exec();
    }

    if (widget.grabFramebuffer().isNull()) fail("the widget has no OpenGL");
    widget.resize(640, 360);
    if (!widget.grabFramebuffer().save(files[0])) fail("the picture could not be saved");
}
