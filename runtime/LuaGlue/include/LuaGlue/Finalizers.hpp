#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Gives the value on top of the stack a metatable with nothing but `__gc`. May raise.
inline void setFinalizer(lua_State* state, lua_CFunction finalize) {
    lua_createtable(state, 0, 1);
    lua_pushcfunction(state, finalize);
    lua_setfield(state, -2, "__gc");
    lua_setmetatable(state, -2);
}

/// If so, the state may be closing, and Lua never finalizes what is made meanwhile.
inline bool isRunningFinalizer(lua_State* state) noexcept {
    return lua_gc(state, LUA_GCISRUNNING) < 0;  // It refuses every collector request there.
}

}  // namespace lua_glue::detail
