#pragma once

// The process-wide map from Lua threads to their sessions. Every thread in the map is alive: its session keeps it
// alive, and removes it before the state closes.

#include <memory>

#include "LiveSession.hpp"

namespace lua_glue::lifecycle::directory {

/// The session of `thread`, or null. Takes no lock, allocates nothing, and does not dereference `thread`.
[[nodiscard]] std::shared_ptr<LiveSession> find(const lua_State* thread) noexcept;

/// Maps `thread` to `session`, which must stay alive until it is removed.
void add(lua_State* thread, LiveSession& session);

void remove(LiveSession& session) noexcept;

}  // namespace lua_glue::lifecycle::directory
