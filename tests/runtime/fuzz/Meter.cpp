// A native module that counts what the process holds, for growth.lua.

#include <LuaGlue/Lua.hpp>

#include <filesystem>
#include <iterator>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): GCC has no header for it
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();

namespace {

lua_Integer entriesIn(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), std::filesystem::directory_iterator());
}

/// Returns the bytes that are allocated, Lua's among them, the open descriptors and the threads.
int measure(lua_State* state) {
    lua_pushinteger(state, static_cast<lua_Integer>(__sanitizer_get_current_allocated_bytes()));
    lua_pushinteger(state, entriesIn("/proc/self/fd"));
    lua_pushinteger(state, entriesIn("/proc/self/task"));
    return 3;
}

}  // namespace

extern "C" int luaopen_meter(lua_State* state) {
    lua_pushcfunction(state, measure);
    return 1;
}
