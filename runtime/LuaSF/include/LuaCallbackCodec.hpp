#pragma once

// The special codecs that callback_codecs.json names. docs/callbacks.md has their contracts.

#include <LuaGlue/Protect.hpp>
#include <LuaSF/EffectCodec.hpp>

#include <SFML/Audio/PlaybackDevice.hpp>
#include <SFML/Graphics/Text.hpp>

#include <cstddef>
#include <functional>
#include <utility>

namespace lua_sf::callback {

struct LUASF_API GlyphPreProcessorCodec {
    static constexpr bool allowsNil = true;
    static sf::Text::GlyphPreProcessor read(lua_State* state, int index);
};

struct LUASF_API SftpDownloadBufferCodec {
    static constexpr bool allowsNil = false;
    static std::function<bool(const void*, std::size_t)> read(lua_State* state, int index);
};

struct LUASF_API SftpUploadBufferCodec {
    static constexpr bool allowsNil = false;
    static std::function<bool(void*, std::size_t&)> read(lua_State* state, int index);
};

/// Queues each notification for the next time that a host's thread enters or leaves the VM.
struct LUASF_API NativeThreadBoundaryCodec {
    static constexpr bool allowsNil = true;
    static sf::PlaybackDevice::NotificationCallback read(lua_State* state, int index);
};

/// The Lua function at `index` as an `Fn`, which is empty for a nil that the codec allows. The caller holds the VM.
/// Throws std::runtime_error for any other value; never raises.
template <class Fn, class Codec>
Fn from_object(lua_State* state, int index) {  // NOLINT(readability-identifier-naming): hosts rely on the name
    if (Codec::allowsNil && lua_isnoneornil(state, index)) return {};
    if (!lua_isfunction(state, index)) lua_glue::fail("expected function, got %s", luaL_typename(state, index));
    return Codec::read(state, index);
}

/// Pushes `function`, or nil if it is empty, and returns its stack index. For codecs with the direction `toLua`. The
/// caller holds the VM. Throws; never raises.
template <class Fn, class Codec>
int to_object(lua_State* state, Fn function) {  // NOLINT(readability-identifier-naming): hosts rely on the name
    lua_glue::reserveStack(state, 1);
    if (function) {
        Codec::push(state, std::move(function));
    } else {
        lua_pushnil(state);
    }
    return lua_gettop(state);
}

}  // namespace lua_sf::callback
