#pragma once

// Codecs for SFML's callbacks whose signatures have no automatic Lua form. callback_codecs.json lists them, and
// docs/callbacks.md describes the Lua function that each expects.
//
// A codec's `read` wraps the Lua function at a stack index in a std::function. `allowsNil` says whether nil is accepted
// too, as an empty function.

#include <LuaGlue/Callback.hpp>
#include <LuaSF/EffectCodec.hpp>

#include <SFML/Audio/PlaybackDevice.hpp>
#include <SFML/Graphics/Text.hpp>

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace lua_sf::callback {

/// The callback of `Text::setGlyphPreProcessor`, which may change each glyph's style, colours and outline.
struct LUASF_API GlyphPreProcessorCodec {
    static constexpr bool allowsNil = true;
    static sf::Text::GlyphPreProcessor read(lua_State* state, int index);
};

/// The callback of `Sftp::download`. The Lua function gets each block as a string, and returns whether to continue.
struct LUASF_API SftpDownloadBufferCodec {
    static constexpr bool allowsNil = false;
    static std::function<bool(const void*, std::size_t)> read(lua_State* state, int index);
};

/// The callback of `Sftp::upload`. The Lua function gets the buffer's capacity, and returns the next bytes to send.
struct LUASF_API SftpUploadBufferCodec {
    static constexpr bool allowsNil = false;
    static std::function<bool(void*, std::size_t&)> read(lua_State* state, int index);
};

/// The callback of `PlaybackDevice::setNotificationCallback`, which SFML calls on its own thread. Each notification is
/// queued, and the Lua function runs when a host thread next enters or leaves the VM.
struct LUASF_API NativeThreadBoundaryCodec {
    static constexpr bool allowsNil = true;
    static sf::PlaybackDevice::NotificationCallback read(lua_State* state, int index);
};

/// Converts the Lua function at `index` to the std::function type `Fn`. If the codec allows nil, nil gives an empty
/// `Fn`. Any other value throws std::runtime_error. The caller must hold the VM. Never raises a Lua error.
template <class Fn, class Codec>
Fn from_object(lua_State* state, int index) {  // NOLINT(readability-identifier-naming): hosts rely on the name
    if (Codec::allowsNil && lua_isnoneornil(state, index)) return {};
    if (!lua_isfunction(state, index)) lua_glue::fail("expected function, got %s", luaL_typename(state, index));
    return Codec::read(state, index);
}

/// Pushes a Lua function that calls `function`, or nil if `function` is empty, and returns its stack index. The codec
/// must have `push`. The caller must hold the VM. Throws on failure, and never raises a Lua error.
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

// The overloads below take a lua_glue::Object and a lua_glue::StateView, and enter the VM themselves. Those types are
// template parameters so that the bindings, which include this header, need not include <LuaGlue/LuaGlue.hpp>.

/// Converts a handle on a Lua function to the std::function type `Fn`. `label` names the callback in deferred errors.
template <class Fn, class Codec, class Object>
    requires std::is_class_v<Object>
Fn from_object(const Object& function, std::string_view label = {}) {  // NOLINT(readability-identifier-naming)
    if (Codec::allowsNil && !function.valid()) return {};
    const lua_glue::CallbackLabel labelled(label);
    return function.template as<lua_glue::Coded<Fn, Codec>>().function;
}

/// Returns a lua_glue::Object with a Lua function that calls `function`. The label is ignored, because a native
/// function has no deferred errors.
template <class Fn, class Codec, class StateView>
    requires std::is_class_v<StateView>
auto to_object(const StateView& state, const Fn& function,
               std::string_view /*label*/ = {}) {  // NOLINT(readability-identifier-naming)
    return MakeObject(state, lua_glue::Coded<Fn, Codec>{function});
}

}  // namespace lua_sf::callback
