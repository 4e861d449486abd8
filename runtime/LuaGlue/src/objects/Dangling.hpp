#pragma once

// Objects that point at something that the host has taken back, such as a script's sprite with a revoked texture. The
// host may have destroyed the target, so such an object is unusable until the host lends the target again.
//
// Only links in named slots count. A slot that is named after its target, as `keep_alive` makes, is never replaced, so
// it does not show that the holder still has the pointer. The host's own objects are the host's to keep valid.

#include "objects/Control.hpp"

namespace lua_glue::detail {

/// Marks the links to `loan`, which has just been revoked, and sets `MayDangle` on their direct and indirect holders.
/// `type` is the class as which the object was lent.
void markDanglingLinks(Control& loan, const Class& type) noexcept;

/// Unmarks the links to `loan` that were marked with `type`, as which its address has just been lent again.
void restoreDanglingLinks(Control& loan, const Class& type) noexcept;

/// Whether `holder`, which has `MayDangle`, leads to a marked link. Clears the flag if it does not.
bool isDangling(Control& holder) noexcept;

}  // namespace lua_glue::detail
