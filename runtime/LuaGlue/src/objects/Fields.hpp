// `__index` and `__newindex` of bound classes.
#pragma once

#include <LuaGlue/Form.hpp>

namespace lua_glue::detail {

/// The field among `fields` whose name is the string at `index`. Null if there is none, or the value is not a string.
const Field* findField(lua_State* state, int index, List<Field> fields) noexcept;

/// Runs the getter of `field`, and wraps a container in a view. `receivers` is 1 if the field's object is at index 1,
/// and 0 for a static variable. May raise a Lua error.
int getField(lua_State* state, const Field& field, int receivers);

/// Sets `__index` and `__newindex` in the metatable on top of the stack. May raise a Lua error.
void setFieldAccess(lua_State* state, const Class& type, Storage storage, bool readOnly);

}  // namespace lua_glue::detail
