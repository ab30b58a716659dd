// The installed package's other libraries link and run.

#include <lacquer/animation.hpp>
#include <lacquer/compare.hpp>
#include <lacquer/console.hpp>

int main() {
    lacquer::console::Console console;
    const auto black = lacquer::Image::blank({8, 8}, lacquer::Format::Rgba8, lacquer::Space::Srgb);
    auto spotted = black;
    spotted.set(4, 4, glm::vec4(1));
    const bool answers = console.execute("help").status == lacquer::console::Status::Done;
    const bool reduces = lacquer::animation::reduce({{0, 1, 2}, {0, 1, 2}}, 0.1).times.size() == 2;
    return answers && reduces && lacquer::regress::compare(black, spotted).wrongPixels == 1 ? 0 : 1;
}
