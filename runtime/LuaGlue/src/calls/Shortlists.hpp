#pragma once

// Spares `dispatch` the overloads that cannot match the types of a call's arguments, whatever their values.

#include "objects/World.hpp"

namespace lua_glue::detail {

/// A part of `function` that includes every overload which may match the `count` values on the stack. The function must
/// have `Overload::Shortlists`.
Shortlist shortlistOf(lua_State* state, const Overload* function, int count) noexcept;

}  // namespace lua_glue::detail
