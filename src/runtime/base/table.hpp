#pragma once

#include <cassert>
#include <cstddef>
#include <ranges>
#include <utility>
#include <vector>

namespace lacquer {

/// A list that takes only its own kind of id as an index. `Id` is an enum.
template <class Id, class Item>
class Table {
public:
    Table() = default;
    explicit Table(std::size_t size, const Item& item = {}) : items_(size, item) {}
    explicit Table(std::vector<Item> items) : items_(std::move(items)) {}

    Id add(Item item) {
        items_.push_back(std::move(item));
        return static_cast<Id>(items_.size() - 1);
    }
    /// Allocates nothing if it has been as long before.
    void assign(std::size_t size, const Item& item) { items_.assign(size, item); }
    void resize(std::size_t size) { items_.resize(size); }
    void clear() { items_.clear(); }

    [[nodiscard]] decltype(auto) operator[](Id id) { return items_[position(id)]; }
    [[nodiscard]] decltype(auto) operator[](Id id) const { return items_[position(id)]; }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] auto begin() { return items_.begin(); }
    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() { return items_.end(); }
    [[nodiscard]] auto end() const { return items_.end(); }

    /// The ids that it has now, in order.
    [[nodiscard]] auto ids() const {
        return std::views::iota(0, static_cast<int>(items_.size())) |
               std::views::transform([](int number) { return static_cast<Id>(number); });
    }

private:
    [[nodiscard]] std::size_t position(Id id) const {
        assert(static_cast<std::size_t>(id) < items_.size());
        return static_cast<std::size_t>(id);
    }

    std::vector<Item> items_;
};

} // namespace lacquer
