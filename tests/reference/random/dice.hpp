#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace lacquer::reference {

/// Random choices that are the same on every platform. Make at most one in an expression: C++ leaves their order open.
class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    int below(std::size_t count) { return static_cast<int>(random_() % count); }
    bool chance(int percent) { return below(100) < percent; }

    /// Each case leaves out about half of the features, so that the rest meet often (Groce and others, "Swarm
    /// testing").
    bool has(const std::string& feature) {
        if (!features_.contains(feature)) features_[feature] = chance(45);
        return features_[feature];
    }
    bool maybe(const std::string& feature, int percent) { return has(feature) && chance(percent); }

    template <class Item>
    Item among(const std::vector<Item>& items) {
        return items.at(below(items.size()));
    }
    std::string pick(std::initializer_list<std::string_view> texts) {
        return std::string(texts.begin()[below(texts.size())]);
    }

    /// A name that nothing else in the case has.
    std::string name(const std::string& stem) { return stem + std::to_string(names_++); }

private:
    std::mt19937 random_;
    std::map<std::string, bool> features_;
    int names_ = 0;
};

/// A JSON object being written, with ' for ".
class Keys {
public:
    Keys& add(const std::string& key, const std::string& json) { return add("'" + key + "': " + json); }
    Keys& addText(const std::string& key, const std::string& text) { return add(key, "'" + text + "'"); }
    /// Members as they stand in a file, or none.
    Keys& add(const std::string& members) {
        text_ += (text_.empty() || members.empty() ? "" : ", ") + members;
        return *this;
    }
    [[nodiscard]] const std::string& members() const { return text_; }
    [[nodiscard]] std::string json() const { return "{" + text_ + "}"; }

private:
    std::string text_;
};

} // namespace lacquer::reference
