#pragma once

// Detects swaps that references would break. `v[0], v[1] = v[1], v[0]` reads two references and then assigns twice, so
// the second assignment would copy the value that the first has just written.
//
// To make that an error, an assignment marks the existing references to its destination and to the destination's
// members as overwritten. A script can still access the fields of a marked reference, but cannot pass it or its members
// as a value. Reading the same location again gives a new, unmarked userdata.
//
// Removing an element counts as overwriting it, because a later element may take its index. So that `clear` need not
// search for references, it only records the removal, and each reference compares that record when it is next used.
// Unless rules report a container's removals, any call that may change the container counts as removing all elements.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Marks the references to `destination`, which is on top of the stack, and to its members. May raise a Lua error.
void markOverwritten(lua_State* state, const Resolved& destination);

/// Marks the references to the value of class `type` at `address` inside `parent`, and to its members. Allocates
/// nothing and raises no Lua error.
void markOverwritten(lua_State* state, const Resolved& parent, const Class& type, void* address) noexcept;

/// Records that the container at `address`, inside the object of `control`, keeps only its first `remaining` elements.
void recordRemoval(Control& control, const void* address, std::size_t remaining);

/// Makes every call that may change the container at `address`, inside the object of `control`, count as a removal.
void watchElements(Control& control, const void* address);

/// Records the removal of all elements of the watched containers inside `changed`, the argument of such a call.
void recordPossibleRemovals(const Resolved& changed);

void markIfRemovedSinceLastCheck(Reference& element) noexcept;

/// Marks an open reference as overwritten if it is to an element that has been removed since the reference was made.
inline void markIfRemoved(Reference& reference) noexcept {
    if (reference.locate && reference.removals != controlOf(reference).removals) markIfRemovedSinceLastCheck(reference);
}

}  // namespace lua_glue::detail
