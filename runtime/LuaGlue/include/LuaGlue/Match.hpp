#pragma once

// Checks of how well a Lua value fits a C++ type. Each returns a Match and, for Match::None, writes the reason to `why`
// unless that is null. None of them raises a Lua error.

#include <LuaGlue/Export.hpp>
#include <LuaGlue/Lua.hpp>

#include <cstdint>

namespace lua_glue {

/// The quality of a match, best first. Among the overloads that accept a call, the lowest sum over the arguments wins.
enum class Match : std::uint8_t { Exact, Numeric, Table, Implicit, Loose, None };

/// The reason for a mismatch. Checks get a null `Why*` until the call is known to fail, so a successful call formats no
/// text.
struct Why {
    char text[256] = "";
};

/// Writes a printf-style reason to `why`, and returns Match::None.
LUAGLUE_API Match refuse(Why* why, const char* format, ...) noexcept;

/// Writes "expected `type`, got ..." about the value at `index` to `why`, and returns Match::None.
LUAGLUE_API Match expected(Why* why, const char* type, lua_State* state, int index) noexcept;

/// Prefixes the reason in `why` with a printf-style location, such as a field's name, and returns Match::None.
LUAGLUE_API Match within(Why* why, const char* format, ...) noexcept;

/// Accepts an integer, or a float with an integral value, from `low` to `high`. Stores it in `value`.
LUAGLUE_API Match matchInteger(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                               Why* why) noexcept;

/// Like matchInteger, but also accepts a fraction, which it rounds to the nearest integer and ranks as Match::Loose.
LUAGLUE_API Match matchRounded(lua_State* state, int index, lua_Integer low, lua_Integer high, lua_Integer& value,
                               Why* why) noexcept;

/// Accepts a std::uint64_t: any integer, taken as its bit pattern, or a whole float below 2^64. Stores the bits in
/// `value`.
LUAGLUE_API Match matchUnsigned(lua_State* state, int index, lua_Integer& value, Why* why) noexcept;

/// Whether the value at `index` contains no negative number, even in nested tables. The value must have passed the
/// check of its type, which rules out cyclic tables.
LUAGLUE_API bool hasNoNegative(lua_State* state, int index, Why* why);

/// Accepts a float as Match::Exact, and an integer as Match::Numeric.
LUAGLUE_API Match matchNumber(lua_State* state, int index, Why* why) noexcept;

/// Accepts values of one Lua type, such as LUA_TSTRING.
LUAGLUE_API Match matchType(lua_State* state, int index, int type, Why* why) noexcept;

/// A function that checks the value at `index`, such as `check<T>`.
using Matcher = Match (*)(lua_State* state, int index, Why* why);

/// The `length` for matchSequence that accepts a table of any length.
inline constexpr lua_Unsigned anyLength = ~lua_Unsigned{0};

/// Accepts a table with exactly the keys 1 to `length`, whose values all pass `element`. Returns the worst of their
/// matches.
LUAGLUE_API Match matchSequence(lua_State* state, int index, Matcher element, lua_Unsigned length, Why* why);

}  // namespace lua_glue
