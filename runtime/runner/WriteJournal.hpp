#pragma once

struct lua_State;

namespace lua_sf::runner {

/// If LUASF_WRITE_JOURNAL is set, wraps the Lua functions that change files, so that each path is first appended to the
/// file that the variable names: absolute, and ended by a zero byte. `luasf run --watch` reads that journal to tell the
/// game's own writes from the user's edits. Raises Lua errors.
void journalWrites(lua_State* state);

}  // namespace lua_sf::runner
