#pragma once

#include "viewer/particles/fields.hpp"
#include "viewer/particles/particle_panels.hpp"
#include "viewer/ui/curve_editor.hpp"

namespace lacquer::viewer {

/// A widget for three numbers, as their key writes them.
bool tripleField(const Field& field, const particles::Key& key, glm::dvec3& value);

/// The widgets of a value that can be keyed: its numbers, a diamond, and below them any curve or gradient.
class TrackEditor {
public:
    /// What is being edited: `track` is the element's for `key`, or a copy of it.
    struct Subject {
        const particles::ElementDesc& element;
        const particles::Key& key;
        particles::Track& track;
    };

    /// `field` is the rest of the line, and `fullWidth` the whole of one. True if it changed the track.
    bool draw(Ui& ui, const Subject& subject, const Field& field, float fullWidth);

private:
    bool drawCurve(Ui& ui, const Subject& subject, const Field& field);

    CurveEditor curve_;
    GradientBar gradient_;
    TimeAxis axis_;
};

} // namespace lacquer::viewer
