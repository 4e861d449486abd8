#pragma once

// Makes the userdata that stand for a part of something else. Each is made once, and found again while Lua holds it.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Makes the tables that the functions below look into. May raise.
void prepareReferences(lua_State* state);

/// Lets `pushOwnerOf` find the owner on top of the stack. May raise.
void rememberOwner(lua_State* state);

/// Pushes the open owner of `control`, or nil. Never raises.
void pushOwnerOf(lua_State* state, const Control& control) noexcept;

/// Pushes the owner that has the anchor table of `control`, even if it is closed, or nil. Never raises.
void pushRootOf(lua_State* state, const Control& control) noexcept;

/// A reference that lasts as long as `parent`, which has a control block.
Reference referenceInto(const Resolved& parent, void* address) noexcept;

/// The `isOverwritten` of the writable userdata for the class `id` at `address` within `parent`, or null if Lua has
/// none. It is good until Lua next allocates.
bool* findOverwrittenMark(lua_State* state, const Resolved& parent, TypeId id, void* address) noexcept;

/// Replaces the root or nil on top of the stack with the userdata of `reference`: the owner itself if the reference is
/// to its whole object. Throws; never raises.
void makeReference(lua_State* state, TypeId id, bool readOnly, Reference reference);

/// Ends the references that calls have returned to these bytes, which native code is about to destroy. A volatile one
/// ends with the others into its owner, as if a call had changed that. Needs five free slots.
void endNativeReferences(lua_State* state, World& world, const void* start, std::size_t size) noexcept;

/// Replaces the parent on top of the stack with an alias of a value inside it. Throws; never raises.
void makeAlias(lua_State* state, TypeId id, bool readOnly, void* address);

/// The same for a parent that will keep the alias in a user value, where it is found again. May raise or throw.
void makeKeptAlias(lua_State* state, TypeId id, bool readOnly, void* address);

}  // namespace lua_glue::detail
