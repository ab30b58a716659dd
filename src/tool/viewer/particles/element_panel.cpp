// The inspector: a row for each key of the selected element, from the table of keys.

#include "viewer/particles/track_editor.hpp"

#include <lacquer/detail/text.hpp>
#include <lacquer/json.hpp>

#include <set>

namespace lacquer::viewer {
namespace {

using particles::ElementDesc;
using particles::Key;

float labelWidth() { return em(5.6F); }

/// Starts a row, and gives the field for the rest of it.
Field beginRow(Ui& ui, const std::string& name, std::string_view help, ImU32 ink = colour::dim) {
    const float width = ImGui::GetContentRegionAvail().x;
    label(name, labelWidth(), ink);
    tooltip(help);
    ImGui::SameLine(0, 0);
    return {ui.gui, name, width - labelWidth()};
}

/// Draws the widgets for each kind of slot, in a copy of an element. True if they changed it.
struct SlotWidgets {
    Ui& ui;
    const ElementDesc& element;
    const Key& key;
    const Field& field;
    TrackEditor& trackEditor;
    std::string& typed;

    bool operator()(bool* flag) const {
        const bool changed = ImGui::Checkbox("##flag", flag);
        ui.gui.mark(field.mark);
        return changed;
    }
    bool operator()(int* count) const { return wholeField(field, *count); }
    bool operator()(double* number) const { return numberField(field, *number); }
    bool operator()(std::optional<double>* number) const { return optionalField(field, *number, 1); }
    bool operator()(glm::dvec3* value) const { return tripleField(field, key, *value); }
    bool operator()(particles::Track* track) const {
        return trackEditor.draw(ui, {element, key, *track}, field, field.width + labelWidth());
    }

    bool operator()(particles::Choice choice) const {
        const std::optional<std::size_t> chosen = choiceField(field, key.choices[*choice.index], key.choices);
        if (chosen) *choice.index = *chosen;
        return chosen.has_value();
    }

    /// Each end pushes the other along.
    bool operator()(particles::Range* range) const {
        const bool low = numberField(field.part(0, 2), range->low);
        if (low) range->high = std::max(range->low, range->high);
        const bool high = numberField(field.part(1, 2), range->high);
        if (high) range->low = std::min(range->low, range->high);
        return low || high;
    }

    bool operator()(std::optional<glm::ivec2>* sheet) const {
        bool given = sheet->has_value();
        bool changed = ImGui::Checkbox("##given", &given);
        ui.gui.mark("tick " + field.mark);
        if (changed) *sheet = given ? std::optional(glm::ivec2(2)) : std::nullopt;
        if (!*sheet) return changed;
        ImGui::SameLine(0, em(0.2F));
        const Field rest{ui.gui, field.mark, field.width - ImGui::GetFrameHeight() - em(0.2F), field.least, field.most};
        for (int axis = 0; axis < 2; ++axis) changed = wholeField(rest.part(axis, 2), (**sheet)[axis]) || changed;
        return changed;
    }

    bool operator()(Text* text) const {
        if (key.name == "texture") return fileChoice(*text, particles::builtinTextures(), imageExtensions());
        if (key.name != "file") return textField(field, text->text, typed);
        if (element.type == particles::Type::Effect) return fileChoice(*text, particles::builtinEffects(), {".json"});
        return fileChoice(*text, particles::builtinModels(), {".gltf", ".glb"});
    }

    bool operator()(std::vector<particles::Burst>* bursts) const {
        const particles::Burst next{bursts->empty() ? 0 : bursts->back().seconds + 0.5, 50};
        return listWidgets(*bursts, next, [](const Field& row, particles::Burst& burst) {
            const bool moved = numberField(row.part(0, 2), burst.seconds, "%.3g s");
            const Field count = row.part(1, 2);
            return wholeField({count.gui, count.mark, count.width, 1, particles::limits::particles}, burst.count) ||
                   moved;
        });
    }

