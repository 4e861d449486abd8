#pragma once

// Handles calls that no overload accepts: adapts the arguments, or reports the error. Matching calls never run this
// code.

#include "calls/Arguments.hpp"

#include <span>

namespace lua_glue::detail {

inline std::span<const Overload> overloadsOf(const Overload* function) noexcept {
    std::size_t count = 1;
    while ((function[count - 1].flags & Overload::Last) == 0) ++count;
    return {function, count};
}

/// Rewrites the arguments on the stack by Lua's conventions: drops a trailing nil whose parameter has a default,
/// converts a number to a string, and converts a table to an object. Returns whether anything changed. May run
/// finalizers. May throw; raises no Lua error.
bool adaptArguments(lua_State* state, const Overload* function, int& count);

/// Whether each key of the table at `index` names a writable field of `type`.
bool namesFields(lua_State* state, int index, const Class& type, Why* why);

/// Writes to `why` that the value at `index` is not a `type`, and suggests the functions that create one from such a
/// value. Returns Match::None.
Match expectedClass(Why* why, const Class& type, lua_State* state, int index) noexcept;

/// Throws an error that gives the most likely cause of the mismatch, followed by the function's signatures.
[[noreturn]] void failMismatch(lua_State* state, const Overload* function, int count);

}  // namespace lua_glue::detail
