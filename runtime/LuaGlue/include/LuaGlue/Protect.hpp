#pragma once

// Lua raises errors with longjmp, which skips destructors. Code that holds C++ objects uses these instead.

#include <LuaGlue/Export.hpp>
#include <LuaGlue/Lua.hpp>

#include <string_view>

namespace lua_glue {

/// Thrown with the Lua error value on top of the stack. The running call raises it once its frames are gone.
struct LUAGLUE_EXCEPTION LuaError{};

/// Runs `work` under lua_pcall, with the top `arguments` values as its stack, and leaves `results` values.
/// Throws LuaError if it raises, throws or closes its coroutine. `work` must use only the thread that it is given: when
/// `state` is a coroutine, that is another one.
LUAGLUE_API void protect(lua_State* state, void (*work)(lua_State*, void*), void* data, int arguments, int results);

template <class Work>
void protect(lua_State* state, int arguments, int results, Work work) {
    protect(state, [](lua_State* inner, void* data) { (*static_cast<Work*>(data))(inner); }, &work, arguments, results);
}

/// Pushes a string; throws where lua_pushlstring would raise.
LUAGLUE_API void pushText(lua_State* state, std::string_view text);

/// Runs a full collection, and so finalizers; throws if one of those closes the running coroutine.
LUAGLUE_API void collectGarbage(lua_State* state);

/// Makes room on the stack, or throws.
LUAGLUE_API void reserveStack(lua_State* state, int slots);

/// Throws an exception that the running call reports to the script, with a printf-style message.
[[noreturn]] LUAGLUE_API void fail(const char* format, ...);

namespace detail {

/// Inside a catch block: leaves the exception on the stack as a Lua value, naming the function of `signature`.
LUAGLUE_API void pushException(lua_State* state, const char* signature) noexcept;

/// lua_error for what pushException left. If the script closed its coroutine inside `protect`, this completes that.
LUAGLUE_API int raise(lua_State* state);

/// Runs the `work` of a lua_CFunction, and raises what it throws: an exception must not unwind through Lua's C frames.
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
