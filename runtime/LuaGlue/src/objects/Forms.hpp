#pragma once

// The metatables of bound classes, made at first use.

#include "objects/World.hpp"

namespace lua_glue::detail {

/// The form of the value at `index`, or null if it is not one of ours. Never raises.
const Form* formOf(lua_State* state, int index) noexcept;

/// Pushes a class's metatable for one form. May raise or throw.
void pushMetatable(lua_State* state, TypeId id, Storage storage, bool readOnly);

/// Pushes the table of a class's functions, or nil. May raise.
void pushClassTable(lua_State* state, TypeId id);
/// Records the table on top of the stack as a class's own. May raise.
void setClassTable(lua_State* state, TypeId id);

/// Puts the operators of a class and of its bases in the table on top of the stack. May raise or throw.
void setAllOperators(lua_State* state, const World& world, const Class& type);

/// Pushes the closure of a member function. May raise or throw.
void pushMember(lua_State* state, const Member& member);

/// Makes every userdata of a closing state foreign, and frees its metatables' places for the next state.
void forgetForms(lua_State* state, World& world) noexcept;

}  // namespace lua_glue::detail
