#pragma once

// Other bindings of the API that the Lua benchmarks use. Each is a shared library, as LuaSF is, and sets the global
// `sf`.

struct lua_State;

extern "C" {
[[gnu::visibility("default")]] void openSol2Safe(lua_State* state);
[[gnu::visibility("default")]] void openSol2Unchecked(lua_State* state);
[[gnu::visibility("default")]] void openSol2Features(lua_State* state);
[[gnu::visibility("default")]] void openFloor(lua_State* state);
}
