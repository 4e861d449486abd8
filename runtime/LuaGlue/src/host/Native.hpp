#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::host {

/// Keeps the value at the absolute index `owner` alive as long as the value at `dependent` lives. May throw; raises no
/// Lua error.
void keepAlive(lua_State* state, int dependent, int owner);

}  // namespace lua_glue::host
