#include "SampleTables.hpp"

#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>

namespace lua_sf::effect {
namespace {

/// `readTable` pops elements in batches of this size, which saves an API call for each element.
constexpr lua_Integer batch = 16;

/// Whether the table has any key besides 1 to `length`, all of which it is known to have.
bool hasOtherKeys(lua_State* state, int table, lua_Integer length, Origin origin) {
    // `fillTable` put the elements in the table's array part, which lua_next visits first. So if no key follows the
    // last element, there is no other key.
    if (origin == Origin::FillTable && length != 0) {
        lua_pushinteger(state, length);
        if (lua_next(state, table) == 0) return false;
        lua_pop(state, 2);
    }
    lua_Integer keys = 0;
    for (lua_pushnil(state); lua_next(state, table) != 0; lua_pop(state, 1)) ++keys;
    return keys != length;
}

}  // namespace

std::size_t sampleCount(lua_State* state, unsigned int frames, unsigned int channels) {
    const std::uint64_t count = std::uint64_t{frames} * channels;
    if (count > INT_MAX / sizeof(float)) luaL_error(state, "the number of samples overflows");
    return static_cast<std::size_t>(count);
}

unsigned int readCount(lua_State* state, int index, const char* name, unsigned int most) {
    int isInteger = 0;
    const lua_Integer count = lua_type(state, index) == LUA_TNUMBER ? lua_tointegerx(state, index, &isInteger) : 0;
    if (isInteger == 0 || count < 0 || count > lua_Integer{most}) {
        const char* given =
            lua_type(state, index) == LUA_TNUMBER ? luaL_tolstring(state, index, nullptr) : luaL_typename(state, index);
        luaL_error(state, "%s must be an integer from 0 to %I, got %s", name, lua_Integer{most}, given);
    }
    return static_cast<unsigned int>(count);
}

void fillTable(lua_State* state, int table, const float* samples, std::size_t count, std::size_t previousCount) {
    lua_Integer key = 1;
    for (std::size_t i = 0; i < count; ++i) {
        lua_pushnumber(state, samples ? samples[i] : 0);
        lua_rawseti(state, table, key++);
    }
    // Goes on past `previousCount`, because the script may have appended elements.
    for (; lua_rawgeti(state, table, key) != LUA_TNIL || key <= static_cast<lua_Integer>(previousCount); ++key) {
        lua_pushnil(state);
        lua_rawseti(state, table, key);
        lua_pop(state, 1);
    }
    lua_pop(state, 1);
}

void readTable(lua_State* state, int table, Origin origin, const char* name, float* samples, std::size_t count,
               std::size_t capacity) {
    if (!lua_istable(state, table)) luaL_error(state, "%s must be a table, got %s", name, luaL_typename(state, table));
    const auto length = static_cast<lua_Integer>(lua_rawlen(state, table));
    const auto wanted = static_cast<lua_Integer>(count);
    if (length < wanted || length > static_cast<lua_Integer>(capacity)) {
        luaL_error(state, "%s must have from %I to %I samples, got %I", name, wanted,
                   static_cast<lua_Integer>(capacity), length);
    }
    luaL_checkstack(state, batch + LUA_MINSTACK, nullptr);
    const int top = lua_gettop(state);
    for (lua_Integer key = 1; key <= length; ++key) {
        if (lua_rawgeti(state, table, key) != LUA_TNUMBER) {
            luaL_error(state, "%s[%I] must be a number, got %s", name, key, luaL_typename(state, -1));
        }
        if (key <= wanted) {
            const lua_Number sample = lua_tonumber(state, -1);
            // A single infinite or NaN sample would silence the whole mix.
            const bool isFinite = std::abs(sample) <= (std::numeric_limits<float>::max)();
            if (!isFinite) luaL_error(state, "%s[%I] is not a finite float", name, key);
            samples[key - 1] = static_cast<float>(sample);
        }
        if (key % batch == 0) lua_settop(state, top);
    }
    lua_settop(state, top);
    if (hasOtherKeys(state, table, length, origin))
        luaL_error(state, "%s must be a dense array with no other keys", name);
}

}  // namespace lua_sf::effect
