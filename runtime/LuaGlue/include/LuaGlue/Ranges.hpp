#pragma once

// What has `begin` and `end`, as a table of its elements. No iterator outlives the call, so none can go stale.

#include <LuaGlue/Call.hpp>

#include <climits>
#include <vector>

namespace lua_glue {

/// Pushes a table of copies of the elements. `link` runs while each is the value pushed last.
template <class Element, class Range, class Link>
void pushEach(Call& call, Range& range, Link link) {
    // Filling a table can run finalizers, which could change the range.
    std::vector<Element> elements;
    for (auto it = range.begin(), end = range.end(); it != end; ++it) elements.emplace_back(*it);
    if (elements.size() > INT_MAX) fail("there are too many elements for a table");

    lua_State* state = call.state();
    protect(state, 0, 1, [&](lua_State* inner) { lua_createtable(inner, static_cast<int>(elements.size()), 0); });
    reserveStack(state, LUA_MINSTACK);
    for (std::size_t position = 0; position < elements.size(); ++position) {
        Element element = std::move(elements[position]);
        call.push(element);
        link();
        lua_rawseti(state, -2, static_cast<lua_Integer>(position) + 1);  // The table has room, so this cannot raise.
    }
}

/// For `__pairs`: replaces the list on top of the stack with what gives its elements in order, and returns 3.
LUAGLUE_API int pushListIterator(lua_State* state) noexcept;

}  // namespace lua_glue
