#pragma once

// The calling thread's stack of entries. An entry is one hold of a session's recursive lock.

#include <cstdint>

#include "LiveSession.hpp"

namespace lua_glue::lifecycle::entries {

/// Identifies an entry within its thread. Zero means no entry.
using Id = std::uint64_t;

/// What ends an entry: a call of LeaveState, or the scope that has the entry's Id.
enum class EndedBy : bool { LeaveCall, Owner };

/// Takes the session's lock, and returns the new entry, or zero on failure. `givenState` is the Lua thread that the
/// host passed, or null.
[[nodiscard]] Id enter(LiveSession& session, const lua_State* givenState, Blocking blocking, EndedBy endedBy) noexcept;

/// Delivers posted work, then ends the entry if it still exists.
void leave(Id id) noexcept;

/// The entry that `LeaveState(givenState)` should end, or zero. Its session may have shut down since it was made.
[[nodiscard]] Id newestForLeaveCall(const lua_State* givenState) noexcept;

/// Ends all of this thread's entries into a state that is closing.
void leaveAll(const lua_State* mainState) noexcept;

/// Whether this thread has an entry into `session` and is known to hold the VM still.
[[nodiscard]] bool confirmHeld(const LiveSession& session) noexcept;

/// Bracket a callback. Posted work is not delivered in between, because the callback's native caller expects no other
/// Lua code to run.
void beginCallback() noexcept;
void endCallback() noexcept;

/// Whether this thread may run posted work or leave the VM: it holds the VM, is not in a callback, and has no
/// non-blocking entry.
[[nodiscard]] bool mayRunOtherWork(const LiveSession& session) noexcept;

/// The session of `mainState`, if this thread holds its VM, entered no other VM afterwards, and may leave it during
/// waits. Otherwise null.
[[nodiscard]] LiveSession* sessionThatLeaves(const lua_State* mainState) noexcept;

/// `park` releases the lock for each of this thread's entries into `session`, and `unpark` takes it again.
void park(LiveSession& session) noexcept;
void unpark(LiveSession& session) noexcept;

/// Makes `generation` the session's lock, and moves this thread's entries to it. If the new lock cannot be taken,
/// changes nothing and returns false.
[[nodiscard]] bool switchLock(LiveSession& session, HookGeneration& generation) noexcept;

}  // namespace lua_glue::lifecycle::entries
