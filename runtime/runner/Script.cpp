#include "Script.hpp"

#include <LuaGlue/Lua.hpp>

#include <cstring>

#include "ErrorReporter.hpp"

namespace runner {
namespace {

// In each search path, @ stands for the folder.
constexpr const char* luaModules = "@" LUA_DIRSEP "?.lua;@" LUA_DIRSEP "?" LUA_DIRSEP "init.lua;";
#if defined(_WIN32)
constexpr const char* nativeModules = "@\\?.dll;";
#elif defined(__APPLE__)
constexpr const char* nativeModules = "@/?.so;@/?.dylib;";
#else
constexpr const char* nativeModules = "@/?.so;";
#endif

void prependSearchPath(lua_State* state, const char* field, const char* pattern, const char* folder) {
    lua_getglobal(state, LUA_LOADLIBNAME);
    luaL_gsub(state, pattern, "@", folder);
    lua_getfield(state, -2, field);
    lua_concat(state, 2);
    lua_setfield(state, -2, field);
    lua_pop(state, 1);
}

int addTraceback(lua_State* state) {
    luaL_traceback(state, state, luaL_tolstring(state, 1, nullptr), 1);
    return 1;
}

}  // namespace

void searchModulesIn(lua_State* state, const char* folder) {
    if (std::strpbrk(folder, LUA_PATH_SEP LUA_PATH_MARK) != nullptr) {
        report(lua_pushfstring(state, "warning: `require` cannot search %s, whose name has ';' or '?'", folder));
        lua_pop(state, 1);
        return;
    }
    prependSearchPath(state, "path", luaModules, folder);
    prependSearchPath(state, "cpath", nativeModules, folder);
}

void setArguments(lua_State* state, std::span<char* const> commandLine) {
    lua_newtable(state);
    lua_Integer index = -1;
    for (const char* word : commandLine) {
        lua_pushstring(state, word);
        lua_rawseti(state, -2, index++);
    }
    lua_setglobal(state, "arg");
}

void runFile(lua_State* state, const char* path, std::span<char* const> arguments) {
    const int count = static_cast<int>(arguments.size());
    luaL_checkstack(state, count + LUA_MINSTACK, "too many arguments");

    lua_pushcfunction(state, addTraceback);
    const int handler = lua_gettop(state);
    if (luaL_loadfile(state, path) != LUA_OK) lua_error(state);
    for (const char* argument : arguments) lua_pushstring(state, argument);
    if (lua_pcall(state, count, 1, handler) != LUA_OK) lua_error(state);
    lua_remove(state, handler);
}

}  // namespace runner
