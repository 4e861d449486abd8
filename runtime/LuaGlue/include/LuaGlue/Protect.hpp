#pragma once

// Error handling between C++ and Lua. In LuaGlue's comments, to "raise" is to signal a Lua error, and to "throw" is to
// signal a C++ exception. Lua raises with longjmp, which skips destructors, so code with live C++ objects uses these
// functions to turn Lua errors into exceptions.

#include <LuaGlue/Export.hpp>
#include <LuaGlue/Lua.hpp>

#include <exception>
#include <string_view>

namespace lua_glue {

/// Thrown with the Lua error value on top of the stack. The running call raises that value after the C++ stack has
/// unwound.
struct LUAGLUE_EXCEPTION LuaError{};

/// Runs `work(thread, data)` in protected mode. The top `arguments` values move to the stack of `work`, and its top
/// `results` values are left in their place. Throws LuaError if `work` raises or closes its coroutine. A std::exception
/// from `work` leaves as itself, so that the running call can add the script's line and the function's name to its
/// message.
///
/// `work` must use only the thread that it is given, which differs from `state` when `state` is a coroutine.
LUAGLUE_API void protect(lua_State* state, void (*work)(lua_State*, void*), void* data, int arguments, int results);

/// `protect` for a function object that takes the thread.
template <class Work>
void protect(lua_State* state, int arguments, int results, Work work) {
    protect(state, [](lua_State* inner, void* data) { (*static_cast<Work*>(data))(inner); }, &work, arguments, results);
}

/// Pushes a string. Throws LuaError if Lua runs out of memory.
LUAGLUE_API void pushText(lua_State* state, std::string_view text);

/// Runs a full collection, including finalizers. Throws if a finalizer closes the running coroutine.
LUAGLUE_API void collectGarbage(lua_State* state);

/// Ensures `slots` free stack slots, or throws.
LUAGLUE_API void reserveStack(lua_State* state, int slots);

/// Throws an exception with a printf-style message, which the running call reports to the script as a Lua error.
[[noreturn]] LUAGLUE_API void fail(const char* format, ...);

namespace detail {

/// Pushes the exception that is being handled as a Lua error value. The message names the function in `signature`,
/// unless that is null. Call it only in a catch block.
LUAGLUE_API void pushException(lua_State* state, const char* signature) noexcept;

/// Raises the error that pushException pushed. If the error says that the script closed its coroutine inside `protect`,
/// closes the real coroutine instead.
LUAGLUE_API int raise(lua_State* state);

/// Runs `work` as the body of a lua_CFunction, and turns an exception into a Lua error. An exception must not unwind
/// through Lua's C frames.
template <class Work>
int raisingExceptions(lua_State* state, const char* signature, Work work) {
    try {
        return work();
    } catch (...) {
        pushException(state, signature);
    }
    return raise(state);
}

}  // namespace detail
}  // namespace lua_glue
