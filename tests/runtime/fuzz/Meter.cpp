// A native module that counts what the process holds, for growth.lua.

#include <LuaGlue/Lua.hpp>

#include <dlfcn.h>

#include <filesystem>
#include <iterator>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): GCC has no header for it
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();

namespace {

lua_Integer entriesIn(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator());
}

/// Returns the bytes that are allocated, Lua's among them.
int bytes(lua_State* state) {
    lua_pushinteger(state, static_cast<lua_Integer>(__sanitizer_get_current_allocated_bytes()));
    return 1;
}

/// Returns the open descriptors and the threads.
int resources(lua_State* state) {
    lua_pushinteger(state, entriesIn("/proc/self/fd"));
    lua_pushinteger(state, entriesIn("/proc/self/task"));
    return 2;
}

/// A function of a library that SFML has loaded.
template <class Signature>
Signature* loaded(lua_State* state, const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void* function = handle ? dlsym(handle, name) : nullptr;
    if (!function) luaL_error(state, "%s has not been loaded from %s", name, library);
    return reinterpret_cast<Signature*>(function);
}

void* display = nullptr;

/// Notes SFML's connection to the X server. An OpenGL context must be active.
int findDisplay(lua_State* state) {
    display = loaded<void*()>(state, "libGL.so.1", "glXGetCurrentDisplay")();
    return display ? 0 : luaL_error(state, "no OpenGL context is active");
}

/// Empties Xlib's queue, where SFML leaves the last events of a closed window, in C++ programs too.
int discardEvents(lua_State* state) {
    loaded<int(void*, int)>(state, "libX11.so.6", "XSync")(display, 1);
    return 0;
}

}  // namespace

extern "C" int luaopen_meter(lua_State* state) {
    constexpr luaL_Reg functions[] = {{"bytes", bytes},
                                      {"resources", resources},
                                      {"findDisplay", findDisplay},
                                      {"discardEvents", discardEvents},
                                      {nullptr, nullptr}};
    luaL_newlib(state, functions);
    return 1;
}
