#pragma once

// Destroys cycles of linked objects, which reference counting alone would leak.

#include "objects/World.hpp"

namespace lua_glue::detail {

/// Destroys the objects that are kept alive only by links among themselves. Takes time in proportion to all objects and
/// links, but returns at once unless `World::mayHaveCycles` is set.
void collectCycles(World& world) noexcept;

/// Destroys all objects that are left when the state closes: cycles, and objects that were created too late for Lua to
/// finalize.
void destroyAll(World& world) noexcept;

}  // namespace lua_glue::detail
