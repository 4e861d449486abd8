#pragma once

// A whole host, the one behind `luasf run`. Link LuaSF::Host; docs/hosting.md says how it behaves.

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

/// A module that is opened before the script starts, and that `require(name)` returns.
struct HostModule {
    const char* name;
    int (*open)(lua_State*);
};

/// Runs the game that belongs to this program, or else the script or game folder that the first argument names.
/// Call it once, from `main`, and return its result.
LUASF_HOST_API int runHost(int argc, char** argv, std::initializer_list<HostModule> modules = {});

}  // namespace lua_sf
