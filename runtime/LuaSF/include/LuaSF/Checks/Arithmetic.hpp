#pragma once

// Whether SFML's inline arithmetic stays within its types. Each function mirrors the steps that SFML takes.

#include <SFML/Graphics/Rect.hpp>
#include <SFML/System/Angle.hpp>
#include <SFML/System/Time.hpp>
#include <SFML/System/Vector2.hpp>
#include <SFML/System/Vector3.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>

namespace lua_sf {

/// An `int` that remembers whether any step on the way to it overflowed. SFML's own templates compute with it.
class Checked {
public:
    constexpr Checked() = default;
    constexpr Checked(std::int64_t value, bool fits = true)  // NOLINT(google-explicit-constructor)
        : fits_(fits && value >= INT_MIN && value <= INT_MAX), value_(fits_ ? value : 0) {}

    [[nodiscard]] constexpr bool fits() const { return fits_; }

    friend constexpr Checked operator-(Checked a) { return {-a.value_, a.fits_}; }
    friend constexpr Checked operator+(Checked a, Checked b) { return {a.value_ + b.value_, a.fits_ && b.fits_}; }
    friend constexpr Checked operator-(Checked a, Checked b) { return {a.value_ - b.value_, a.fits_ && b.fits_}; }
    friend constexpr Checked operator*(Checked a, Checked b) { return {a.value_ * b.value_, a.fits_ && b.fits_}; }
    friend constexpr Checked operator/(Checked a, Checked b) { return {a.value_ / b.value_, a.fits_ && b.fits_}; }
    friend constexpr bool operator==(Checked a, Checked b) { return a.value_ == b.value_; }

private:
    bool fits_ = true;
    std::int64_t value_ = 0;
};

constexpr Checked checked(int value) { return value; }
constexpr sf::Vector2<Checked> checked(sf::Vector2i vector) { return {vector.x, vector.y}; }
constexpr sf::Vector3<Checked> checked(sf::Vector3i vector) { return {vector.x, vector.y, vector.z}; }

constexpr bool fits(Checked value) { return value.fits(); }
constexpr bool fits(sf::Vector2<Checked> vector) { return vector.x.fits() && vector.y.fits(); }
constexpr bool fits(sf::Vector3<Checked> vector) { return vector.x.fits() && vector.y.fits() && vector.z.fits(); }

template <class T>
constexpr bool hasNoZero(sf::Vector2<T> vector) {
    return vector.x != 0 && vector.y != 0;
}

template <class T>
constexpr bool hasNoZero(sf::Vector3<T> vector) {
    return vector.x != 0 && vector.y != 0 && vector.z != 0;
}

constexpr bool cornerFits(const sf::IntRect& rect) { return fits(checked(rect.position) + checked(rect.size)); }

/// The overlap is no longer than either side, and only a side of INT_MIN is longer than INT_MAX.
constexpr bool overlapFits(const sf::IntRect& left, const sf::IntRect& right) {
    return (std::max)(left.size.x, right.size.x) != INT_MIN && (std::max)(left.size.y, right.size.y) != INT_MIN;
}

/// Wrapping an angle counts its whole periods in an `int`.
inline bool wraps(sf::Angle angle, sf::Angle period = sf::degrees(360)) {
    return std::abs(angle.asRadians()) < 2e9F * period.asRadians();
}

constexpr bool fitsTime(float seconds) { return seconds > -9.2e12F && seconds < 9.2e12F; }

constexpr bool sumFits(sf::Time left, sf::Time right) {
    const std::int64_t a = left.asMicroseconds();
    const std::int64_t b = right.asMicroseconds();
    return b >= 0 ? a <= INT64_MAX - b : a >= INT64_MIN - b;
}

constexpr bool differenceFits(sf::Time left, sf::Time right) {
    const std::int64_t a = left.asMicroseconds();
    const std::int64_t b = right.asMicroseconds();
    return b >= 0 ? a >= INT64_MIN + b : a <= INT64_MAX + b;
}

constexpr bool productFits(sf::Time time, std::int64_t factor) {
    const auto magnitude = [](std::int64_t value) {
        return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
    };
    return factor == 0 || magnitude(time.asMicroseconds()) <= std::uint64_t{INT64_MAX} / magnitude(factor);
}

constexpr bool quotientFits(sf::Time time, std::int64_t divisor) {
    return time.asMicroseconds() != INT64_MIN || divisor != -1;
}

/// The standard clocks count nanoseconds in 64 bits.
constexpr bool fitsClock(sf::Time time) { return productFits(time, 1000); }

}  // namespace lua_sf
