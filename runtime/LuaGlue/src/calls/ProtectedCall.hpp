#pragma once

#include <LuaGlue/Lua.hpp>

#include <string_view>

namespace lua_glue::detail {

/// A lua_pcall that always returns to its caller, which may therefore have C++ destructors to run. Returns whether the
/// call succeeded; if not, the error is on top of the stack. Needs `protectedCallSlots` free slots besides those for
/// the results.
///
/// A coroutine that closes itself jumps past every lua_pcall, straight to its lua_resume. So when `state` is a
/// coroutine, the function runs on a spare coroutine that is resumed here. If a script closes the spare, the call fails
/// with a special error, for which `raise` closes `state`.
[[nodiscard]] bool protectedCall(lua_State* state, int arguments, int results) noexcept;

/// Replaces the error on top of the stack with its text. Needs one free slot besides `protectedCallSlots`.
std::string_view errorText(lua_State* state) noexcept;

inline constexpr int protectedCallSlots = 2;

}  // namespace lua_glue::detail
