#include <LuaGlue/Bindings.hpp>
#include <LuaGlue/Ranges.hpp>

namespace lua_glue {
namespace {

/// The iterator over a bound sequence. It reads the length at each step, since the loop's body may change it.
int nextElement(lua_State* state) {
    const lua_Integer last = luaL_checkinteger(state, 2);
    const lua_Integer count = luaL_len(state, 1);
    if (count <= 0 || last >= count - 1) return 0;
    lua_pushinteger(state, last + 1);
    lua_geti(state, 1, last + 1);
    return 2;
}

int nextInList(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    const lua_Integer next = luaL_intop(+, luaL_checkinteger(state, 2), 1);
    lua_pushinteger(state, next);
    return lua_rawgeti(state, 1, next) == LUA_TNIL ? 0 : 2;
}

}  // namespace

int pushListIterator(lua_State* state) noexcept {
    lua_pushcfunction(state, nextInList);
    lua_insert(state, -2);
    lua_pushinteger(state, 0);
    return 3;
}

int pushElementIterator(lua_State* state) noexcept {
    lua_pushcfunction(state, nextElement);
    lua_pushvalue(state, 1);
    lua_pushinteger(state, -1);
    return 3;
}

}  // namespace lua_glue
