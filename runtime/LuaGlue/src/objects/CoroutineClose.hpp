#pragma once

#include <LuaGlue/Lua.hpp>

namespace lua_glue::detail {

/// Makes `coroutine.close` raise where the running coroutine would jump out of a finalizer: Lua 5.5 then takes that
/// finalizer to be running still, and never collects again. Does nothing if the library is not open. May raise.
void guardCoroutineClose(lua_State* state);

}  // namespace lua_glue::detail
