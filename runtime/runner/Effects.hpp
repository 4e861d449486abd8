#pragma once

struct lua_State;

namespace lua_sf::runner {

/// The Lua function `loadEffect(path, ...)`. Runs a file in a new VM, and returns the sound effect that the file
/// returns. The game's script never holds that VM, so the effect processes every block.
int loadEffect(lua_State* state);

/// The Lua function `send(effect, ...)`. Between two blocks, calls the receiver, which is the second function that the
/// effect's file returned, with copies of the values.
int sendToEffect(lua_State* state);

}  // namespace lua_sf::runner
