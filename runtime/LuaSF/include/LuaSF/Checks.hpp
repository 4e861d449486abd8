#pragma once

// What SFML's rules call to state a precondition.

#include <SFML/System/Vector2.hpp>

#include <cstdint>
#include <limits>

namespace lua_sf {

/// The bytes of an RGBA image. It saturates, so that no buffer is long enough for a size that overflows.
constexpr std::uint64_t pixelBytes(sf::Vector2u size) noexcept {
    constexpr std::uint64_t most = (std::numeric_limits<std::uint64_t>::max)();
    const std::uint64_t pixels = std::uint64_t{size.x} * size.y;
    return pixels > most / 4 ? most : pixels * 4;
}

}  // namespace lua_sf
