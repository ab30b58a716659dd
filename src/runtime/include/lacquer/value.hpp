#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace lacquer {

/// The value of a param, uniform or argument: numbers, or text. Up to 16 numbers allocate nothing.
/// As a param's value, text is read by the param's type: "0.5", "1,0.5,0", "true", "#ff8800", an enum's value.
class Value {
public:
    Value() = default;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Value(Number number) : Value({static_cast<double>(number)}) {}
    Value(std::initializer_list<double> numbers) : Value(std::span(numbers.begin(), numbers.size())) {}
    Value(const std::vector<double>& numbers) : Value(std::span(numbers)) {}
    Value(std::span<const double> numbers);
    Value(std::span<const float> numbers);
    template <glm::length_t N>
    Value(const glm::vec<N, float>& vector) : Value(std::span<const float>(&vector.x, N)) {}
    template <glm::length_t N>
    Value(const glm::mat<N, N, float>& matrix) : Value(std::span<const float>(&matrix[0].x, std::size_t{N} * N)) {}
    Value(std::string text) : text_(std::move(text)), isText_(true) {}
    Value(const char* text) : Value(std::string(text)) {}

    [[nodiscard]] bool isText() const { return isText_; }
    [[nodiscard]] bool empty() const { return !isText_ && count_ == 0; }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] std::span<const double> numbers() const {
        return {many_.empty() ? few_.data() : many_.data(), count_};
    }
    /// The first number, or `otherwise`.
    [[nodiscard]] double number(double otherwise = 0) const { return count_ > 0 ? numbers()[0] : otherwise; }
    /// The text, or the numbers with commas between: what `--set` takes.
    [[nodiscard]] std::string toString() const;
    bool operator==(const Value&) const = default;

private:
    std::span<double> resize(std::size_t count);

    std::array<double, 16> few_{};
    std::vector<double> many_;
    std::size_t count_ = 0;
    std::string text_;
    bool isText_ = false;
};

} // namespace lacquer
