#pragma once

// The special codecs that callback_codecs.json names. docs/callbacks.md has their contracts.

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

// The same two for a lua_glue::Object and a lua_glue::StateView, which enter the VM themselves. Those types are
// template parameters so that the bindings, which include this header, need not include <LuaGlue/LuaGlue.hpp>.

/// `label` names the callback in deferred errors.
template <class Fn, class Codec, class Object>
    requires std::is_class_v<Object>
Fn from_object(const Object& function, std::string_view label = {}) {  // NOLINT(readability-identifier-naming)
    if (Codec::allowsNil && !function.valid()) return {};
    const lua_glue::CallbackLabel labelled(label);
    return function.template as<lua_glue::Coded<Fn, Codec>>().function;
}

/// A native function defers no errors, so it has no use for a label.
template <class Fn, class Codec, class StateView>
    requires std::is_class_v<StateView>
auto to_object(const StateView& state, const Fn& function,
               std::string_view /*label*/ = {}) {  // NOLINT(readability-identifier-naming)
    return MakeObject(state, lua_glue::Coded<Fn, Codec>{function});
}

}  // namespace lua_sf::callback
