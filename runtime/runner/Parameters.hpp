#pragma once

struct lua_State;

namespace lua_sf::runner {

/// Pushes onto `target` copies of the values from index `first` of `source`, which is another VM, and returns how many.
/// Only plain data can be copied. Errors are raised in `target`, and may leave values on the stack of `source`.
int copyParameters(lua_State* source, int first, lua_State* target);

}  // namespace lua_sf::runner
