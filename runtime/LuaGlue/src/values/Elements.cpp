#include <LuaGlue/Bindings.hpp>

namespace lua_glue {
namespace {

/// Asks for the length at each step, since the loop may change it.
int nextElement(lua_State* state) {
    const lua_Integer last = luaL_checkinteger(state, 2);
    const lua_Integer count = luaL_len(state, 1);
    if (count <= 0 || last >= count - 1) return 0;
    lua_pushinteger(state, last + 1);
    lua_geti(state, 1, last + 1);
    return 2;
}

}  // namespace

int pushElementIterator(lua_State* state) noexcept {
    lua_pushcfunction(state, nextElement);
    lua_pushvalue(state, 1);
    lua_pushinteger(state, -1);
    return 3;
}

}  // namespace lua_glue
