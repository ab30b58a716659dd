#include "viewer/scopes.hpp"
#include "viewer/ui/panels.hpp"

namespace lacquer::viewer {
namespace {

class ScopesPanel : public Panel {
public:
    void draw(Ui& ui) override {
        if (!ui.session.scopes || ui.session.player().picture().id == 0) return;
        refresh(ui.session);
        const ImVec2 room = ImGui::GetWindowSize();
        const float gap = em(0.5F);
        const float width = std::floor(std::min(shareOf(room.x - 2 * gap, 2, gap), em(17.1F)));
        const ImVec2 size(width, std::floor(width / 2));
        const ImVec2 end = ImGui::GetWindowPos() + room - ImVec2(std::round(gap), std::round(gap));
        const Box waveform{end - size, end};
        const ImVec2 shift(width + std::round(gap), 0);
        const Box histogram{waveform.min - shift, waveform.max - shift};

        drawTexture(histogram_->id, histogram);
        drawTexture(waveform_->id, waveform);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        constexpr ImU32 faint = IM_COL32(240, 166, 76, 60);
        for (const float share : {0.25F, 0.5F, 0.75F}) {
            const ImVec2 at = size * share;
            list.AddLine({histogram.min.x + at.x, histogram.min.y}, {histogram.min.x + at.x, histogram.max.y}, faint);
            list.AddLine({waveform.min.x, waveform.min.y + at.y}, {waveform.max.x, waveform.min.y + at.y}, faint);
        }
        for (const Box& box : {histogram, waveform})
            list.AddRect(box.min - ImVec2(1, 1), box.max + ImVec2(1, 1), colour::hovered);
        ui.gui.mark("histogram", histogram);
        ui.gui.mark("waveform", waveform);
    }

private:
    /// Reading a frame back stalls the GPU, so while playing it is done only a few times a second.
    void refresh(Session& session) {
        if (!pace_.isDue(session.player())) return;
        Renderer& renderer = session.renderer();
        const Scopes scopes = measureScopes(renderer.read(session.player().picture()));
        histogram_ = renderer.upload(scopes.histogram);
        waveform_ = renderer.upload(scopes.waveform);
    }

    Pace pace_{0.1};
    OwnedTexture histogram_;
    OwnedTexture waveform_;
};

} // namespace

std::unique_ptr<Panel> makeScopes() { return std::make_unique<ScopesPanel>(); }

} // namespace lacquer::viewer
