#pragma once

// The values that a session keeps inside its Lua state: the sentinel, whose finalizer detects lua_close, and the
// session table.

#include <memory>

#include "LiveSession.hpp"

namespace lua_glue::lifecycle {

/// Whether `attach` starts a new session for a state that was shut down.
enum class Restart : bool { No, Yes };

/// Finds or starts the session of `thread`, adds the thread to the directory, and keeps it alive until shutdown.
/// Returns null on failure. The caller must hold the VM.
[[nodiscard]] std::shared_ptr<LiveSession> attach(lua_State* thread, Restart restart) noexcept;

void pushSessionTable(lua_State* state) noexcept;
void dropSessionTable(lua_State* state) noexcept;

/// The main thread of the state that `thread` belongs to. Null if the stack cannot grow.
[[nodiscard]] lua_State* mainStateOf(lua_State* thread) noexcept;

}  // namespace lua_glue::lifecycle
