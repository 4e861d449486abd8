#pragma once

// Objects that point at something that the host has taken back, such as a script's sprite with a revoked texture. The
// host may have destroyed the target, so such an object is unusable until the host lends the target again.
//
// Every link of an object that Lua owns counts, unless it is a precaution. The host's own objects are the host's to
// keep valid, since its C++ uses and changes their pointers without LuaGlue.

#include "objects/Control.hpp"

namespace lua_glue::detail {

/// Marks the links to `loan`, which has just been revoked, and sets `MayDangle` on their direct and indirect holders.
/// `type` is the class as which the object was lent.
void markDanglingLinks(Control& loan, const Class& type) noexcept;

/// Makes the present links to `loan` precautions, on the host's word that their holders no longer point at it.
void trustPointersAreCleared(Control& loan) noexcept;

/// Unmarks the links to `loan` that were marked with `type`, as which its address has just been lent again.
void restoreDanglingLinks(Control& loan, const Class& type) noexcept;

/// Whether `holder`, which has `MayDangle`, leads to a marked link. Clears the flag if it does not.
bool isDangling(Control& holder) noexcept;

}  // namespace lua_glue::detail
