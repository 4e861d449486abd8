// Opens a generated module in a Lua state.
#pragma once

#include <LuaGlue/Descriptors.hpp>

#include <initializer_list>

#if defined(_WIN32)
#define LUAGLUE_MODULE_EXPORT __declspec(dllexport)
#else
#define LUAGLUE_MODULE_EXPORT __attribute__((visibility("default")))
#endif

namespace lua_glue {

/// Describes a generated module.
struct Module {
    const char* name;
    const char* table;  ///< The name of the global table that holds the module.
    List<const Unit*> units;
};

/// Adds the module's contents to its global table, which it creates if necessary, and leaves the table on the stack.
/// May raise a Lua error.
LUAGLUE_API void openModule(lua_State* state, const Module& module);

/// Implements a `luaopen_NAME` function: calls AdoptState, opens `imports`, and then opens the module. Returns 1. May
/// raise a Lua error.
LUAGLUE_API int requireModule(lua_State* state, const Module& module, std::initializer_list<lua_CFunction> imports);

/// Writes the editor stub that is embedded in `module` to a file, and returns whether that succeeded. Only LuaSF's
/// module embeds its stub; `luasf bind` writes a stub file beside the module.
LUAGLUE_API bool writeStub(const Module& module, const char* utf8Path) noexcept;

}  // namespace lua_glue
