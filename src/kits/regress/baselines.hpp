#pragma once

#include "regress/records.hpp"

namespace lacquer::regress {

/// Writes `relative` under `folder`. Throws Error if a link would lead it elsewhere.
void writeInside(const std::string& folder, const std::string& relative, std::string_view bytes);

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

    explicit Baselines(std::string folder) : folder_(std::move(folder)) {}

    /// The longest override that fits the device and has this frame, or else the shared entry.
    [[nodiscard]] Entry find(const std::string& name, bool hdr, const std::string& device) const;
    [[nodiscard]] static Entry overrideFor(const std::string& name, bool hdr, const std::string& driver);
    [[nodiscard]] std::string path(const std::string& relative) const { return folder_ + "/" + relative; }

    /// Nothing if there is none. These throw Error.
    [[nodiscard]] std::optional<Image> loadPicture(const Entry& entry) const;
    [[nodiscard]] std::optional<Records> loadRecords(const Entry& entry, const Image& picture) const;
    /// The records are left out if they have no steps. Throws Error.
    void save(const Entry& entry, const Image& picture, Records records) const;
    void saveRecords(const Entry& entry, const Image& picture, Records records) const;

    /// The sorted paths of the files that belong to none of `names`; and of each picture that a case left behind when
    /// it went from PNG to EXR or back, which the paths of the `matched` baselines show.
    [[nodiscard]] std::vector<std::string> unused(const std::vector<std::string>& names,
                                                  const std::vector<std::string>& matched) const;

private:
    std::string folder_;
};

/// Whether an override of this name serves the device. Case does not matter.
[[nodiscard]] bool fitsDevice(const std::string& driver, const std::string& device);

} // namespace lacquer::regress
