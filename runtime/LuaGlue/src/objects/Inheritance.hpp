#pragma once

// Inheritance: downcasts, functions that scripts add to a base class's table, and the tables that implement virtual
// functions.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Registers `type` with each of its bases, so that `findMostDerived` tries it.
void addDerivedClass(World& world, const Class& type);

/// Makes the function table of `type` inherit the functions that scripts add to its bases' tables. May raise a Lua
/// error.
void inheritAdditions(lua_State* state, const Class& type);

/// Pushes the function that a base of `type` has under the name at index 2, or nil. Constructors are not inherited.
/// Returns 1. May raise a Lua error.
int pushInherited(lua_State* state, const Class& type);

/// The virtual functions that scripts implement for `type`. There are none unless it is a generated subclass.
inline List<Virtual> implementedVirtuals(const Class& type) noexcept {
    return type.bases.size == 0 ? List<Virtual>{} : type.bases.items[0].virtuals;
}

/// Pops the table or function that implements the virtual functions of `object`, and records it in a weak table. May
/// raise a Lua error.
void setImplementation(lua_State* state, const void* object);

/// Pushes the table that implements the object at index 1, or returns false. May raise a Lua error.
bool pushImplementation(lua_State* state);

}  // namespace lua_glue::detail
