#pragma once

// A shortcut through `dispatch` for a call that only one overload can match, which therefore needs no ranking. It takes
// what the fast path takes, and also plain tables and bare values that convert to a trivially destructible class.

#include "objects/World.hpp"

#include <cstddef>

namespace lua_glue::detail {

/// The storage of one call's converted arguments.
struct ConvertedArguments {
    alignas(std::max_align_t) std::byte bytes[512];
};

/// Fills the slots of `call`, whose overload must be simple. Returns false if the arguments need the general path. Fast
/// paths must be enabled. May throw; raises no Lua error.
bool decodeSole(Call& call, ConvertedArguments& converted);

}  // namespace lua_glue::detail
