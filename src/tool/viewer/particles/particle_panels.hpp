#pragma once

// The particle editor's parts of the screen. Each needs the editor to have a draft.

#include "viewer/ui/panels.hpp"

namespace lacquer::viewer {

/// The keys of the selected element, or else of the effect.
[[nodiscard]] std::unique_ptr<Panel> makeElementPanel();
/// The tree of elements, each with a bar for its time.
[[nodiscard]] std::unique_ptr<Panel> makeElementTimeline();

/// A dot for each element in the picture, and arrows that move the selected one.
class ElementHandles {
public:
    /// `view` is where the selected view lies.
    void draw(Ui& ui, const Box& view);

private:
    class Lens;
    void drawDot(Ui& ui, const Lens& lens, const particles::ElementDesc& element);
    void drawArrow(Ui& ui, const Lens& lens, const particles::ElementDesc& element, int axis);
    /// For the last widget. `pointed` is the place that the pointer stands for, in the space of the element's parent.
    void follow(Ui& ui, const particles::ElementDesc& element, const glm::dvec3& pointed);

    glm::dvec3 start_{0};   ///< The element's position when the drag began,
    glm::dvec3 grabbed_{0}; ///< and the place that the pointer then stood for.
};

/// Gives the draft's element of that name the values that this copy has for these keys.
void setLater(Ui& ui, const particles::ElementDesc& changed, const std::vector<const particles::Key*>& keys);

/// It asks for a name only if the draft's file must not be replaced. `then` runs once it is saved.
void saveDraft(Ui& ui, Draft& draft, const std::function<void()>& then = {});

} // namespace lacquer::viewer
