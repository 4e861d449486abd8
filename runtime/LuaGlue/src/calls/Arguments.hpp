#pragma once

// Matches the values on the stack against the parameters of one overload.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// The result of matching one overload. The arrays have an entry for each argument.
struct Fit {
    int cost = 0;             ///< The sum of the arguments' Match values.
    bool converts = false;    ///< Some argument needs a conversion, which has not run yet.
    std::uint32_t flags = 0;  ///< The flags of all the arguments' control blocks.
    Slot slots[maxArguments];
    const Conversion* conversions[maxArguments];
    Control* controls[maxArguments];
};

/// Whether `overload` accepts `count` arguments.
inline bool takes(const Overload& overload, int count) noexcept {
    return count == overload.count || (count > overload.count && (overload.flags & Overload::Variadic) != 0);
}

/// Fills `fit`. Returns 0 if every argument matches, and otherwise the number of the first that does not. May throw;
/// raises no Lua error.
int fitArguments(lua_State* state, const Overload& overload, Fit& fit, Why* why);

/// The type of the value at `index` as error messages name it: a class's Lua name, "integer", or Lua's own type name.
const char* typeNameOf(lua_State* state, int index) noexcept;

}  // namespace lua_glue::detail
