#pragma once

// What happens when no overload takes the arguments as they are. Calls that fit never get here.

#include "calls/Arguments.hpp"

#include <span>

namespace lua_glue::detail {

inline std::span<const Overload> overloadsOf(const Overload* function) noexcept {
    std::size_t count = 1;
    while ((function[count - 1].flags & Overload::Last) == 0) ++count;
    return {function, count};
}

/// Rewrites the arguments on the stack in the ways that Lua's habits suggest: a trailing nil is left out where the
/// parameter has a default, a number becomes text, and a table becomes an object. Returns whether anything changed.
/// May run finalizers. Never raises; may throw.
bool adaptArguments(lua_State* state, const Overload* function, int& count);

/// Whether each key of the table at `index` names a writable field of `type`.
bool namesFields(lua_State* state, int index, const Class& type, Why* why);

/// Records that the value at `index` is no `type`, and which functions make one from such a value.
Match expectedClass(Why* why, const Class& type, lua_State* state, int index) noexcept;

/// Throws an error with the likeliest cause, and then the signatures that the function accepts.
[[noreturn]] void failMismatch(lua_State* state, const Overload* function, int count);

}  // namespace lua_glue::detail
