#pragma once

// Estimates of the native memory that SFML's objects hold, which pace the garbage collector (the rule key `size`), and
// limits on that memory.

#include <LuaGlue/Protect.hpp>

#include <SFML/Graphics/Vertex.hpp>
#include <SFML/System/Vector2.hpp>

#include <climits>
#include <cstdint>
#include <limits>

namespace lua_sf {

/// The largest image or vertex array, in bytes. SFML, its image codecs and OpenGL count bytes in an `int`.
inline constexpr std::uint64_t maxBytes = INT_MAX;

/// The size in bytes of an RGBA image. The result saturates on overflow, so that a length check against it fails.
constexpr std::uint64_t pixelBytes(sf::Vector2u size) noexcept {
    constexpr std::uint64_t most = (std::numeric_limits<std::uint64_t>::max)();
    const std::uint64_t pixels = std::uint64_t{size.x} * size.y;
    return pixels > most / 4 ? most : pixels * 4;
}

/// The nominal size of an object that holds a file, socket or window. It is large, so that the collector runs before a
/// loop that creates such objects exhausts the system's handles.
template <class T>
constexpr std::size_t handleBytes(const T& /*object*/) noexcept {
    return std::size_t{256} << 10U;
}

/// The size of a window or render texture: its colour buffer, its depth and stencil buffer, and its system handle.
template <class Target>
std::size_t targetBytes(const Target& target) noexcept {
    return handleBytes(target) + 2 * static_cast<std::size_t>(pixelBytes(target.getSize()));
}

/// The driver's memory for one OpenGL context. A software renderer needs more than this.
inline constexpr std::size_t contextBytes = std::size_t{16} << 20U;

/// The size of a sound or a sound stream. A sound has only its node in the mixer. A stream also has a file, and two
/// copies of one second of samples.
template <class Source>
std::size_t sourceBytes(const Source& source) noexcept {
    if constexpr (requires { source.getSampleRate(); }) {
        return handleBytes(source) + 2 * sizeof(std::int16_t) * source.getSampleRate() * source.getChannelCount();
    } else {
        return std::size_t{16} << 10U;
    }
}

/// The size of the names in an FTP directory listing.
template <class Names>
std::size_t listingBytes(const Names& names) noexcept {
    std::size_t bytes = 0;
    for (const auto& name : names) bytes += sizeof name + name.size();
    return bytes;
}

/// Throws if an image of this size would exceed `maxBytes`.
inline void requireImageSize(sf::Vector2u size) {
    if (pixelBytes(size) > maxBytes) lua_glue::fail("an image of %ux%u pixels takes 2 GiB or more", size.x, size.y);
}

/// Throws if this many vertices would exceed `maxBytes`.
inline void requireVertexCount(unsigned long long count) {
    if (count > maxBytes / sizeof(sf::Vertex)) lua_glue::fail("%llu vertices take 2 GiB or more", count);
}

}  // namespace lua_sf
