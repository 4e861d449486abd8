#pragma once

// Sets up Lua's standard libraries for a script, and runs it. These functions raise Lua errors, so call them inside
// `Vm::run`.

#include <span>

struct lua_State;

namespace lua_sf::runner {

/// Makes `require(name)` call `open`.
void preload(lua_State* state, const char* name, int (*open)(lua_State*));

/// Reads the exit status from the arguments of os.exit, as Lua's own function does.
int exitStatus(lua_State* state);

/// Replaces os.exit with `exit`, whose first upvalue is `context`.
void setExit(lua_State* state, int (*exit)(lua_State*), void* context);

/// Empties package.path and package.cpath, so that a game cannot depend on modules that a player's system lacks.
void forgetSearchPaths(lua_State* state);

/// Makes `require` look in `folder` first, for Lua modules and for native ones.
void searchModulesIn(lua_State* state, const char* folder);

/// Sets the global `arg` from a command line whose second word is the script.
void setArguments(lua_State* state, std::span<char* const> commandLine);

/// Runs a Lua file with `arguments` as its `...`, and leaves its first two results on the stack. An error is raised
/// again as a string with a traceback.
void runFile(lua_State* state, const char* path, std::span<char* const> arguments);

}  // namespace lua_sf::runner
