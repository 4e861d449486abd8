#pragma once

#include <lua.hpp>

// sol2 3.5 predates Lua 5.5. These make it compile, and touch no call path.
#define KEPLER_PROJECT_COMPAT53_H_
#define LUA_ERRGCMM (LUA_ERRERR + 2)
#define lua_newstate(allocate, context) lua_newstate(allocate, context, 0)

#include <sol/sol.hpp>
