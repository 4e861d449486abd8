#pragma once

// Converts a class that has `begin` and `end` to a table of its elements. No C++ iterator outlives the call, so none
// can dangle.

#include <LuaGlue/Call.hpp>

#include <climits>
#include <vector>

namespace lua_glue {

/// Pushes a table of copies of the elements of `range`. Calls `link()` while each copy is on top of the stack, so that
/// the caller can make it retain what it points at.
template <class Element, class Range, class Link>
void pushEach(Call& call, Range& range, Link link) {
    // Copied first, because filling a table can run finalizers, which could modify the range.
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

/// Implements `__pairs` for the table on top of the stack: replaces it with an iterator over its elements in order,
/// with the iterator's state and first control value. Returns 3.
LUAGLUE_API int pushListIterator(lua_State* state) noexcept;

/// Returns the number of elements from `begin()` to `end()`.
template <class Range>
lua_Integer countElements(const Range& range) {
    lua_Integer count = 0;
    for (auto it = range.begin(), end = range.end(); it != end; ++it) ++count;
    return count;
}

}  // namespace lua_glue
