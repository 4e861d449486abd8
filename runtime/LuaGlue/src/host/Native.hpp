#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::host {

/// Keeps the value at the absolute index `owner` as long as the one at `dependent`. Throws; never raises.
void keepAlive(lua_State* state, int dependent, int owner);

}  // namespace lua_glue::host
