#pragma once

#include <LuaGlue/Descriptors.hpp>

namespace lua_glue {

struct Module {
    const char* name;
    const char* table;  ///< The global that holds the module.
    List<const Unit*> units;
};

/// Fills the module's global table, reusing one that exists, and leaves it on the stack. May raise a Lua error.
LUAGLUE_API void openModule(lua_State* state, const Module& module);

/// Writes the module's editor stub.
LUAGLUE_API bool writeStub(const Module& module, const char* utf8Path) noexcept;

}  // namespace lua_glue
