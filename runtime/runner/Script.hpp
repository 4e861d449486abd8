#pragma once

// The functions that take a state raise Lua errors: call them from the body given to Vm::run.

#include <span>

struct lua_State;

namespace lua_sf::runner {

/// Makes `require(name)` call `open`.
void preload(lua_State* state, const char* name, int (*open)(lua_State*));

/// The status that the arguments of os.exit ask for.
int exitStatus(lua_State* state);

/// Replaces os.exit with `exit`, whose first upvalue is `context`.
void setExit(lua_State* state, int (*exit)(lua_State*), void* context);

/// Keeps `require` from the system's folders and LUA_PATH, where a player would not have the same modules.
void forgetSearchPaths(lua_State* state);

/// Makes `require` look in `folder` first, for Lua modules and for native ones.
void searchModulesIn(lua_State* state, const char* folder);

/// Sets the global `arg` from a command line whose second word is the script.
void setArguments(lua_State* state, std::span<char* const> commandLine);

/// Runs a file with `arguments` as its `...` and leaves two results. Errors are strings with a traceback.
void runFile(lua_State* state, const char* path, std::span<char* const> arguments);

}  // namespace lua_sf::runner
