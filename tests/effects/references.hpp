#pragma once

#include "effects/studio.hpp"

namespace lacquer::testing {

/// For tests against a reference that was made by brute force.
class References : public Studio {
protected:
    /// The mean FLIP error, which is also recorded under `name`: `--gtest_output=json` shows it.
    static double error(const std::string& name, const Picture& reference, const Picture& test) {
        const double mean = flipError(reference, test);
        RecordProperty(name, std::to_string(mean));
        return mean;
    }
};

} // namespace lacquer::testing
