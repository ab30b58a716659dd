#pragma once

#include "render/prepared.hpp"

namespace lacquer::render {

/// A chain on its way to replacing a view's. Each frame takes it one small step further.
class ChainLoader {
public:
    /// Starts the other thread.
    ChainLoader(Engine& engine, View& view, Target& target, std::vector<UseDesc> descs);
    ChainLoader(const ChainLoader&) = delete;
    ChainLoader& operator=(const ChainLoader&) = delete;
    /// It does not wait for that thread.
    ~ChainLoader();

    /// Gives true once the chain is ready. Throws Error.
    [[nodiscard]] bool advance();

    [[nodiscard]] const std::vector<UseDesc>& descs() const { return descs_; }

    std::vector<std::shared_ptr<ChainUse>> uses;
    std::shared_ptr<Prepared> prepared; ///< Null if the view is not being drawn.

private:
    enum class Stage : std::uint8_t { Reading, Planning, Compiling, Linking, Rehearsing, Done };

    [[nodiscard]] Stage step();
    /// The next pass of this stage that has a program, or null after the last.
    [[nodiscard]] const plan::Pass* currentPass();

    Engine& engine_;
    View& view_;
    Target& target_;
    std::vector<UseDesc> descs_;
    std::future<std::function<void()>> reading_;
    Stage stage_ = Stage::Reading;
    std::size_t pass_ = 0;
};

} // namespace lacquer::render
