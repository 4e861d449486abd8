#pragma once

#include <LuaGlue/Descriptors.hpp>

#include <initializer_list>

#if defined(_WIN32)
#define LUAGLUE_MODULE_EXPORT __declspec(dllexport)
#else
#define LUAGLUE_MODULE_EXPORT __attribute__((visibility("default")))
#endif

namespace lua_glue {

struct Module {
    const char* name;
    const char* table;  ///< The global that holds the module.
    List<const Unit*> units;
};

/// Fills the module's global table, reusing one that exists, and leaves it on the stack. May raise a Lua error.
LUAGLUE_API void openModule(lua_State* state, const Module& module);

/// The whole of a `luaopen_NAME`: prepares a state that no host has, and opens `imports` and then the module.
LUAGLUE_API int requireModule(lua_State* state, const Module& module, std::initializer_list<lua_CFunction> imports);

/// Writes the editor stub that LuaSF's module holds. A module of `luasf bind` holds none: its stub is a file beside it.
LUAGLUE_API bool writeStub(const Module& module, const char* utf8Path) noexcept;

}  // namespace lua_glue
