#pragma once

// A cursor is a small object, returned by value, that points into the arguments of the call that made it, such as an
// iterator or a node of a document. Those arguments are its sources. Lua owns a cursor, but it is invalidated like a
// volatile reference, and a call on a cursor counts as a call on its first source.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Makes the new object on top of the stack a cursor into `source`. If `source` is itself a cursor, the new one gets
/// the same sources. May throw; raises no Lua error.
void addSource(lua_State* state, Control& source);

}  // namespace lua_glue::detail
