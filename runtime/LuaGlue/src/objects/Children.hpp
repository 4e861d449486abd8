#pragma once

// A child is an object that native code owns, of a class for which rules name the functions that destroy it, such as a
// body in a physics world. It has its own control block and owner userdata, so calls on its parent or siblings do not
// invalidate it. Parent and child link to each other, so each keeps the other alive and the child keeps one userdata.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Pushes `object`, the result of a call with `count` arguments, as a new child. Returns false if no rule destroys
/// objects of its class, or no argument leads to its parent. May throw; raises no Lua error.
bool pushChild(lua_State* state, int count, TypeId id, void* object, bool readOnly);

/// Whether an unrelated object retains `control` or one of its descendants. With `childrenOnly`, only the descendants
/// are checked.
bool isRetainedFromOutside(Control& control, bool childrenOnly) noexcept;

/// Closes the handles of `control` and its descendants, after native code has destroyed them. With `childrenOnly`,
/// `control` stays open. Raises no Lua error.
void closeDestroyed(lua_State* state, Control& control, bool childrenOnly) noexcept;

}  // namespace lua_glue::detail
