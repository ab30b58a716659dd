#pragma once

#include "import/params.hpp"
#include "import/shadertoy/toy.hpp"

namespace lacquer::importing::shadertoy {

/// Turns the files, sound and keys that channels name into images. A file that is not beside the export gets a
/// stand-in of its kind, and a warning.
class Media {
public:
    /// The references must outlive it. A cube adds a target, and steps that fill it from six images.
    Media(Bundle& bundle, Params& params, JsonOut& targets, JsonOut& steps)
        : bundle_(bundle), params_(params), targets_(targets), steps_(steps) {}

    /// The image or target that the channel reads. It is named `wanted`, unless an earlier channel shows the same.
    [[nodiscard]] std::string sourceOf(const Channel& channel, const std::string& wanted);

private:
    [[nodiscard]] std::string addCube(const Channel& channel, const std::string& wanted);
    [[nodiscard]] std::string addImage(const Channel& channel, const std::string& wanted);
    /// The path for the compositor of one of the site's files, if the user has saved it.
    [[nodiscard]] std::optional<std::string> savedCopy(const std::string& media, const Location& where);
    void warnMissing(const Channel& channel, const std::string& images);

    Bundle& bundle_;
    Params& params_;
    JsonOut& targets_;
    JsonOut& steps_;
    std::map<std::tuple<Channel::Kind, std::string, bool, bool>, std::string> known_;
};

} // namespace lacquer::importing::shadertoy
