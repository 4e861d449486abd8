#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_sf {

/// Keeps the sound source at stack index `index` from being garbage collected until it stops playing. May run
/// finalizers, which may close the source. Throws on failure, and never raises a Lua error.
void keepWhilePlaying(lua_State* state, int index);

/// Stops the sources that `keepWhilePlaying` keeps. Throws on failure, and never raises a Lua error.
void stopPlayingSources(lua_State* state);

}  // namespace lua_sf
