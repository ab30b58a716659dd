#include "context/headless.hpp"
#include "context/window.hpp"

namespace lacquer::context {

struct Headless::Native : Window {
    using Window::Window;
};

Headless::Headless(const HeadlessDesc& desc)
    : native_(std::make_unique<Native>(WindowDesc{.size = desc.screen,
                                                  .visible = false,
                                                  .debug = desc.debug,
                                                  .share = desc.share ? desc.share->native_->handle() : nullptr})) {}

Headless::~Headless() = default;

Loader Headless::loader() { return Window::loader(); }

void Headless::makeCurrent() const { native_->makeCurrent(); }

} // namespace lacquer::context
