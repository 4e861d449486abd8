#pragma once

// Codecs of strings. Text in Lua is always UTF-8, whatever the locale.

#include <LuaGlue/Codec.hpp>

#include <string>
#include <string_view>

namespace lua_glue {

/// Converts UTF-8 to code points. Each maximal invalid sequence becomes U+FFFD.
LUAGLUE_API std::u32string decodeUtf8(std::string_view text);
/// Converts code points to UTF-8. Surrogates and values past U+10FFFF become U+FFFD.
LUAGLUE_API std::string encodeUtf8(std::u32string_view text);
/// Pushes what `encodeUtf8` returns. May raise a Lua error or throw.
LUAGLUE_API void pushUtf8(lua_State* state, std::u32string_view text);

/// Converts UTF-8 to UTF-16 or UTF-32, whichever wchar_t holds. Invalid input becomes U+FFFD.
LUAGLUE_API std::wstring toWide(std::string_view text);
/// Converts wide text to UTF-8. Invalid input becomes U+FFFD.
LUAGLUE_API std::string fromWide(std::wstring_view text);

/// Accepts a string that contains no NUL byte, which would silently truncate it as a C string.
LUAGLUE_API Match matchTerminated(lua_State* state, int index, Why* why) noexcept;

/// `read` returns a view of Lua's own string, which is valid only while Lua keeps that string alive.
template <>
struct Codec<std::string_view> {
    static Match check(lua_State* state, int index, Why* why) { return matchType(state, index, LUA_TSTRING, why); }

    static std::string_view read(lua_State* state, int index) {
        if (lua_type(state, index) != LUA_TSTRING) fail("a string changed in use");
        std::size_t size = 0;
        const char* text = lua_tolstring(state, index, &size);
        return {text, size};
    }

    static void push(lua_State* state, std::string_view text) { lua_pushlstring(state, text.data(), text.size()); }
};

using TextCodec = Codec<std::string_view>;

template <>
struct Codec<std::string> : TextCodec {
    static std::string read(lua_State* state, int index) { return std::string(TextCodec::read(state, index)); }
};

template <>
struct Codec<const char*> {
    static Match check(lua_State* state, int index, Why* why) { return matchTerminated(state, index, why); }
    static const char* read(lua_State* state, int index) { return TextCodec::read(state, index).data(); }
    static void push(lua_State* state, const char* text) { lua_pushstring(state, text); }
};

template <>
struct Codec<std::u32string> : TextCodec {
    static std::u32string read(lua_State* state, int index) { return decodeUtf8(TextCodec::read(state, index)); }
    static void push(lua_State* state, std::u32string_view text) { pushUtf8(state, text); }
};

template <>
struct Codec<std::wstring> : TextCodec {
    static std::wstring read(lua_State* state, int index) { return toWide(TextCodec::read(state, index)); }
    static void push(lua_State* state, std::wstring_view text) { pushText(state, fromWide(text)); }
};

}  // namespace lua_glue
