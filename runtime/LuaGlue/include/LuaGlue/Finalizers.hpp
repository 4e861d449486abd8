// Helpers for `__gc` metamethods.
#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Gives the value on top of the stack a new metatable whose only entry is `__gc`. May raise a Lua error.
inline void setFinalizer(lua_State* state, lua_CFunction finalize) {
    lua_createtable(state, 0, 1);
    lua_pushcfunction(state, finalize);
    lua_setfield(state, -2, "__gc");
    lua_setmetatable(state, -2);
}

/// Marks the object at index 1 for finalization again. A `__gc` that calls this runs after every collection.
inline void rearmFinalizer(lua_State* state) noexcept {
    lua_getmetatable(state, 1);
    lua_setmetatable(state, 1);
}

/// Whether Lua is running a finalizer. If so, the state may be closing, and Lua would never finalize an object created
/// now.
inline bool isRunningFinalizer(lua_State* state) noexcept {
    return lua_gc(state, LUA_GCISRUNNING) < 0;  // lua_gc returns -1 inside a finalizer.
}

}  // namespace lua_glue::detail
