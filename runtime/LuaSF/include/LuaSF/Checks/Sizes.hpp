#pragma once

// What objects weigh, and how large they may get.

#include <LuaGlue/Protect.hpp>

#include <SFML/Graphics/Vertex.hpp>
#include <SFML/System/Vector2.hpp>

#include <climits>
#include <cstdint>
#include <limits>

namespace lua_sf {

/// SFML, its codecs and OpenGL count bytes in an `int`.
inline constexpr std::uint64_t maxBytes = INT_MAX;

/// The bytes of an RGBA image. It saturates, so that no buffer is long enough for a size that overflows.
constexpr std::uint64_t pixelBytes(sf::Vector2u size) noexcept {
    constexpr std::uint64_t most = (std::numeric_limits<std::uint64_t>::max)();
    const std::uint64_t pixels = std::uint64_t{size.x} * size.y;
    return pixels > most / 4 ? most : pixels * 4;
}

/// What an object that holds a file, socket or window counts as, so that a loop of them does not use up the system's.
template <class T>
constexpr std::size_t handleBytes(const T& /*object*/) noexcept {
    return std::size_t{256} << 10U;
}

/// A render target's pixels, with those of its depth and stencil buffer, and its OpenGL context.
template <class Target>
std::size_t targetBytes(const Target& target) noexcept {
    return handleBytes(target) + 2 * static_cast<std::size_t>(pixelBytes(target.getSize()));
}

/// What an OpenGL context of its own takes in a driver. A software renderer's takes more still.
inline constexpr std::size_t contextBytes = std::size_t{16} << 20U;

/// The mixer's node for a source. A stream also has its file, and a second of samples that SFML copies once more.
template <class Source>
std::size_t sourceBytes(const Source& source) noexcept {
    if constexpr (requires { source.getSampleRate(); }) {
        return handleBytes(source) + 2 * sizeof(std::int16_t) * source.getSampleRate() * source.getChannelCount();
    } else {
        return std::size_t{16} << 10U;
    }
}

/// The strings of a listing.
template <class Names>
std::size_t listingBytes(const Names& names) noexcept {
    std::size_t bytes = 0;
    for (const auto& name : names) bytes += sizeof name + name.size();
    return bytes;
}

inline void requireImageSize(sf::Vector2u size) {
    if (pixelBytes(size) > maxBytes) lua_glue::fail("an image of %ux%u pixels takes 2 GiB or more", size.x, size.y);
}

inline void requireVertexCount(unsigned long long count) {
    if (count > maxBytes / sizeof(sf::Vertex)) lua_glue::fail("%llu vertices take 2 GiB or more", count);
}

}  // namespace lua_sf
