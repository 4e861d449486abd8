#pragma once

// What a session keeps inside its Lua state: the sentinel that notices lua_close, and the session table.

#include <memory>

#include "LiveSession.hpp"

namespace lua_glue::lifecycle {

/// Whether a state that was shut down gets a new session.
enum class Restart : bool { No, Yes };

/// Finds or starts the session of `thread`, and lists and anchors that thread. Null on failure. The caller holds the
/// VM.
[[nodiscard]] std::shared_ptr<LiveSession> attach(lua_State* thread, Restart restart) noexcept;

void pushSessionTable(lua_State* state) noexcept;
void dropSessionTable(lua_State* state) noexcept;

/// Null if the stack cannot grow.
[[nodiscard]] lua_State* mainStateOf(lua_State* thread) noexcept;

}  // namespace lua_glue::lifecycle
