#pragma once

// Creates references and aliases, the userdata for objects that something else owns. An identity cache with weak values
// returns the same userdata for the same object while Lua holds it.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Creates the identity cache and the metatable of leases, and returns the cache. May raise a Lua error.
const Table* prepareReferences(lua_State* state);

/// Adds the owner or lease on top of the stack to the identity cache, so that it can be found by its address. May raise
/// a Lua error.
void cacheByAddress(lua_State* state);

/// Pushes the open owner userdata of `control`, or nil. Raises no Lua error.
void pushOpenOwner(lua_State* state, const Control& control) noexcept;

/// Pushes the latest owner userdata of `control`, which has its anchor table, even if that owner is closed. Pushes nil
/// if Lua has collected it. Raises no Lua error.
void pushLastOwner(lua_State* state, const Control& control) noexcept;

/// Describes a reference to `address` inside `parent`, which is valid as long as `parent` is. `parent` must have a
/// control block.
Reference referenceInto(const Resolved& parent, void* address) noexcept;

/// Returns the `isOverwritten` flag of the cached writable userdata for the class `id` at `address` inside `parent`, or
/// null if there is none. The pointer is valid until Lua next allocates.
bool* findOverwrittenMark(lua_State* state, const Resolved& parent, TypeId id, void* address) noexcept;

/// Replaces the owner, or nil, on top of the stack with the userdata for `reference`. If the reference is to the
/// owner's whole object, the result is the owner itself. May throw; raises no Lua error.
void makeReference(lua_State* state, TypeId id, bool readOnly, const Reference& reference);

/// Invalidates the references that calls have returned to the `size` bytes at `start`, which native code is about to
/// destroy. If one is volatile, all volatile references into its owner are invalidated. Needs five free stack slots.
void endNativeReferences(lua_State* state, World& world, const void* start, std::size_t size) noexcept;

/// Replaces the parent on top of the stack with an alias of a value inside it. May throw; raises no Lua error.
void makeAlias(lua_State* state, TypeId id, bool readOnly, void* address);

/// Like `makeAlias`, but bypasses the identity cache, for a caller that caches the alias itself or needs no identity.
/// May raise a Lua error or throw.
void makeUncachedAlias(lua_State* state, TypeId id, bool readOnly, void* address);

}  // namespace lua_glue::detail
