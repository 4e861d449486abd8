#pragma once

// The functions with which a host shares a Lua state with native callbacks. None of them raises a Lua error.
//
// Only one thread at a time may use a state's VM. A thread "enters" the VM by taking its recursive lock, and "leaves"
// it by releasing the lock; each hold of the lock is an entry.
//
// A `state` parameter is a main state, or a coroutine that was passed to InitializeState. Either way the call applies
// to the main state.

#include <LuaGlue/Export.hpp>

#include <cstddef>
#include <cstdint>

struct lua_State;

namespace lua_glue {

/// Hooks that take and release the host's lock, which must be recursive. Each receives the main state and the host's
/// context. The two enter hooks return nonzero if they have taken the lock.
using StateEnterHook = int (*)(lua_State*, void*) noexcept;
using StateTryEnterHook = int (*)(lua_State*, void*) noexcept;
using StateLeaveHook = void (*)(lua_State*, void*) noexcept;

/// Returns nonzero if the calling thread holds the host's lock. It must not block, allocate, or call Lua or LuaGlue.
using StateOwnsExecutionHook = int (*)(lua_State*, void*) noexcept;

/// How many nested entries one thread can hold.
inline constexpr std::size_t maxEntryDepth = 32;

/// Registers `state` with LuaGlue. If it is a coroutine, it is kept alive until shutdown. No other thread may be using
/// the VM. Calling it again is harmless. Returns 0, or 1 on failure.
LUAGLUE_API int InitializeState(lua_State* state) noexcept;

/// InitializeState for a `luaopen_` function, whose host may know nothing of LuaGlue. If the state was not initialized
/// before, the calling thread enters the VM until the state closes, and leaves only while a bound function blocks.
/// Returns 0, or 1 on failure.
LUAGLUE_API int AdoptState(lua_State* state) noexcept;

/// Replaces the lock that guards the VM; three null hooks restore the built-in lock. Waits for other threads to leave,
/// moves this thread's entries to the new lock, and removes the StateOwnsExecutionHook.
/// Returns 0, or 1 if the state is not initialized, only some hooks are null, or `enter` fails.
LUAGLUE_API int SetStateExecutionHooks(lua_State* state, StateEnterHook enter, StateTryEnterHook tryEnter,
                                       StateLeaveHook leave, void* context) noexcept;

/// Installs a hook that tells whether this thread still holds the host's lock. While it does, a callback reuses the
/// thread's entry and does not lock again. Returns 0, or 1 if the state has no execution hooks.
LUAGLUE_API int SetStateOwnsExecutionHook(lua_State* state, StateOwnsExecutionHook owns) noexcept;

/// Lets bound functions leave the VM while they block, so that callbacks on other threads can run. Off by default.
/// Returns 0, or 1 if the state is not initialized.
LUAGLUE_API int SetStateLeavesDuringWaits(lua_State* state, bool enabled) noexcept;

/// Enters the VM, waiting for other threads to leave it. Returns 1, or 0 if the state is not initialized or is shut
/// down, or the thread already holds `maxEntryDepth` entries.
LUAGLUE_API int EnterState(lua_State* state) noexcept;

/// Like EnterState, but returns 0 instead of waiting.
LUAGLUE_API int TryEnterState(lua_State* state) noexcept;

/// Undoes this thread's latest EnterState or TryEnterState, if there is one. It never ends the entry of an
/// ExecutionScope.
LUAGLUE_API void LeaveState(lua_State* state) noexcept;

/// Takes the oldest error from the deferred error queue, which collects the errors of callbacks that no script's call
/// triggered. Writes it to `buffer` as "label: message", truncated to fit. The caller need not enter the VM. Returns 1,
/// or 0 if the queue is empty or `capacity` is 0.
LUAGLUE_API int TakeDeferredCallbackError(lua_State* state, char* buffer, std::size_t capacity) noexcept;

/// The first step of shutting down: delivers queued notifications and removes process-wide callbacks. The state can
/// still be entered. Later calls do nothing.
LUAGLUE_API void QuiesceState(lua_State* state) noexcept;

/// Quiesces the state, waits for running callbacks, releases every Lua value that native code holds, and unregisters
/// the state. Call it before lua_close.
LUAGLUE_API void ShutdownState(lua_State* state) noexcept;

namespace detail {

/// The base of the execution scopes, whose destructor leaves the VM.
class LUAGLUE_API EntryScope {
public:
    EntryScope(const EntryScope&) = delete;
    EntryScope& operator=(const EntryScope&) = delete;

    /// Whether the scope has entered the VM.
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
