#pragma once

// How well a Lua value fits a C++ type, and why it does not. Nothing here raises a Lua error.

#include <LuaGlue/Export.hpp>
#include <LuaGlue/Lua.hpp>

#include <cstdint>

namespace lua_glue {

/// Best first. Of the overloads that accept a call, the one with the lowest sum wins.
enum class Match : std::uint8_t { Exact, Numeric, Table, Implicit, Loose, None };

/// The cause of a mismatch. Checks get a null one until a call has failed, so a good call formats nothing.
struct Why {
    char text[256] = "";
};

/// Records a printf-style cause and returns Match::None.
LUAGLUE_API Match refuse(Why* why, const char* format, ...) noexcept;

/// Records "expected `type`, got ..." and returns Match::None.
LUAGLUE_API Match expected(Why* why, const char* type, lua_State* state, int index) noexcept;

/// Puts a printf-style place, such as a field, before the recorded cause and returns Match::None.
LUAGLUE_API Match within(Why* why, const char* format, ...) noexcept;

/// Accepts an integer, or a float with an integral value, from `low` to `high`.
LUAGLUE_API Match matchInteger(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                               Why* why) noexcept;

/// The same, but a fraction stands for the nearest integer, and loses to an overload that takes it as it is.
LUAGLUE_API Match matchRounded(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                               Why* why) noexcept;

/// Accepts any integer as the bits of a std::uint64_t, and a whole float up to 2^64 as its value.
LUAGLUE_API Match matchUnsigned(lua_State* state, int index, lua_Integer& value, Why* why) noexcept;

/// Whether no number in a value, or in the tables inside it, is negative. The value must have passed a check of its
/// type, which bounds its depth.
LUAGLUE_API bool hasNoNegative(lua_State* state, int index, Why* why);

LUAGLUE_API Match matchNumber(lua_State* state, int index, Why* why) noexcept;

/// Accepts values of one Lua type, such as LUA_TSTRING.
LUAGLUE_API Match matchType(lua_State* state, int index, int type, Why* why) noexcept;

using Matcher = Match (*)(lua_State* state, int index, Why* why);

inline constexpr lua_Unsigned anyLength = ~lua_Unsigned{0};

/// Accepts a dense, 1-based table whose elements pass `element`, and ranks it as its worst element.
LUAGLUE_API Match matchSequence(lua_State* state, int index, Matcher element, lua_Unsigned length, Why* why);

}  // namespace lua_glue
