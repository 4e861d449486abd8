#pragma once

struct lua_State;

namespace lua_sf::runner {

/// Copies the values on the stack of `source`, from index `first` on, to the stack of `target`, which is another VM.
/// Returns their number. Only nil, booleans, numbers, strings and tables of those can be copied. Errors are raised in
/// `target`, and may leave extra values on the stack of `source`.
int copyParameters(lua_State* source, int first, lua_State* target);

}  // namespace lua_sf::runner
