#pragma once

// The interface for a host: a program that creates and closes a Lua state, and gives it SFML. See docs/hosting.md.
//
// SFML calls back from its own threads, so each state (the VM) has a lock. To "enter" the state is to take that lock.
// Each `state` parameter takes the main Lua thread, or a coroutine that has been passed to LuaSF_initialize_state or
// that has created a callback. Any other is "unknown".

#include <cstddef>

#if defined(LUASF_STATIC)
#define LUASF_API
#elif !defined(_WIN32)
#define LUASF_API __attribute__((visibility("default")))
#elif defined(LUASF_EXPORTS)
#define LUASF_API __declspec(dllexport)
#else
#define LUASF_API __declspec(dllimport)
#endif

struct lua_State;

/// The hooks that let a host supply the VM's lock, which must be recursive. Each hook receives the main Lua thread and
/// the host's context. The enter hooks return non-zero once they hold the lock, and the try-enter hook must not block.
using LuaSFStateEnterHook = int (*)(lua_State*, void*) noexcept;
using LuaSFStateTryEnterHook = int (*)(lua_State*, void*) noexcept;
using LuaSFStateLeaveHook = void (*)(lua_State*, void*) noexcept;

extern "C" {

/// Sets up LuaSF's lock and records for `state`. No other thread may use the state meanwhile. Calling it again is
/// harmless. Returns 0, or 1 on failure.
LUASF_API int LuaSF_initialize_state(lua_State* state);

/// Initializes the state and fills the global table `sf`. Returns 0, or 1 with the reason on stderr.
LUASF_API int LuaSF_register(lua_State* state);

/// Calls LuaSF_register, then writes the stub for the Lua language server to the UTF-8 `path`. Returns 0, or 1 with the
/// reason on stderr.
LUASF_API int LuaSF_write_stub(lua_State* state, const char* path);

/// Replaces the VM's lock with the host's own. Three null hooks restore the built-in lock. Returns 0, or 1 if the state
/// is unknown or only some hooks are null.
LUASF_API int LuaSF_set_state_execution_hooks(lua_State* state, LuaSFStateEnterHook enter,
                                              LuaSFStateTryEnterHook tryEnter, LuaSFStateLeaveHook leave,
                                              void* context);

/// Lets blocking calls, such as sf.sleep, release the VM's lock while they block, so that sound effects can run. Off by
/// default. Returns 0, or 1 if the state is unknown.
LUASF_API int LuaSF_set_state_leaves_during_waits(lua_State* state, int enabled);

/// Takes the VM's lock, and blocks until it is free. Entries may nest. Returns 1 once entered, or 0 if the state is
/// unknown or shut down, or the calling thread already has 32 nested entries.
LUASF_API int LuaSF_enter_state(lua_State* state);

/// Like LuaSF_enter_state, but returns 0 at once if another thread holds the lock.
LUASF_API int LuaSF_try_enter_state(lua_State* state) noexcept;

/// Ends the calling thread's most recent entry into the state. A call without a matching entry is ignored.
LUASF_API void LuaSF_leave_state(lua_State* state) noexcept;

/// Takes the oldest error from the queue of errors in callbacks on SFML's threads, and writes it to `buffer` as "label:
/// message". The text is truncated to `capacity`; 512 bytes always suffice. The caller need not hold the VM. Returns 1,
/// or 0 if the queue is empty.
LUASF_API int LuaSF_take_deferred_callback_error(lua_State* state, char* buffer, std::size_t capacity);

/// The first step of closing a state: delivers queued notifications, and clears the process-wide callbacks that the
/// state has set. Lua can still run afterwards. A second call does nothing.
LUASF_API void LuaSF_quiesce_state(lua_State* state) noexcept;

/// Calls LuaSF_quiesce_state, waits for running callbacks, and releases every Lua value that callbacks hold. The state
/// is unknown afterwards. Call this before lua_close.
LUASF_API void LuaSF_shutdown_state(lua_State* state);

/// The entry point of `require "LuaSF"`. Returns the table `sf`.
LUASF_API int luaopen_LuaSF(lua_State* state);
}