    bool operator()(std::vector<glm::dvec3>* colours) const {
        return listWidgets(*colours, glm::dvec3(1), colourField);
    }

    /// A line for each item, with a button that removes it, and then one that adds `next`.
    template <class Item, class Widgets>
    bool listWidgets(std::vector<Item>& items, const Item& next, const Widgets& drawItem) const {
        bool changed = false;
        ImGui::BeginGroup();
        for (std::size_t at = 0; at < items.size(); ++at) {
            const std::string mark = field.mark + " " + std::to_string(at + 1);
            changed =
                drawItem({ui.gui, mark, field.width - ImGui::GetFrameHeight(), field.least, field.most}, items[at]) ||
                changed;
            ImGui::SameLine(0, 0);
            if (!iconButton(mark.c_str(), Icon::Close, "Remove it")) continue;
            items.erase(items.begin() + static_cast<std::ptrdiff_t>(at));
            changed = true;
        }
        if (ImGui::Button("Add", {field.width, 0})) {
            items.push_back(next);
            changed = true;
        }
        ui.gui.mark("more " + field.mark);
        ImGui::EndGroup();
        return changed;
    }

    /// A list of what is built in, whose last line asks for a file.
    bool fileChoice(Text& name, std::vector<std::string> choices, const Extensions& extensions) const {
        choices.emplace_back("A file...");
        const std::optional<std::size_t> chosen = choiceField(field, name.text, choices);
        if (!chosen) return false;
        if (*chosen + 1 < choices.size()) {
            name.text = choices[*chosen];
            return true;
        }
        const auto accept = [draft = ui.session.particles().draft(), original = element,
                             key = &key](const std::string& path, const std::string& /*name*/) {
            ElementDesc changed = original;
            const std::filesystem::path folder = std::filesystem::absolute(pathFromUtf8(draft->name())).parent_path();
            std::get<Text*>(key->slot(changed))->text = pathToUtf8(std::filesystem::absolute(pathFromUtf8(path))
                                                                       .lexically_normal()
                                                                       .lexically_proximate(folder.lexically_normal()));
            draft->set(changed, {key});
            return std::string();
        };
        ui.fileRequest = {
            .title = "Choose its " + field.mark, .verb = "Choose", .extensions = extensions, .accept = accept};
        return false;
    }
};

class ElementPanel : public Panel {
public:
    void draw(Ui& ui) override {
        ParticleEditor& editor = ui.session.particles();
        Draft& draft = *editor.draft();
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.3F), em(0.2F)});
        if (const ElementDesc* element = draft.find(editor.selection))
            drawElement(ui, draft, *element);
        else
            drawEffect(ui, draft);
        ImGui::PopStyleVar();
    }

