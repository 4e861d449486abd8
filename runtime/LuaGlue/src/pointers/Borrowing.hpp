#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Under `pushReferring`, how many arguments of the call stand at the bottom of the stack; elsewhere -1.
int referredArguments(lua_State* state) noexcept;

/// Makes the new object on top of the stack keep those arguments alive.
void keepReferredArguments(lua_State* state);

}  // namespace lua_glue::detail
