#include <LuaSF.hpp>

static_assert(noexcept(LuaSF_try_enter_state(nullptr)));
static_assert(noexcept(LuaSF_leave_state(nullptr)));
static_assert(noexcept(LuaSF_quiesce_state(nullptr)));
