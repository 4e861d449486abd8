#include "objects/CoroutineClose.hpp"

#include <LuaGlue/Finalizers.hpp>

namespace lua_glue::detail {
namespace {

/// The replacement for `coroutine.close`. Upvalue 1 is the original.
int closeCoroutine(lua_State* state) {
    const bool closesItself = lua_isnone(state, 1) || lua_tothread(state, 1) == state;
    // A coroutine that can yield has no finalizer on its own stack, even if one has resumed it.
    if (closesItself && lua_isyieldable(state) == 0 && isRunningFinalizer(state)) {
        return luaL_error(state, "a finalizer cannot close the running coroutine");
    }
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

}  // namespace

void guardCoroutineClose(lua_State* state) {
    const int top = lua_gettop(state);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(state, -1, LUA_COLIBNAME) == LUA_TTABLE) {
        lua_getfield(state, -1, "close");
        // A function with upvalues is already this wrapper, or a host's replacement.
        if (lua_iscfunction(state, -1) != 0 && !lua_getupvalue(state, -1, 1)) {
            lua_pushcclosure(state, closeCoroutine, 1);
            lua_setfield(state, -2, "close");
        }
    }
    lua_settop(state, top);
}

}  // namespace lua_glue::detail
