#pragma once

// `v[0], v[1] = v[1], other` gets a reference and then assigns twice, so the second assignment would copy what the
// first has just written. To refuse that, an assignment marks the references to its destination and to the members of
// that. A marked reference can be read and written through, but not given as a value, and neither can its members. The
// next reference to the same place is a new userdata.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Marks what Lua has of `destination`, which is on top of the stack, and of its members. May raise.
void markOverwritten(lua_State* state, const Resolved& destination);

/// The same for the value of class `type` at `address` within `parent`. Allocates nothing, and never raises.
void markOverwritten(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept;

}  // namespace lua_glue::detail
