#pragma once

// Predicates that tell whether SFML's inline arithmetic would overflow or divide by zero. Each repeats the steps that
// SFML takes, because an intermediate result can overflow too.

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

/// An `int` that records whether any operation that produced it overflowed. SFML's vector templates are instantiated
/// with it, so that the check runs SFML's own formulas. The caller must rule out division by zero.
class CheckedInt {
public:
    constexpr CheckedInt() = default;
    constexpr CheckedInt(std::int64_t value, bool fits = true)  // NOLINT(google-explicit-constructor)
        : fits_(fits && value >= INT_MIN && value <= INT_MAX), value_(fits_ ? value : 0) {}

    [[nodiscard]] constexpr bool fits() const { return fits_; }

    friend constexpr CheckedInt operator-(CheckedInt a) { return {-a.value_, a.fits_}; }
    friend constexpr CheckedInt operator+(CheckedInt a, CheckedInt b) {
        return {a.value_ + b.value_, a.fits_ && b.fits_};
    }
    friend constexpr CheckedInt operator-(CheckedInt a, CheckedInt b) {
        return {a.value_ - b.value_, a.fits_ && b.fits_};
    }
    friend constexpr CheckedInt operator*(CheckedInt a, CheckedInt b) {
        return {a.value_ * b.value_, a.fits_ && b.fits_};
    }
    friend constexpr CheckedInt operator/(CheckedInt a, CheckedInt b) {
        return {a.value_ / b.value_, a.fits_ && b.fits_};
    }
    friend constexpr bool operator==(CheckedInt a, CheckedInt b) { return a.value_ == b.value_; }

private:
    bool fits_ = true;
    std::int64_t value_ = 0;
};

/// Converts an integer or an integer vector for overflow-checked arithmetic.
constexpr CheckedInt checked(int value) { return value; }
constexpr sf::Vector2<CheckedInt> checked(sf::Vector2i vector) { return {vector.x, vector.y}; }
constexpr sf::Vector3<CheckedInt> checked(sf::Vector3i vector) { return {vector.x, vector.y, vector.z}; }

/// Whether a result of overflow-checked arithmetic was computed without overflow.
constexpr bool fits(CheckedInt value) { return value.fits(); }
constexpr bool fits(sf::Vector2<CheckedInt> vector) { return vector.x.fits() && vector.y.fits(); }
constexpr bool fits(sf::Vector3<CheckedInt> vector) { return vector.x.fits() && vector.y.fits() && vector.z.fits(); }

/// Whether no component is zero.
template <class T>
constexpr bool hasNoZero(sf::Vector2<T> vector) {
    return vector.x != 0 && vector.y != 0;
}

template <class T>
constexpr bool hasNoZero(sf::Vector3<T> vector) {
    return vector.x != 0 && vector.y != 0 && vector.z != 0;
}

/// Whether the rectangle's far corner, `position + size`, fits in an `int`.
constexpr bool cornerFits(const sf::IntRect& rect) { return fits(checked(rect.position) + checked(rect.size)); }

/// Whether the size of the rectangles' intersection fits in an `int`. The intersection is no larger than either
/// rectangle, so it can overflow only if both have a side of INT_MIN.
constexpr bool overlapFits(const sf::IntRect& left, const sf::IntRect& right) {
    return (std::max)(left.size.x, right.size.x) != INT_MIN && (std::max)(left.size.y, right.size.y) != INT_MIN;
}

/// Whether SFML can wrap `angle` into `period`. SFML counts the whole periods in an `int`, so the angle must be finite
/// and under 2 billion periods.
inline bool wraps(sf::Angle angle, sf::Angle period = sf::degrees(360)) {
    return std::abs(angle.asRadians()) < 2e9F * period.asRadians();
}

/// Whether sf::Time, which counts microseconds in 64 bits, can hold this many seconds.
constexpr bool fitsTime(float seconds) { return seconds > -9.2e12F && seconds < 9.2e12F; }

/// Whether `left + right` fits in an sf::Time.
constexpr bool sumFits(sf::Time left, sf::Time right) {
    const std::int64_t a = left.asMicroseconds();
    const std::int64_t b = right.asMicroseconds();
    return b >= 0 ? a <= INT64_MAX - b : a >= INT64_MIN - b;
}

/// Whether `left - right` fits in an sf::Time.
constexpr bool differenceFits(sf::Time left, sf::Time right) {
    const std::int64_t a = left.asMicroseconds();
    const std::int64_t b = right.asMicroseconds();
    return b >= 0 ? a >= INT64_MIN + b : a <= INT64_MAX + b;
}

/// Whether `time * factor` fits in an sf::Time.
constexpr bool productFits(sf::Time time, std::int64_t factor) {
    const auto magnitude = [](std::int64_t value) {
        return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
    };
    return factor == 0 || magnitude(time.asMicroseconds()) <= std::uint64_t{INT64_MAX} / magnitude(factor);
}

/// Whether `time / divisor` fits in an sf::Time. The caller rules out a zero divisor.
constexpr bool quotientFits(sf::Time time, std::int64_t divisor) {
    return time.asMicroseconds() != INT64_MIN || divisor != -1;
}

/// Whether the clocks of <chrono>, which count nanoseconds in 64 bits, can hold `time`.
constexpr bool fitsClock(sf::Time time) { return productFits(time, 1000); }

}  // namespace lua_sf
