#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_sf {

/// Keeps the sound source at `index` from the collector until it is no longer playing. Throws; never raises. Finalizers
/// may run, and close the source.
void keepWhilePlaying(lua_State* state, int index);

}  // namespace lua_sf
