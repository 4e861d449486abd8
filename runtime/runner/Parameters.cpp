#include "Parameters.hpp"

#include <LuaGlue/Lua.hpp>

#include <cstddef>

namespace lua_sf::runner {
namespace {

constexpr int deepestTable = 16;

void copyValue(lua_State* source, int index, lua_State* target, int depth) {
    luaL_checkstack(target, 3, "too many parameters");
    std::size_t size = 0;
    switch (lua_type(source, index)) {
        case LUA_TNIL:
            return lua_pushnil(target);
        case LUA_TBOOLEAN:
            return lua_pushboolean(target, lua_toboolean(source, index));
        case LUA_TNUMBER:
            if (lua_isinteger(source, index) != 0) return lua_pushinteger(target, lua_tointeger(source, index));
            return lua_pushnumber(target, lua_tonumber(source, index));
        case LUA_TSTRING: {
            const char* text = lua_tolstring(source, index, &size);
            lua_pushlstring(target, text, size);
            return;
        }
        case LUA_TTABLE:
            break;
        default:
            luaL_error(target, "cannot send a %s: only booleans, numbers, strings and tables of them are copied",
                       luaL_typename(source, index));
    }
    if (depth == deepestTable || lua_checkstack(source, 2) == 0) {
        luaL_error(target, "cannot send a table that holds itself, or nests deeper than %d", deepestTable);
    }
    lua_newtable(target);
    for (lua_pushnil(source); lua_next(source, index) != 0; lua_pop(source, 1)) {
        copyValue(source, lua_gettop(source) - 1, target, depth + 1);
        copyValue(source, lua_gettop(source), target, depth + 1);
        lua_rawset(target, -3);
    }
}

}  // namespace

void copyParameter(lua_State* source, int index, lua_State* target) { copyValue(source, index, target, 0); }

}  // namespace lua_sf::runner
