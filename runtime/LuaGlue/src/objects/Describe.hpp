#pragma once

#include <LuaGlue/Descriptors.hpp>

namespace lua_glue::detail {

/// Pushes the `__tostring` of a value class, which shows the class's `parts`. May raise a Lua error.
void pushToString(lua_State* state, const Class& type);

}  // namespace lua_glue::detail
