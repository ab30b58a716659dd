#include "shader/fact.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lacquer::shader {
namespace {

// A float constant's rounding. At the largest side it moves a tap by 1/300 of a texel.
constexpr double tolerance = 2e-7;

bool nearlyWhole(double x) {
    return std::abs(x) < 1e9 && std::abs(x - std::round(x)) <= tolerance * std::clamp(std::abs(x), 1.0, 1e3);
}

// The largest step of which both are whole multiples.
std::optional<double> commonStep(double a, double b) {
    const double small = std::min(std::abs(a), std::abs(b));
    const double large = std::max(std::abs(a), std::abs(b));
    if (small == 0) return large;
    if (nearlyWhole(large / small)) return small;
    if (small > 0.5 && nearlyWhole(small) && nearlyWhole(large))
        return static_cast<double>(std::gcd(std::lround(small), std::lround(large)));
    return std::nullopt;
}

bool addStep(double& step, double other) {
    const std::optional<double> common = commonStep(step, other);
    step = common.value_or(0);
    return common.has_value();
}

Fact::Degree curvedUnlessUniform(Fact::Degree a, Fact::Degree b) {
    return std::max(a, b) == Fact::Degree::Uniform ? Fact::Degree::Uniform : Fact::Degree::Curved;
}

} // namespace

Fact Fact::unknown(Degree degree) {
    Fact fact;
    fact.state_ = State::Unknown;
    fact.degree_ = degree;
    return fact;
}

Fact Fact::constant(double value) {
    Fact fact;
    fact.state_ = State::Known;
    fact.terms_[plain].constant = value;
    return fact.tidied();
}

Fact Fact::whole(Degree degree) {
    Fact fact = constant(0).atLeast(degree);
    fact.terms_[plain].step = 1;
    return fact;
}

Fact Fact::centre(int axis) {
    Fact fact = constant(0).atLeast(Degree::Linear);
    fact.axis_ = axis;
    fact.terms_[plain].position = 1;
    return fact;
}

Fact Fact::side(int axis) {
    Fact fact = constant(0);
    fact.axis_ = axis;
    fact.terms_[timesSide].constant = 1;
    return fact;
}

Fact Fact::atLeast(Degree degree) const {
    Fact fact = *this;
    fact.degree_ = std::max(degree_, degree);
    return fact;
}

Fact Fact::tidied() const {
    for (const Term& term : terms_)
        if (!std::isfinite(term.position + term.constant + term.step)) return unknown(degree_);
    // Beside a large number, a float cannot hold a place to within a texel.
    const double offset = std::abs(terms_[plain].constant);
    if ((terms_[overSide] != Term{} && offset > 16) || (terms_[plain].position != 0 && offset > 1e6))
        return unknown(degree_);
    Fact fact = *this;
    if (terms_[overSide] == Term{} && terms_[timesSide] == Term{} && terms_[plain].position == 0) fact.axis_ = -1;
    return fact;
}

// Gives the answer at once if either is not known. Otherwise makes `result` a zero on their common axis.
std::optional<Fact> Fact::begin(const Fact& a, const Fact& b, Degree degree, Fact& result) {
    if (!a.reached() || !b.reached()) return Fact{};
    if (!a.known() || !b.known() || (a.axis_ >= 0 && b.axis_ >= 0 && a.axis_ != b.axis_)) return unknown(degree);
    result = constant(0).atLeast(degree);
    result.axis_ = std::max(a.axis_, b.axis_);
    return std::nullopt;
}

Fact operator+(const Fact& a, const Fact& b) {
    Fact sum;
    if (const auto early = Fact::begin(a, b, std::max(a.degree_, b.degree_), sum)) return *early;
    for (std::size_t power = 0; power < 3; ++power) {
        const Fact::Term& x = a.terms_[power];
        const Fact::Term& y = b.terms_[power];
        sum.terms_[power] = {x.position + y.position, x.constant + y.constant, x.step};
        if (!addStep(sum.terms_[power].step, y.step)) return Fact::unknown(sum.degree_);
    }
    return sum.tidied();
}

Fact operator*(const Fact& a, const Fact& b) {
    const bool scaled = std::min(a.degree_, b.degree_) == Fact::Degree::Uniform;
    const Fact::Degree degree = scaled ? std::max(a.degree_, b.degree_) : Fact::Degree::Curved;
    Fact product;
    if (const auto early = Fact::begin(a, b, degree, product)) return *early;
    for (std::size_t i = 0; i < 3; ++i)
        for (std::size_t j = 0; j < 3; ++j) {
            const Fact::Term& x = a.terms_[i];
            const Fact::Term& y = b.terms_[j];
            if (x == Fact::Term{} || y == Fact::Term{}) continue;
            const bool curved =
                (x.position != 0 && (y.position != 0 || y.step != 0)) || (y.position != 0 && x.step != 0);
            if (curved || i + j < 1 || i + j > 3) return Fact::unknown(degree);
            Fact::Term& term = product.terms_[i + j - 1];
            term.position += x.position * y.constant + x.constant * y.position;
            term.constant += x.constant * y.constant;
            for (const double step : {x.step * y.constant, x.constant * y.step, x.step * y.step})
                if (!addStep(term.step, step)) return Fact::unknown(degree);
        }
    return product.tidied();
}

