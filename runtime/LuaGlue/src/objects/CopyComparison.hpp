#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Whether the two values on top of the stack, which are copies of one C++ value made at different times, show that the
/// value has changed. Compares scalars, strings, containers and the data members of objects. Anything else, such as a
/// function, may be new in each copy, and so counts as unchanged. May raise a Lua error.
bool copiesDiffer(lua_State* state);

}  // namespace lua_glue::detail
