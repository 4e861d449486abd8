#pragma once

// Destroys the objects that counting their uses never would.

#include "objects/World.hpp"

namespace lua_glue::detail {

/// Destroys the objects that only keep each other alive. Takes time in proportion to all objects and links, unless no
/// holder has lost its last handle since the previous time.
void collectCycles(World& world) noexcept;

/// Destroys whatever a closing state has left: cycles, and objects that Lua made too late to finalize.
void destroyAll(World& world) noexcept;

}  // namespace lua_glue::detail
