// The installed package's other two libraries link and run.

#include <lacquer/compare.hpp>
#include <lacquer/console.hpp>

int main() {
    lacquer::console::Console console;
    const auto black = lacquer::Image::blank({8, 8}, lacquer::Format::Rgba8, lacquer::Space::Srgb);
    auto spotted = black;
    spotted.set(4, 4, glm::vec4(1));
    const bool answers = console.execute("help").status == lacquer::console::Status::Done;
    return answers && lacquer::regress::compare(black, spotted).wrongPixels == 1 ? 0 : 1;
}
