#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Wraps the global `ipairs` so that it iterates over a bound sequence as `pairs` does. The standard `ipairs` would
/// skip index 0 and raise an error after the last element, and no metamethod can change that. May raise a Lua error.
void extendIpairs(lua_State* state);

}  // namespace lua_glue::detail
