#pragma once

#include <LuaGlue/Form.hpp>

namespace lua_glue::detail {

/// Sets `__index` and `__newindex` in the metatable on top of the stack. May raise.
void setFieldAccess(lua_State* state, const Class& type, Storage storage, bool readOnly);

}  // namespace lua_glue::detail
