#include "objects/CopyComparison.hpp"

#include "objects/Handles.hpp"

#include <cmath>

// Each function compares the two values on top of the stack, and leaves the stack as it was.

namespace lua_glue::detail {
namespace {

/// Limits the recursion, since the members of objects may point at each other in a circle.
constexpr int maxDepth = 8;

bool differ(lua_State* state, int depth);

bool tablesDiffer(lua_State* state, int depth) {
    const int second = lua_gettop(state);
    const int first = second - 1;
    lua_Integer surplus = 0;
    for (lua_pushnil(state); lua_next(state, second) != 0; lua_pop(state, 1)) --surplus;
    bool isDifferent = false;
    for (lua_pushnil(state); !isDifferent && lua_next(state, first) != 0; lua_settop(state, second + 1)) {
        ++surplus;
        // A key that is a table or an object is a copy itself, which the other table does not have.
        if (lua_istable(state, -2) || lua_isuserdata(state, -2) != 0) continue;
        lua_pushvalue(state, -2);
        lua_rawget(state, second);
        isDifferent = differ(state, depth);
    }
    lua_settop(state, second);
    return isDifferent || surplus != 0;
}

bool objectsDiffer(lua_State* state, int depth) {
    const Resolved first = resolve(state, -2);
    const Resolved second = resolve(state, -1);
    if (!first.object || !second.object) return false;
    if (first.form->id != second.form->id) return true;
    for (const Field& field : first.form->type->fields) {
        // A computed property may give another result each time, and a container is not a plain table when it is read.
        if (field.direct == Direct::Computed || field.elements != Elements::None) continue;
        for (int side = 0; side < 2; ++side) {
            lua_pushlstring(state, field.name.data(), field.name.size());
            lua_gettable(state, -3);
        }
        const bool isDifferent = differ(state, depth);
        lua_pop(state, 2);
        if (isDifferent) return true;
    }
    return false;
}

bool differ(lua_State* state, int depth) {
    if (depth == maxDepth || lua_rawequal(state, -2, -1) != 0) return false;
    if (lua_type(state, -2) != lua_type(state, -1)) return true;
    luaL_checkstack(state, LUA_MINSTACK, nullptr);
    switch (lua_type(state, -1)) {
        case LUA_TBOOLEAN:
        case LUA_TSTRING:
            return true;
        case LUA_TNUMBER:
            return !std::isnan(lua_tonumber(state, -2)) || !std::isnan(lua_tonumber(state, -1));
        case LUA_TTABLE:
            return tablesDiffer(state, depth + 1);
        case LUA_TUSERDATA:
            return objectsDiffer(state, depth + 1);
        default:
            return false;
    }
}

}  // namespace

bool copiesDiffer(lua_State* state) { return differ(state, 0); }

}  // namespace lua_glue::detail
