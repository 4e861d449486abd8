#pragma once

#include <LuaGlue/Descriptors.hpp>

namespace lua_glue::detail {

/// Pushes the `__tostring` of a value class, which lists the class's `parts`. May raise.
void pushDescriber(lua_State* state, const Class& type);

}  // namespace lua_glue::detail
