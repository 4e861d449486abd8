#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Inside `pushReferring`, the number of the call's arguments that are at the bottom of the stack. Elsewhere, -1.
int referredArguments(lua_State* state) noexcept;

/// Inside `pushReferring`, makes the new object on top of the stack retain the call's arguments.
void keepReferredArguments(lua_State* state);

}  // namespace lua_glue::detail
