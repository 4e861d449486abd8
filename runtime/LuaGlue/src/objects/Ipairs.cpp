#include "objects/Ipairs.hpp"

#include "objects/Forms.hpp"

namespace lua_glue::detail {
namespace {

/// The replacement for `ipairs`. Upvalue 1 is the original.
int ipairsOfAny(lua_State* state) {
    if (!lua_isuserdata(state, 1) || !formOf(state, 1) || luaL_getmetafield(state, 1, "__pairs") == LUA_TNIL) {
        return lua_tocfunction(state, lua_upvalueindex(1))(state);
    }
    lua_pushvalue(state, 1);
    lua_call(state, 1, 4);
    return 4;
}

}  // namespace

void extendIpairs(lua_State* state) {
    const int top = lua_gettop(state);
    lua_pushglobaltable(state);
    lua_pushliteral(state, "ipairs");
    lua_pushvalue(state, -1);
    lua_rawget(state, -3);
    // A function with upvalues is already this wrapper, or a host's replacement.
    if (lua_iscfunction(state, -1) != 0 && !lua_getupvalue(state, -1, 1)) {
        lua_pushcclosure(state, ipairsOfAny, 1);
        lua_rawset(state, -3);
    }
    lua_settop(state, top);
}

}  // namespace lua_glue::detail
