#include <lacquer/value.hpp>

#include <algorithm>
#include <charconv>

namespace lacquer {

Value::Value(std::span<const double> numbers) { std::ranges::copy(numbers, resize(numbers.size()).begin()); }

Value::Value(std::span<const float> numbers) { std::ranges::copy(numbers, resize(numbers.size()).begin()); }

std::span<double> Value::resize(std::size_t count) {
    count_ = count;
    if (count <= few_.size()) return few_;
    many_.resize(count);
    return many_;
}

std::string Value::toString() const {
    std::string result = text_;
    for (const double number : numbers()) {
        std::array<char, 32> digits{};
        if (!result.empty()) result += ',';
        result.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
    }
    return result;
}

} // namespace lacquer
