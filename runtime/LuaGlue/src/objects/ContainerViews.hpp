#pragma once

// Reading a container field copies it to a table, so `object.array[1] = x` would change only the copy. The script
// therefore gets a view: a proxy table that reads from the copy, and assigns the whole field back on each write.

#include <LuaGlue/Descriptors.hpp>

namespace lua_glue::detail {

/// If the getter of `field` has left a table on top of the stack, replaces it with a view. If it has left a copy of an
/// object, makes that read-only. `receivers` is 1 if the field's object is at index 1, and 0 for a static variable. May
/// raise a Lua error.
void makeView(lua_State* state, const Field& field, int receivers);

/// If the value at `index` is a view, replaces it with the underlying table. Raises no Lua error.
void unwrapView(lua_State* state, int index) noexcept;

}  // namespace lua_glue::detail
