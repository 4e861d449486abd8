#include "Script.hpp"

#include <LuaGlue/Lua.hpp>

#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "ErrorReporter.hpp"

namespace lua_sf::runner {
namespace {

// In each search path, @ stands for the folder.
constexpr const char* luaModules = "@" LUA_DIRSEP "?.lua;@" LUA_DIRSEP "?" LUA_DIRSEP "init.lua";
#if defined(_WIN32)
constexpr const char* nativeModules = "@\\?.dll";
#elif defined(__APPLE__)
constexpr const char* nativeModules = "@/?.so;@/?.dylib";
#else
constexpr const char* nativeModules = "@/?.so";
#endif

void prependSearchPath(lua_State* state, const char* field, const char* pattern, const char* folder) {
    lua_getglobal(state, LUA_LOADLIBNAME);
    luaL_gsub(state, pattern, "@", folder);
    lua_pushliteral(state, LUA_PATH_SEP);
    lua_getfield(state, -3, field);
    lua_rawlen(state, -1) == 0 ? lua_pop(state, 2) : lua_concat(state, 3);
    lua_setfield(state, -2, field);
    lua_pop(state, 1);
}

/// Pushes the error value at index 1 as text, and returns that text. A table without __tostring is shown by its fields,
/// which say more than its address.
const char* describeError(lua_State* state) {
    if (!lua_istable(state, 1) || luaL_getmetafield(state, 1, "__tostring") != LUA_TNIL) {
        return luaL_tolstring(state, 1, nullptr);
    }
    constexpr int mostFields = 20;
    lua_settop(state, 1);
    lua_pushliteral(state, "{");
    lua_pushnil(state);
    for (int count = 0; count < mostFields && lua_next(state, 1) != 0; ++count) {
        const char* key = luaL_tolstring(state, 3, nullptr);
        const char* value = luaL_tolstring(state, 4, nullptr);
        lua_pushfstring(state, "%s%s %s = %s", lua_tostring(state, 2), count == 0 ? "" : ",", key, value);
        lua_replace(state, 2);
        lua_settop(state, 3);
    }
    return lua_pushfstring(state, "%s }", lua_tostring(state, 2));
}

int addTraceback(lua_State* state) {
    luaL_traceback(state, state, describeError(state), 1);
    return 1;
}

}  // namespace

void preload(lua_State* state, const char* name, int (*open)(lua_State*)) {
    luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(state, open);
    lua_setfield(state, -2, name);
    lua_pop(state, 1);
}

int exitStatus(lua_State* state) {
    if (lua_isboolean(state, 1)) return lua_toboolean(state, 1) != 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    return static_cast<int>(luaL_optinteger(state, 1, EXIT_SUCCESS));
}

void setExit(lua_State* state, int (*exit)(lua_State*), void* context) {
    lua_getglobal(state, LUA_OSLIBNAME);
    lua_pushlightuserdata(state, context);
    lua_pushcclosure(state, exit, 1);
    lua_setfield(state, -2, "exit");
    lua_pop(state, 1);
}

void forgetSearchPaths(lua_State* state) {
    lua_getglobal(state, LUA_LOADLIBNAME);
    for (const char* field : {"path", "cpath"}) {
        lua_pushliteral(state, "");
        lua_setfield(state, -2, field);
    }
    lua_pop(state, 1);
}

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
    if (lua_pcall(state, count, 2, handler) != LUA_OK) lua_error(state);
    lua_remove(state, handler);
}

}  // namespace lua_sf::runner
