#pragma once

struct lua_State;

namespace lua_sf::runner {

/// Pushes onto `target` a copy of the value at `index` in `source`, which is another VM. Only plain data can be copied.
/// Errors are raised in `target`, and may leave values on the stack of `source`.
void copyParameter(lua_State* source, int index, lua_State* target);

}  // namespace lua_sf::runner
