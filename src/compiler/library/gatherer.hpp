#pragma once

#include "model/pack.hpp"

namespace lacquer::library {

/// Asks a library for all that a renderer could, to run some compositors, and keeps the answers as a pack's entries.
class Gatherer {
public:
    Gatherer(model::Library& library, std::vector<shader::Dialect> dialects)
        : library_(library), dialects_(std::move(dialects)) {}

    /// Each use with its own params and images, and the mpv shaders among them as one. Gives their definitions.
    std::vector<std::shared_ptr<const model::Definition>> chain(const std::vector<UseDesc>& uses);
    /// Gives false if the file is no layout.
    bool layout(const Text& name);
    /// For each compositor so far: the other values that its constant params can have, where they are few.
    void otherConstants();
    /// For each image so far that can take it. Gives false if none can.
    bool picture(const Text& file);

    model::PackEntries entries;
    Diagnostics diagnostics;

private:
    using Shared = std::shared_ptr<const model::Definition>;

    void definition(const Shared& definition, std::vector<double> slots, Diagnostics& problems);
    void variant(const Shared& definition, const std::string& macros, Diagnostics& problems);
    void module(const shader::Module& module);
    void image(const model::Definition& definition, const ImageDesc& image, const Text& file);
    /// The compositors that these steps use, with the constants of each round.
    void usedBy(std::span<const model::Step> steps, const std::vector<double>& slots, int outerRounds,
                Diagnostics& problems);
    void joinedRuns(std::span<const Shared> chain);

    model::Library& library_;
    std::vector<shader::Dialect> dialects_;
    std::map<Shared, std::map<std::string, std::vector<double>>>
        seen_; // By its macros, the slots that it was met with.
};

} // namespace lacquer::library
