#pragma once

// `v[0], v[1] = v[1], other` gets a reference and then assigns twice, so the second assignment would copy what the
// first has just written. To refuse that, an assignment marks the references to its destination and to the members of
// that, until the script gets each reference again.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// The mark of the writable reference or alias at `index`, or null if the value is anything else.
bool* overwrittenMarkOf(lua_State* state, int index) noexcept;

/// Marks the reference or alias on top of the stack, and its members. May raise.
void markOverwritten(lua_State* state);

/// Marks what Lua has of the value of class `type` at `address` within `parent`. Allocates nothing, and never raises.
void markOverwritten(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept;

}  // namespace lua_glue::detail
