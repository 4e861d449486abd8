#pragma once

// The process-wide map from Lua threads to their sessions. A listed thread is alive: its session anchors it, and is
// removed before the state closes.

#include <memory>

#include "LiveSession.hpp"

namespace lua_glue::lifecycle::directory {

/// Takes no lock, allocates nothing and does not look behind `thread`. Null if it is not listed.
[[nodiscard]] std::shared_ptr<LiveSession> find(const lua_State* thread) noexcept;

/// `session` must stay alive until it is removed.
void add(lua_State* thread, LiveSession& session);

void remove(LiveSession& session) noexcept;

}  // namespace lua_glue::lifecycle::directory
