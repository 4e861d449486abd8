// Includes the C API of Lua, and checks that LuaGlue supports its version and configuration.
#pragma once

extern "C" {
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
}

static_assert(LUA_VERSION_NUM == 505, "LuaGlue needs the headers of Lua 5.5");
static_assert(
    sizeof(lua_Integer) == 8,
    "LuaGlue needs 64-bit Lua integers, to hold unsigned 32-bit and 64-bit values: build Lua without LUA_32BITS");

namespace lua_glue::detail {

/// The type of a variable whose address is a key in a Lua table. It must not be const, because a linker may merge equal
/// constants into one address.
using RegistryKey = char;

}  // namespace lua_glue::detail
