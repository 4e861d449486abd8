#pragma once

// What an object has from its bases' tables, and from the table that implements it.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Lets objects be found to be of the class `type`.
void addDerivedClass(World& world, const Class& type);

/// Makes the table of `type` find the functions that scripts add to its bases' tables. May raise.
void inheritAdditions(lua_State* state, const Class& type);

/// Pushes such a function, whose name is at index 2, or nil. May raise.
int pushInherited(lua_State* state, const Class& type);

/// The virtual functions that scripts implement for `type`. There are none unless it is a generated subclass.
inline List<Virtual> implementedVirtuals(const Class& type) noexcept {
    return type.bases.size == 0 ? List<Virtual>{} : type.bases.items[0].virtuals;
}

/// Pops the table or function that implements `object`, and remembers it while something else keeps it. May raise.
void setImplementation(lua_State* state, const void* object);

/// Pushes the table that implements the object at index 1, or returns false. May raise.
bool pushImplementation(lua_State* state);

}  // namespace lua_glue::detail
