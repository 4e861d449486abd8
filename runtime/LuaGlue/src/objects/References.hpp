#pragma once

// Creates references and aliases, the userdata for objects that something else owns. An identity cache with weak values
// returns the same userdata for the same object while Lua holds it.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Creates the identity cache and the metatable of leases, and returns the cache. May raise a Lua error.
const Table* prepareReferences(lua_State* state);

/// Whether a function may raise Lua errors, which spares it a protected call. Either way it may throw.
enum class Raising : bool { No, Yes };

/// Pushes the open owner userdata of `control`, or nil. Raises no Lua error.
void pushOpenOwner(lua_State* state, const Control& control) noexcept;

/// Pushes the latest owner userdata of `control`, which has its anchor table, even if that owner is closed. Pushes nil
/// if Lua has collected it. Raises no Lua error.
void pushLastOwner(lua_State* state, const Control& control) noexcept;

/// Describes a reference to `address` inside `parent`, which is valid as long as `parent` is. `parent` must have a
/// control block.
LUAGLUE_INLINE Reference referenceInto(const Resolved& parent, void* address) noexcept {
    if (!parent.reference()) return {{address, parent.control}};
    Reference reference = *parent.reference();
    if (reference.locate) {
        reference.offset += static_cast<char*>(address) - static_cast<char*>(parent.object);
    } else {
        reference.address = address;
    }
    return reference;
}

/// Returns the `isOverwritten` flag of the cached writable userdata for the class `id` at `address` inside `parent`, or
/// null if there is none. The pointer is valid until Lua next allocates.
bool* findOverwrittenMark(lua_State* state, const Resolved& parent, TypeId id, void* address) noexcept;

/// Replaces the owner, or nil, on top of the stack with the userdata for `reference`. If the reference is to the
/// owner's whole object, the result is the owner itself.
void makeReference(lua_State* state, TypeId id, bool readOnly, const Reference& reference,
                   Raising raising = Raising::No);

/// Like `makeReference`, for a caller that knows that no userdata stands for `reference` yet.
void createReference(lua_State* state, TypeId id, bool readOnly, Reference reference, Raising raising);

/// Pushes the userdata for `reference`, which was made by `referenceInto` from the value at `index`.
void pushReferenceInto(lua_State* state, int index, TypeId id, bool readOnly, const Reference& reference,
                       Raising raising);

/// Pushes the userdata for `alias`, which is to a part of the bare value or alias at `index`, and not to all of it.
void pushAliasInto(lua_State* state, int index, TypeId id, bool readOnly, const AliasData& alias, Raising raising);

/// Invalidates the references that calls have returned to the `size` bytes at `start`, which native code is about to
/// destroy. If one is volatile, all volatile references into its owner are invalidated. Needs five free stack slots.
void endNativeReferences(lua_State* state, World& world, const void* start, std::size_t size) noexcept;

/// Replaces the parent on top of the stack with an alias of a value inside it. May throw; raises no Lua error.
void makeAlias(lua_State* state, TypeId id, bool readOnly, void* address);

/// Like `makeAlias`, but bypasses the identity cache, for a caller that caches the alias itself or needs no identity.
/// May raise a Lua error or throw.
void makeUncachedAlias(lua_State* state, TypeId id, bool readOnly, void* address);

}  // namespace lua_glue::detail
