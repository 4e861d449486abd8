#pragma once

// These functions raise Lua errors: call them from the body given to Vm::run.

#include <span>

struct lua_State;

namespace runner {

/// Makes `require` look in `folder` first, for Lua modules and for native ones.
void searchModulesIn(lua_State* state, const char* folder);

/// Sets the global `arg` from a command line whose second word is the script.
void setArguments(lua_State* state, std::span<char* const> commandLine);

/// Runs a file with `arguments` as its `...` and leaves its first result. Errors are strings with a traceback.
void runFile(lua_State* state, const char* path, std::span<char* const> arguments);

}  // namespace runner
