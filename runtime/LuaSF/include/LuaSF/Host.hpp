#pragma once

// A ready-made host, which `luasf run` and shipped games use. Link to LuaSF::Host; docs/hosting.md describes it.

#include <initializer_list>

#if defined(LUASF_STATIC)
#define LUASF_HOST_API
#elif !defined(_WIN32)
#define LUASF_HOST_API __attribute__((visibility("default")))
#elif defined(LuaSF_host_EXPORTS)
#define LUASF_HOST_API __declspec(dllexport)
#else
#define LUASF_HOST_API __declspec(dllimport)
#endif

struct lua_State;

namespace lua_sf {

/// A native Lua module. The host calls `open` before the script starts, and `require(name)` returns the result.
struct HostModule {
    const char* name;
    int (*open)(lua_State*);
};

/// Runs the game that luasf-game.txt beside the program names. Without that file, runs the script or game folder in the
/// first argument. Call it once, from `main`, and return its result as the exit status.
LUASF_HOST_API int runHost(int argc, char** argv, std::initializer_list<HostModule> modules = {});

}  // namespace lua_sf
