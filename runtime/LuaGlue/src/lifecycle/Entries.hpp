#pragma once

// The calling thread's entries into VMs. Each one holds its session's lock once.

#include <cstdint>

#include "LiveSession.hpp"

namespace lua_glue::lifecycle::entries {

/// Identifies an entry within its thread. Zero is no entry.
using Id = std::uint64_t;

/// Who ends an entry: LeaveState, or whoever has its Id.
enum class EndedBy : bool { LeaveCall, Owner };

/// `named` is the Lua thread by which the host referred to the session. Zero if refused.
[[nodiscard]] Id enter(LiveSession& session, const lua_State* named, Blocking blocking, EndedBy endedBy) noexcept;

/// Delivers posted work, then ends the entry if it still exists.
void leave(Id id) noexcept;

/// The entry that LeaveState(named) ends. It may belong to a session that has shut down since.
[[nodiscard]] Id newestForLeaveCall(const lua_State* named) noexcept;

/// Ends every entry into a state that is closing.
void leaveAll(const lua_State* mainState) noexcept;

/// Whether an entry of this thread is known to hold the VM.
[[nodiscard]] bool confirmHeld(const LiveSession& session) noexcept;

/// Brackets a callback. Its native caller expects no other Lua code to run meanwhile.
void beginCallback() noexcept;
void endCallback() noexcept;

/// Whether this thread holds the VM, outside any callback, and has not promised never to wait.
[[nodiscard]] bool mayRunOtherWork(const LiveSession& session) noexcept;

/// The session of a held entry into `mainState`, if it leaves during waits and is the innermost VM. Otherwise null.
[[nodiscard]] LiveSession* sessionThatLeaves(const lua_State* mainState) noexcept;

/// Releases the lock of each entry into the session, and takes it again.
void park(LiveSession& session) noexcept;
void unpark(LiveSession& session) noexcept;

/// Makes `generation` the session's lock, taking this thread's entries along. False, with no change, if it refuses.
[[nodiscard]] bool switchLock(LiveSession& session, HookGeneration& generation) noexcept;

}  // namespace lua_glue::lifecycle::entries
