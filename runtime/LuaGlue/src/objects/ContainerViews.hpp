#pragma once

// A container is copied to a table, so `object.array[1] = x` would change only that copy. A field therefore gives a
// view: a proxy table that reads the copy, and assigns the whole field at each write.

#include <LuaGlue/Descriptors.hpp>

namespace lua_glue::detail {

/// If the top of the stack is a table that `field` gave, replaces it with a view. The field's receiver, if it has one,
/// is at index 1. May raise.
void makeView(lua_State* state, const Field& field, int receivers);

/// If the value at `index` is a view, replaces it with its table. Never raises.
void unwrapView(lua_State* state, int index) noexcept;

}  // namespace lua_glue::detail
