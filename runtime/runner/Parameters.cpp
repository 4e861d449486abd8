#include "Parameters.hpp"

#include <LuaGlue/Lua.hpp>

#include <cstddef>

namespace lua_sf::runner {
namespace {

constexpr int deepestTable = 16;

/// Pushes onto `target` a deep copy of the value at `index` of `source`. `copies` is the stack index in `target` of a
/// table that maps the address of each table in `source` to its copy.
void copyValue(lua_State* source, int index, lua_State* target, int copies, int depth) {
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
    // A table that is reached twice is copied once, so the work is bounded by the size of the data.
    const void* original = lua_topointer(source, index);
    if (lua_rawgetp(target, copies, original) == LUA_TTABLE) return;
    lua_pop(target, 1);
    if (depth == deepestTable || lua_checkstack(source, 2) == 0) {
        luaL_error(target, "cannot send tables that nest deeper than %d", deepestTable);
    }
    lua_newtable(target);
    lua_pushvalue(target, -1);
    lua_rawsetp(target, copies, original);
    for (lua_pushnil(source); lua_next(source, index) != 0; lua_pop(source, 1)) {
        copyValue(source, lua_gettop(source) - 1, target, copies, depth + 1);
        copyValue(source, lua_gettop(source), target, copies, depth + 1);
        lua_rawset(target, -3);
    }
}

}  // namespace

int copyParameters(lua_State* source, int first, lua_State* target) {
    lua_newtable(target);
    const int copies = lua_gettop(target);
    const int last = lua_gettop(source);
    for (int index = first; index <= last; ++index) copyValue(source, index, target, copies, 0);
    lua_remove(target, copies);
    return last - first + 1;
}

}  // namespace lua_sf::runner
