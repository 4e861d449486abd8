#pragma once

// A child is an object that native code owns, of a class for which rules say which calls destroy it. It has a control
// block and an owner of its own, so it outlasts calls on its parent and its siblings. The parent links to it and it to
// the parent, so it stays one userdata, and each keeps the other.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// Pushes a new child for the result of a call with `count` arguments. Returns false if its class has no children, or
/// no argument leads to its parent. Throws; never raises.
bool pushChild(lua_State* state, int count, TypeId id, void* object, bool readOnly);

/// Whether an object outside their family points at what belongs to `control` or, unless it `isSpared`, at `control`.
bool isPointedAt(Control& control, bool isSpared) noexcept;

/// Ends the handles of those same objects, which native code has destroyed. Never raises.
void endChildren(lua_State* state, Control& control, bool isSpared) noexcept;

}  // namespace lua_glue::detail
