#pragma once

struct lua_State;

namespace lua_sf::runner {

/// Under `luasf run --watch`, makes the state list each file that it is about to change, so that the watcher can tell
/// the game's writes from the user's. The list is the file LUASF_WRITE_JOURNAL: absolute paths, each ended by a zero
/// byte. Raises Lua errors.
void journalWrites(lua_State* state);

}  // namespace lua_sf::runner
