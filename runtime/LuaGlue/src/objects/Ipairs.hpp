#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Makes `ipairs` go through a bound sequence as `pairs` does. Lua's own would skip the element at index 0, and raise
/// after the last; no metamethod changes that. May raise.
void extendIpairs(lua_State* state);

}  // namespace lua_glue::detail
