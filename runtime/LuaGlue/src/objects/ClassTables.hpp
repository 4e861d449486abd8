#pragma once

// What LuaGlue adds to the table of a class, besides the class's own members. The table is on top of the stack, and
// the functions may raise Lua errors.

#include <LuaGlue/Descriptors.hpp>

namespace lua_glue::detail {

/// Adds `__copy` and `__deepcopy`, through which game engines copy objects. An engine shares an object that lacks them,
/// so a class that cannot be copied gets functions that raise.
void addCopyProtocol(lua_State* state, const Class& type);

/// Makes a call of the table, as in `Sprite(texture)`, raise an error that points to `new`.
void explainCalls(lua_State* state, const Class& type);

}  // namespace lua_glue::detail
