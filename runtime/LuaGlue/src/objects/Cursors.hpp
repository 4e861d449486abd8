#pragma once

// A cursor is a small object, returned by value, that points into what its call was given, such as a document's node.
// Lua owns it, but it ends like a volatile reference, and a call on it counts as one on its first source.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Makes the new object on top of the stack a cursor into the memory that `source` manages or, if that is a cursor,
/// points into. Throws; never raises.
void addSource(lua_State* state, Control& source);

}  // namespace lua_glue::detail
