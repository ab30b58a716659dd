#pragma once

#include "viewer/last_saved.hpp"
#include "viewer/player.hpp"

#include <lacquer/animation.hpp>
#include <lacquer/console.hpp>

#include <future>

namespace lacquer::viewer {

/// Shows the selected view's model beside a version with fewer keys, which it makes on another thread. That version
/// lies in a temporary folder, and is no part of the document.
class Reduction {
public:
    struct Order {
        std::string file{};
        std::uint64_t stamp = 0; ///< Of the file.
        double millimetres = 0;
        bool operator==(const Order&) const = default;
    };
    struct Result;

    Reduction(const Loader& loader, Document& document, Player& player);
    Reduction(const Reduction&) = delete;
    Reduction& operator=(const Reduction&) = delete;
    /// Cancels its work, and waits.
    ~Reduction();

    bool comparing = false;
    double millimetres = 1;

    /// The glTF file that the selected view shows. Empty if it shows none.
    [[nodiscard]] std::string file() const;
    /// Starts whatever work is wanted, and takes up what is finished. True if there is anything new to show.
    bool update();
    [[nodiscard]] bool working() const { return work_.valid(); }

    /// These are about the version on show.
    [[nodiscard]] const std::vector<animation::ClipReport>& clips() const;
    [[nodiscard]] double shownMillimetres() const;
    /// Why there is none, if the file was refused.
    [[nodiscard]] const std::string& problem() const { return problem_; }

    /// Waits for the version at the present tolerance, and writes it. It replaces no file but the one that it saved
    /// last. Returns what to tell the author. Throws Error.
    std::string save(const std::string& path);
    void addCommands(console::Console& console);

private:
    class SideBySide;

    /// Switches comparing on, and waits until the present tolerance is on show. Throws Error.
    void finish();

    Loader loader_;
    Document& document_;
    Player& player_;
    Order order_; ///< Of the last work that was started.
    std::shared_ptr<const Result> result_;
    std::shared_ptr<SideBySide> views_;
    std::string problem_;
    LastSaved saved_;
    std::atomic<bool> cancel_ = false;
    std::future<std::shared_ptr<const Result>> work_;
};

} // namespace lacquer::viewer
