#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Wraps `coroutine.close` so that it raises an error when a finalizer closes the running coroutine. Otherwise Lua 5.5
/// jumps out of the finalizer, believes that it is still running, and never collects again. Does nothing if the
/// coroutine library is not open. May raise a Lua error.
void guardCoroutineClose(lua_State* state);

}  // namespace lua_glue::detail
