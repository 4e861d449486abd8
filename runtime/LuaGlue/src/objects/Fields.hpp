#pragma once

#include <LuaGlue/Form.hpp>

namespace lua_glue::detail {

/// The field that the string at index 2 names, or null.
const Field* findField(lua_State* state, const Class& type);

/// Runs the getter of a field, whose receiver is at index 1, or with no `receivers` that of a variable. May raise.
int getField(lua_State* state, const Field& field, int receivers);

/// Sets `__index` and `__newindex` in the metatable on top of the stack. May raise.
void setFieldAccess(lua_State* state, const Class& type, Storage storage, bool readOnly);

}  // namespace lua_glue::detail
