#pragma once

// LuaSF's host interface. The host creates and closes the Lua state; docs/hosting.md explains the contract.
//
// A `state` is a main state, or a coroutine that LuaSF_initialize_state or a callback conversion has seen.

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

/// Hooks receive the main state and the host's context. The lock behind them must be recursive.
/// The enter hooks return non-zero once they hold it.
using LuaSFStateEnterHook = int (*)(lua_State*, void*) noexcept;
using LuaSFStateTryEnterHook = int (*)(lua_State*, void*) noexcept;
using LuaSFStateLeaveHook = void (*)(lua_State*, void*) noexcept;

extern "C" {

/// Makes `state` known. The caller must own the VM exclusively. Repeatable. Returns 0, or 1 on failure.
LUASF_API int LuaSF_initialize_state(lua_State* state);

/// Initializes the state and fills the global table `sf`. Returns 0, or 1 with the reason on stderr.
LUASF_API int LuaSF_register(lua_State* state);

/// Registers, then writes the language-server stub to the UTF-8 `path`. Returns 0, or 1 with the reason on stderr.
LUASF_API int LuaSF_write_stub(lua_State* state, const char* path);

/// Replaces the lock that guards the VM; three null hooks restore the built-in one.
/// Returns 0, or 1 if the state is unknown or only some hooks are null.
LUASF_API int LuaSF_set_state_execution_hooks(lua_State* state, LuaSFStateEnterHook enter,
                                              LuaSFStateTryEnterHook tryEnter, LuaSFStateLeaveHook leave,
                                              void* context);

/// Lets calls that wait, such as sf.sleep, leave the VM meanwhile, so that sound effects can run. Off by default.
/// Returns 0, or 1 if the state is unknown.
LUASF_API int LuaSF_set_state_leaves_during_waits(lua_State* state, int enabled);

/// Waits for the VM. Returns 1 once entered, or 0 if the state is unknown or stopped, or the thread is 32 deep.
LUASF_API int LuaSF_enter_state(lua_State* state);

/// Like LuaSF_enter_state, but returns 0 where that would wait.
LUASF_API int LuaSF_try_enter_state(lua_State* state) noexcept;

/// Ends this thread's newest entry. An unmatched call is ignored.
LUASF_API void LuaSF_leave_state(lua_State* state) noexcept;

/// Moves the oldest error of a native-thread callback into `buffer` as "label: message", cut to fit; 512 bytes hold
/// any. Needs no entry. Returns 1, or 0 if there is none.
LUASF_API int LuaSF_take_deferred_callback_error(lua_State* state, char* buffer, std::size_t capacity);

/// Delivers queued notifications and detaches process-wide callbacks, once. The state can still be entered.
LUASF_API void LuaSF_quiesce_state(lua_State* state) noexcept;

/// Quiesces, waits for running callbacks, drops every retained value and forgets the state. Call before lua_close.
LUASF_API void LuaSF_shutdown_state(lua_State* state);

/// The entry point of `require "LuaSF"`. Returns the table `sf`.
LUASF_API int luaopen_LuaSF(lua_State* state);
}