Fact operator/(const Fact& a, const Fact& b) {
    if (!b.reached()) return {};
    Fact inverse = Fact::unknown(curvedUnlessUniform(b.degree_, b.degree_));
    for (std::size_t power = 0; power < 3 && b.known(); ++power) {
        std::array<Fact::Term, 3> alone{};
        alone[power].constant = b.terms_[power].constant;
        if (alone != b.terms_ || alone[power].constant == 0) continue;
        inverse = b;
        inverse.terms_ = {};
        inverse.terms_[2 - power].constant = 1 / alone[power].constant;
    }
    return a * inverse;
}

// p is a half more than some whole number.
Fact Fact::withoutPosition() const {
    Fact fact = *this;
    for (Term& term : fact.terms_) {
        term.constant += term.position / 2;
        if (!addStep(term.step, term.position)) return unknown(degree_);
        term.position = 0;
    }
    return fact;
}

Fact either(const Fact& a, const Fact& b) {
    if (!a.reached() || !b.reached()) return a.reached() ? a : b;
    const Fact::Degree degree = std::max(a.degree_, b.degree_);
    const auto otherwise = [&] { return a.isWhole() && b.isWhole() ? Fact::whole(degree) : Fact::unknown(degree); };
    Fact both;
    if (Fact::begin(a, b, degree, both)) return otherwise();
    for (std::size_t power = 0; power < 3; ++power) {
        const Fact::Term& other = b.terms_[power];
        Fact::Term& term = both.terms_[power] = a.terms_[power];
        if (term.position != other.position) return either(a.withoutPosition(), b.withoutPosition());
        if (!addStep(term.step, other.step) || !addStep(term.step, term.constant - other.constant)) return otherwise();
    }
    return both.tidied();
}

// At both edges of the target, and so between them, for every N of 1 or more.
bool Fact::neverNegative() const {
    if (!known() || std::ranges::any_of(terms_, [](const Term& term) { return term.step != 0; })) return false;
    for (const bool farEdge : {false, true}) {
        std::array<double, 4> powers{}; // N times the fact, from N to the 0th upward.
        for (std::size_t power = 0; power < 3; ++power) {
            powers[power] += terms_[power].constant + terms_[power].position * (farEdge ? -0.5 : 0.5);
            if (farEdge) powers[power + 1] += terms_[power].position;
        }
        // A polynomial whose sums from the top are never negative is not negative from 1 upward (Laguerre's rule).
        double sum = 0;
        for (std::size_t power = powers.size(); power-- > 0;) {
            sum += powers[power];
            if (sum < 0) return false;
        }
    }
    return true;
}

Fact min(const Fact& a, const Fact& b) {
    if (!a.reached() || !b.reached()) return {};
    const Fact least = (b - a).neverNegative() ? a : (a - b).neverNegative() ? b : either(a, b);
    return least.atLeast(curvedUnlessUniform(a.degree_, b.degree_));
}

Fact max(const Fact& a, const Fact& b) {
    const Fact minusOne = Fact::constant(-1);
    return minusOne * min(minusOne * a, minusOne * b);
}

Fact Fact::floor() const {
    if (!reached()) return {};
    const Degree degree = curvedUnlessUniform(degree_, degree_);
    if (const std::optional<double> number = value()) return constant(std::floor(*number)).atLeast(degree);
    // A fraction that is the same at every pixel, and far enough from 0 and 1 that rounding cannot cross them.
    const double offset = terms_[plain].constant + terms_[plain].position / 2;
    const double fraction = offset - std::floor(offset);
    if (fraction > 0.01 && fraction < 0.99 && (*this - constant(fraction)).isWhole())
        return (*this - constant(fraction)).atLeast(degree);
    // Strictly between 0 and 1, as uv is.
    const Fact margin = axis_ < 0 ? unknown(degree) : constant(0.25) / side(axis_);
    if ((*this - margin).neverNegative() && (constant(1) - margin - *this).neverNegative())
        return constant(0).atLeast(degree);
    return whole(degree);
}

Fact Fact::truncate() const {
    if (!reached()) return {};
    const Degree degree = curvedUnlessUniform(degree_, degree_);
    if (const std::optional<double> number = value()) return constant(std::trunc(*number)).atLeast(degree);
    return neverNegative() ? floor() : whole(degree);
}

std::optional<double> Fact::value() const {
    return known() && axis_ < 0 && terms_[plain].step == 0 ? std::optional(terms_[plain].constant) : std::nullopt;
}

bool Fact::isWhole() const {
    const auto wholeFactor = [](double x) { return x == 0 || (std::abs(x) > 0.5 && nearlyWhole(x)); };
    const auto wholeTerm = [&](const Term& term) {
        return wholeFactor(term.position) && wholeFactor(term.step) && nearlyWhole(term.constant + term.position / 2);
    };
    return known() && terms_[overSide] == Term{} && wholeTerm(terms_[plain]) && wholeTerm(terms_[timesSide]);
}

bool Fact::equals(const Fact& other) const {
    const Fact difference = *this - other;
    return difference.known() && std::ranges::all_of(difference.terms_, [](const Term& term) {
               return term.step == 0 && std::abs(term.position) <= tolerance && std::abs(term.constant) <= tolerance;
           });
}

} // namespace lacquer::shader
