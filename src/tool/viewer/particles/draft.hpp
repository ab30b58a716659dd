#pragma once

#include "viewer/particles/json_edit.hpp"

#include <lacquer/detail/particle_keys.hpp>
#include <lacquer/particles.hpp>

#include <deque>

namespace lacquer::viewer {

/// A particle effect that is being edited. The draft is the text of its file, so saving loses nothing of it. Every edit
/// can be undone, and one that would make the effect invalid throws Error and changes nothing.
class Draft {
public:
    /// A built-in's name, or a file. Throws Error.
    explicit Draft(std::string name);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::shared_ptr<const particles::Effect>& effect() const { return effect_; }
    [[nodiscard]] const particles::EffectDesc& desc() const { return effect_->desc; }
    /// Null if there is none of that name. It is valid until the next edit.
    [[nodiscard]] const particles::ElementDesc* find(const std::string& element) const;

    /// Gives an element the values that this copy of it has for these keys.
    void set(const particles::ElementDesc& changed, const std::vector<const particles::Key*>& keys);
    /// Leaves the key out, so that it has its default.
    void reset(const std::string& element, const particles::Key& key);
    /// One of the effect's own keys. Empty text leaves it out.
    void setOwn(const std::string& key, const std::string& valueText);

    /// These two give the new element's name. A copy has copies of the original's children.
    std::string add(particles::Type type, const std::string& parent);
    std::string duplicate(const std::string& element);
    /// With its children.
    void remove(const std::string& element);
    void rename(const std::string& element, const std::string& name);
    /// With no `parent`, it lies in the effect itself.
    void reparent(const std::string& element, const std::string& parent);
    /// Changes places with the sibling before it (-1) or after it (1), in the order of drawing. Their children
    /// go along.
    void reorder(const std::string& element, int direction);

    /// Until this is called, edits of the same keys, such as those of one drag, are undone together.
    void endGesture() { gesture_.clear(); }
    [[nodiscard]] bool canUndo() const { return !undo_.empty(); }
    [[nodiscard]] bool canRedo() const { return !redo_.empty(); }
    void undo() { travel(undo_, redo_); }
    void redo() { travel(redo_, undo_); }

    [[nodiscard]] bool unsaved() const { return text_ != savedText_ && text_ != copiedText_; }
    /// Whether its file is still as it was last read or saved. A built-in has none.
    [[nodiscard]] bool maySaveOver() const;
    /// To its own file if it may, or else to a new one, which becomes its name. Throws Error.
    void save(const std::string& path);
    /// It stays the draft of its own file.
    void saveCopy(const std::string& path);
    /// Takes up its files if they have changed and are valid; a changed text counts as an edit. True if it did.
    bool reload();

private:
    [[nodiscard]] std::optional<std::string> storedText() const;
    /// The element and all that lie inside it, in the file's order.
    [[nodiscard]] std::vector<const particles::ElementDesc*> familyOf(const std::string& element) const;
    /// Of the effect's files, and of those that are awaited.
    [[nodiscard]] std::uint64_t stampOfFiles() const;
    void become(std::string text);
    void edit(const std::string& gesture, const std::function<void(JsonEdit&)>& change);
    void travel(std::deque<std::string>& from, std::deque<std::string>& to);

    class NotingDisk;

    std::string name_;
    std::shared_ptr<NotingDisk> disk_;
    particles::Library library_;
    std::vector<std::string> awaited_; ///< The files that the last reload asked for, if it failed.
    std::string text_;
    std::string savedText_;  ///< What its own file held when that was last read or saved.
    std::string copiedText_; ///< What `saveCopy` last wrote.
    std::shared_ptr<const particles::Effect> effect_;
    std::uint64_t stamp_ = 0; ///< Of the effect's files, when they were last looked at.
    std::deque<std::string> undo_;
    std::deque<std::string> redo_;
    std::string gesture_;
};

} // namespace lacquer::viewer
