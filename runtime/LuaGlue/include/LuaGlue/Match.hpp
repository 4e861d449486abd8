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

/// Accepts an integer, or a float with an integral value, from `low` to `high`. The range 0..LUA_MAXINTEGER stands
/// for all of std::uint64_t, whose upper half Lua holds as floats.
LUAGLUE_API Match matchInteger(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                               Why* why) noexcept;

LUAGLUE_API Match matchNumber(lua_State* state, int index, Why* why) noexcept;

/// Accepts values of one Lua type, such as LUA_TSTRING.
LUAGLUE_API Match matchType(lua_State* state, int index, int type, Why* why) noexcept;

using Check = Match (*)(lua_State* state, int index, Why* why);

inline constexpr lua_Unsigned anyLength = ~lua_Unsigned{0};

/// Accepts a dense, 1-based table whose elements pass `element`, and ranks it as its worst element.
LUAGLUE_API Match matchSequence(lua_State* state, int index, Check element, lua_Unsigned length, Why* why);

}  // namespace lua_glue
