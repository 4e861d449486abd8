#pragma once

struct lua_State;

namespace lua_sf::runner {

/// `loadEffect(path, ...)`: runs a file in a VM of its own, and returns the effect function that the file returns.
/// Nothing else uses that VM, so the effect gets every block.
int loadEffect(lua_State* state);

/// `send(effect, ...)`: between two blocks, calls the second function that the effect's file returned.
int sendToEffect(lua_State* state);

}  // namespace lua_sf::runner