private:
    void drawEffect(Ui& ui, Draft& draft) {
        particles::EffectDesc effect = draft.desc();
        const auto set = [&](const char* key, const std::string& value) {
            ui.later([&draft, key, value] { draft.setOwn(key, value); });
        };
        if (textField(beginRow(ui, "description", "For people"), effect.description, typed_))
            set("description", effect.description.empty() ? "" : jsonString(effect.description));
        Field duration = beginRow(ui, "duration", "Seconds after which its elements end. Their particles live on");
        duration.least = particles::shortestDuration;
        if (optionalField(duration, effect.duration, 3))
            set("duration", effect.duration ? Value(*effect.duration).toString() : "");
        if (effect.duration) {
            beginRow(ui, "loop", "It starts again after its duration, with other random numbers");
            if (ImGui::Checkbox("##loop", &effect.loop)) set("loop", effect.loop ? "true" : "");
            ui.gui.mark("loop");
        }
        Field seed = beginRow(ui, "seed", "Chooses the random numbers");
        seed.least = 0;
        if (wholeField(seed, effect.seed)) set("seed", std::to_string(effect.seed));
        if (ImGui::Button("Keep this one", {beginRow(ui, "camera", "For showing the effect by itself").width, 0}))
            set("camera", cameraJson(ui.session.document().view()->camera()));
        ui.gui.mark("camera");

        ImGui::Spacing();
        const particles::Load& load = draft.effect()->load;
        wrapped("At most " + counted(static_cast<std::size_t>(load.particles), "particle") + " and " +
                    counted(static_cast<std::size_t>(load.pieces), "piece") + " at once.",
                colour::dim);
        wrapped("Add an element below the picture, or click one to edit it. Drag its name onto another to give it that "
                "parent, and drag its bar to move or trim it.",
                colour::dim);
    }

    static std::string cameraJson(const Camera& camera) {
        const auto list = [](const glm::dvec3& point) {
            const glm::dvec3 rounded = glm::round(point * 1e3) / 1e3 + 0.0;
            return "[" + replaceAll(Value{rounded.x, rounded.y, rounded.z}.toString(), ",", ", ") + "]";
        };
        return R"({ "position": )" + list(camera.position) + R"(, "lookAt": )" + list(camera.lookAt) + " }";
    }

    void drawElement(Ui& ui, Draft& draft, const ElementDesc& element) {
        const std::string& name = element.name.text;
        ImGui::PushID(name.c_str());
        if (std::string renamed = name; textField(beginRow(ui, "name", {}), renamed, typed_))
            ui.later([&editor = ui.session.particles(), &draft, name, renamed] {
                draft.rename(name, renamed);
                if (editor.selection == name) editor.selection = renamed;
            });

        const ElementDesc* parent = draft.find(element.parent.text);
        std::vector<const Key*> keys;
        for (const Key& key : particles::elementKeys()) {
            const bool isIdle = key.name == "on" && (parent == nullptr || parent->type != particles::Type::Emitter);
            if (key.fits(element.type) && key.name != "parent" && !isIdle)
                keys.push_back(&key); // The tree sets a parent.
        }
        std::string_view group;
        for (const Key* key : keys) {
            if (std::exchange(group, key->group) != key->group)
                drawHeading(ui, group, std::ranges::count(keys, group, &Key::group));
            if (!folded_.contains(group)) drawKey(ui, draft, element, *key);
        }
        ImGui::PopID();
    }

    void drawHeading(Ui& ui, std::string_view group, std::size_t count) {
        ImGui::Spacing();
        if (foldingHeading(group, count, !folded_.contains(group), {ImGui::GetContentRegionAvail().x}) &&
            folded_.erase(group) == 0)
            folded_.insert(group);
        ui.gui.mark("group " + std::string(group));
    }

    void drawKey(Ui& ui, Draft& draft, const ElementDesc& element, const Key& key) {
        ImGui::PushID(&key);
        const bool isDefault = valueJson(key, element) == valueJson(key, particles::defaultElement(element.type));
        const bool resets = !isDefault && key.name != "file";
        Field field =
            beginRow(ui, key.name, std::string(key.help) + (resets ? ".\nA right click here resets it." : "."),
                     isDefault ? colour::dim : colour::accent);
        if (resets && ImGui::IsItemClicked(ImGuiMouseButton_Right))
            ui.later([&draft, name = element.name.text, &key] { draft.reset(name, key); });
        if (key.isOverLife()) field.mark = "overLife." + field.mark;
        field.least = key.least;
        field.most = key.most;
        ElementDesc changed = element;
        if (std::visit(SlotWidgets{ui, element, key, field, trackEditors_[&key], typed_}, key.slot(changed)))
            setLater(ui, changed, {&key});
        ImGui::PopID();
    }

    std::set<std::string_view> folded_;
    std::map<const Key*, TrackEditor> trackEditors_;
    std::string typed_;
};

} // namespace

std::unique_ptr<Panel> makeElementPanel() { return std::make_unique<ElementPanel>(); }

} // namespace lacquer::viewer
