#pragma once

// Detects swaps that references would break. `v[0], v[1] = v[1], v[0]` reads two references and then assigns twice, so
// the second assignment would copy the value that the first has just written.
//
// To make that an error, an assignment marks the existing references to its destination and to the destination's
// members as overwritten. A script can still access the fields of a marked reference, but cannot pass it or its members
// as a value. Reading the same location again gives a new, unmarked userdata.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Marks the references to `destination`, which is on top of the stack, and to its members. May raise a Lua error.
void markOverwritten(lua_State* state, const Resolved& destination);

/// Marks the references to the value of class `type` at `address` inside `parent`, and to its members. Allocates
/// nothing and raises no Lua error.
void markOverwritten(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept;

}  // namespace lua_glue::detail
