#pragma once

// Fits the values on the stack to one overload's parameters.

#include "objects/Handles.hpp"

namespace lua_glue::detail {

/// How each argument fits, and what is still to be converted.
struct Fit {
    int cost = 0;
    bool converts = false;
    bool flagged = false;  ///< Some argument's control block has a flag.
    Slot slots[maxArguments];
    const Conversion* conversions[maxArguments];
    Control* controls[maxArguments];
};

inline bool takes(const Overload& overload, int count) noexcept {
    return count == overload.count || (count > overload.count && (overload.flags & Overload::Variadic) != 0);
}

/// Returns 0 if every argument fits, or else the number of the first that does not. Never raises; may throw.
int fitArguments(lua_State* state, const Overload& overload, Fit& fit, Why* why);

/// The best way to make a class `id` from the value at `index`, which is not one. Sets `match`.
const Conversion* findConversion(lua_State* state, int index, TypeId id, Match& match, Why* why);

/// A value's type as scripts know it.
const char* typeNameOf(lua_State* state, int index) noexcept;

}  // namespace lua_glue::detail
