#pragma once

// What a host calls to share a Lua state with native callbacks. No function here raises a Lua error.
//
// A `state` is a main state, or a coroutine that was given to InitializeState. Either way the call applies to the main
// state.

#include <LuaGlue/Export.hpp>

#include <cstddef>
#include <cstdint>

struct lua_State;

namespace lua_glue {

/// Hooks receive the main state and the host's context. The lock behind them must be recursive.
/// The enter hooks return non-zero once they hold it.
using StateEnterHook = int (*)(lua_State*, void*) noexcept;
using StateTryEnterHook = int (*)(lua_State*, void*) noexcept;
using StateLeaveHook = void (*)(lua_State*, void*) noexcept;

/// Non-zero if the calling thread holds the host's lock. It must not block, allocate, or call Lua or LuaGlue.
using StateOwnsExecutionHook = int (*)(lua_State*, void*) noexcept;

/// How many entries one thread can hold at a time.
inline constexpr std::size_t maxEntryDepth = 32;

/// Makes `state` known, and keeps a coroutine alive until shutdown. The caller must own the VM exclusively. Repeatable.
/// Returns 0, or 1 on failure.
LUAGLUE_API int InitializeState(lua_State* state) noexcept;

/// InitializeState for a `luaopen_` function. A host that has not initialized the state will not enter it either, so
/// in that case this thread holds the VM until the state closes, and leaves it only during waits.
LUAGLUE_API int AdoptState(lua_State* state) noexcept;

/// Replaces the lock that guards the VM; three null hooks restore the built-in one. Waits for other threads to leave,
/// moves this thread's entries to the new lock and clears the ownership probe.
/// Returns 0, or 1 if the state is unknown, only some hooks are null, or the new lock refuses those entries.
LUAGLUE_API int SetStateExecutionHooks(lua_State* state, StateEnterHook enter, StateTryEnterHook tryEnter,
                                       StateLeaveHook leave, void* context) noexcept;

/// Lets callbacks reuse an enclosing entry while `owns` confirms it. Returns 0, or 1 if no hooks are installed.
LUAGLUE_API int SetStateOwnsExecutionHook(lua_State* state, StateOwnsExecutionHook owns) noexcept;

/// Lets bound functions leave the VM while they wait, so that other threads' callbacks can run. Off by default.
/// Returns 0, or 1 if the state is unknown.
LUAGLUE_API int SetStateLeavesDuringWaits(lua_State* state, bool enabled) noexcept;

/// Waits for the VM. Returns 1 once entered, or 0 if the state is unknown or stopped, or the thread is too deep.
LUAGLUE_API int EnterState(lua_State* state) noexcept;

/// Like EnterState, but returns 0 where that would wait.
LUAGLUE_API int TryEnterState(lua_State* state) noexcept;

/// Ends this thread's newest EnterState or TryEnterState. Does nothing if there is none; scopes keep their entries.
LUAGLUE_API void LeaveState(lua_State* state) noexcept;

/// Moves the oldest error of a native-thread callback into `buffer` as "label: message", cut to fit.
/// Needs no entry. Returns 1, or 0 if there is no error or no room.
LUAGLUE_API int TakeDeferredCallbackError(lua_State* state, char* buffer, std::size_t capacity) noexcept;

/// Delivers queued notifications and detaches process-wide callbacks, once. The state can still be entered.
LUAGLUE_API void QuiesceState(lua_State* state) noexcept;

/// Quiesces, waits for running callbacks, drops every retained value and forgets the state. Call before lua_close.
LUAGLUE_API void ShutdownState(lua_State* state) noexcept;

namespace detail {

/// Owns one entry of the calling thread.
class LUAGLUE_API EntryScope {
public:
    EntryScope(const EntryScope&) = delete;
    EntryScope& operator=(const EntryScope&) = delete;

    [[nodiscard]] bool active() const noexcept { return entry_ != 0; }

protected:
    explicit EntryScope(std::uint64_t entry) noexcept : entry_(entry) {}
    ~EntryScope();

private:
    std::uint64_t entry_;
};

}  // namespace detail

/// EnterState and LeaveState as a scope. Check active() before touching the VM.
class LUAGLUE_API ExecutionScope : public detail::EntryScope {
public:
    explicit ExecutionScope(lua_State* state) noexcept;
};

/// TryEnterState and LeaveState as a scope. Check active() before touching the VM.
class LUAGLUE_API TryExecutionScope : public detail::EntryScope {
public:
    explicit TryExecutionScope(lua_State* state) noexcept;
};

}  // namespace lua_glue
