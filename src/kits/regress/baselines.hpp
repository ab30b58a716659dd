#pragma once

#include "regress/records.hpp"

#include <set>

namespace lacquer::regress {

/// A folder of NAME.png or NAME.exr, each with NAME.steps.json. A folder `@DRIVER` in it holds the same for devices
/// that have DRIVER in their name.
class Baselines {
public:
    /// One frame's files, relative to the folder.
    struct Entry {
        std::string stem{};
        bool hdr = false;
        [[nodiscard]] std::string picture() const { return stem + (hdr ? ".exr" : ".png"); }
        [[nodiscard]] std::string records() const { return stem + ".steps.json"; }
    };

    /// `inputs` is as in CheckerDesc.
    Baselines(std::string folder, std::function<std::vector<std::string>()> inputs);

    /// The longest override that fits the device and has this frame, or else the shared entry.
    [[nodiscard]] Entry find(const std::string& name, bool hdr, const std::string& device) const;
    [[nodiscard]] static Entry overrideFor(const std::string& name, bool hdr, const std::string& driver);
    [[nodiscard]] std::string path(const std::string& relative) const { return folder_ + "/" + relative; }

    /// Nothing if there is none. These throw Error.
    [[nodiscard]] std::optional<Image> loadPicture(const Entry& entry) const;
    [[nodiscard]] std::optional<Records> loadRecords(const Entry& entry, const Image& picture) const;
    /// An EXR file that says nothing of its alpha was taken by `loadPicture` for straight, as early versions wrote it.
    /// With no records beside it, it may as well hold another renderer's premultiplied numbers. This reads it so.
    [[nodiscard]] std::optional<Image> loadAsPremultiplied(const Entry& entry) const;

    /// Throws Error if one of the entry's files is write-protected, or is an input.
    void requireReplaceable(const Entry& entry);
    /// Writes both files or neither. The records are left out if they have no steps. Throws Error.
    void save(const Entry& entry, const Image& picture, Records records);
    void saveRecords(const Entry& entry, const Image& picture, Records records) const;

    /// The sorted paths of the files that belong to none of `names`; and of each picture that a case left behind when
    /// it went from PNG to EXR or back, which the paths of the `matched` baselines show.
    [[nodiscard]] std::vector<std::string> unused(const std::vector<std::string>& names,
                                                  const std::vector<std::string>& matched);

private:
    [[nodiscard]] bool isInput(const std::string& file);

    std::string folder_;
    std::set<std::string> overrides_; ///< The names of their folders, listed once rather than for every frame.
    std::function<std::vector<std::string>()> listInputs_;
    std::set<std::filesystem::path> inputs_; ///< Without links. Filled on first need.
};

/// Whether an override of this name serves the device. Case does not matter.
[[nodiscard]] bool fitsDevice(const std::string& driver, const std::string& device);

} // namespace lacquer::regress
